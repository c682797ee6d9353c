"""Prints the figures of docs/figures.md, and leaves the curves in .build/faces: faces_bench.py [PART...]."""

import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import mrz_photographs
import mrz_zones
import numpy
from cards import HELD_OUT, labelled
from jobs import models, orl, program, saved, serving
from PIL import Image, ImageFilter
from support.system import ROOT, wait_for

OUT = ROOT / ".build/faces"


def evaluate(name, **choice):
    shutil.rmtree(OUT / name, ignore_errors=True)
    folder = labelled(OUT / name / "people", orl(), HELD_OUT, **choice)
    # With time to spare, so that a busy machine gives the same counts.
    options = ["--models", models(), "--out", OUT / name, "--seconds", "3600"]
    subprocess.run([program(), "evaluate", folder, *options], check=True)


def head(person, number, scale):
    return Image.open(orl() / f"s{person}/{number}.png").resize((92 * scale, 112 * scale), Image.BICUBIC)


def tilted(picture, degrees):
    """A flat print, turned about its upright axis at three times its width from the lens."""
    (width, height), angle = picture.size, math.radians(degrees)
    centring = numpy.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    seen = numpy.array([[math.cos(angle), 0, 0], [0, 1, 0], [math.sin(angle) / (3 * width), 0, 1]])
    back = numpy.linalg.inv(seen @ centring) @ centring
    return picture.transform(picture.size, Image.PERSPECTIVE, (back / back[2, 2]).ravel()[:8], Image.BICUBIC)


def spread(label, values):
    if values:
        least, median, most = min(values), statistics.median(values), max(values)
        print(f"{label}: {len(values)} faces found; least {least:.3f}, median {median:.3f}, most {most:.3f}")


def largest(worker, picture):
    return worker.measure(picture, "portrait")["faces"][:1]


def tilt(worker):
    ahead = {person: largest(worker, head(person, 1, 2))[0]["yaw"] for person in HELD_OUT}
    for degrees in (20, 40):
        changes = [
            abs(face["yaw"] - ahead[person])
            for person in HELD_OUT
            for sign in (1, -1)
            for face in largest(worker, tilted(head(person, 1, 2), sign * degrees))
        ]
        spread(f"change of yaw in a print tilted by {degrees} degrees", changes)


def blur(worker):
    for sigma in (0, 3, 6):
        pictures = [head(person, 1, 2).filter(ImageFilter.GaussianBlur(sigma)) for person in HELD_OUT]
        found = [face["sharpness"] for picture in pictures for face in largest(worker, picture)]
        spread(f"sharpness under a blur of {sigma} pixels", found)


def scene(face, size):
    wall = Image.new("L", size, 120)
    wall.paste(face, ((size[0] - face.width) // 2, (size[1] - face.height) // 2))
    return saved(Image.blend(wall, Image.effect_noise(size, 40), 0.08).convert("RGB"), "JPEG", quality=88)


def case(worker):
    def seconds_so_far():
        wait_for(lambda: not worker.jobs(), "the job's end")
        fields = Path(f"/proc/{worker.process.pid}/stat").read_text().split()
        return sum(map(int, fields[13:17])) / 100

    lines = mrz_zones.zone("TD1", "BEN SALAH", "AMEL", "K1058806", "900412", "310630")
    rows = []
    for person in HELD_OUT[:10]:
        front = mrz_photographs.document([], head(person, 1, 2), person)
        parts = {
            "front": ([front], {"subject": "document", "mrz": True}),
            "back": ([mrz_photographs.document(lines)], {"subject": "reverse", "mrz": True}),
            "selfie": ([scene(head(person, 2, 9), (1200, 1600))], {"subject": "selfie"}),
            "chip": ([saved(head(person, 3, 4), "JPEG2000", quality_layers=[10])], {"subject": "portrait"}),
            "frames": ([scene(head(person, n, 4), (480, 640)) for n in range(3, 11)], {"subject": "frame"}),
        }
        rows.append({})
        for name, (pictures, request) in parts.items():
            before = seconds_so_far()
            answers = [worker.measure(picture, **request) for picture in pictures]
            rows[-1][name] = seconds_so_far() - before
            assert all(each.get("faces") or each["mrz"]["valid"] for each in answers), name
        rows[-1]["case"] = sum(rows[-1].values())
    for name in rows[0]:
        times = [row[name] for row in rows]
        print(f"{name}: median {statistics.median(times):.2f} s of CPU, most {max(times):.2f}")


def served(part):
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), "--models", models()) as worker:
        part(worker)


PARTS = {
    "clean": lambda: evaluate("clean"),
    "cards": lambda: evaluate("cards", documents=range(1, 6), selfies=range(6, 11)),
    "sealed": lambda: evaluate("sealed", documents=[1, 2], selfies=[6, 7], is_sealed=True),
    "tilt": lambda: served(tilt),
    "blur": lambda: served(blur),
    "case": lambda: served(case),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        if name not in PARTS:
            sys.exit(f"{name} is not one of {', '.join(PARTS)}")
        print(f"== {name}", flush=True)
        PARTS[name]()
