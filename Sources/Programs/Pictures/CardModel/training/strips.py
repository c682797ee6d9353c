"""Draws a line of a card as a phone would see it, prepared as CardReading prepares one."""

import random

import cv2
import numpy
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from texts import LABELS, OTHER_LABEL, Vocabulary
from typefaces import DIGITS, HANDWRITTEN, HEAVY, PLAIN, typeface

Levels = NDArray[numpy.float32]

WIDTH = 256
HEIGHT = 48
# The row of a strip on which the middle of a line's ink lies.
MIDDLE = 26
# Lines are drawn with an alef of this height, and then shrunk.
ALEF = 24
BASELINE = 52
JOINING = "بتثجحخسشصضطظعغفقكمنهي"
COLUMNS, ROWS = numpy.meshgrid(numpy.arange(WIDTH, dtype="float32"), numpy.arange(HEIGHT, dtype="float32"))


class Sheet:
    """Ink laid from right to left, and the symbols that it shows."""

    def __init__(self, width: int, margin: int) -> None:
        self.ink = Image.new("L", (width, 80))
        self.pen = ImageDraw.Draw(self.ink)
        self.edge = float(width - margin)
        self.symbols: list[str] = []

    def write(self, text: str, symbols: str, font: ImageFont.FreeTypeFont, level: int, gap: float) -> bool:
        length = font.getlength(text)
        if length > self.edge - 4:
            return False
        self.pen.text((round(self.edge), BASELINE), text, level, font, anchor="rs")
        self.edge -= length + gap
        self.symbols.append(symbols)
        return True


def embellished(word: str, rng: random.Random) -> str:
    """With a stretched joint or a shadda now and then, neither of which is read."""
    place = rng.randrange(len(word))
    if rng.random() < 0.9 or word[place] not in JOINING or word[place + 1:][:1] in ("", "ء"):
        return word
    return word[: place + 1] + rng.choice(["ـ", "ــ", "ـــ", "ّ"]) + word[place + 1:]


def write_label(sheet: Sheet, vocabulary: Vocabulary, is_date: bool, rng: random.Random) -> None:
    is_known = rng.random() < 0.8
    words = ["تاريخ", "الولادة"] if is_date else [rng.choice(["اللقب", "اللقب", "الاسم", "الإسم", "مكانها"])]
    words = words if is_known else [vocabulary.word(rng)]
    height = rng.randint(12, 24 if is_known else 17)
    font = typeface(
        rng.choice(rng.choice([HANDWRITTEN, PLAIN, HEAVY] if is_known else [HANDWRITTEN, PLAIN])), height
    )
    level = rng.randint(130, 255 if is_known else 205)
    for word in words:
        colon = rng.choice([":", " :"]) if word == words[-1] and rng.random() < 0.15 else ""
        colon = colon if font.getmask(":").size != font.getmask("\u0378").size else ""
        sheet.write(word + colon, LABELS.get(word, OTHER_LABEL), font, level, height * 0.4)
    sheet.edge -= rng.uniform(0, 14) + 40 * rng.random() ** 4


def drawn(width: int, vocabulary: Vocabulary, rng: random.Random) -> Sheet:
    sheet = Sheet(width, rng.randint(4, 30))
    words = vocabulary.line(rng)
    letters = typeface(rng.choice(HEAVY * 3 + PLAIN), ALEF)
    is_number = words[1].isdigit()
    digits = typeface(rng.choice(DIGITS), rng.randint(18, 28), "8")
    if not is_number and rng.random() < 0.4:
        write_label(sheet, vocabulary, words[0].isdigit(), rng)
    gap = rng.uniform(6, 17)
    for word in words:
        if word.isdigit():
            # The reader goes from right to left, so it meets a number's last digit first.
            spacing = rng.choice([0, 0, 0, 1, 2, 4]) if is_number else 0
            if all(sheet.write(digit, digit, digits, 255, spacing) for digit in reversed(word)):
                sheet.edge -= gap + 3 * spacing
                sheet.symbols.append(" ")
                continue
            break
        if sheet.write(embellished(word, rng), word + " ", letters, 255, gap) and rng.random() < 0.06:
            break
    return sheet


def field(amount: float, noise: numpy.random.Generator, cells: tuple[int, int]) -> Levels:
    """Noise that changes slowly over the strip."""
    coarse = noise.standard_normal(cells, "float32") * numpy.float32(amount)
    return numpy.asarray(cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), "float32")


