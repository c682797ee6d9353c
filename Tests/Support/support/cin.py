"""Draws identity cards to the real layout, for invented people, and other cards. Each is marked a specimen.

The front's places come from one public picture. Nothing is known of the back's, so they change with the seed.
"""

import dataclasses
import datetime
import functools
import io
import math
import random
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

WIDTH = 1284
HEIGHT = 810
MONTHS = "جانفي فيفري مارس أفريل ماي جوان جويلية أوت سبتمبر أكتوبر نوفمبر ديسمبر".split()
TITLE = "بطاقة التعريف الوطنية"
PURPLE = (104, 58, 138)
BLACK = (24, 22, 28)
RED = (206, 28, 44)
SYMBOLOGIES = {"pdf417": "55", "code128": "20", "code39": "8"}


@dataclasses.dataclass(frozen=True)
class Holder:
    """As printed: the names are in Arabic."""

    number: str = "04815260"
    family_name: str = "الطرابلسي"
    given_name: str = "أمينة"
    birth_date: str = "1991-07-04"
    lineage: str = "بنت محمد بن صالح"
    birth_place: str = "تونس"

    @property
    def barcode(self):
        return f"{self.number}0101150319"


@dataclasses.dataclass(frozen=True)
class Style:
    """Typefaces by their files' names. `drift` moves each part by up to that share of the card."""

    values: str = "NotoKufiArabic-Bold"
    labels: str = "NotoNaskhArabic-Regular"
    title: str = "NotoKufiArabic-Bold"
    digits: str = "DejaVuSerif-Bold"
    seed: int = 0
    drift: float = 0
    wear: float = 0


@functools.cache
def _installed():
    listing = subprocess.run(["fc-list", "--format", "%{file}\n"], capture_output=True, text=True, check=True)
    return {Path(file).stem: file for file in listing.stdout.splitlines() if file.endswith(("ttf", "otf"))}


@functools.cache
def _font(name, height, sample):
    _, top, _, bottom = ImageFont.truetype(_installed()[name], 200).getbbox(sample, anchor="ls")
    return ImageFont.truetype(_installed()[name], round(200 * height / (bottom - top)))


