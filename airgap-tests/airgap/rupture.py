"""What a fault is. Each is injected on entry and mended on exit, and says what can be expected meanwhile."""

import contextlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .bank import Bank

PROBES = ["gateway", "appliance1", "appliance2"]


@dataclass
class Expectation:
    # The probes that something is left to answer, if only with 503.
    answering: list[str] = field(default_factory=lambda: list(PROBES))
    # When the wait for service starts, if that is before the fault is mended, and for which probes.
    since: float | None = None
    recovering: list[str] = field(default_factory=lambda: list(PROBES))


Fault = Callable[[Bank, random.Random], Iterator[Expectation]]


@dataclass(frozen=True)
class Rupture:
    name: str
    title: str
    action: str
    # Seconds within which service must be back; None where no figure is promised.
    target: float | None
    inject: Callable[[Bank, random.Random], contextlib.AbstractContextManager[Expectation]]


def rupture(name: str, title: str, action: str, target: float | None = 2) -> Callable[[Fault], Rupture]:
    return lambda fault: Rupture(name, title, action, target, contextlib.contextmanager(fault))


def without(*probes: str) -> list[str]:
    return [probe for probe in PROBES if probe not in probes]
