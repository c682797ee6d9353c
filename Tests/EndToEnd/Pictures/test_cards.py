"""The worker finds, recognises and reads a CIN. `make bench-cards` measures how often."""

import dataclasses

import mrz_pages
import mrz_zones
import numpy
import pytest
from jobs import orl, saved
from PIL import Image, ImageDraw, ImageFilter
from support import cin, phone

HOLDER = cin.Holder("00731946", "بن سالم", "عبد الرحمان", "1981-07-09", "بن علي بن عمر", "صفاقس")
PRINTED = {
    "document_number": "00731946",
    "family_name": "بن سالم",
    "given_name": "عبد الرحمان",
    "lineage": "بن علي بن عمر",
    "birth_date": "1981-07-09",
    "birth_place": "صفاقس",
}
FRONT = cin.front(HOLDER)


def look(worker, picture, subject="document"):
    return worker.measure(picture, subject, card=True, mrz=True)


def texts(answer):
    return {name: field["text"] for name, field in answer["card"].items()}


def signs(answer):
    return {name for name, measure in answer["tampering"].items() if (measure or 0) >= 0.5}


def on_a_page(card, degrees=3):
    page = Image.new("RGB", (1654, 2339), "white")
    small = card.resize((674, 425), Image.LANCZOS)
    page.paste(small.rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white"), (100, 120))
    return page


@pytest.mark.parametrize("quarters", range(4))
def test_a_front_is_found_and_read_any_way_up(worker, quarters):
    conditions = dataclasses.replace(phone.STEADY, quarters=(quarters,), turn=40, tilt=15)
    picture, corners = phone.scene(FRONT, quarters, conditions)
    answer = look(worker, picture)
    assert (answer["document"]["kind"], texts(answer), signs(answer)) == ("cin_front", PRINTED, set())
    assert abs(numpy.array(answer["document"]["corners"]) - corners / picture.size).max() < 0.01


SAVED = {
    "cut to the card": lambda card: saved(card),
    "cut inside its edges": lambda card: saved(card.crop((25, 15, 1275, 795))),
    "474 pixels wide": lambda card: saved(card.resize((474, 299), Image.LANCZOS), "JPEG", quality=90),
    "a scanner's page": lambda card: saved(on_a_page(card), "JPEG"),
    "a PDF": lambda card: saved(on_a_page(card, 190), "PDF", resolution=200),
    "a grey copy with no edges": lambda card: saved(
        on_a_page(card).convert("L").point(lambda level: min(255, level * 1.25))
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_card_is_read_as_people_save_it(worker, how):
    read = texts(look(worker, SAVED[how](FRONT)))
    assert [read[name] for name in ("document_number", "family_name", "birth_date")] == [
        "00731946",
        "بن سالم",
        "1981-07-09",
    ]
    assert texts(look(worker, SAVED[how](cin.back(HOLDER)), "reverse")) == {"barcode": HOLDER.barcode}


@pytest.mark.parametrize("symbology", cin.SYMBOLOGIES)
def test_each_kind_of_barcode_is_read_askew(worker, symbology):
    picture = cin.back(HOLDER, symbology=symbology).rotate(205, Image.BICUBIC, expand=True, fillcolor="grey")
    answer = look(worker, picture)
    assert (answer["document"]["kind"], texts(answer)) == ("cin_back", {"barcode": HOLDER.barcode})


def test_a_back_whose_barcode_has_worn_away_is_known_by_its_labels(worker):
    answer = look(worker, phone.photograph(cin.back(HOLDER, symbology=None)))
    assert (answer["document"]["kind"], texts(answer)) == ("cin_back", {"barcode": None})


@pytest.mark.parametrize(
    "field, box", [("document_number", (0.56, 0.32, 0.6, 0.42)), ("family_name", (0.76, 0.48, 0.84, 0.56))]
)
def test_a_field_under_a_reflection_is_not_guessed(worker, field, box):
    spot = Image.new("L", FRONT.size)
    ImageDraw.Draw(spot).rectangle([share * side for share, side in zip(box, FRONT.size * 2)], 255)
    card = FRONT.point(lambda level: level * 0.85)
    card.paste("white", mask=spot.filter(ImageFilter.GaussianBlur(5)))
    read = texts(look(worker, card))
    assert (read[field], read["birth_date"]) == (None, "1981-07-09")


def test_lines_whose_start_is_out_of_the_picture_are_not_sure(worker):
    read = texts(look(worker, FRONT.crop((0, 0, 1160, 810))))
    assert read["document_number"] == "00731946"
    assert [read[name] for name in ("family_name", "given_name", "lineage")] == [None] * 3


@pytest.mark.parametrize(
    "draw",
    [
        lambda: cin.library_card(HOLDER),
        lambda: cin.front(HOLDER, title="رخصة سياقة"),
        lambda: cin.front(HOLDER, title="بطاقة التعريف المدرسية"),
        lambda: FRONT.transpose(Image.FLIP_LEFT_RIGHT),
        cin.silhouette,
    ],
)
def test_another_card_or_picture_is_no_cin(worker, draw):
    answer = look(worker, phone.photograph(draw()))
    assert (answer["document"], answer["card"]) == ({"kind": None, "corners": None}, None)


def test_a_passport_is_recognised_and_its_corners_start_at_its_own_top_left(worker):
    page = mrz_pages.page(mrz_zones.zone("TD3", "EXEMPLE", "ESSAI", "K1234567", "910704", "330218")).convert(
        "RGB"
    )
    picture, corners = phone.scene(page, 1, dataclasses.replace(phone.STEADY, quarters=(2,)))
    document = look(worker, picture)["document"]
    assert document["kind"] == "passport"
    assert abs(numpy.array(document["corners"]) - corners / picture.size).max() < 0.02


def test_each_sign_of_tampering_is_measured(worker):
    on_screen = phone.photograph(FRONT, 2, dataclasses.replace(phone.STEADY, card_width=(0.6, 0.6)), True)
    assert signs(look(worker, phone.photograph(cin.overlaid(FRONT, seed=2)))) == {"overlay"}
    assert signs(look(worker, phone.photograph(cin.photocopied(FRONT)))) == {"photocopy"}
    assert "screen" in signs(look(worker, on_screen))


@pytest.mark.parametrize("person", ["s1", "s2", "s7"])
def test_dark_hair_at_the_edge_of_a_portrait_is_no_overlay(worker, person):
    card = cin.front(HOLDER, Image.open(orl() / person / "2.png"))
    assert look(worker, phone.photograph(card))["tampering"]["overlay"] < 0.5


def test_only_the_portrait_of_a_recognised_card_is_its_face(face_worker):
    owner, bystander = (Image.open(orl() / person / "1.png") for person in ("s1", "s5"))
    picture, _ = phone.scene(
        cin.front(HOLDER, owner), 1, dataclasses.replace(phone.STEADY, card_width=(0.55, 0.55))
    )
    alone = look(face_worker, picture)["faces"]
    picture.paste(bystander.resize((184, 224)), (0, 0))
    beside = look(face_worker, picture.rotate(90, expand=True))
    assert (len(alone), len(beside["faces"]), beside["rotation"]) == (1, 1, 90)
    assert numpy.linalg.norm(numpy.subtract(alone[0]["descriptor"], beside["faces"][0]["descriptor"])) < 0.25
