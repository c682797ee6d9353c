"""The sets of photographs that the reader of zones is measured on. A name and a seed fix a photograph."""

import dataclasses
import random
import string

from mrz_pages import OCR_B, OTHER_TYPEFACE, SQUARE_OCR_B, page
from mrz_photographs import GLINTS, HARD, ORDINARY, Conditions, photograph
from mrz_zones import random_zone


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


SETS = {
    "ordinary": Set(500),
    "rough-print": Set(150, font=SQUARE_OCR_B, rough=True),
    "other-typeface": Set(100, font=OTHER_TYPEFACE),
    "hard": Set(200, HARD),
    "glints": Set(200, GLINTS),
    "misprinted": Set(100, zone=misprinted_zone),
    "no-zone": Set(100, zone=lambda seed: []),
}
