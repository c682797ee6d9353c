"""Files that decode, but whose pixels are no ordinary picture. None may crash a job."""

import functools
import os
import random

import numpy
import pytest
from jobs import orl
from mrz_pages import page
from mrz_zones import random_zone
from PIL import Image, ImageChops
from support import cin, phone

SIDES = (1, 2, 3, 15, 16, 17, 33, 100, 499, 640, 900)


@functools.cache
def subjects():
    sheet = page(random_zone(1))
    cards = [phone.scene(side)[0] for side in (cin.front(), cin.back())]
    return [sheet.crop((0, sheet.height - 230, *sheet.size)), Image.open(orl() / "s1/1.png"), *cards]


def pattern(rng):
    """Even dots or bars, which pass for lines of text, edges and barcodes."""
    y, x = numpy.ogrid[: rng.choice(SIDES), : rng.choice(SIDES)]
    across, down = rng.randint(2, 30), rng.randint(1, 40)
    return Image.fromarray((x % across < rng.randint(1, across)) & (y % down < rng.randint(1, down)))


def mangled(rng):
    picture = rng.choice(subjects()).convert("RGB")
    for _ in range(rng.randint(1, 3)):
        width, height = picture.size
        left, top = rng.randrange(width // 2 + 1), rng.randrange(height // 2 + 1)
        picture = rng.choice(
            [
                lambda: picture.crop((left, top, width, height)),
                lambda: picture.resize((rng.choice(SIDES), rng.choice(SIDES))),
                lambda: picture.rotate(rng.uniform(0, 360)),
                lambda: ImageChops.offset(picture, left, top),
                lambda: ImageChops.darker(picture, ImageChops.offset(picture, left // 20, top // 20)),
                lambda: picture.point(lambda level: level * 3 % 256),
            ]
        )()
    return picture


@pytest.mark.parametrize("make", [pattern, mangled])
def test_odd_pixels_are_measured(face_worker, make):
    for seed in range(int(os.environ.get("PIXEL_SEEDS", 10))):
        rng = random.Random(seed)
        subject = rng.choice(["document", "reverse", "frame"])
        answer = face_worker.measure(make(rng), subject, mrz=True, card=subject != "frame")
        assert all(0 <= answer[name] <= 1 for name in ("sharpness", "glare", "brightness")), seed
