"""All that the callers were told."""

import random
import struct
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Acknowledgement:
    session: str
    type: str
    # The step or the upload, where the entry names one.
    subject: str
    # When it was first sent and when it was acknowledged, on the clock that the log uses.
    sent: float
    acknowledged: float
    # The second moment again, on the clock that times the ruptures.
    time: float


@dataclass
class Ledger:
    writes: list[Acknowledgement] = field(default_factory=list)
    # By session and upload: what makes the file's bytes again.
    files: dict[tuple[str, str], int] = field(default_factory=dict)
    # Of the sessions that were submitted.
    identities: dict[str, dict[str, str]] = field(default_factory=dict)
    receipts: list[dict[str, str]] = field(default_factory=list)
    checkpoints: set[str] = field(default_factory=set)
    feed: list[dict[str, Any]] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)


def png_opening(width: int, height: int) -> bytes:
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


def picture(seed: int) -> bytes:
    return png_opening(48, 48) + random.Random(seed).randbytes(24_000)
