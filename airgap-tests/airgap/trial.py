"""Runs one fault under load, and times what the callers saw."""

import random
import time
from dataclasses import dataclass

from .bank import Bank
from .load import Load
from .phone import Line, Unexpected
from .rupture import Rupture

# A fault must outlast this, or a request that hangs would be saved by the mending.
LONGEST_ANSWER = 5


@dataclass(frozen=True)
class Trial:
    rupture: Rupture
    start: float
    mended: float
    end: float
    recovery: float
    longest_answer: float
    refusals: int


def first_success(line: Line, since: float) -> float:
    while not (
        ends := [end for _, end, status in line.timings[-2000:] if end >= since and 200 <= status < 300]
    ):
        if time.monotonic() > since + 90:
            raise Unexpected("service did not come back within 90 s")
        time.sleep(0.05)
    return min(ends)


def run_trial(rupture: Rupture, bank: Bank, load: Load, chance: random.Random, is_long: bool) -> Trial:
    start = time.monotonic()
    with rupture.inject(bank, chance) as expected:
        time.sleep(LONGEST_ANSWER + chance.uniform(1, 2) if is_long else chance.uniform(0.1, 1.5))
    mended = time.monotonic()
    since = expected.since or mended
    recovery = max(first_success(load.probes[name], since) for name in expected.recovering) - since
    # The next fault meets a bank in which every line is working again.
    for line in [*load.probes.values(), *load.phones]:
        first_success(line, mended)
    end = time.monotonic()
    if any(appliance.has_crashed() for appliance in bank.appliances):
        raise Unexpected("an appliance crashed")

    lines = [load.probes[name] for name in expected.answering] + load.phones * (
        "gateway" in expected.answering
    )
    seen = [timing for line in lines for timing in line.timings[-2000:] if timing[1] >= start]
    longest = max(finish - begin for begin, finish, _ in seen)
    return Trial(
        rupture, start, mended, end, recovery, longest, sum(status in (0, 503) for _, _, status in seen)
    )
