"""Seeded imitations of a phone's photograph of a page, as JPEG."""

import dataclasses
import io
import math
import random

import numpy
from mrz_pages import page
from PIL import Image, ImageDraw, ImageFilter


@dataclasses.dataclass(frozen=True)
class Conditions:
    """A pair is a range that each photograph draws from, evenly. A single figure is the most."""

    page_width: tuple  # pixels
    tilt: float  # degrees, about each axis
    bow: float  # of the page's width
    defocus: tuple  # a Gaussian's sigma, in pixels
    shake: float  # pixels
    noise: tuple  # sigma, in grey levels
    shadow: float  # the share of light that it takes
    glare: float  # the share of contrast that it takes at its centre
    quality: tuple  # JPEG
    turn: float = 180  # degrees
    glints: int = 0  # burnt-out spots, up to a character or two wide, in the quarter that holds the zone


CLEAN = Conditions((1300, 1400), 3, 0, (0.5, 0.6), 0, (1, 2), 0, 0, (90, 92), turn=3)
ORDINARY = Conditions((750, 1500), 20, 0.008, (0.5, 1.6), 4, (2, 8), 0.45, 0.6, (55, 92))
HARD = Conditions((500, 1100), 35, 0.02, (0.8, 2.2), 7, (4, 14), 0.65, 1.2, (30, 70))
GLINTS = dataclasses.replace(ORDINARY, glints=1)


def _corners(size, conditions, rng):
    """Where a pinhole camera sees the page's corners, about its centre."""
    half = numpy.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [0.5, 0.5 * size[1] / size[0]]
    pitch, yaw = (math.radians(rng.uniform(-conditions.tilt, conditions.tilt)) for _ in range(2))
    y, depth = half[:, 1] * math.cos(pitch), half[:, 1] * math.sin(pitch)
    x = half[:, 0] * math.cos(yaw) + depth * math.sin(yaw)
    depth = depth * math.cos(yaw) - half[:, 0] * math.sin(yaw)
    turn = numpy.exp(1j * math.radians(rng.uniform(-conditions.turn, conditions.turn)))
    seen = (x + 1j * y) / (1 + depth / rng.uniform(1.1, 1.8)) * turn * rng.uniform(*conditions.page_width)
    return numpy.column_stack([seen.real, seen.imag])


def _bowed(sheet, amount):
    width, height = sheet.size
    edges = [(x, amount * width * math.cos(math.pi * (x / width - 0.5))) for x in range(0, width + 64, 64)]
    mesh = [
        ((left, 0, right, height), (left, a, left, height + a, right, height + b, right, b))
        for (left, a), (right, b) in zip(edges, edges[1:])
    ]
    return sheet.transform(sheet.size, Image.MESH, mesh, Image.BILINEAR, fillcolor=200)


