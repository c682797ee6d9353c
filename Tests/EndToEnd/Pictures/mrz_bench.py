"""Measures how well vitakyc-pictures reads zones. Exits with 1 if a wrong reading was called certain."""

import argparse
import collections
import json
import os
import pathlib
import resource
import statistics
import subprocess
import sys

from mrz_sets import SETS

BUILD = pathlib.Path(__file__).parents[3] / ".build"
PROGRAM = os.environ.get("VITAKYC_PICTURES", BUILD / "pictures/vitakyc-pictures")
# Tune on seeds under a million, so that these stay unseen.
FIRST_SEED = 7_000_000
OUTCOMES = ["exact", "in doubt", "not found", "wrong"]


def read(picture):
    """The worker's `mrz` for a file."""
    command = [PROGRAM, "measure", picture, "--subject", "document", "--mrz"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{picture} was not measured: {done.stdout}{done.stderr}")
    return json.loads(done.stdout)["mrz"]


def outcome(reading, lines):
    if reading is None:
        return "not found"
    if not reading["certain"]:
        return "in doubt"
    return "exact" if reading["lines"] == lines else "wrong"


def generated(name):
    """Each photograph is made once and kept. Remove the folder after changing how they are made."""
    folder, first = BUILD / "mrz" / name, FIRST_SEED + 10_000 * list(SETS).index(name)
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + SETS[name].count):
        picture = folder / f"{seed}.jpg"
        if not picture.exists():
            picture.with_suffix(".part").write_bytes(SETS[name].photograph(seed))
            picture.with_suffix(".part").rename(picture)
        yield picture, SETS[name].zone(seed)


def labelled(folder):
    pictures = sorted(path for path in folder.iterdir() if path.suffix != ".txt" and path.name[0] != ".")
    if not pictures:
        raise RuntimeError(f"{folder} holds no picture")
    for picture in pictures:
        if not picture.with_suffix(".txt").is_file():
            raise RuntimeError(f"{picture} has no {picture.stem}.txt beside it, with its zone's lines")
    return [(picture, _lines(picture.with_suffix(".txt").read_bytes())) for picture in pictures]


def _lines(saved):
    return saved.decode("utf-16" if saved[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").upper().split()


def _seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name, pictures):
    counts, times = collections.Counter(), []
    for picture, lines in pictures:
        before = _seconds_of_children()
        reading = read(picture)
        times.append(round(1000 * (_seconds_of_children() - before)))
        result = outcome(reading, lines)
        counts.update({result: 1, "valid": bool(reading and reading["valid"])})
        counts["corrected"] += bool(reading and reading["corrected"])
        if result == "wrong":
            print(f"{picture} was read wrongly", file=sys.stderr)
    figures = [counts[column] for column in [*OUTCOMES, "valid", "corrected"]]
    _row(name, len(times), *figures, statistics.median_high(times), max(times))
    return counts["wrong"]


def _row(name, *cells):
    print(f"{name:16}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"{', '.join(SETS)}, or a folder of X.jpg with X.txt")
    names = parser.parse_args().sets or list(SETS)
    for name in names:
        if name not in SETS and not os.path.isdir(name):
            parser.error(f"{name} is neither a folder nor one of {', '.join(SETS)}")
    try:
        sets = [(name, generated(name) if name in SETS else labelled(pathlib.Path(name))) for name in names]
        _row("set", "pictures", *OUTCOMES, "valid", "corrected", "median ms", "most ms")
        return 1 if sum(measure(*entry) for entry in sets) else 0
    except (OSError, RuntimeError, UnicodeError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    sys.exit(main())
