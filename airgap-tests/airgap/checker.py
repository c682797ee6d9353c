"""Holds what the bank has against what the callers were told."""

import base64
import collections
import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from .bank import Bank
from .ledger import Acknowledgement, Ledger, picture
from .phone import Line
from .system import run

Entry = dict[str, Any]
# The log cuts its times to the millisecond.
PRECISION = 0.002


@dataclass
class Verdict:
    lost: list[Acknowledgement] = field(default_factory=list)
    # Changes in the log that nobody asked for, or that are there twice.
    surplus: int = 0
    findings: list[str] = field(default_factory=list)


def count_writes(ledger: Ledger, entries: list[Entry]) -> Verdict:
    logged, verdict = collections.defaultdict(list), Verdict()
    for entry in entries:
        if "state" in entry and entry["type"] != "checks.completed":
            subject = entry["data"].get("step") or entry["data"].get("upload", "")
            moment = datetime.fromisoformat(entry["time"]).timestamp()
            logged[entry["session"], entry["type"], subject].append(moment)
    for write in sorted(ledger.writes, key=lambda write: write.acknowledged):
        # Entries can be alike but for their time, and a lost one must not be made up for by a doubled one.
        moments = logged[write.session, write.type, write.subject]
        own = next((each for each in moments if write.sent - PRECISION <= each <= write.acknowledged), None)
        if own is not None:
            moments.remove(own)
        else:
            verdict.lost.append(write)
    verdict.surplus = sum(map(len, logged.values()))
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


def check_tree(ledger: Ledger, lines: list[bytes]) -> list[str]:
    findings = []
    if [json.loads(line)["index"] for line in lines] != list(range(len(lines))):
        findings.append("Le journal a un trou.")
    notes = ledger.checkpoints | {receipt["proof"].split("\n\n")[1] for receipt in ledger.receipts}
    heads = {
        (int(size), base64.b64decode(root)) for _, size, root, *_ in (note.split("\n") for note in notes)
    }
    if not heads <= roots(lines, {size for size, _ in heads}).items():
        findings.append("Le journal ne prolonge pas un point de contrôle qui a été remis.")
    if not {receipt["entry"].encode() for receipt in ledger.receipts} <= set(lines):
        findings.append("L’écriture d’un reçu manque au journal.")
    return findings


def check_follow_up(ledger: Ledger, entries: list[Entry]) -> list[str]:
    """Each submission must be checked once, and the feed must have given both, once and in order."""
    findings, once = [], collections.Counter(ledger.identities.keys())
    events = [entry for entry in entries if entry["type"] in ("session.submitted", "checks.completed")]
    checked = collections.Counter(entry["session"] for entry in events if entry["type"] == "checks.completed")
    if checked != once:
        missing, extra = (once - checked).total(), (checked - once).total()
        findings.append(f"Dossiers jamais contrôlés : {missing}. Contrôles en trop : {extra}.")
    given = [(item["index"], item["type"], item["case"]) for item in ledger.feed]
    if given != [(entry["index"], entry["type"], entry["session"]) for entry in events]:
        findings.append("Le flux n’a pas donné chaque soumission et chaque contrôle une fois, dans l’ordre.")
    return findings


def check_cases(bank: Bank, ledger: Ledger, entries: list[Entry]) -> list[str]:
    """Reads back each submitted case, and each of its files."""
    core, findings = Line(bank, bank.appliances[1], "core"), []
    changes = collections.Counter(entry["session"] for entry in entries if "state" in entry)

    def read(path: str) -> bytes:
        replies = (core.attempt("GET", f"/kyc/v1/cases/{path}", {}) for _ in range(3))
        return next((reply.body for reply in replies if reply.status == 200), b"{}")

    for session, identity in ledger.identities.items():
        case = json.loads(read(session))
        if case.get("identity") != identity:
            findings.append(f"L’identité du dossier {session} n’est pas celle qui a été envoyée.")
        if case.get("version") != changes[session]:
            findings.append(f"Le dossier {session} n’a pas autant de changements que le journal en compte.")
    for (session, upload), seed in ledger.files.items():
        if read(f"{session}/evidence/{upload}") != picture(seed):
            findings.append(f"La pièce {upload} n’est pas celle qui a été envoyée.")
    return findings


def integrity_alerts(bank: Bank) -> list[str]:
    """No rupture may pass for tampering: an operator who was told so would stop the bank."""
    return [
        f"Alerte d’intégrité : {record}"
        for appliance in bank.appliances
        for record in appliance.log.read_text().splitlines()
        if '"E_INTEGRITY"' in record
    ]


def audit_check(bank: Bank) -> list[str]:
    results = [appliance.command("audit", "check", check=False) for appliance in bank.appliances]
    return [f"audit check : {each.stdout}{each.stderr}" for each in results if each.returncode != 0]


def check_export(bank: Bank, lines: list[bytes]) -> list[str]:
    export = bank.folder / "export"
    result = bank.appliances[0].command("audit", "export", "--out", export, check=False)
    if result.returncode == 0:
        result = run(bank.program, "audit", "verify", export, "--key", bank.audit_key, check=False)
    if result.returncode != 0:
        return [f"L’export est refusé : {result.stdout}{result.stderr}"]
    is_whole = (export / "entries.jsonl").read_bytes().startswith(b"".join(line + b"\n" for line in lines))
    return [] if is_whole else ["L’export n’est pas le journal que tient la base."]


def check(bank: Bank, ledger: Ledger) -> Verdict:
    # Straight from the database, since a product that has lost something may well refuse to export.
    lines = bank.database.primary.log_lines()
    entries = [json.loads(line) for line in lines]
    verdict = count_writes(ledger, entries)
    verdict.findings += [f"Réponse inattendue : {surprise}" for surprise in ledger.surprises[:10]]
    verdict.findings += check_tree(ledger, lines) + check_follow_up(ledger, entries)
    verdict.findings += check_cases(bank, ledger, entries)
    verdict.findings += check_export(bank, lines) + audit_check(bank) + integrity_alerts(bank)
    return verdict
