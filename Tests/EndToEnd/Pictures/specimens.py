"""One small picture, in each format that the worker reads."""

import functools
import tempfile
from pathlib import Path

import numpy
from jobs import saved
from PIL import Image
from support.system import run


def quarters(width=128, height=96):
    """Four colours, so that any turn, mirror or swap of channels shows."""
    colours = bytes([200, 30, 30, 30, 180, 30, 30, 30, 200, 220, 220, 60])
    return Image.frombytes("RGB", (2, 2), colours).resize((width, height), Image.NEAREST)


def difference(picture, expected):
    assert picture.size == expected.size
    return abs(numpy.asarray(picture, int) - numpy.asarray(expected.convert("RGB"), int)).mean()


def heic(picture):
    with tempfile.TemporaryDirectory() as folder:
        picture.save(f"{folder}/in.png")
        run("heif-enc", "-q", "80", "-p", "preset=ultrafast", "-o", "out.heic", "in.png", cwd=folder)
        return Path(folder, "out.heic").read_bytes()


def codestream(picture):
    whole = saved(picture, "JPEG2000")
    return whole.partition(b"jp2c")[2]


FORMATS = {
    "jpeg": ("image/jpeg", lambda picture: saved(picture, "JPEG", quality=95)),
    "progressive": ("image/jpeg", lambda picture: saved(picture, "JPEG", quality=95, progressive=True)),
    "cmyk": ("image/jpeg", lambda picture: saved(picture.convert("CMYK"), "JPEG", quality=95)),
    "png": ("image/png", saved),
    "palette": ("image/png", lambda picture: saved(picture.quantize(4))),
    "webp": ("image/webp", lambda picture: saved(picture, "WEBP", quality=95)),
    "lossless": ("image/webp", lambda picture: saved(picture, "WEBP", lossless=True)),
    "heic": ("image/heic", heic),
    "jp2": ("image/jp2", lambda picture: saved(picture, "JPEG2000")),
    "codestream": ("image/jp2", codestream),
    "pdf": ("application/pdf", lambda picture: saved(picture, "PDF", quality=95)),
}


@functools.cache
def specimen(name):
    return FORMATS[name][1](quarters())