def _table(size, rng, noise):
    grain = (size[0] // rng.choice([4, 12, 80]), size[1] // rng.choice([4, 12, 80]))
    tones = noise.normal(rng.uniform(40, 210), rng.uniform(3, 35), grain[::-1])
    table = Image.fromarray(tones.clip(0, 255).astype("uint8")).resize(size, Image.BILINEAR)
    if rng.random() < 0.3:
        draw, step, tone = ImageDraw.Draw(table), rng.randint(16, 60), rng.randrange(256)
        for y in range(0, size[1], step):
            for x in range(0, size[0], step):
                draw.rectangle((x, y, x + step // 2, y + step // 2), tone)
    return table


def _scene(sheet, conditions, rng, noise):
    corners = _corners(sheet.size, conditions, rng)
    corners += [rng.uniform(10, 200), rng.uniform(10, 200)] - corners.min(axis=0)
    size = tuple(int(side + rng.uniform(10, 200)) for side in corners.max(axis=0))
    sheet = _bowed(sheet, rng.uniform(-conditions.bow, conditions.bow))
    # Shrinking it first averages the light over each pixel, as a sensor does.
    scale = min(1, 1.2 * math.dist(corners[0], corners[1]) / sheet.width)
    sheet = sheet.resize([int(side * scale) for side in sheet.size], Image.BILINEAR)
    flat = [(0, 0), (sheet.width, 0), sheet.size, (0, sheet.height)]
    equations = []
    for (x, y), (u, v) in zip(corners, flat):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    mapping = numpy.linalg.solve(equations, numpy.ravel(flat))
    scene, outline = _table(size, rng, noise), Image.new("1", size)
    ImageDraw.Draw(outline).polygon(corners.ravel().tolist(), 1)
    scene.paste(sheet.transform(size, Image.PERSPECTIVE, mapping, Image.BILINEAR), mask=outline)
    return scene, corners


def _lit(scene, corners, conditions, rng):
    y, x = (axis.astype("float32") * 4 for axis in numpy.ogrid[: scene.height // 4, : scene.width // 4])
    span = math.dist(corners[0], corners[1])

    def axes():
        """Distances along and across a random direction, from a random point of the page."""
        a, b, angle = rng.random(), rng.random(), rng.uniform(0, 2 * math.pi)
        cx, cy = numpy.array([(1 - a) * (1 - b), a * (1 - b), a * b, (1 - a) * b]) @ corners
        cos, sin = math.cos(angle) / span, math.sin(angle) / span
        return (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin

    def enlarged(field):
        return numpy.asarray(Image.fromarray(field.astype("float32")).resize(scene.size, Image.BILINEAR))

    light = rng.uniform(0.65, 1.05) * (1 + rng.uniform(0, 0.3) * axes()[0])
    light *= 1 - rng.uniform(0, conditions.shadow) * (1 + numpy.tanh(axes()[0] / rng.uniform(0.005, 0.1))) / 2
    along, across = axes()
    spot = numpy.exp(-((along / rng.uniform(0.05, 0.3)) ** 2) - (across / rng.uniform(0.03, 0.12)) ** 2)
    veil = numpy.minimum(1, rng.uniform(0, conditions.glare) * spot)
    return numpy.asarray(scene, "float32") * enlarged(light * (1 - veil)) + enlarged(255 * veil)


def _add_glint(pixels, corners, rng):
    a, b = rng.random(), rng.uniform(0.75, 0.95)
    cx, cy = numpy.array([(1 - a) * (1 - b), a * (1 - b), a * b, (1 - a) * b]) @ corners
    radius = math.dist(corners[2], corners[3]) * rng.uniform(0.003, 0.015)
    y, x = (axis.astype("float32") for axis in numpy.ogrid[: pixels.shape[0], : pixels.shape[1]])
    across, down = (numpy.exp(-(((axis - float(at)) / radius) ** 2)) for axis, at in [(x, cx), (y, cy)])
    pixels += 400 * across * down


def _shaken(pixels, length, angle):
    steps = numpy.linspace(-0.5, 0.5, math.ceil(length) + 1) * length
    shifts = [(round(step * math.sin(angle)), round(step * math.cos(angle))) for step in steps]
    return sum(numpy.roll(pixels, shift, (0, 1)) for shift in shifts) / len(shifts)


def photograph(sheet, seed=0, conditions=ORDINARY):
    rng, noise = random.Random(f"photograph {seed}"), numpy.random.default_rng(seed)
    scene, corners = _scene(sheet, conditions, rng, noise)
    scene = scene.filter(ImageFilter.GaussianBlur(rng.uniform(*conditions.defocus)))
    pixels = _lit(scene, corners, conditions, rng)
    for _ in range(conditions.glints):
        _add_glint(pixels, corners, rng)
    pixels = _shaken(pixels, rng.uniform(0, conditions.shake), rng.uniform(0, math.pi))
    pixels += rng.uniform(*conditions.noise) * noise.standard_normal(pixels.shape, "float32")
    saved, quality = io.BytesIO(), rng.randint(*conditions.quality)
    Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(saved, "JPEG", quality=quality)
    return saved.getvalue()


def document(lines, portrait=None, seed=0, conditions=CLEAN):
    """A photograph of a document that bears the zone's `lines`, if any, and a PIL image as its portrait."""
    return photograph(page(lines, seed, portrait), seed, conditions)
