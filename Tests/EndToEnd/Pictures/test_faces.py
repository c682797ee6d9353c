"""Faces and capture quality, on the ORL people who were used for tuning."""

import io
import math

import pytest
from cards import card
from jobs import orl, saved
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from support.system import vector


def head(person=1, number=1, scale=2):
    picture = Image.open(orl() / f"s{person}/{number}.png")
    return picture.resize((92 * scale, 112 * scale), Image.BICUBIC)


def distance(one, other):
    return math.dist(one["faces"][0]["descriptor"], other["faces"][0]["descriptor"])


@pytest.fixture(scope="module")
def selfie(face_worker):
    return face_worker.measure(head())


def test_one_person_is_near_and_another_is_far(face_worker, selfie):
    assert distance(selfie, face_worker.measure(head(1, 3))) < 0.45
    assert distance(selfie, face_worker.measure(head(5))) > 0.6


def test_a_cards_portrait_is_matched_through_its_pattern(face_worker, selfie):
    document = face_worker.measure(card(head(2, 1), 1), "document")
    assert distance(document, face_worker.measure(head(2, 3))) < 0.45
    assert distance(document, selfie) > 0.6


def test_a_card_is_found_on_a_scanned_page(face_worker):
    """An A4 sheet at 200 dots an inch, with a card of 86 mm."""
    sheet = Image.new("L", (1654, 2339), 255)
    sheet.paste(215, (200, 200, 874, 625))
    sheet.paste(head(2, 1).resize((150, 183), Image.BICUBIC), (240, 320))
    document = face_worker.measure(saved(sheet, "JPEG"), "document")
    assert distance(document, face_worker.measure(head(2, 3))) < 0.45


def test_a_large_print_beside_a_card_does_not_hide_its_portrait(face_worker):
    table = Image.new("L", (1100, 700), 90)
    table.paste(Image.open(io.BytesIO(card(head(2, 1), 1))).resize((700, 525)), (0, 80))
    table.paste(head(5, scale=4), (715, 100))
    assert len(face_worker.measure(saved(table, "JPEG"), "document")["faces"]) == 2


def test_a_descriptor_is_the_one_that_dlib_gives(face_worker):
    """These come from dlib 19.24's own alignment and layers, with the mirror image averaged in."""
    portrait = face_worker.measure(vector("emrtd/nl-specimen-2006/DG2.bin").read_bytes(), "portrait")
    expected = [-0.098, 0.121, -0.012, 0.010, -0.154, -0.013, -0.085, -0.137, 0.174, -0.126, 0.128, -0.084]
    assert portrait["faces"][0]["descriptor"][:12] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_face_is_found_any_way_up(face_worker, selfie, degrees):
    turned = face_worker.measure(head().rotate(degrees, expand=True))
    assert turned["rotation"] == degrees
    assert distance(turned, selfie) < 0.1


def test_faces_come_largest_first_and_in_the_files_own_pixels(face_worker, selfie):
    wall = Image.new("L", (2000, 1200), 90)
    wall.paste(head(5, scale=6), (50, 300))
    wall.paste(head(scale=10), (900, 40))
    both = face_worker.measure(saved(wall, "JPEG"))
    (left, top, width, _), (other, *_) = (face["box"] for face in both["faces"])
    assert other < 300 and left + width / 2 == pytest.approx(1360, abs=80) and 40 < top < 600
    assert both["faces"][0]["eye_distance"] == pytest.approx(5 * selfie["faces"][0]["eye_distance"], rel=0.1)
    assert distance(both, selfie) < 0.25


def test_no_face_is_not_the_same_as_not_looking(face_worker):
    assert face_worker.measure(Image.linear_gradient("L").resize((60, 60)))["faces"] == []
    assert "faces" not in face_worker.measure(head(), faces=False)


def test_leaving_out_the_quality_changes_nothing_else(face_worker):
    whole = face_worker.measure(head(), "frame")
    for name in ("sharpness", "glare", "brightness"):
        del whole[name]
    assert face_worker.measure(head(), "frame", quality=False) == whole


def test_yaw_follows_the_head_and_roll_the_picture(face_worker, selfie):
    def face(picture):
        return face_worker.measure(picture, "frame")["faces"][0]

    ahead, turned = selfie["faces"][0], face(head(1, 4))
    assert turned["yaw"] < ahead["yaw"] - 0.1
    assert face(ImageOps.mirror(head(1, 4)))["yaw"] == pytest.approx(-turned["yaw"], abs=0.06)
    leaning = face(head().rotate(-15, Image.BICUBIC, expand=True))
    assert leaning["roll"] - ahead["roll"] == pytest.approx(15, abs=4)
    assert leaning["yaw"] == pytest.approx(ahead["yaw"], abs=0.06)


def test_blur_glare_and_darkness_each_move_their_own_measure(face_worker, selfie):
    def face(picture):
        return face_worker.measure(picture)["faces"][0]

    good, burnt = selfie["faces"][0], head()
    ImageDraw.Draw(burnt).ellipse((105, 115, 150, 160), 255)
    assert face(head().filter(ImageFilter.GaussianBlur(5)))["sharpness"] < good["sharpness"] / 2
    assert good["glare"] == 0 and face(burnt)["glare"] > 0.05
    assert face(head().point(lambda level: level // 6))["brightness"] < 0.15 < good["brightness"]


def test_white_paper_around_a_card_is_not_glare(worker):
    scan = Image.new("L", (400, 300), 255)
    scan.paste(180, (50, 50, 350, 250))
    assert worker.measure(scan, "document")["glare"] == 0
    scan.paste(255, (100, 100, 220, 200))
    assert worker.measure(scan, "document")["glare"] == pytest.approx(0.1, abs=0.01)


def test_the_hash_outlives_a_new_encoding_and_tells_pictures_apart(worker):
    def bits(picture):
        return (
            int(worker.measure(picture)["hash"], 16) ^ int(worker.measure(head())["hash"], 16)
        ).bit_count()

    assert bits(saved(head(scale=3), "JPEG", quality=50)) <= 4
    assert bits(head(1, 3)) > 12
