"""The sets of photographs that the reader of zones is measured on. A name and a seed fix a photograph."""

import dataclasses
import io
import random
import string

import numpy
from mrz_pages import OCR_B, OTHER_TYPEFACE, PITCH, PIXELS_PER_MM, SIZES, SQUARE_OCR_B, page
from mrz_photographs import GLINTS, HARD, ORDINARY, Conditions, photograph
from mrz_zones import random_zone
from PIL import Image, ImageFilter


def misprinted_zone(seed):
    """One digit of the birth date is changed, so that its check digit is wrong."""
    rng, lines = random.Random(f"misprint {seed}"), random_zone(seed)
    second, place = list(lines[1]), (0 if len(lines) == 3 else 13) + rng.randrange(6)
    second[place] = rng.choice(string.digits.replace(second[place], ""))
    return [lines[0], "".join(second), *lines[2:]]


@dataclasses.dataclass(frozen=True)
class Set:
    count: int
    conditions: Conditions = ORDINARY
    zone: object = random_zone
    font: str = OCR_B
    rough: bool = False

    def photograph(self, seed):
        sheet = page(self.zone(seed), seed, font=self.font, rough=self.rough)
        return photograph(sheet, seed, self.conditions)


class SpoiltNames(Set):
    """A flat scan of the zone, with one small glint on a letter of the name, which no check digit guards."""

    def photograph(self, seed):
        rng, lines = random.Random(f"spoilt {seed}"), self.zone(seed)
        sheet, leading = page(lines, seed), SIZES[len(lines[0])][2] * PIXELS_PER_MM
        strip = sheet.crop((0, sheet.height - 60 - round(leading * len(lines)), *sheet.size)).reduce(2)
        row, start = (2, 0) if len(lines) == 3 else (0, 5)
        column = rng.choice([at for at, letter in enumerate(lines[row]) if at >= start and letter != "<"])
        pitch = PITCH / 2
        x = strip.width / 2 + pitch * (column - len(lines[0]) / 2 + rng.uniform(0.15, 0.85))
        y = 15 + leading * row / 2 + pitch * rng.uniform(0.25, 1.25)
        down, across = numpy.ogrid[: strip.height, : strip.width]
        glint = 400 * numpy.exp(-((across - x) ** 2 + (down - y) ** 2) / (pitch * rng.uniform(0.1, 0.4)) ** 2)
        pixels = numpy.asarray(strip.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.4))))
        pixels = pixels * rng.uniform(0.65, 1.05) + glint
        pixels += numpy.random.default_rng(seed).normal(0, 4, pixels.shape)
        saved = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(saved, "JPEG", quality=80)
        return saved.getvalue()


class FullSize(Set):
    """Enlarged to a phone's 4032 pixels, which shows the time that such a file takes."""

    def photograph(self, seed):
        small, saved = Image.open(io.BytesIO(super().photograph(seed))), io.BytesIO()
        size = [side * 4032 // max(small.size) for side in small.size]
        small.resize(size, Image.BILINEAR).convert("RGB").save(saved, "JPEG", quality=85)
        return saved.getvalue()


SETS = {
    "ordinary": Set(400),
    "full-size": FullSize(20),
    "rough-print": Set(80, font=SQUARE_OCR_B, rough=True),
    "other-typeface": Set(30, font=OTHER_TYPEFACE),
    "hard": Set(60, HARD),
    "glints": Set(40, GLINTS),
    "spoilt-names": SpoiltNames(150),
    "misprinted": Set(40, zone=misprinted_zone),
    "no-zone": Set(40, zone=lambda seed: []),
}
