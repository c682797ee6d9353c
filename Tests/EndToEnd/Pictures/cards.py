"""Seeded imitations of a photographed identity card, and labelled folders made of them and the ORL faces."""

import io
import shutil

import numpy
from PIL import Image, ImageDraw, ImageFilter

# Nothing was adjusted on the second group.
TUNING, HELD_OUT = range(1, 11), range(11, 41)


def printed(face, rng, is_sealed):
    """The face loses detail and contrast, and gains two families of wavy lines. A seal lies over its chin."""
    coarse = face.resize((69, 84), Image.LANCZOS).resize((230, 280), Image.BICUBIC)
    light = 55 + 0.7 * numpy.asarray(coarse, float)
    y, x = numpy.mgrid[:280, :230]
    for along, across in ((x, y), (y, x)):
        wave = across + rng.uniform(4, 10) * numpy.sin(along / rng.uniform(9, 20) + rng.uniform(0, 6))
        light *= 1 - rng.uniform(0.12, 0.25) * (wave % rng.uniform(8, 13) < 1.6)
    seal = numpy.hypot(x - rng.uniform(150, 230), y - rng.uniform(190, 280))
    light += (255 - light) * 0.3 * is_sealed * ((seal < 80) & (seal % 16 < 8))
    return Image.fromarray(light.astype("uint8"))


def card(face, seed, is_sealed=False):
    """A JPEG of 800 by 600, in which the card is 420 to 720 pixels wide."""
    rng = numpy.random.default_rng(seed)
    plastic = Image.new("L", (856, 540), 215)
    plastic.paste(printed(face, rng, is_sealed), (50, 150))
    for line in range(7):
        words = "".join(rng.choice(list("ABDEHKLMNRST  0123456789"), 24))
        ImageDraw.Draw(plastic).text((340, 150 + 42 * line), words, 30)
    width = int(rng.uniform(420, 720))
    plastic = plastic.resize((width, width * 540 // 856), Image.LANCZOS)
    tone = int(rng.uniform(50, 130))
    table = Image.new("L", (800, 600), tone)
    table.paste(plastic, (400 - plastic.width // 2, 300 - plastic.height // 2))
    table = table.rotate(rng.uniform(-6, 6), Image.BICUBIC, fillcolor=tone)
    seen = numpy.asarray(table.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1.0))), float)
    seen = seen * numpy.linspace(*rng.uniform(0.75, 1.05, 2), 800) + rng.normal(0, 4, seen.shape)
    saved = io.BytesIO()
    Image.fromarray(seen.clip(0, 255).astype("uint8")).save(saved, "JPEG", quality=70)
    return saved.getvalue()


def labelled(folder, orl, people, documents=(), selfies=range(1, 11), is_sealed=False, has_frames=False):
    """A folder for `evaluate`. No photograph should serve both as a document and as a selfie.

    With `has_frames`, each selfie has a folder of its own, where the other selfies stand for its frames.
    """
    for person in people:
        source, own = orl / f"s{person}", folder / f"s{person}"
        own.mkdir(parents=True)
        for number in selfies:
            visit = own / f"visit-{number}" if has_frames else own
            visit.mkdir(exist_ok=True)
            for other in selfies if has_frames else [number]:
                name = f"{other}.png" if other == number else f"frame-{other}.png"
                shutil.copy(source / f"{other}.png", visit / name)
        for number in documents:
            face = Image.open(source / f"{number}.png")
            (own / f"document-{number}.jpg").write_bytes(card(face, [person, number], is_sealed))
    return folder
