"""Prints the figures of docs/figures.md, and leaves the curves in .build/faces: faces_bench.py [PART...]."""

import csv
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import case_bench
import numpy
from cards import HELD_OUT, labelled
from jobs import models, orl, program, serving
from PIL import Image, ImageFilter
from support.system import ROOT

OUT = ROOT / ".build/faces"


def evaluate(name, **choice):
    shutil.rmtree(OUT / name, ignore_errors=True)
    folder = labelled(OUT / name / "people", orl(), HELD_OUT, **choice)
    # With time to spare, so that a busy machine gives the same counts.
    options = ["--models", models(), "--out", OUT / name, "--seconds", "3600"]
    subprocess.run([program(), "evaluate", folder, *options], check=True)
    with open(OUT / name / "curve.csv", encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table, delimiter=";"))
    widest = [row for row in rows if int(row["false_accepts"]) * 10_000 <= int(row["impostor_pairs"])][-1]
    passed = 1 - int(widest["false_rejects"]) / int(widest["genuine_pairs"])
    print(f"At {widest['threshold']}, the widest with 1 false accept in 10,000 here, {passed:.1%} pass")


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
    return worker.measure(picture, "frame")["faces"][:1]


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


def served(part):
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), "--models", models()) as worker:
        part(worker)


PARTS = {
    "clean": lambda: evaluate("clean"),
    "cards": lambda: evaluate("cards", documents=range(1, 6), selfies=range(6, 11)),
    "frames": lambda: evaluate("frames", documents=range(1, 6), selfies=range(6, 11), has_frames=True),
    "sealed": lambda: evaluate("sealed", documents=[1, 2], selfies=[6, 7], is_sealed=True),
    "tilt": lambda: served(tilt),
    "blur": lambda: served(blur),
    "case": lambda: case_bench.main(["jpeg"]),
    "heic": lambda: case_bench.main(["heic"]),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        if name not in PARTS:
            sys.exit(f"{name} is not one of {', '.join(PARTS)}")
        print(f"== {name}", flush=True)
        PARTS[name]()
