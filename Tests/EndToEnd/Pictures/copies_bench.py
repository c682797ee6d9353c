"""Measures how far a document's picture is from the selfie, when it is a copy of it and when it is not.

It prints the figures of docs/figures.md for the signs `selfie_picture` and `selfie_portrait`.
"""

import collections
import math
import tempfile
from pathlib import Path

from cards import HELD_OUT, TUNING
from jobs import models, orl, serving
from PIL import Image
from support import cin, faces, phone

# As in TamperingSign.swift.
MOST_BITS = 8
MOST_DISTANCE = 0.3
MOST_YAW = 0.02
CONDITIONS = phone.Conditions(size=(1280, 960), card_width=(0.65, 0.85), quarters=(0,))


def head(person, number):
    return Image.open(orl() / f"s{person}/{number}.png")


def documents(person, selfie):
    """Each kind of picture that may be sent as the document."""
    for number in (2, 3, 4):
        card = cin.front(portrait=head(person, number))
        yield "honest card", phone.photograph(card, 10 * person + number, CONDITIONS)
    yield "recompressed", faces.jpeg(selfie, quality=40)
    yield "resized", faces.jpeg(selfie.resize((1024, 768), Image.LANCZOS), quality=75)
    yield "cropped", faces.jpeg(selfie.crop((110, 30, 560, 460)), quality=75)
    pasted = cin.front(portrait=selfie.crop((190, 62, 450, 418)))
    yield "pasted in the card's picture", faces.jpeg(pasted, quality=80)
    yield "printed on the card", phone.photograph(pasted, person, CONDITIONS)


def is_flagged(selfie, document):
    if (int(selfie["hash"], 16) ^ int(document["hash"], 16)).bit_count() <= MOST_BITS:
        return True
    return any(
        abs(own["yaw"] - other["yaw"]) <= MOST_YAW
        and math.dist(own["descriptor"], other["descriptor"]) <= MOST_DISTANCE
        for own in selfie["faces"][:1]
        for other in document["faces"][:3]
    )


def verdicts(worker, people):
    found = collections.defaultdict(list)
    for person in people:
        selfie = faces.scene(head(person, 1))
        own = worker.measure(faces.jpeg(selfie), "selfie")
        for kind, picture in documents(person, selfie):
            found[kind].append(is_flagged(own, worker.measure(picture, "document", card=True)))
    return found


def main():
    # With time to spare, so that a busy machine gives the same counts.
    options = ["--models", models(), "--seconds", "3600"]
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), *options) as worker:
        for name, people in (("tuning", TUNING), ("held out", HELD_OUT)):
            for kind, found in verdicts(worker, people).items():
                print(f"{name}, {kind}: {sum(found)} of {len(found)} flagged", flush=True)


if __name__ == "__main__":
    main()
