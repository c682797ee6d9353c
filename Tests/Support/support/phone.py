"""Seeded imitations of a phone's photograph of a card, in colour."""

import dataclasses
import io
import math
import random

import numpy
from PIL import Image, ImageDraw, ImageFilter


@dataclasses.dataclass(frozen=True)
class Conditions:
    """A pair is a range that each photograph draws from, evenly. A single figure is the most."""

    size: tuple = (1600, 1200)
    card_width: tuple = (0.45, 0.85)  # of the photograph's longer side, or less if a corner would be outside
    tilt: float = 18  # degrees, about each axis
    turn: float = 14  # degrees, beside the quarter turns
    quarters: tuple = (0, 0, 1, 2, 3)
    defocus: tuple = (0.5, 1.6)  # a Gaussian's sigma, in pixels
    noise: tuple = (1, 6)  # sigma, in levels
    shadow: float = 0.5  # the share of light that it takes
    glare: float = 0.65  # the share of contrast that it takes at its centre
    quality: tuple = (60, 92)  # JPEG
    surfaces: tuple = ("plain", "wood", "cloth")


STEADY = Conditions((1280, 960), (0.8, 0.84), 3, 2, (0,), (0.5, 0.6), (1, 2), 0, 0, (88, 90), ("dark",))
TUNING = Conditions()
HELD_OUT = Conditions(surfaces=("stone", "tiles", "papers"))


def _mottled(size, cells, colour, spread, noise):
    tones = noise.normal(0, spread, (cells[1], cells[0], 1)) + colour
    return Image.fromarray(tones.clip(0, 255).astype("uint8")).resize(size, Image.BICUBIC)


