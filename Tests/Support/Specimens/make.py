"""Draws the files of Sources/Programs/Specimens/files from its cases.json and tour.json.

It needs Debian's python3-pil, python3-numpy, zint, fonts-dejavu-core, fonts-noto-core and fonts-ocr-b.
"""
import io
import json
import struct
import sys
import unicodedata
from pathlib import Path

from PIL import Image, ImageFilter

import papers
from portraits import Portrait

ROOT = Path(__file__).resolve().parents[3]
FILES = ROOT / "Sources/Programs/Specimens/files"
sys.path.insert(0, str(ROOT / "Tests/Support"))

from support import cin, der, passports  # noqa: E402

TABLES = [(150, 118, 88), (92, 100, 112), (186, 176, 160), (112, 84, 66)]


def save(image, name, width, quality=62):
    height = round(image.height * width / image.width)
    image.resize((width, height), Image.LANCZOS).save(FILES / f"{name}.jpg", quality=quality, optimize=True)


def zone_of(printed):
    name = f"{printed['family_name']}<<{printed['given_name']}".upper().replace(" ", "<").replace("'", "")
    return passports.mrz(
        unicodedata.normalize("NFD", name).encode("ascii", "ignore").decode(),
        printed["document_number"],
        {"TN": "TUN", "FR": "FRA"}[printed["nationality"]],
        *(printed[field].replace("-", "")[2:] for field in ("birth_date", "expiry")),
    )


def chip_of(zone, portrait):
    """The nfc step of a chip whose portrait is JPEG 2000, under a state that nobody trusts."""
    face = io.BytesIO()
    picture = papers.head_and_shoulders(portrait).resize((320, 405), Image.LANCZOS)
    picture.save(face, "JPEG2000", quality_layers=[50], irreversible=True)
    # ISO 19794-5: the record's header, the face's, then the picture's.
    record = struct.pack(">I16xBBHH6x", 32 + face.tell(), 1, 1, *picture.size) + face.getvalue()
    record = b"FAC\x00010\x00" + struct.pack(">IH", 14 + len(record), 1) + record
    template = der.tagged(
        0x7F60, der.tagged(0xA1, bytes.fromhex("8702010188020008")), der.tagged(0x5F2E, record)
    )
    signer = passports.Signer(passports.Signer(days=(-900, 7000)), days=(-800, 6000))
    chip = passports.Passport(signer, active=None)
    chip.groups[1] = der.tagged(0x61, der.tagged(0x5F1F, zone.replace("\n", "").encode()))
    chip.groups[2] = der.tagged(0x75, der.tagged(0x7F61, der.integer(1), template))
    chip.seal(signer)
    return chip.step()


def card_of(printed, portrait, is_woman, seed):
    """The front and the back of a CIN, or of the library card that stands in for one."""
    names = [printed.get(f"{part}_name_ar", printed[f"{part}_name"]) for part in ("family", "given")]
    lineage = f"{'بنت' if is_woman else 'بن'} يوسف بن علي"
    holder = cin.Holder(printed["document_number"], *names, printed["birth_date"], lineage)
    face = papers.head_and_shoulders(portrait).crop((24, 0, 616, 810))
    style = cin.Style(seed=seed)
    if printed.get("is_library_card"):
        return cin.library_card(holder, face, style), None
    return cin.front(holder, face, style), cin.back(holder, style)


def draw(number, case):
    name, printed = case["name"], {**case["identity"], **case.get("printed", {})}
    is_woman = case.get("woman", False)
    portrait = Portrait(number, is_woman)
    table = TABLES[number % len(TABLES)]
    if printed["document_type"] == "cin":
        paper, back = card_of(printed, portrait, is_woman, number)
        width = 900
        if back:
            save(papers.on_a_table(back, 0.8, table), f"{name}-back", 800, 50)
    else:
        zone = zone_of(printed)
        paper, width = papers.passport(printed, zone, portrait), 1100
        (FILES / f"{name}-mrz.txt").write_text(zone)
        if case.get("device", {}).get("nfc"):
            (FILES / f"{name}-chip.json").write_text(json.dumps(chip_of(zone, portrait)) + "\n")
    front = papers.on_a_table(paper, (number * 7 % 5 - 2) * 0.6, table)
    if "send_back" in case.get("then", []):
        save(front.filter(ImageFilter.GaussianBlur(9)), f"{name}-blurred", width)
    if case.get("then") != ["send_back"]:
        save(front, f"{name}-front", width)
    if case["product"] == "COMPTE_COURANT":
        save(portrait.picture().crop((90, 0, 810, 900)), f"{name}-selfie", 560, 75)
        for pose, yaw in {"centre": 0, "left": 0.5, "right": -0.6}.items():
            save(portrait.picture(yaw).crop((90, 0, 810, 900)), f"{name}-{pose}", 300)


if __name__ == "__main__":
    for old in FILES.glob("*-*"):
        old.unlink()
    for position, each in enumerate(json.loads((FILES / "cases.json").read_text())):
        draw(position, each)
    for position, each in enumerate(json.loads((FILES / "tour.json").read_text()), 23):
        draw(position, each)
