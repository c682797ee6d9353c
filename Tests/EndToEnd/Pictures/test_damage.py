"""Files that are damaged, or too large for what they weigh."""

import random
import struct
import zlib

import pytest
from jobs import saved, serving
from PIL import Image
from specimens import FORMATS, specimen


def patched(file, mark, offset, new):
    at = file.index(mark) + offset
    end = at + len(new)
    return file[:at] + new + file[end:]


def png(width, height, depth, colour, interlace=0, rows=b""):
    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlace)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


SIDE = 16_000
BOMBS = {
    "png": lambda: png(SIDE, SIDE, 1, 0, rows=bytes(SIDE * (SIDE // 8 + 1))),
    "jpeg": lambda: patched(specimen("jpeg"), b"\xff\xc0", 5, struct.pack(">HH", SIDE, SIDE)),
    "webp": lambda: patched(specimen("webp"), b"\x9d\x01\x2a", 3, struct.pack("<HH", SIDE, SIDE)),
    "heic": lambda: patched(specimen("heic"), b"ispe", 8, struct.pack(">II", SIDE, SIDE)),
    "codestream": lambda: patched(
        specimen("codestream"), b"\xff\x51", 6, struct.pack(">6I", SIDE, SIDE, 0, 0, SIDE, SIDE)
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_pixel_bomb_is_refused_from_its_header(worker, name):
    refusal = worker.ask(BOMBS[name]())
    assert refusal == {"ok": False, "error": "too_large", "detail": "The picture is over 110 megapixels."}


def test_a_vast_page_is_drawn_at_the_size_that_was_asked(worker):
    assert worker.convert(saved(Image.new("RGB", (20, 10)), "PDF", resolution=0.1), longest=100).size == (
        100,
        50,
    )


def test_the_limit_on_pixels_is_exact_and_memory_has_its_own(tmp_path):
    with serving(tmp_path, "--megapixels", "100", "--memory-mib", "384", "--seconds", "100") as worker:
        assert worker.ask(png(10_000, 10_001, 1, 0))["error"] == "too_large"
        # Rows are shrunk as they come, unless the picture is interlaced.
        assert worker.ask(png(10_000, 10_000, 1, 0, rows=bytes(10_000 * 1251)), longest=100)["ok"]
        assert worker.ask(png(10_000, 10_000, 8, 6, interlace=1))["error"] == "out_of_memory"
        assert worker.ask(specimen("png"))["ok"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_that_is_cut_short_is_refused(worker, name):
    file = specimen(name)
    assert worker.ask(file[: len(file) * 3 // 4], longest=64).get("error") == "corrupt"


@pytest.mark.parametrize("file", [b"", b"\xff", b"GIF89a" + bytes(99), b"<svg/>", b"\x75\x82\0\2no"])
def test_another_kind_of_file_is_unsupported(worker, file):
    assert worker.ask(file)["error"] == "unsupported"


@pytest.mark.parametrize("name", FORMATS)
def test_random_damage_gives_a_picture_or_a_refusal_and_logs_nothing(worker, name):
    rng, log = random.Random(name), worker.log.read_text()
    for _ in range(3 if name == "pdf" else 10):
        file = bytearray(specimen(name))
        for _ in range(rng.randint(1, 6)):
            file[rng.randrange(len(file))] = rng.randrange(256)
        head = worker.ask(bytes(file), longest=64)
        assert head["ok"] or head["error"] in ("corrupt", "unsupported", "too_large"), head
    assert worker.log.read_text() == log
