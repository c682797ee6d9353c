"""Flat, grey pages of invented documents, at ICAO 9303's sizes."""

import functools
import math
import random
import string

import numpy
from PIL import Image, ImageDraw, ImageFilter, ImageFont

OCR_B = "/usr/share/fonts/opentype/ocr-b/OCRB.otf"
SQUARE_OCR_B = "/usr/share/fonts/opentype/ocr-b/OCRBS.otf"
OTHER_TYPEFACE = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
PIXELS_PER_MM = 12.6
PITCH = 32  # 2.54 mm
# By the length of a line: the page's width and height, and the distance between lines, in mm.
SIZES = {44: (125, 88, 6.35), 36: (105, 74, 6.35), 30: (85.6, 54, 4.23)}


@functools.lru_cache(maxsize=None)
def _font(path, pitch):
    return ImageFont.truetype(path, round(pitch * 1000 / ImageFont.truetype(path, 1000).getlength("0")))


@functools.lru_cache(maxsize=None)
def _glyph(path, character, weight):
    """`weight` is the ink's spread, in quarters of a pixel."""
    large = Image.new("L", (4 * PITCH, 6 * PITCH))
    ImageDraw.Draw(large).text((0, 5 * PITCH), character, 255, _font(path, 4 * PITCH), anchor="ls")
    for _ in range(abs(weight)):
        large = large.filter(ImageFilter.MaxFilter(3) if weight > 0 else ImageFilter.MinFilter(3))
    return large.reduce(4)


def _rough(glyph, stretch, rng):
    """As a poor printer sets it: out of size, askew, in whole dots of which some are missing."""
    turn, x, y = math.radians(rng.gauss(0, 1)), glyph.width / 2, glyph.height * 5 / 6
    a, b, d, e = 1 / stretch[0], turn, -turn, 1 / stretch[1]
    mapping = (a, b, x - a * x - b * y + rng.gauss(0, 0.5), d, e, y - d * x - e * y)
    ink = numpy.asarray(glyph.transform(glyph.size, Image.AFFINE, mapping, Image.BILINEAR))
    chance = numpy.random.default_rng(rng.getrandbits(32)).random((2, *ink.shape))
    return Image.fromarray((ink > 30 + 195 * chance[0]) & (chance[1] > 0.08))


def _security_pattern(draw, size, paper, rng):
    across = numpy.arange(0, size[0] + 8, 8)
    for _ in range(rng.randint(1, 3)):
        tone, width = int(paper * rng.uniform(0.7, 0.92)), rng.randint(1, 2)
        height, period, slip = rng.uniform(8, 70), rng.uniform(12, 70), rng.uniform(0, 0.6)
        for index, row in enumerate(range(-70, size[1] + 70, rng.randint(9, 30))):
            wave = row + height * numpy.sin(across / period + index * slip)
            draw.line(numpy.column_stack([across, wave]).ravel().tolist(), tone, width)


def page(lines, seed=0, portrait=None, font=OCR_B, rough=False):
    """A page that bears `lines`. With none, it is a card that has only ordinary text and a bar code."""
    rng = random.Random(f"page {seed}")
    width, height, leading = (round(mm * PIXELS_PER_MM) for mm in SIZES[len(lines[0]) if lines else 30])
    paper, ink = rng.randint(195, 245), rng.randint(15, 70)
    sheet = Image.new("L", (width, height), paper)
    draw = ImageDraw.Draw(sheet)
    _security_pattern(draw, sheet.size, paper, rng)

    top = height - 30 - leading * (len(lines) or 2)
    frame = (int((top - 110) * 0.78), top - 110)
    if portrait is None:
        draw.ellipse((50, 80, 50 + frame[0], 80 + frame[1]), rng.randint(60, 160))
    else:
        scale = min(frame[0] / portrait.width, frame[1] / portrait.height)
        sheet.paste(portrait.convert("L").resize([int(side * scale) for side in portrait.size]), (50, 80))
    # The other fields are in the zone's own font, which is the likeliest to be taken for one.
    for row in range(50, top - 30, 62):
        pitch = rng.choice([16, 22, 28])
        count = rng.randint(6, (width - frame[0] - 130) // pitch)
        text = "".join(rng.choices(string.ascii_uppercase + string.digits + "    ", k=count))
        draw.text((frame[0] + 90, row), text, ink + 20, _font(OCR_B, pitch))
    if not lines:
        for left in range(80, width - 80, 14):
            draw.rectangle((left, top + 10, left + rng.randint(2, 9), height - 40), ink)

    weight, stretch = rng.randint(-2, 3), (rng.uniform(0.88, 1.1), rng.uniform(0.88, 1.1))
    for row, line in enumerate(lines):
        left = (width - PITCH * len(line)) // 2 + rng.randint(-3, 3)
        for column, character in enumerate(line):
            corner = (left + PITCH * column, top + leading * row + math.floor(rng.gauss(0.5, 0.4)))
            glyph = _glyph(font, character, weight)
            sheet.paste(ink, corner, _rough(glyph, stretch, rng) if rough else glyph)
    return sheet
