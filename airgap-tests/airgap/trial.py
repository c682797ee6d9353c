"""Runs one fault under load, and times what the callers saw."""

import itertools
import time
from dataclasses import dataclass

from . import phone
from .bank import Bank
from .load import OVER_THE_RADIO
from .phone import Line, Unexpected
from .rupture import Rupture, Scene
from .system import comes_true
from .witness import Meter

# In the first round a fault must outlast this, or a request that hangs would be saved by the mending.
LONGEST_ANSWER = 5
PATIENCE = 60


@dataclass(frozen=True)
class Trial:
    rupture: Rupture
    round_number: int
    has_landed: bool
    start: float
    mended: float
    end: float
    recovery: float
    longest_answer: float
    refusals: int
    hostile_requests: int
    peak_memory: int
    findings: list[str]


def steady_from(line: Line, since: float) -> float | None:
    """The first of the successes that the line now has in a row. One request that got through proves little,
    and one that was sent before `since` proves nothing."""
    streak = itertools.takewhile(lambda attempt: not attempt.failure, reversed(line.ended_since(since)))
    ends = [attempt.end for attempt in streak if attempt.start >= since and attempt.status < 300]
    return ends[-1] if len(ends) >= 4 else None


def last_misrouted(line: Line, since: float) -> float | None:
    """When the last request that failed was sent. How long it then waited is held to the other target."""
    if steady_from(line, since) is None:
        return None
    return max([since, *(attempt.start for attempt in line.ended_since(since) if attempt.failure)])


def time_to_serve(scene: Scene, names: list[str], since: float, is_mended: bool) -> float:
    moments: dict[str, float | None] = {}

    def are_steady() -> bool:
        for name in names:
            measure = last_misrouted if name in OVER_THE_RADIO and not is_mended else steady_from
            moments[name] = measure(scene.load.lines[name], since)
        return all(moments.values())

    if not comes_true(are_steady, PATIENCE):
        unserved = ", ".join(name for name, moment in moments.items() if not moment)
        when = "après" if is_mended else "pendant"
        scene.findings.append(f"Aucun service en {PATIENCE} s {when} la panne, pour {unserved}.")
    return max((moment or time.monotonic() for moment in moments.values()), default=since) - since


def note_failures(rupture: Rupture, scene: Scene, mended: float) -> None:
    """Each is timed from the mending."""
    with (scene.bank.folder / "refusals.log").open("a") as log:
        for name, line in scene.load.lines.items():
            for each in (attempt for attempt in line.ended_since(scene.start) if attempt.failure):
                span = f"{each.start - mended:+.2f} {each.end - mended:+.2f}"
                print(rupture.name, name, span, each.failure, file=log)


def unanswered(scene: Scene, name: str) -> list[str]:
    """HAProxy answers some failures by closing the connection, which tells a client to try again."""
    may_close = scene.bank.proxy == "haproxy" and name in OVER_THE_RADIO
    return [
        attempt.failure
        for attempt in scene.load.lines[name].ended_since(scene.start)
        if attempt.status == 0 and not (may_close and attempt.end - attempt.start < phone.PATIENCE)
    ]


def wait_for_gateway(bank: Bank) -> None:
    """It may still shun an appliance from the fault before, and would then not meet this one."""
    patches = 'requests_total{route="PATCH /kyc/v1/uploads/{id}",status="204"}'
    for meter in [Meter(bank, appliance, patches) for appliance in bank.appliances]:
        if not comes_true(meter.rise, PATIENCE):
            raise Unexpected("the gateway sends nothing to one of the appliances")
    # Enough ordinary service to be seen on the timeline.
    time.sleep(1)


def run_trial(rupture: Rupture, scene: Scene, round_number: int) -> Trial:
    lines, length, is_long = scene.load.lines, scene.chance.random(), round_number == 1
    with rupture.inject(scene) as expected:
        injected = time.monotonic()
        has_landed = comes_true(expected.is_met, PATIENCE)
        until = time.monotonic() + LONGEST_ANSWER + 1 + length if is_long else injected + length**2
        time.sleep(max(0, until - time.monotonic()))
        # A gateway takes seconds to learn that an appliance is silent.
        served = [name for name in expected.served if name != "gateway"]
        served += OVER_THE_RADIO if is_long and "gateway" in expected.served else []
        bypass = time_to_serve(scene, served, expected.since or injected, is_mended=False)
        is_bypass_timed = expected.since is not None
    mended = time.monotonic()
    since = mended if is_bypass_timed else expected.since or mended
    recovery = max(time_to_serve(scene, list(lines), since, is_mended=True), bypass * is_bypass_timed)
    end = time.monotonic()

    note_failures(rupture, scene, mended)
    if any(appliance.has_crashed() for appliance in scene.bank.appliances):
        scene.findings.append("Une appliance s’est arrêtée d’elle-même.")
    answered = [name for name in lines if name not in expected.cut_off]
    honest = [attempt for name in answered for attempt in lines[name].ended_since(scene.start)]
    hostile = [attempt for line in scene.hostile_lines for attempt in line.attempts]
    if silences := [each for name in answered for each in unanswered(scene, name)]:
        scene.findings.append(f"Requêtes restées sans réponse : {len(silences)}, dont {silences[0]}.")
    return Trial(
        rupture,
        round_number,
        has_landed,
        scene.start,
        mended,
        end,
        recovery,
        longest_answer=max((attempt.end - attempt.start for attempt in honest + hostile), default=PATIENCE),
        refusals=sum(bool(attempt.failure) for attempt in honest),
        hostile_requests=len(hostile),
        peak_memory=scene.peak_memory,
        findings=[f"{rupture.title} : {finding}" for finding in scene.findings],
    )