class _Card:
    """Places and sizes are shares of the card."""

    def __init__(self, style, edge=(232, 208, 226), middle=(248, 226, 190)):
        self.style = style
        self.rng = rng = random.Random(f"card {style.seed}")
        glow = Image.radial_gradient("L").resize((WIDTH, HEIGHT)).point(lambda level: min(255, level * 1.6))
        self.image = Image.new("RGB", (WIDTH, HEIGHT), middle)
        self.image.paste(edge, mask=glow)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        pitch = rng.randint(12, 30)
        wave = rng.uniform(25, 80)
        for row in range(-20, HEIGHT + 40, pitch):
            points = [(x, row + 16 * math.sin(x / wave + row / 90)) for x in range(0, WIDTH + 12, 12)]
            self.pen.line(points, (150, 100, 160, 26), 2)
        for column in range(5):
            self.pen.ellipse(
                self.box(0.42 + column * 0.07, 0.5, 0.47 + column * 0.07, 0.8), (170, 120, 110, 16)
            )
        self.write(0.005, 0.335, "SPÉCIMEN", 0.04, "DejaVuSans-Bold", (*RED, 120), "ls")
        mark = Image.new("L", self.image.size)
        ImageDraw.Draw(mark).text(
            (WIDTH * 0.62, HEIGHT * 0.7), "SPÉCIMEN", 26, _font("DejaVuSans-Bold", 90, "S"), "mm"
        )
        self.image.paste(RED, mask=mark.rotate(12))

    def drift(self, scale=1):
        return self.rng.uniform(-1, 1) * self.style.drift * scale

    @staticmethod
    def box(left, top, right, bottom):
        return round(left * WIDTH), round(top * HEIGHT), round(right * WIDTH), round(bottom * HEIGHT)

    def write(self, x, baseline, text, height, face, colour=BLACK, anchor="rs", room=1):
        """Returns the text's width. A text that is too long for its room is set smaller."""
        sample = "8" if text[0] <= "z" else "ا"
        length = _font(face, round(height * HEIGHT), sample).getlength(text) / WIDTH
        font = _font(face, int(height * HEIGHT * min(1, room / length)), sample)
        self.pen.text((x * WIDTH, baseline * HEIGHT), text, colour, font, anchor)
        return font.getlength(text) / WIDTH

    def line(self, x, middle, label, words, height, left=0.32):
        baseline = middle + 0.018
        if label:
            x -= self.write(x, baseline, label, height * 0.66, self.style.labels, PURPLE, room=0.17) + 0.016
        faces = [self.style.digits if word.isascii() else self.style.values for word in words]
        for word, face in zip(words, faces):
            room = (x - left) if len(words) == 1 else 0.2
            x -= self.write(x, baseline, word, height, face, room=room) + 0.014

    def flag(self):
        self.pen.rectangle(self.box(0.03, 0.04, 0.22, 0.23), RED)
        for x, radius, colour in [(0, 46, "white"), (0, 35, RED), (10, 28, "white")]:
            self.pen.ellipse((160 + x - radius, 109 - radius, 160 + x + radius, 109 + radius), colour)
        self.pen.regular_polygon((172, 109, 17), 5, fill=RED)

    def heading(self, title):
        x = 0.54 + self.drift()
        self.write(x, 0.095, "الجمهورية التونسية", 0.055, self.style.title, PURPLE, "ms", room=0.4)
        self.write(x, 0.215 + self.drift(0.5), title, 0.08, self.style.title, PURPLE, "ms", room=0.52)
        self.pen.line(self.box(0.27, 0.27, 0.81, 0.27), PURPLE, 3)
        self.pen.rounded_rectangle(self.box(0.86, 0.08, 0.95, 0.25), 34, (206, 168, 62), (150, 116, 36), 4)
        self.pen.ellipse(self.box(0.89, 0.035, 0.92, 0.085), (206, 168, 62))

    def portrait(self, picture, box):
        left, top, right, bottom = self.box(*box)
        picture = picture or silhouette(self.style.seed)
        self.image.paste(
            picture.convert("RGB").resize((right - left, bottom - top), Image.LANCZOS), (left, top)
        )

    def barcode(self, text, symbology):
        command = ["zint", "-b", SYMBOLOGIES[symbology], "--direct", "--filetype=png", "--notext", "-d", text]
        bars = Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
        width = self.rng.uniform(0.42, 0.6) if symbology != "code39" else self.rng.uniform(0.7, 0.84)
        left = self.rng.uniform(0.05, 0.95 - width)
        top = self.rng.uniform(0.72, 0.78)
        box = self.box(left, top, left + width, top + self.rng.uniform(0.12, 0.17))
        self.pen.rectangle((box[0] - 30, box[1] - 12, box[2] + 30, box[3] + 12), (255, 255, 255, 150))
        bars = bars.convert("L").resize((bars.width * 8, bars.height * 8), Image.NEAREST)
        bars = bars.resize((box[2] - box[0], box[3] - box[1]), Image.BOX)
        self.image.paste(BLACK, box, bars.point(lambda level: 255 - level))

    def finished(self):
        rng = self.rng
        for _ in range(round(self.style.wear * 30)):
            x = rng.randrange(WIDTH)
            y = rng.randrange(HEIGHT)
            colour = rng.choice([(255, 255, 255, 110), (90, 80, 70, 50)])
            self.pen.line(
                (x, y, x + rng.randint(-160, 160), y + rng.randint(-90, 90)), colour, rng.randint(1, 3)
            )
        self.pen.rectangle((0, 0, WIDTH, HEIGHT), (226, 214, 190, round(self.style.wear * 50)))
        return self.image


def silhouette(seed=0):
    """A head and shoulders, for a test that compares no face."""
    rng = random.Random(seed)
    picture = Image.new("L", (340, 470), rng.randint(170, 240))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((-10, 350, 350, 620), rng.randint(30, 140))
    pen.ellipse((70, 50, 270, 290), rng.randint(20, 70))
    pen.ellipse((85, 100, 255, 360), rng.randint(130, 190))
    return picture.filter(ImageFilter.GaussianBlur(3))


