"""The card figures of docs/figures.md."""

import argparse
import collections
import json
import os
import subprocess
import tempfile
from pathlib import Path

import cin_sets
from jobs import saved, serving
from support.system import ROOT

FIELDS = {
    "document_number": "number",
    "family_name": "family_name",
    "given_name": "given_name",
    "birth_date": "birth_date",
    "lineage": "lineage",
    "birth_place": "birth_place",
}
TESSERACT_CARDS = 100


def unspaced(text):
    return "".join((text or "").split())


def fronts(folder, worker):
    for case in sorted(folder.glob("honest-*")):
        picture = (case / "front.jpg").read_bytes()
        yield picture, json.loads((case / "printed.json").read_text()), worker.measure(
            picture, "document", card=True
        )


def verdicts(folder, _):
    command = [os.environ["VITAKYC"], "calibrate", "cards", folder]
    print(subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout)


def fields(folder, worker):
    counts = collections.defaultdict(collections.Counter)
    for _, printed, answer in fronts(folder, worker):
        for name, key in FIELDS.items():
            field = (answer["card"] or {}).get(name) or {"text": None, "candidates": []}
            if field["text"]:
                counts[name]["right" if unspaced(field["text"]) == unspaced(printed[key]) else "wrong"] += 1
            else:
                is_among = unspaced(printed[key]) in map(unspaced, field["candidates"])
                counts[name]["candidate" if is_among else "missed"] += 1
    print("| Field | Sure and right | Sure and wrong | Null, among the candidates | Null, and not |")
    for name, count in counts.items():
        print(f"| {name} | {count['right']} | {count['wrong']} | {count['candidate']} | {count['missed']} |")


def tesseract(folder, worker):
    """It is given each name's line, straightened, and is right if its text holds the name anywhere."""
    counts = collections.Counter()
    for _, (picture, printed, answer) in zip(range(TESSERACT_CARDS), fronts(folder, worker)):
        if answer["document"]["kind"] != "cin_front":
            continue
        card = worker.convert(picture, corners=answer["document"]["corners"], longest=1000).convert("L")
        for name in ("family_name", "given_name"):
            field = answer["card"][name]
            left, top, width, height = field["box"] or (0, 0, 1, 1)
            line = card.crop(
                [share * side for share, side in zip((left, top, left + width, top + height), card.size * 2)]
            )
            command = ["tesseract", "-", "-", "-l", "ara", "--psm", "7"]
            settings = {**os.environ, "OMP_THREAD_LIMIT": "1"}
            text = subprocess.run(
                command, input=saved(line), capture_output=True, env=settings
            ).stdout.decode()
            counts["names"] += 1
            counts["tesseract"] += unspaced(printed[name]) in unspaced(text)
            counts["ours"] += [unspaced(printed[name])] == [
                unspaced(best) for best in field["candidates"][:1]
            ]
    print(
        f"Of {counts['names']} names, Tesseract reads {counts['tesseract']}, and our model {counts['ours']}."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (verdicts, fields, tesseract)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--honest", type=int, default=400)
    parser.add_argument("--others", type=int, default=40)
    options = parser.parse_args()
    cases = ROOT / ".build/cards" / ("tuning" if options.tuning else "held-out")
    cin_sets.write_set(
        cases, cin_sets.TUNING if options.tuning else cin_sets.HELD_OUT, options.honest, options.others
    )
    with tempfile.TemporaryDirectory() as scratch, serving(Path(scratch)) as caller:
        for part in options.parts:
            parts[part](cases, caller)
