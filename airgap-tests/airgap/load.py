"""Customers who onboard without a pause, and the ledger of all that they were told was done."""

import json
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from .bank import Bank
from .phone import Line, Reply, Unexpected

TUS = {"Tus-Resumable": "1.0.0"}
PNG_OPENING = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x30\0\0\0\x30"


@dataclass(frozen=True)
class Acknowledgement:
    session: str
    type: str
    # The step or the upload, where the entry names one.
    subject: str
    time: float


@dataclass
class Ledger:
    writes: list[Acknowledgement] = field(default_factory=list)
    # By session and upload: what makes the file's bytes again.
    files: dict[tuple[str, str], int] = field(default_factory=dict)
    identities: dict[str, dict[str, str]] = field(default_factory=dict)
    receipts: list[dict[str, str]] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)


def picture(seed: int) -> bytes:
    return PNG_OPENING + random.Random(seed).randbytes(24_000)


class Customer:
    def __init__(self, bank: Bank, line: Line, ledger: Ledger, chance: random.Random) -> None:
        self.bank, self.line, self.ledger, self.chance = bank, line, ledger, chance
        self.id = f"ksn_{chance.randbytes(8).hex()}"
        self.path = f"/kyc/v1/sessions/{self.id}"
        self.renew_token()

    def renew_token(self) -> None:
        self.token, self.renewed = {"Authorization": f"Bearer {self.bank.token(self.id)}"}, time.monotonic()

    def once(self) -> dict[str, str]:
        return {"Idempotency-Key": self.chance.randbytes(8).hex()}

    def note(self, kind: str, subject: str = "") -> None:
        self.ledger.writes.append(Acknowledgement(self.id, kind, subject, time.monotonic()))

    def write(self, method: str, path: str, body: object, kind: str, subject: str = "") -> Reply:
        if time.monotonic() - self.renewed > 300:
            self.renew_token()
        reply = self.line.insist(
            method, self.path + path, {**self.token, **self.once()}, json.dumps(body).encode()
        )
        self.note(kind, subject)
        time.sleep(0.06)
        return reply

    def step(self, name: str, body: object) -> None:
        self.write("PUT", f"/steps/{name}", body, "step.recorded", name)

    def begin(self) -> None:
        self.write("PUT", "", {}, "session.opened")
        self.step("consent", {"version": "1", "accepted": True})

    def challenge(self) -> str:
        return str(
            self.write("POST", "/challenges", {"kind": "liveness"}, "challenge.issued").json()["challenge"]
        )

    def upload(self) -> str:
        seed, headers = self.chance.getrandbits(64), {**self.token, **TUS}
        data = picture(seed)
        created = self.line.insist(
            "POST", "/kyc/v1/uploads", {**headers, **self.once(), "Upload-Length": str(len(data))}
        )
        path, offset = created.headers["location"], 0
        while offset < len(data):
            patch = {
                **headers,
                "Upload-Offset": str(offset),
                "Content-Type": "application/offset+octet-stream",
            }
            reply = self.line.attempt("PATCH", path, patch, data[offset:][:9000])
            if reply.status not in (0, 204, 409, 429, 503):
                raise Unexpected(f"PATCH: {reply.status} {reply.body[:200]!r}")
            if reply.status != 204:
                time.sleep(0.1)
                reply = self.line.insist("HEAD", path, headers)
            if int(reply.headers["upload-offset"]) < offset:
                raise Unexpected(f"{path} went back from {offset} acknowledged bytes")
            offset = int(reply.headers["upload-offset"])
        upload = path.rpartition("/")[2]
        self.note("upload.completed", upload)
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


class Load:
    """Phones that onboard through the gateway, and probes that write through it and to each appliance."""

    def __init__(self, bank: Bank, seed: int, phones: int = 4) -> None:
        self.bank, self.ledger, self.is_ending = bank, Ledger(), False
        self.phones = [Line(bank) for _ in range(phones)]
        self.probes = {
            "gateway": Line(bank),
            **{each.host.name: Line(bank, each) for each in bank.appliances},
        }
        work = [(self.onboard, line) for line in self.phones] + [
            (self.probe, line) for line in self.probes.values()
        ]
        self.threads = [
            threading.Thread(
                target=self.guard, args=(task, line, random.Random(f"{seed} {number}")), daemon=True
            )
            for number, (task, line) in enumerate(work)
        ]

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def guard(self, task: Callable[[Customer], None], line: Line, chance: random.Random) -> None:
        while not self.is_ending:
            try:
                task(Customer(self.bank, line, self.ledger, chance))
            except Unexpected as surprise:
                self.ledger.surprises.append(str(surprise))
                time.sleep(0.5)

    def onboard(self, customer: Customer) -> None:
        customer.onboard()

    def probe(self, customer: Customer) -> None:
        customer.begin()
        while not self.is_ending:
            customer.challenge()

    def finish(self) -> Ledger:
        """Everyone ends what they began, so that no write's fate is unknown."""
        self.is_ending = True
        for thread in self.threads:
            thread.join()
        return self.ledger
