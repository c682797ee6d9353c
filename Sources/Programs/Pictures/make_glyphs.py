"""Prints Glyphs.swift, the MRZ reader's whole model, from Debian's fonts-ocr-b:

cd Sources/Programs/Pictures && /usr/bin/python3 make_glyphs.py > MRZReading/Glyphs.swift
"""

from typing import Any

import numpy
from PIL import Image, ImageDraw, ImageFont  # type: ignore

FONT = "/usr/share/fonts/opentype/ocr-b/OCRB.otf"
ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<"
WIDTH, HEIGHT, BASELINE = 16, 24, 20
FINENESS = 15
SIDE_BY_SIDE = 6
HEADING = """\
// Made by make_glyphs.py from OCR-B by Norbert Schwarz and Matthew Skala, which may be freely used, modified
// and distributed. A letter is a pixel's distance from the outline, in eighths of a pixel: "m" is on it,
// "a" is deep in the ink, and "." is far from any."""


def drawn(character: str, font: Any) -> list[str]:
    large = Image.new("L", (WIDTH * FINENESS, HEIGHT * FINENESS))
    ImageDraw.Draw(large).text((0, BASELINE * FINENESS), character, 255, font, anchor="ls")
    ink = numpy.asarray(large) > 127
    outline = numpy.argwhere((ink != numpy.roll(ink, 1, 0)) | (ink != numpy.roll(ink, 1, 1))) - 0.25

    def letter(y: int, x: int) -> str:
        distance = numpy.sqrt(((outline - (y, x)) ** 2).sum(axis=1).min()) / FINENESS
        step = max(0, 12 + round(8 * (-distance if ink[y, x] else distance)))
        return chr(ord("a") + step) if step < 26 else "."

    rows, columns = (range(FINENESS // 2, side, FINENESS) for side in ink.shape)
    return ["".join(letter(y, x) for x in columns) for y in rows]


def main() -> None:
    advance = ImageFont.truetype(FONT, 1000).getlength("0")
    font = ImageFont.truetype(FONT, round(WIDTH * FINENESS * 1000 / advance))
    print(HEADING)
    print('let glyphSheet = """')
    for start in range(0, len(ALPHABET), SIDE_BY_SIDE):
        for parts in zip(*(drawn(character, font) for character in ALPHABET[start:][:SIDE_BY_SIDE])):
            print("  " + "".join(parts))
    print('  """')


if __name__ == "__main__":
    main()
