"""What a fault is. Each is injected on entry and mended on exit, and says what can be expected meanwhile."""

import contextlib
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from .bank import Appliance, Bank
from .load import APPLIANCES, Load
from .phone import Line

PROBES = ["gateway", *APPLIANCES]


@dataclass
class Scene:
    """What a fault acts on, and where it leaves what it finds."""

    bank: Bank
    load: Load
    chance: random.Random
    start: float = field(default_factory=time.monotonic)
    findings: list[str] = field(default_factory=list)
    hostile_lines: list[Line] = field(default_factory=list)
    peak_memory: int = 0

    def victim(self) -> Appliance:
        return self.chance.choice(self.bank.appliances)

    def have_failed(self, *names: str) -> bool:
        """Whether each of these callers has been refused, or left without an answer, since the start."""
        lines = (self.load.lines[name] for name in names)
        return all(any(attempt.failure for attempt in line.ended_since(self.start)) for line in lines)


@dataclass
class Expectation:
    # The evidence that the fault was met. It is asked until it holds, and the fault lasts at least that long.
    is_met: Callable[[], object]
    # The probes whose writes must still be acknowledged while the fault lasts.
    served: Sequence[str] = ()
    # The callers that nothing is left to answer. All others must get an answer, if only 503.
    cut_off: Sequence[str] = ()
    # When the wait for service starts, if that is before the fault is mended.
    since: float | None = None


Fault = Callable[[Scene], Iterator[Expectation]]


@dataclass(frozen=True)
class Rupture:
    name: str
    title: str
    action: str
    # What `is_met` looks for, in the report's words.
    evidence: str
    # Seconds within which service must be back.
    target: float
    inject: Callable[[Scene], contextlib.AbstractContextManager[Expectation]]


def rupture(
    name: str, title: str, action: str, evidence: str, target: float = 2
) -> Callable[[Fault], Rupture]:
    return lambda fault: Rupture(name, title, action, evidence, target, contextlib.contextmanager(fault))


def all_but(appliance: Appliance) -> list[str]:
    return [probe for probe in PROBES if probe != appliance.host.name]