def _surface(kind, size, rng, noise):
    tone = rng.uniform(30, 90) if kind == "dark" else rng.uniform(30, 235)
    colour = tone * noise.uniform(0.8, 1.08, 3)
    if kind == "wood":
        return _mottled(
            size, rng.choice([(5, 220), (220, 5)]), tone * numpy.array([1, 0.76, 0.52]), 13, noise
        )
    cells, spread = {"stone": ((90, 70), 20), "cloth": ((400, 300), 12)}.get(kind, ((6, 5), 5))
    surface = _mottled(size, cells, colour, spread, noise)
    pen = ImageDraw.Draw(surface, "RGBA")
    if kind in ("cloth", "tiles"):
        step = rng.randint(50, 200) if kind == "cloth" else rng.randint(250, 600)
        shade = (*(rng.randrange(256) for _ in range(3)), rng.randint(40, 160))
        lean = rng.randint(-300, 300)
        for at in range(-400, 2200, step):
            pen.line((at, 0, at + lean, size[1]), shade, step // 3 if kind == "cloth" else 7)
            if kind == "tiles":
                pen.line((0, at, size[0], at - lean), shade, 7)
    for _ in range(rng.randint(1, 3) if kind == "papers" else 0):
        centre = (rng.randrange(size[0]), rng.randrange(size[1]), rng.randint(250, 700))
        pen.regular_polygon(centre, 4, rng.uniform(0, 90), tuple(rng.randint(150, 250) for _ in range(3)))
    return surface


def _corners(aspect, size, conditions, rng):
    """Where a pinhole camera sees the card's corners."""
    half = numpy.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [0.5, 0.5 / aspect]
    pitch, yaw = (math.radians(rng.uniform(-conditions.tilt, conditions.tilt)) for _ in range(2))
    depth = half[:, 1] * math.sin(pitch)
    x = half[:, 0] * math.cos(yaw) + depth * math.sin(yaw)
    depth = depth * math.cos(yaw) - half[:, 0] * math.sin(yaw)
    degrees = rng.uniform(-conditions.turn, conditions.turn) + 90 * rng.choice(conditions.quarters)
    seen = (x + 1j * half[:, 1] * math.cos(pitch)) / (1 + depth / rng.uniform(1.2, 2))
    seen *= numpy.exp(1j * math.radians(degrees)) * rng.uniform(*conditions.card_width) * max(size)
    corners = numpy.column_stack([seen.real, seen.imag])
    corners -= corners.min(axis=0)
    corners *= min(1, *(numpy.array(size) * 0.96 / corners.max(axis=0)))
    return corners + (size - corners.max(axis=0)) * [rng.uniform(0.25, 0.75), rng.uniform(0.25, 0.75)]


def _laid(card, surface, corners, rng):
    card = card.convert("RGBA")
    outline = Image.new("L", card.size)
    ImageDraw.Draw(outline).rounded_rectangle((1, 1, card.width - 2, card.height - 2), card.width // 27, 255)
    card.putalpha(outline)
    # Shrinking it first averages the light over each pixel, as a sensor does.
    scale = min(1, 1.2 * math.dist(corners[0], corners[1]) / card.width)
    card = card.resize([int(side * scale) for side in card.size], Image.BILINEAR)
    equations = []
    flat = [(0, 0), (card.width, 0), card.size, (0, card.height)]
    for (x, y), (u, v) in zip(corners, flat):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    mapping = numpy.linalg.solve(equations, numpy.ravel(flat))
    seen = card.transform(surface.size, Image.PERSPECTIVE, mapping, Image.BILINEAR)
    depth = rng.uniform(0, 0.3)
    shadow = seen.getchannel("A").point(lambda level: level * depth)
    surface.paste("black", (rng.randint(-3, 3), rng.randint(-3, 3)), shadow)
    surface.paste(seen, mask=seen)
    return surface


def _lit(scene, corners, conditions, rng):
    y, x = (axis.astype("float32") * 8 for axis in numpy.ogrid[: scene.height // 8, : scene.width // 8])
    span = math.dist(corners[0], corners[1])

    def axes():
        """Distances along and across a random direction, from a random point of the card."""
        a, b, angle = rng.random(), rng.random(), rng.uniform(0, 2 * math.pi)
        cx, cy = numpy.array([(1 - a) * (1 - b), a * (1 - b), a * b, (1 - a) * b]) @ corners
        cos, sin = math.cos(angle) / span, math.sin(angle) / span
        return (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin

    def enlarged(field):
        whole = Image.fromarray(field.astype("float32")).resize(scene.size, Image.BILINEAR)
        return numpy.asarray(whole)[..., None]

    light = rng.uniform(0.75, 1.02) * (1 + rng.uniform(0, 0.2) * axes()[0])
    light *= 1 - rng.uniform(0, conditions.shadow) * (1 + numpy.tanh(axes()[0] / rng.uniform(0.008, 0.1))) / 2
    along, across = axes()
    spot = numpy.exp(-((along / rng.uniform(0.05, 0.3)) ** 2) - (across / rng.uniform(0.03, 0.12)) ** 2)
    veil = rng.uniform(0, conditions.glare) * spot
    cast = numpy.array([rng.uniform(0.93, 1.05), 1, rng.uniform(0.88, 1.05)], "float32")
    return numpy.asarray(scene, "float32") * cast * enlarged(light * (1 - veil)) + enlarged(255 * veil)


def _screen_pattern(size, rng):
    """A screen's rows and its red, green and blue stripes, as the sensor samples them."""
    y, x = (axis.astype("float32") for axis in numpy.ogrid[: size[1], : size[0]])
    angle = rng.uniform(-0.2, 0.2)
    rate = 2 * math.pi / rng.uniform(1.3, 4.5)
    # The screen is not square to the camera, so its pitch changes over the picture.
    depth = 1 + x * rng.uniform(-4e-5, 4e-5) + y * rng.uniform(-4e-5, 4e-5)
    across = (x * math.cos(angle) + y * math.sin(angle)) * rate / depth
    down = (y * math.cos(angle) - x * math.sin(angle)) * rate / depth
    stripes = numpy.cos(across[..., None] + numpy.array([0, 2.09, 4.19], "float32"))
    return 1 + rng.uniform(0.02, 0.1) * (stripes + 0.6 * numpy.cos(down)[..., None])


def scene(card, seed=0, conditions=STEADY, is_on_screen=False):
    """The photograph, and the card's corners in it, from its own top left."""
    rng = random.Random(f"phone {seed}")
    noise = numpy.random.default_rng(seed)
    size = conditions.size
    corners = _corners(card.width / card.height, size, conditions, rng)
    picture = _laid(card, _surface(rng.choice(conditions.surfaces), size, rng, noise), corners, rng)
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(*conditions.defocus)))
    pixels = _lit(picture, corners, conditions, rng)
    if is_on_screen:
        pixels *= _screen_pattern(size, rng)
    pixels += rng.uniform(*conditions.noise) * noise.standard_normal((size[1], size[0], 1), "float32")
    return Image.fromarray(pixels.clip(0, 255).astype("uint8")), corners


def photograph(card, seed=0, conditions=STEADY, is_on_screen=False):
    """As a JPEG file's bytes."""
    saved = io.BytesIO()
    quality = random.Random(seed).randint(*conditions.quality)
    scene(card, seed, conditions, is_on_screen)[0].save(saved, "JPEG", quality=quality)
    return saved.getvalue()
