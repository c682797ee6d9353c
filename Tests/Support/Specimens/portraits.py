"""Drawn faces of nobody. Each is painted from the front, then given a relief to light and turn it."""
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SIZE = 900
SKINS = [(226, 180, 148), (208, 158, 122), (190, 138, 104), (234, 194, 166), (172, 122, 90)]
HAIRS = [(38, 28, 24), (62, 40, 28), (24, 22, 24), (96, 66, 42)]
CLOTHES = [
    (46, 78, 120),
    (128, 52, 62),
    (58, 104, 92),
    (70, 70, 82),
    (176, 126, 54),
    (98, 74, 128),
    (150, 84, 60),
]


def shade(colour, factor):
    return tuple(min(255, int(channel * factor)) for channel in colour)


def oval(pen, x, y, wide, high, colour):
    pen.ellipse((x - wide, y - high, x + wide, y + high), fill=colour)


class Portrait:
    def __init__(self, number, is_woman):
        chance = random.Random(number)
        self.skin, self.hair, self.cloth = (each[number % len(each)] for each in (SKINS, HAIRS, CLOTHES))
        self.is_woman, self.has_beard = is_woman, not is_woman and chance.random() < 0.5
        self.width, self.gap = chance.randint(158, 172) + 8 * (not is_woman), chance.randint(66, 76)
        self.nose, self.mouth = chance.randint(26, 34), chance.randint(52, 64)
        self.fringe = chance.choice((-1, 1)) * chance.randint(30, 70)
        self.wall = tuple(chance.randint(176, 214) for _ in range(3))

    def picture(self, yaw=0.0, wall=None):
        """A square. With a positive `yaw`, the nose moves to the picture's right."""
        rows, columns = np.mgrid[:SIZE, :SIZE].astype(float)
        light = 1.05 - 0.18 * rows / SIZE - 0.08 * columns / SIZE
        scene = Image.fromarray(np.uint8(np.clip(light[..., None] * (wall or self.wall), 0, 255)))
        self.paint_body(ImageDraw.Draw(scene))

        dome = np.sqrt(
            np.clip(1 - ((columns - 450) / (self.width + 22)) ** 2 - ((rows - 410) / 290) ** 2, 0, 1)
        )
        ridge = np.exp(
            -(((columns - 450) / self.nose) ** 2) - ((rows - 494) / np.where(rows < 494, 76, 26)) ** 2
        )
        muzzle = np.exp(-(((columns - 450) / 90) ** 2) - ((rows - 545) / 80) ** 2)
        relief = 100 * dome + 75 * ridge + 42 * muzzle
        head = np.asarray(self.paint_head(), float)
        slope = np.clip(np.gradient(ridge, axis=1) * 5 + np.gradient(ridge, axis=0) * 6, -0.25, 0.08)
        head[..., :3] *= (0.72 + 0.33 * dome + slope)[..., None]
        for row in range(SIZE):
            landing = np.maximum.accumulate(columns[row] + yaw * relief[row])
            head[row] = np.stack([np.interp(columns[row], landing, plane) for plane in head[row].T], axis=1)
        turned = Image.fromarray(np.uint8(np.clip(head, 0, 255)))
        scene.paste(turned, mask=turned)
        return scene

    def paint_body(self, pen):
        if self.is_woman:
            box = (450 - self.width - 44, 150, 450 + self.width + 44, 760)
            pen.rounded_rectangle(box, 190, fill=shade(self.hair, 0.8))
        oval(pen, 450, 960, 380, 270, self.cloth)
        pen.rounded_rectangle((372, 560, 528, 770), 76, fill=shade(self.skin, 0.8))

    def paint_head(self):
        head = Image.new("RGBA", (SIZE, SIZE), self.hair + (0,))
        pen, width = ImageDraw.Draw(head), self.width
        oval(pen, 450, 330, width + 16, 186, self.hair)
        for side in (-1, 1):
            oval(pen, 450 + side * width, 440, 20, 44, shade(self.skin, 0.95))
        oval(pen, 450, 425, width, 228, self.skin)
        if self.has_beard:
            pen.chord((450 - width, 197, 450 + width, 655), 24, 156, fill=shade(self.skin, 0.66))
        skin = head.filter(ImageFilter.GaussianBlur(1))
        pen = ImageDraw.Draw(skin)
        for side in (-1, 1):
            oval(pen, 450 + side * self.gap, 392, 46, 26, shade(self.skin, 0.74))
        oval(pen, 450, 600, 36, 8, shade(self.skin, 0.7))
        inside = Image.new("L", head.size)
        oval(ImageDraw.Draw(inside), 450, 425, width - 26, 202, 255)
        head.paste(skin.filter(ImageFilter.GaussianBlur(13)), mask=inside.filter(ImageFilter.GaussianBlur(5)))
        pen = ImageDraw.Draw(head)
        parting = 450 + self.fringe
        pen.chord((450 - width - 14, 150, 450 + width + 14, 400), 180, 360, fill=self.hair)
        pen.polygon(
            [(450 - width - 10, 270), (parting, 268), (470 - width, 330), (446 - width, 410)], self.hair
        )
        pen.polygon(
            [(450 + width + 10, 270), (parting, 268), (430 + width, 330), (454 + width, 410)], self.hair
        )
        self.paint_features(pen)
        return head.filter(ImageFilter.GaussianBlur(1.2))

    def paint_features(self, pen):
        for side in (-1, 1):
            x = 450 + side * self.gap
            oval(pen, x, 400, 31, 14, (226, 220, 214))
            oval(pen, x, 399, 14, 14, (70, 46, 30))
            oval(pen, x, 399, 6, 6, (14, 12, 12))
            oval(pen, x - 5, 394, 3, 3, (250, 250, 250))
            pen.arc((x - 34, 383, x + 34, 421), 185, 355, fill=(34, 24, 22), width=6)
            pen.arc((x - 50, 346, x + 50, 396), 205, 335, fill=self.hair, width=9 if self.is_woman else 14)
            oval(pen, 450 + side * 17, 500, 10, 5, shade(self.skin, 0.45))
        lips = (178, 84, 84) if self.is_woman else (164, 102, 92)
        pen.chord((450 - self.mouth, 546, 450 + self.mouth, 574), 180, 360, fill=shade(lips, 0.86))
        pen.chord((450 - self.mouth, 538, 450 + self.mouth, 582), 0, 180, fill=lips)
        pen.arc((446 - self.mouth, 548, 454 + self.mouth, 566), 0, 180, fill=shade(lips, 0.45), width=4)