def reshaped(sheet: Sheet, shrinkage: float, rng: random.Random, noise: numpy.random.Generator) -> Levels:
    """Bent and of another weight, since the card's typeface is none of ours."""
    ink = numpy.asarray(sheet.ink, "float32") / 255
    change = rng.random()
    if change < 0.45:
        bolder = cv2.dilate(ink, numpy.ones((rng.randint(1, 3), rng.randint(1, 3)), "uint8"))
        ink += (bolder - ink) * rng.random()
    elif change < 0.55:
        ink = (ink + cv2.erode(ink, numpy.ones((2, 2), "uint8"))) / 2
    weights = ink.sum(axis=1) + 1e-6
    middle = float(weights @ numpy.arange(len(weights)) / weights.sum())
    down = (ROWS - MIDDLE + rng.gauss(0, 2) + (COLUMNS - WIDTH / 2) * rng.gauss(0, 0.012)) * shrinkage
    across = COLUMNS * (sheet.ink.width / WIDTH) + down * rng.gauss(0, 0.07)
    bend = rng.uniform(0, 1.1)
    across += field(bend, noise, (4, 22))
    down += field(bend, noise, (5, 14))
    return numpy.asarray(cv2.remap(ink, across, down + middle, cv2.INTER_LINEAR), "float32")


def photographed(ink: Levels, rng: random.Random, noise: numpy.random.Generator) -> Levels:
    paper = 0.8 + field(rng.uniform(0, 0.05), noise, (3, 8)) + field(rng.uniform(0, 0.03), noise, (12, 50))
    if rng.random() < 0.4:
        wave = (
            ROWS + rng.uniform(0, 9) * numpy.sin(COLUMNS / rng.uniform(5, 30)) + rng.gauss(0, 0.5) * COLUMNS
        )
        paper *= 1 - numpy.float32(rng.uniform(0, 0.2)) * (wave % rng.uniform(4, 16) < 1)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        start = (rng.randrange(WIDTH), rng.randrange(HEIGHT))
        end = (start[0] + rng.randint(-60, 60), start[1] + rng.randint(-40, 40))
        cv2.line(*((ink, start, end, (0.3,)) if rng.random() < 0.4 else (paper, start, end, (0.55,))))
    wear = numpy.clip(1 - abs(field(rng.uniform(0, 0.3), noise, (2, 6))), 0.3, 1)
    seen = paper * (1 - ink * wear * rng.uniform(0.55, 0.95))
    seen = cv2.GaussianBlur(seen, (0, 0), 0.3 + 1.2 * rng.random() ** 2, sigmaY=0.3 + 1.1 * rng.random() ** 2)
    seen += noise.standard_normal(seen.shape, "float32") * rng.uniform(0, 0.035)
    scale = min(1, rng.uniform(0.6, 1.6))
    small = cv2.resize(cv2.convertScaleAbs(seen, alpha=255), None, fx=scale, fy=scale)
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 90)])[1]
        small = cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)
    return numpy.asarray(cv2.resize(small, (WIDTH, HEIGHT)), "float32")


def prepared(grey: Levels) -> Levels:
    """Ink from 0 to about 1, whatever the light."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, numpy.ones((15, 15), "uint8"))
    ink = 1 - grey / numpy.maximum(paper, 1)
    return numpy.asarray(ink / max(0.15, ink.max()), "float32")


class Strips:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.noise = numpy.random.default_rng(seed)
        self.vocabulary = Vocabulary()
        self.last = numpy.zeros((HEIGHT, WIDTH), "float32")

    def take(self) -> tuple[Levels, str]:
        """A strip, and its symbols from right to left."""
        rng = self.rng
        shrinkage = ALEF / rng.uniform(12.5, 25)
        sheet = drawn(round(WIDTH * shrinkage * rng.uniform(0.78, 1.25)), self.vocabulary, rng)
        own = reshaped(sheet, shrinkage, rng, self.noise)
        ink = own.copy()
        # The lines above and below reach into the strip.
        pitch = rng.randint(33, 42) + (5 if shrinkage < 1.15 else 0)
        if rng.random() < 0.7:
            ink[pitch:] = numpy.maximum(ink[pitch:], self.last[:-pitch])
            ink[:-pitch] = numpy.maximum(ink[:-pitch], self.last[pitch:, ::-1])
        self.last = own
        return prepared(photographed(ink, rng, self.noise)), "".join(sheet.symbols).strip()