def front(holder=Holder(), portrait=None, style=Style(), title=TITLE):
    """With another `title`, it is another card of the same state that shares the layout."""
    card = _Card(style)
    card.flag()
    card.heading(title)
    card.write(
        0.55 + card.drift(), 0.4 + card.drift(), holder.number, 0.058, style.digits, anchor="ms", room=0.28
    )
    shift = card.drift(0.5)
    card.portrait(portrait, (0.03 + shift, 0.4 + card.drift(), 0.3 + shift, 0.985))
    born = datetime.date.fromisoformat(holder.birth_date)
    lines = [
        (0.52, "اللقب", [holder.family_name]),
        (0.61, "الاسم", [holder.given_name]),
        (0.70, "", [holder.lineage]),
        (0.80, "تاريخ الولادة", [f"{born.day:02}", MONTHS[born.month - 1], str(born.year)]),
        (0.90, "مكانها", [holder.birth_place]),
    ]
    right = 0.975 + card.drift(0.4)
    shift = card.drift()
    height = 0.047 + card.drift(0.3)
    for middle, label, words in lines:
        card.line(right, middle + shift + card.drift(0.2), label, words, height)
    return card.finished()


def back(holder=Holder(), style=Style(), symbology="pdf417"):
    """`symbology` is a key of SYMBOLOGIES, or None for a barcode that has worn away."""
    card = _Card(style)
    lines = [
        ("اسم و لقب الأم", ["فاطمة الغربي"]),
        ("المهنة", ["موظف"]),
        ("العنوان", ["نهج الياسمين تونس"]),
        ("تونس في", ["15", MONTHS[2], "2019"]),
    ]
    top = card.rng.uniform(0.08, 0.2)
    for row, (label, words) in enumerate(lines):
        card.line(0.96, top + 0.135 * row, label, words, 0.047)
    card.pen.ellipse(card.box(0.05, 0.38, 0.21, 0.64), None, (70, 80, 160, 130), 5)
    if symbology:
        card.barcode(holder.barcode, symbology)
    return card.finished()


def library_card(holder=Holder(), portrait=None, style=Style(), title="بطاقة مكتبة"):
    """It bears the holder's own number, names, date of birth and portrait, and is no identity card."""
    card = _Card(style, edge=(214, 230, 220), middle=(238, 242, 232))
    band = card.rng.choice([(30, 96, 84), (36, 70, 130), (150, 60, 40)])
    card.pen.rectangle(card.box(0, 0, 1, 0.24), band)
    card.write(0.96, 0.15, title, 0.08, style.title, "white", room=0.5)
    card.write(0.04, 0.15, "BIBLIOTHÈQUE", 0.05, "DejaVuSans-Bold", "white", "ls")
    card.portrait(portrait, (0.04, 0.38, 0.3, 0.93))
    born = "/".join(reversed(holder.birth_date.split("-")))
    values = [holder.number, holder.family_name, holder.given_name, born]
    for row, (label, value) in enumerate(zip(["رقم القارئ", "اللقب", "الاسم", "تاريخ الولادة"], values)):
        card.line(0.96, 0.4 + 0.14 * row, label, [value], 0.05)
    return card.finished()


def overlaid(card, portrait=None, seed=0):
    """A paper photograph laid by hand over the card's own portrait, which it hides."""
    rng = random.Random(f"overlay {seed}")
    scale = rng.uniform(1.03, 1.25)
    size = (round(0.27 * WIDTH * scale), round(0.585 * HEIGHT * scale))
    border = rng.choice([0, 0, 12])
    paper = Image.new("RGBA", size, "white")
    picture = (portrait or silhouette(seed + 1)).resize((size[0] - 2 * border, size[1] - 2 * border))
    paper.paste(picture, (border, border))
    paper = paper.rotate(rng.gauss(0, 3), Image.BICUBIC, expand=True)
    left = round(WIDTH * (0.165 + rng.gauss(0, 0.01)) - paper.width / 2)
    top = round(HEIGHT * (0.69 + rng.gauss(0, 0.012)) - paper.height / 2)
    shadow = Image.new("L", card.size)
    shadow.paste(rng.randint(30, 120), (left + rng.randint(-6, 6), top + rng.randint(-6, 6)), paper)
    card = card.copy()
    card.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(3)))
    card.paste(paper, (left, top), paper)
    return card


def photocopied(card, seed=0):
    """A copy in grey, with a copier's harder contrast."""
    gain = random.Random(f"copy {seed}").uniform(1, 1.35)
    grey = card.convert("L").filter(ImageFilter.GaussianBlur(1))
    return grey.point(lambda level: max(20, min(250, 150 + (level - 150) * gain))).convert("RGB")
