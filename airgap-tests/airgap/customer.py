"""A customer, who sends each write until it is acknowledged, and notes that it was."""

import json
import random
import time
from collections.abc import Callable

from .bank import Bank
from .ledger import Acknowledgement, Ledger, picture
from .phone import Line, Reply, Unexpected

TUS = {"Tus-Resumable": "1.0.0"}
PATCH_BYTES = 9000


class Customer:
    def __init__(
        self, bank: Bank, line: Line, ledger: Ledger, chance: random.Random, owner: str = ""
    ) -> None:
        self.line, self.ledger, self.chance = line, ledger, chance
        self.id = f"ksn_{chance.randbytes(8).hex()}"
        self.path = f"/kyc/v1/sessions/{self.id}"
        self.token = {"Authorization": f"Bearer {bank.token(self.id, owner=owner)}"}
        # The upload and the offsets of the PATCH that is under way.
        self.sending: tuple[str, range] | None = None

    def once(self) -> dict[str, str]:
        return {**self.token, "Idempotency-Key": self.chance.randbytes(8).hex()}

    def noting(self, kind: str) -> Callable[[str], None]:
        """Called before a write is first sent. What it gives is called once the write is acknowledged."""
        sent = time.time()
        return lambda subject: self.ledger.writes.append(
            Acknowledgement(self.id, kind, subject, sent, time.time(), time.monotonic())
        )

    def write(self, method: str, path: str, body: object, kind: str, subject: str = "") -> Reply:
        note = self.noting(kind)
        reply = self.line.insist(method, self.path + path, self.once(), json.dumps(body).encode())
        note(subject)
        # Within the session's rate.
        time.sleep(0.05)
        return reply

    def step(self, name: str, body: object) -> None:
        self.write("PUT", f"/steps/{name}", body, "step.recorded", name)

    def open(self) -> None:
        self.write("PUT", "", {}, "session.opened")

    def begin(self) -> None:
        self.open()
        self.step("consent", {"version": "1", "accepted": True})

    def challenge(self) -> str:
        reply = self.write("POST", "/challenges", {"kind": "liveness"}, "challenge.issued")
        return str(reply.json()["challenge"])

    def create_upload(self, length: int, wanted: int = 201) -> str:
        headers = {**self.once(), **TUS, "Upload-Length": str(length)}
        return self.line.insist("POST", "/kyc/v1/uploads", headers, wanted=wanted).headers.get("location", "")

    def patch_headers(self, offset: int) -> dict[str, str]:
        kind = "application/offset+octet-stream"
        return {**self.token, **TUS, "Upload-Offset": str(offset), "Content-Type": kind}

    def offset(self, path: str, line: Line) -> int:
        return int(line.insist("HEAD", path, {**self.token, **TUS}).headers["upload-offset"])

    def upload(self) -> str:
        seed, note = self.chance.getrandbits(64), self.noting("upload.completed")
        data = picture(seed)
        path, offset = self.create_upload(len(data)), 0
        while offset < len(data):
            piece = data[offset:][:PATCH_BYTES]
            self.sending = (path, range(offset, offset + len(piece)))
            reply = self.line.attempt("PATCH", path, self.patch_headers(offset), piece)
            self.sending = None
            if reply.status not in (0, 204, 409, 429, 503):
                raise Unexpected(f"PATCH {path}: {reply.status} {reply.body[:200]!r}")
            if reply.status == 204:
                offset += len(piece)
                continue
            time.sleep(0.1)
            if (kept := self.offset(path, self.line)) < offset:
                raise Unexpected(f"HEAD {path}: Upload-Offset {kept} < {offset}")
            offset = kept
        upload = path.rpartition("/")[2]
        note(upload)
        self.ledger.files[self.id, upload] = seed
        return upload

    def onboard(self) -> None:
        self.begin()
        identity = {
            "given_name": "Essai",
            "family_name": "Exemple",
            "birth_date": "1990-01-01",
            "nationality": "TN",
            "document_type": "cin",
            "document_number": f"{self.chance.randrange(10 ** 8):08}",
        }
        self.step("identity", identity)
        self.step("document", {"front": self.upload()})
        self.step("liveness", {"challenge": self.challenge(), "frames": [self.upload()]})
        self.write("POST", "/submit", {}, "session.submitted")
        self.ledger.identities[self.id] = identity
        self.ledger.receipts.append(self.line.insist("GET", f"{self.path}/receipt", self.token).json())
