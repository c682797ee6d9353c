"""The zone of a document, as vitakyc-pictures reads it."""

import io
import json
import pathlib
import subprocess
import sys

import mrz_bench
import numpy
import pytest
from mrz_pages import PITCH, page
from mrz_photographs import ORDINARY, document
from mrz_sets import SETS, misprinted_zone
from mrz_zones import zone
from PIL import Image, ImageDraw

SPECIMENS = pathlib.Path(__file__).parents[4] / "shared/vectors/mrz/specimens.json"


def amel(layout="TD3", number="K1058806", optional=""):
    return zone(layout, "BEN SALAH", "AMEL", number, "900412", "310630", optional=optional)


def sure(lines, valid=True, corrected=0):
    return {"lines": lines, "certain": True, "valid": valid, "corrected": corrected}


def cell(row, column):
    """The box of a character on a passport's flat page."""
    left, top = 83 + PITCH * column, 922 + 80 * row
    return left, top, left + PITCH, top + 44


def foot(sheet):
    """The zone alone, which is quicker to read."""
    return sheet.crop((0, sheet.height - 230, *sheet.size))


@pytest.fixture
def read(tmp_path):
    def read(picture):
        if isinstance(picture, Image.Image):
            picture.save(saved := io.BytesIO(), "JPEG", quality=90)
            picture = saved.getvalue()
        (tmp_path / "picture").write_bytes(picture)
        return mrz_bench.read(tmp_path / "picture")

    return read


@pytest.mark.parametrize("seed, layout", enumerate(["TD1", "TD2", "TD3"]))
def test_a_photograph_is_read(read, seed, layout):
    reading = read(document(amel(layout), seed=seed, conditions=ORDINARY))
    assert (reading["lines"], reading["valid"]) == (amel(layout), True)


def test_any_quarter_turn_is_read(read):
    sheet = foot(page(amel()))
    for degrees in (0, 90, 180, 270):
        assert read(sheet.rotate(degrees, expand=True)) == sure(amel())


def test_a_wrong_check_digit_is_read_as_printed(read):
    assert read(foot(page(misprinted_zone(1)))) == sure(misprinted_zone(1), valid=False)


def test_a_visa_is_valid_without_a_composite_digit(read):
    first, second = amel()
    lines = ["V" + first[1:], second[:28] + "6ZE184226B<<<<<<"]
    assert read(foot(page(lines))) == sure(lines)


@pytest.mark.skipif(not SPECIMENS.exists(), reason="../shared/vectors/mrz/specimens.json is absent")
def test_unusual_layouts_are_read_and_judged(read):
    unusual = ("long-number", "no-primary", "filler-check", "unknown-all", "exact-fit", "as-printed")
    cases = [
        case for case in json.loads(SPECIMENS.read_text())["cases"] if any(map(case["id"].count, unusual))
    ]
    assert cases
    for case in cases:
        assert read(foot(page(case["lines"]))) == sure(case["lines"], case["valid"]), case["id"]


def halfway(first, second):
    return foot(Image.blend(page(first), page(second), 0.5))


def respelt(lines, row, column, character):
    text = list(lines[row])
    text[column] = character
    return [*lines[:row], "".join(text), *lines[row:][1:]]


def test_the_check_digits_settle_a_doubt(read):
    assert read(halfway(amel(), respelt(amel(), 1, 2, "O"))) == sure(amel(), corrected=1)


def test_a_doubt_stays_when_both_spellings_have_the_same_check_digits(read):
    lines = amel(number="KF058806")
    reading = read(halfway(lines, respelt(lines, 1, 1, "P")))
    assert (reading["lines"], reading["certain"]) == (respelt(lines, 1, 1, "?"), False)


def test_a_doubt_in_the_name_stays(read):
    reading = read(halfway(amel(), respelt(amel(), 0, 6, "F")))
    assert reading == {"lines": respelt(amel(), 0, 6, "?"), "certain": False, "valid": False, "corrected": 0}


def test_a_glint_on_the_name_gives_no_other_name(read):
    names = SETS["spoilt-names"]
    outcomes = {mrz_bench.outcome(read(names.photograph(seed)), names.zone(seed)) for seed in range(6)}
    assert "in doubt" in outcomes and outcomes <= {"in doubt", "exact"}


@pytest.mark.parametrize("column, certain", [(30, True), (21, False)])
def test_a_smudged_filler_is_read_only_where_no_letter_can_stand(read, column, certain):
    sheet = page(amel())
    left, top, _, bottom = cell(0, column)
    ImageDraw.Draw(sheet).line((left + 24, top, left + 20, bottom), 120, 4)
    assert read(foot(sheet))["lines"] == (amel() if certain else respelt(amel(), 0, column, "?"))


def test_a_passport_cut_short_is_not_taken_for_a_card(read):
    # The eighth digit of this personal number is the check digit that a card would end with.
    lines = amel(optional=amel("TD2", optional="0812345")[1][28:])
    sheet = foot(page(lines))
    assert read(sheet) == sure(lines)
    assert read(sheet.crop((0, 0, cell(0, 36)[0], sheet.height)))["lines"] == []


def test_a_picture_with_no_zone_gives_none(read):
    noise = Image.fromarray(numpy.random.default_rng(0).integers(0, 256, (300, 400), "uint8"))
    for picture in (page([]), noise, Image.new("L", (16, 16)), Image.new("L", (2000, 17), 255)):
        assert read(picture) is None


def test_the_bench_fails_on_a_wrong_reading(tmp_path):
    foot(page(amel())).save(tmp_path / "a.jpg")
    for lines, status in [(amel(), 0), (respelt(amel(), 0, 6, "F"), 1)]:
        (tmp_path / "a.txt").write_text("\r\n".join(lines), "utf-16")
        assert subprocess.run([sys.executable, mrz_bench.__file__, tmp_path]).returncode == status
