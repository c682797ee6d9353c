"""A passport of no real design, marked as a specimen, and the table on which a phone photographs papers."""
import math

from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONTS = {
    "latin": "truetype/dejavu/DejaVuSans.ttf",
    "bold": "truetype/dejavu/DejaVuSans-Bold.ttf",
    "arabic": "truetype/noto/NotoNaskhArabic-Bold.ttf",
    "zone": "opentype/ocr-b/OCRB.otf",
}
INK, FAINT, RED = (28, 34, 48), (96, 104, 122), (168, 44, 52)


class Paper:
    def __init__(self, height, tint):
        self.image = Image.new("RGB", (1284, height), tint)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        for row in range(0, height + 60, 30):
            self.pen.line(
                [(x, row + 22 * math.sin(x / 70)) for x in range(0, 1300, 8)], (70, 100, 130, 16), 2
            )
        mark = Image.new("L", self.image.size)
        ImageDraw.Draw(mark).text((830, height * 0.62), "SPÉCIMEN", 38, self.font("bold", 132), "mm")
        self.image.paste(RED, mask=mark.rotate(14))

    @staticmethod
    def font(name, size):
        return ImageFont.truetype(f"/usr/share/fonts/{FONTS[name]}", size)

    def write(self, x, y, text, font, size, colour=INK, anchor="ls"):
        self.pen.text((x, y), text, colour, self.font(font, size), anchor)

    def heading(self, french, arabic, colour):
        self.pen.rectangle((0, 0, 1284, 124), colour)
        self.write(50, 58, french, "bold", 38, "white")
        self.write(50, 100, "Spécimen sans valeur · personne inventée", "latin", 25, "white")
        self.write(1234, 80, arabic, "arabic", 52, "white", "rs")

    def photograph(self, portrait, top):
        self.image.paste(head_and_shoulders(portrait).resize((364, 460), Image.LANCZOS), (50, top))


def head_and_shoulders(portrait):
    """The head is turned a little, or the portrait would be the selfie's very picture."""
    return portrait.picture(0.2, wall=(228, 232, 236)).crop((130, 70, 770, 880))


def on_a_table(image, tilt, table):
    outline = Image.new("L", image.size)
    ImageDraw.Draw(outline).rounded_rectangle((0, 0, *image.size), 40, 255)
    paper, outline = (each.rotate(tilt, Image.BICUBIC, expand=True) for each in (image, outline))
    scene = Image.new("RGB", (paper.width + 90, paper.height + 80), table)
    shadow = Image.new("L", scene.size)
    shadow.paste(120, (50, 50), outline)
    scene.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(10)))
    scene.paste(paper, (45, 40), outline)
    return scene


def day(date):
    return "/".join(reversed(date.split("-")))


def passport(printed, zone, portrait):
    page = Paper(900, (230, 238, 240))
    page.heading("PASSEPORT", "جواز سفر", (36, 72, 104))
    page.photograph(portrait, 180)
    fields = [
        (470, 200, "Nom", printed["family_name"].upper()),
        (470, 320, "Prénom", printed["given_name"]),
        (470, 440, "Date de naissance", day(printed["birth_date"])),
        (900, 440, "Nationalité", zone[2:5]),
        (470, 560, "Passeport n°", printed["document_number"]),
        (900, 560, "Date d’expiration", day(printed["expiry"])),
    ]
    for x, y, label, value in fields:
        page.write(x, y, label, "latin", 26, FAINT)
        page.write(x, y + 52, value, "bold", 42)
    page.pen.rectangle((0, 700, 1284, 900), (246, 248, 246))
    for row, line in enumerate(zone.split("\n")):
        for column, letter in enumerate(line):
            page.write(66 + 26.2 * column, 785 + 66 * row, letter, "zone", 36, (16, 16, 20))
    return page.image
