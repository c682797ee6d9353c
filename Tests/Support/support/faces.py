"""Captures made from the ORL Database of Faces, of AT&T Laboratories Cambridge, which "make orl" fetches."""
import functools
import io
import itertools
import math
import random
import sys

import numpy
from PIL import Image, ImageFilter

from .system import ROOT
from .workers import built

sys.path.append(str(ROOT / "Tests/EndToEnd/Pictures"))
import mrz_photographs  # noqa: E402

# A person's folder, and which of their ten pictures serves for what.
HOLDER = {"folder": "s1", "selfie": 1, "portrait": 8, "centre": 1, "left": 5, "right": 6}
STRANGER = {"folder": "s5", "selfie": 1}
SEEDS = itertools.count()


def head(person, pose):
    return Image.open(built("orl", "orl") / person["folder"] / f"{person[pose]}.png").convert("L")


def jpeg(picture, quality=88):
    saved = io.BytesIO()
    picture.save(saved, "JPEG", quality=quality)
    return saved.getvalue()


def scene(*heads, scale=3):
    """Heads before a wall. No two scenes are alike."""
    rng = random.Random(next(SEEDS))
    tones = bytes(rng.randint(70, 170) for _ in range(48))
    wall = Image.frombytes("L", (8, 6), tones).resize((640, 480), Image.BICUBIC)
    for position, one in enumerate(heads, 1):
        one = one.resize([round(side * scale) for side in one.size], Image.BICUBIC)
        centre = 640 * (2 * position - 1) // (2 * len(heads))
        wall.paste(
            one, (centre - one.width // 2 + rng.randint(-9, 9), 240 - one.height // 2 + rng.randint(-9, 9))
        )
    return wall


def blurred(picture, sigma):
    return picture.filter(ImageFilter.GaussianBlur(sigma))


def selfie(person=HOLDER):
    return jpeg(scene(head(person, "selfie")))


def turns(actions):
    return [jpeg(scene(head(HOLDER, pose))) for action in actions for pose in ("centre", action)]


def tilted(picture, degrees):
    """A flat print, turned about its upright axis at three times its width from the lens."""
    width, height = picture.size
    cos, lean = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)) / (3 * width)
    centring = numpy.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    back = numpy.linalg.inv(numpy.array([[cos, 0, 0], [0, 1, 0], [lean, 0, 1]]) @ centring) @ centring
    return picture.transform(
        picture.size, Image.PERSPECTIVE, (back / back[2, 2]).ravel()[:8], Image.BICUBIC, fillcolor=60
    )


def moved_photograph(actions, degrees=30):
    angles = [angle for action in actions for angle in (0, degrees if action == "left" else -degrees)]
    return [jpeg(scene(tilted(head(HOLDER, "centre"), angle))) for angle in angles]


@functools.cache
def passport(mrz):
    return mrz_photographs.document(mrz.split("\n"), head(HOLDER, "portrait"))
