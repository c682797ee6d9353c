"""Runs the journey's search for a card's corners in Chromium, on seeded photographs."""
import base64
import dataclasses
import io
import random

from PIL import Image

from . import cin, phone
from .system import ROOT, run

# As a customer holds a card for the viewfinder: the right way up, and nearly filling it.
AIMED = phone.Conditions((1280, 960), (0.6, 0.82), tilt=12, turn=7, quarters=(0,))
GUIDE = (0.04, 0.09)
LOOK = """
    const [jpeg, done] = arguments, image = new Image();
    image.onload = () => {
      const canvas = Object.assign(document.createElement("canvas"), {width: 600, height: 450});
      canvas.getContext("2d").drawImage(image, 0, 0, 600, 450);
      canvas.getContext("2d").getImageData(0, 0, 1, 1);
      const start = performance.now(), {fault} = framing.frame(canvas, "card");
      done([!fault, performance.now() - start]);
    };
    image.src = "data:image/jpeg;base64," + jpeg;"""


@dataclasses.dataclass
class Look:
    is_in_guide: bool
    is_green: bool
    milliseconds: float


def looks(driver, seeds, conditions=AIMED):
    """For each seed, the photograph as it is, and a closer one that leaves a corner outside the guide."""
    source = ROOT / "Sources/Clients/Web/capture/framing.ts"
    script = run("esbuild", source, "--bundle", "--global-name=framing").stdout
    driver.execute_cdp_cmd("Runtime.evaluate", {"expression": script})
    sides = [cin.front(), cin.back(), cin.library_card()]
    for seed in seeds:
        picture, corners = phone.scene(sides[seed % 3], seed, conditions)
        for box in ((0, 0, *picture.size), cutting(corners, picture.size, random.Random(seed))):
            shares = (corners - box[:2]) / (box[2] - box[0], box[3] - box[1])
            # Within a hundredth of the guide's line, which is that thick, either answer is right.
            room = (0.5 - abs(shares - 0.5) - GUIDE).min()
            if abs(room) > 0.01:
                saved = io.BytesIO()
                picture.resize((800, 600), Image.BILINEAR, box).save(saved, "JPEG", quality=90)
                jpeg = base64.b64encode(saved.getvalue()).decode()
                yield Look(room > 0, *driver.execute_async_script(LOOK, jpeg))


def cutting(corners, size, rng):
    """A box in the picture's shape, which cuts up to a fifth off the card."""
    axis, is_from_start = rng.randrange(2), rng.random() < 0.5
    low, high = corners[:, axis].min(), corners[:, axis].max()
    cut = rng.uniform(-0.03, 0.2) * (high - low)
    scale = min(1, (high - cut if is_from_start else size[axis] - low - cut) / size[axis])
    middles = zip(corners.mean(0), size)
    start = [min(max(0, middle - side * scale / 2), side * (1 - scale)) for middle, side in middles]
    start[axis] = 0 if is_from_start else size[axis] * (1 - scale)
    return (*start, *(min(side, at + side * scale) for at, side in zip(start, size)))
