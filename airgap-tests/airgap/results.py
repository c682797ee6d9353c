"""A run's figures, as the JSON that the report is made from."""

import datetime
import os
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import asdict
from statistics import median
from typing import Any

from .checker import Verdict
from .ledger import Acknowledgement, Ledger
from .outbound import Outbound
from .trial import LONGEST_ANSWER, Trial


def scenario(trials: list[Trial], ledger: Ledger, verdict: Verdict) -> dict[str, Any]:
    def during(writes: list[Acknowledgement]) -> int:
        times = sorted(write.time for write in writes)
        return sum(bisect(times, trial.end) - bisect(times, trial.start) for trial in trials)

    rupture, landed = trials[0].rupture, sum(trial.has_landed for trial in trials)
    recovery, longest = max(trial.recovery for trial in trials), max(trial.longest_answer for trial in trials)
    if any(trial.findings for trial in trials) or during(verdict.lost):
        result = "fail"
    elif landed < len({trial.round_number for trial in trials}):
        result = "not_run"
    else:
        result = "pass" if recovery <= rupture.target and longest <= LONGEST_ANSWER else "late"
    return {
        "name": rupture.name,
        "title": rupture.title,
        "action": rupture.action,
        "evidence": rupture.evidence,
        "result": result,
        "faults": landed,
        "faults_not_met": len(trials) - landed,
        "acknowledged": during(ledger.writes),
        "lost": during(verdict.lost),
        "refusals": sum(trial.refusals for trial in trials),
        "recovery_seconds": round(recovery, 2),
        "recovery_median_seconds": round(median(trial.recovery for trial in trials), 2),
        "recovery_target_seconds": rupture.target,
        "recovery_met": recovery <= rupture.target,
        "longest_answer_seconds": round(longest, 2),
        "answer_met": longest <= LONGEST_ANSWER,
        "hostile_requests": sum(trial.hostile_requests for trial in trials),
        "peak_memory_bytes": max(trial.peak_memory for trial in trials) or None,
    }


def longest_wait_for_checks(ledger: Ledger) -> float:
    moments = defaultdict(list)
    for item in ledger.feed:
        moments[item["case"]].append(datetime.datetime.fromisoformat(item["time"]).timestamp())
    return max((times[-1] - times[0] for times in moments.values()), default=0)


def timeline(trials: list[Trial], ledger: Ledger) -> dict[str, Any]:
    origin = trials[0].start
    counts = Counter(int(write.time - origin) for write in ledger.writes if write.time >= origin)
    return {
        "writes_each_second": [counts[second] for second in range(int(trials[-1].end - origin) + 1)],
        "faults": [
            {
                "name": trial.rupture.name,
                "round": trial.round_number,
                "met": trial.has_landed,
                "start": round(trial.start - origin, 2),
                "mended": round(trial.mended - origin, 2),
                "recovery_seconds": round(trial.recovery, 2),
            }
            for trial in trials
        ],
    }


def results(
    outbound: Outbound, trials: list[Trial], ledger: Ledger, verdict: Verdict, controls: dict[str, bool]
) -> dict[str, Any]:
    names = dict.fromkeys(trial.rupture.name for trial in trials)
    scenarios = [
        scenario([each for each in trials if each.rupture.name == name], ledger, verdict) for name in names
    ]
    findings = [finding for trial in trials for finding in trial.findings] + verdict.findings
    findings += [] if outbound.is_silent else ["Des paquets sont sortis d’une appliance."]
    controls = {"leak": outbound.is_leak_caught, **controls}
    seen = {each["result"] for each in scenarios}
    seen |= {"fail"} if findings or verdict.lost or verdict.surplus else set()
    # A check that cannot fail has shown nothing.
    seen |= set() if all(controls.values()) else {"not_run"}
    return {
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "cores": len(os.sched_getaffinity(0)),
        "result": next(result for result in ("fail", "not_run", "late", "pass") if result in seen),
        "faults": sum(each["faults"] for each in scenarios),
        "faults_not_met": sum(each["faults_not_met"] for each in scenarios),
        "acknowledged": len(ledger.writes),
        "lost": len(verdict.lost),
        "surplus": verdict.surplus,
        "cases": len(ledger.identities),
        "files": len(ledger.files),
        "feed_items": len(ledger.feed),
        "longest_wait_for_checks_seconds": round(longest_wait_for_checks(ledger), 2),
        "checkpoints": len(ledger.receipts) + len(ledger.checkpoints),
        "findings": findings,
        "controls_caught": controls,
        "outbound": asdict(outbound),
        "scenarios": scenarios,
        "timeline": timeline(trials, ledger),
    }
