"""Files to upload."""
import os
import struct
import zlib

PDF = b"%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(size=None, *, claims=(48, 48)):
    """A picture of noise, new each time. `size` pads it to that many bytes; `claims` is its header's size."""
    rows = b"".join(b"\0" + os.urandom(48) for _ in range(48))
    start = b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(">IIBBBBB", *claims, 8, 0, 0, 0, 0))
    start += png_chunk(b"IDAT", zlib.compress(rows))
    if size:
        start += png_chunk(b"paDd", os.urandom(size - len(start) - 24))
    return start + png_chunk(b"IEND", b"")


def jpeg_header(width, height, *, metadata_segments=0):
    """The start of a JPEG. Phones put hundreds of kilobytes of metadata before the frame's size."""
    def segment(marker, data):
        return bytes([0xFF, marker]) + struct.pack(">H", len(data) + 2) + data
    return (
        b"\xff\xd8" + segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0")
        + segment(0xE1, bytes(65_000)) * metadata_segments
        + segment(0xC0, struct.pack(">BHHB", 8, height, width, 1) + b"\1\x11\0")
        + segment(0xDA, b"\1\1\0\0\x3f\0") + bytes(64) + b"\xff\xd9")


def heic_header(width, height, *, after):
    """A HEIC file with no pixels, whose size is stated behind `after` bytes of data."""
    def box(kind, content):
        return struct.pack(">I", 8 + len(content)) + kind + content
    properties = box(b"iprp", box(b"ipco", box(b"ispe", struct.pack(">III", 0, width, height))))
    return box(b"ftyp", b"heic" + bytes(4)) + box(b"mdat", bytes(after)) + box(b"meta", bytes(4) + properties)


def iso_media(major, *compatible):
    """The start of a HEIF or MP4 file, whose brands say what it holds."""
    brands = major + bytes(4) + b"".join(compatible)
    return struct.pack(">I", 8 + len(brands)) + b"ftyp" + brands + b"\0\0\4\x08mdat" + bytes(1024)
