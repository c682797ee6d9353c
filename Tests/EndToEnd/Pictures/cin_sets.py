"""Seeded cases for `vitakyc calibrate cards`. The two sets share no typeface, name or surface."""

import dataclasses
import datetime
import json
import random

import mrz_pages
from PIL import Image
from support import cin, phone
from support.system import ROOT

NAMES = ROOT / "Tests/Support/NameSamples/names"
PLACES = "تونس صفاقس سوسة القيروان بنزرت قابس أريانة قفصة المنستير نابل مدنين باجة جندوبة توزر".split()
OTHER_TITLES = [
    "رخصة سياقة",
    "بطاقة طالب",
    "بطاقة إقامة",
    "بطاقة علاج",
    "بطاقة مهنية",
    "بطاقة التعريف المدرسية",
]
FLAGGED = ["number", "name", "date", "other-back", "front-twice", "other-card", "other-picture"]
TAMPERED = ["overlay", "screen", "photocopy"]


@dataclasses.dataclass(frozen=True)
class Stock:
    """The line reader learnt from none of these typefaces, in either set."""

    is_held_out: bool
    values: tuple
    labels: tuple
    digits: tuple
    conditions: phone.Conditions

    def names(self, file):
        held_out = set((NAMES / "held-out.txt").read_text().splitlines())
        lines = (NAMES / f"{file}.txt").read_text().splitlines()
        rows = [[cell.strip("* ") for cell in line.split("|")] for line in lines if not line.startswith("#")]
        return [(row[0], row[1].split(", ")) for row in rows if (row[0] in held_out) == self.is_held_out]


TUNING = Stock(
    False,
    ("ae_Sharjah", "ae_Salem", "ae_Petra", "UKIJTor", "KacstDigital"),
    ("ae_Jet", "PakType Tehreer", "ae_Salem"),
    ("P052-Bold",),
    phone.TUNING,
)
HELD_OUT = Stock(
    True,
    ("KacstOne-Bold", "Harmattan-Bold", "ae_AlArabiya", "KacstPoster", "titr", "ae_Khalid"),
    ("Harmattan-Regular", "KacstOne", "PakType Naqsh"),
    ("C059-Bold", "URWBookman-Demi"),
    phone.HELD_OUT,
)


def person(stock, rng):
    """A card's holder, and what she would declare, in one of her name's French spellings."""
    is_woman = rng.random() < 0.5
    family = rng.choice(stock.names("families"))
    given = rng.choice(stock.names("women" if is_woman else "men"))
    father, grandfather = (name for name, _ in rng.sample(stock.names("men"), 2))
    born = datetime.date(1945, 1, 1) + datetime.timedelta(rng.randrange(60 * 365))
    lineage = f"{'بنت' if is_woman else 'بن'} {father} بن {grandfather}"
    number = f"{rng.randrange(15_000_000):08}"
    holder = cin.Holder(number, family[0], given[0], born.isoformat(), lineage, rng.choice(PLACES))
    declared = {
        "given_name": rng.choice(given[1]),
        "family_name": rng.choice(family[1]),
        "birth_date": holder.birth_date,
        "nationality": "TN",
        "document_type": "cin",
        "document_number": number,
    }
    return holder, declared


def style_of(stock, seed, rng):
    faces = [rng.choice(group) for group in (stock.values, stock.labels, stock.values, stock.digits)]
    return cin.Style(*faces, seed=seed, drift=0.02, wear=rng.random() ** 2)


def misdeclared(kind, declared, other, rng):
    """The least change of its kind: one digit, one of the two names, or one part of the date."""
    if kind == "number":
        digits = list(declared["document_number"])
        place = rng.randrange(8)
        digits[place] = rng.choice([digit for digit in "0123456789" if digit != digits[place]])
        return {"document_number": "".join(digits)}
    if kind == "name":
        field = rng.choice(["given_name", "family_name"])
        return {field: other[field]}
    if kind == "date":
        days = rng.choice([-1, 1]) * rng.choice([1, 10, 31, 365])
        return {
            "birth_date": str(datetime.date.fromisoformat(declared["birth_date"]) + datetime.timedelta(days))
        }
    return {}


def face_of(kind, holder, style, rng):
    if kind == "other-card":
        draw = rng.choice([cin.front, cin.library_card])
        return draw(holder, None, style, rng.choice(OTHER_TITLES))
    if kind == "other-picture":
        page = mrz_pages.page([], style.seed).convert("RGB")
        return rng.choice(
            [page, cin.silhouette(style.seed), Image.effect_mandelbrot((900, 600), (-2, -1, 1, 1), 50)]
        )
    card = cin.front(holder, None, style)
    if kind == "overlay":
        return cin.overlaid(card, None, style.seed)
    return cin.photocopied(card, style.seed) if kind == "photocopy" else card


def write_case(folder, stock, kind, seed):
    rng = random.Random(f"case {stock.is_held_out} {seed}")
    holder, declared = person(stock, rng)
    stranger, other = person(stock, rng)
    while {stranger.family_name, stranger.given_name} & {holder.family_name, holder.given_name}:
        stranger, other = person(stock, rng)
    style = style_of(stock, seed, rng)
    face = face_of(kind, holder, style, rng)
    symbology = rng.choice(["pdf417", "pdf417", "code128", "code39"])
    reverse = (
        face
        if kind == "front-twice"
        else cin.back(stranger if kind == "other-back" else holder, style, symbology)
    )
    folder.mkdir(parents=True)
    (folder / "front.jpg").write_bytes(phone.photograph(face, 2 * seed, stock.conditions, kind == "screen"))
    (folder / "back.jpg").write_bytes(phone.photograph(reverse, 2 * seed + 1, stock.conditions))
    declared |= misdeclared(kind, declared, other, rng)
    declared |= {"kind": kind, "expected": "honest" if kind == "honest" else "flagged"}
    (folder / "declared.json").write_text(json.dumps(declared))
    printed = dataclasses.asdict(holder) | dataclasses.asdict(style) | {"symbology": symbology}
    (folder / "printed.json").write_text(json.dumps(printed))


def write_set(folder, stock, honest, of_each_other):
    """Cases that are already there are kept, since drawing takes longer than reading."""
    for group, kind in enumerate(["honest", *FLAGGED, *TAMPERED]):
        for number in range(honest if kind == "honest" else of_each_other):
            case = folder / f"{kind}-{number:04}"
            if not case.exists():
                write_case(case, stock, kind, 1_000_000 * stock.is_held_out + 10_000 * group + number)
    return folder
