"""The worker's CPU time for a whole case, from 12-megapixel photographs: case_bench.py [jpeg] [heic]."""

import dataclasses
import io
import os
import statistics
import sys
import tempfile
from pathlib import Path

import numpy
from cards import HELD_OUT
from jobs import models, orl, saved, serving
from PIL import Image
from specimens import heic
from support import cin, phone
from support.system import ROOT, wait_for

# Each picture is made once and kept. Remove the folder after changing how they are made.
OUT = ROOT / ".build/cases"
CAMERA = dataclasses.replace(
    phone.HELD_OUT, size=(4032, 3024), defocus=(1, 3), noise=(2, 5), quality=(88, 92)
)
CASES = {"jpeg": 10, "heic": 3}
DOCUMENT = {"mrz": True, "card": True}


def head(person, number):
    return Image.open(orl() / f"s{person}/{number}.png")


def selfie(person, number, size):
    """The head takes three fifths of the height, as in the journey's oval."""
    height = size[1] * 3 // 5
    face = head(person, number).resize((height * 92 // 112, height), Image.BICUBIC)
    wall = Image.new("L", size, 120)
    wall.paste(face, ((size[0] - face.width) // 2, (size[1] - face.height) // 2))
    grain = 4 * numpy.random.default_rng(number).standard_normal(size[::-1], "float32")
    levels = (numpy.asarray(wall) + grain).clip(0, 255).astype("uint8")
    return saved(Image.fromarray(levels).convert("RGB"), "JPEG", quality=90)


def kept(name, make):
    if not (OUT / name).exists():
        OUT.mkdir(parents=True, exist_ok=True)
        (OUT / name).write_bytes(make())
    return (OUT / name).read_bytes()


def pictures(person, kind):
    """For each part of a case, its files and what the daemon asks of them. The journey's frames are JPEGs."""

    def photograph(part, make):
        jpeg = kept(f"{person}-{part}.jpeg", make)
        return [kept(f"{person}-{part}.{kind}", lambda: heic(Image.open(io.BytesIO(jpeg))))]

    front = photograph("front", lambda: phone.photograph(cin.front(portrait=head(person, 1)), person, CAMERA))
    back = photograph("back", lambda: phone.photograph(cin.back(), 100 + person, CAMERA))
    frames = [selfie(person, number, (480, 640)) for number in range(3, 11)]
    return {
        "front": (front, {"subject": "document", **DOCUMENT}),
        "back": (back, {"subject": "reverse", **DOCUMENT}),
        "selfie": (photograph("selfie", lambda: selfie(person, 2, (3024, 4032))), {"subject": "selfie"}),
        "frames": (frames, {"subject": "frame", "quality": False}),
    }


def seconds_so_far(worker):
    """Of the worker and its finished jobs, in user space and in the kernel."""
    wait_for(lambda: not worker.jobs(), "the job's end")
    return sum(map(int, Path(f"/proc/{worker.process.pid}/stat").read_text().split()[13:17])) / 100


def measure(worker, kind):
    rows = []
    for person in HELD_OUT[: CASES[kind]]:
        row = {}
        for part, (files, request) in pictures(person, kind).items():
            before = seconds_so_far(worker)
            answers = [worker.measure(file, **request) for file in files]
            row[part] = seconds_so_far(worker) - before
            assert part == "back" or any(answer["faces"] for answer in answers), (person, part)
        rows.append({**row, "case": sum(row.values())})
    for part in rows[0]:
        times = [row[part] for row in rows]
        print(f"{kind} {part}: median {statistics.median(times):.2f} s of CPU, most {max(times):.2f}")


def main(kinds):
    with tempfile.TemporaryDirectory() as folder:
        # As the packaged unit has it.
        environment = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
        with serving(Path(folder), "--models", models(), "--seconds", "3600", env=environment) as worker:
            for kind in kinds:
                measure(worker, kind)


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
