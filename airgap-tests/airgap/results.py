"""A run's figures, as the JSON that the report is made from."""

import datetime
from dataclasses import asdict
from typing import Any

from .checker import Verdict
from .load import Acknowledgement, Ledger
from .outbound import Outbound
from .trial import LONGEST_ANSWER, Trial


def scenario(trials: list[Trial], ledger: Ledger, verdict: Verdict) -> dict[str, Any]:
    def during(writes: list[Acknowledgement]) -> int:
        return sum(any(trial.start <= write.time <= trial.end for trial in trials) for write in writes)

    rupture = trials[0].rupture
    recovery, longest = max(trial.recovery for trial in trials), max(trial.longest_answer for trial in trials)
    return {
        "name": rupture.name,
        "title": rupture.title,
        "action": rupture.action,
        "faults": len(trials),
        "acknowledged": during(ledger.writes),
        "lost": during(verdict.lost),
        "refusals": sum(trial.refusals for trial in trials),
        "recovery_seconds": round(recovery, 2),
        "recovery_target_seconds": rupture.target,
        "longest_answer_seconds": round(longest, 2),
        "recovery_met": rupture.target is None or recovery <= rupture.target,
        "answer_met": longest <= LONGEST_ANSWER,
    }


def results(
    version: str,
    seed: int,
    outbound: Outbound,
    trials: list[Trial],
    ledger: Ledger,
    verdict: Verdict,
    caught_controls: bool,
) -> dict[str, Any]:
    names = dict.fromkeys(trial.rupture.name for trial in trials)
    origin = trials[0].start
    writes_each_second = [0] * int(trials[-1].end - origin + 1)
    for write in ledger.writes:
        if origin <= write.time <= trials[-1].end:
            writes_each_second[int(write.time - origin)] += 1
    return {
        "version": version,
        "seed": seed,
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "passed": verdict.holds and caught_controls and outbound.holds,
        "faults": len(trials),
        "acknowledged": len(ledger.writes),
        "lost": len(verdict.lost),
        "surplus": verdict.surplus,
        "cases": len(ledger.identities),
        "files": len(ledger.files),
        "receipts": len(ledger.receipts),
        "findings": verdict.findings,
        "controls_caught": caught_controls,
        "outbound": {**asdict(outbound), "holds": outbound.holds},
        "scenarios": [
            scenario([trial for trial in trials if trial.rupture.name == name], ledger, verdict)
            for name in names
        ],
        "timeline": {
            "writes_each_second": writes_each_second,
            "faults": [
                {
                    "name": trial.rupture.name,
                    "start": round(trial.start - origin, 2),
                    "mended": round(trial.mended - origin, 2),
                }
                for trial in trials
            ],
        },
    }
