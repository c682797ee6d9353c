"""Holds what the bank has against what the callers were told.."""

import base64
import collections
import hashlib
import json
from dataclasses import dataclass, field

from .bank import Bank
from .load import Acknowledgement, Ledger, picture
from .phone import Line
from .system import run


@dataclass
class Verdict:
    lost: list[Acknowledgement] = field(default_factory=list)
    # Changes in the log that nobody asked for, or that are there twice.
    surplus: int = 0
    findings: list[str] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return not (self.lost or self.surplus or self.findings)


def count_writes(ledger: Ledger, lines: list[bytes]) -> Verdict:
    changes = (entry for entry in map(json.loads, lines) if "state" in entry)
    logged = collections.Counter(
        (entry["session"], entry["type"], entry["data"].get("step") or entry["data"].get("upload", ""))
        for entry in changes
    )
    verdict = Verdict()
    for write in ledger.writes:
        if logged[write.session, write.type, write.subject] == 0:
            verdict.lost.append(write)
        else:
            logged[write.session, write.type, write.subject] -= 1
    verdict.surplus = logged.total()
    return verdict


def roots(lines: list[bytes], sizes: set[int]) -> dict[int, bytes]:
    """The RFC 6962 root at each of these sizes."""
    peaks: list[bytes] = []
    found = {}
    for size, line in enumerate(lines, 1):
        peaks.append(hashlib.sha256(b"\0" + line).digest())
        for _ in range((size & -size).bit_length() - 1):
            peaks[-2:] = [hashlib.sha256(b"\1" + peaks[-2] + peaks[-1]).digest()]
        if size in sizes:
            found[size] = peaks[-1]
            for peak in reversed(peaks[:-1]):
                found[size] = hashlib.sha256(b"\1" + peak + found[size]).digest()
    return found


def check_log(ledger: Ledger, lines: list[bytes]) -> Verdict:
    verdict = count_writes(ledger, lines)
    if [json.loads(line)["index"] for line in lines] != list(range(len(lines))):
        verdict.findings.append("Le journal a un trou.")
    checkpoints = [receipt["proof"].split("\n\n")[1].split("\n") for receipt in ledger.receipts]
    known = roots(lines, {int(checkpoint[1]) for checkpoint in checkpoints})
    if any(known.get(int(size)) != base64.b64decode(root) for _, size, root, *_ in checkpoints):
        verdict.findings.append("Le journal ne prolonge pas un point de contrôle remis à un client.")
    if not {receipt["entry"].encode() for receipt in ledger.receipts} <= set(lines):
        verdict.findings.append("L’écriture d’un reçu manque au journal.")
    return verdict


def check(bank: Bank, ledger: Ledger) -> tuple[Verdict, bool]:
    """Also gives whether two controls were caught: a log that lost a write, and one that doubled one."""
    export = bank.folder / "export"
    bank.appliances[0].command("audit", "export", "--out", export)
    lines = (export / "entries.jsonl").read_bytes().splitlines()
    verdict = check_log(ledger, lines)
    verdict.findings += [f"Réponse inattendue : {surprise}" for surprise in ledger.surprises[:10]]

    core = Line(bank, bank.appliances[1], "core.example")
    for session, identity in ledger.identities.items():
        if core.insist("GET", f"/kyc/v1/cases/{session}", {}).json()["identity"] != identity:
            verdict.findings.append(f"L’identité du dossier {session} n’est pas celle qui a été envoyée.")
    for (session, upload), seed in ledger.files.items():
        if core.attempt("GET", f"/kyc/v1/cases/{session}/evidence/{upload}", {}).body != picture(seed):
            verdict.findings.append(f"La pièce {upload} n’est pas celle qui a été envoyée.")

    results = [run(bank.program, "audit", "verify", export, "--key", bank.audit_key, check=False)]
    results += [appliance.command("audit", "check", check=False) for appliance in bank.appliances]
    verdict.findings += [result.stdout + result.stderr for result in results if result.returncode != 0]

    last = max(index for index, line in enumerate(lines) if b'"state"' in line)
    loses = check_log(ledger, lines[:last])
    doubles = count_writes(ledger, [*lines, lines[last]])
    return verdict, len(loses.lost) > len(verdict.lost) and doubles.surplus > verdict.surplus
