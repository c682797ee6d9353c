"""What a host itself says has happened to it."""

import re
from pathlib import Path

from .bank import Appliance, Bank
from .phone import Line


class Journal:
    """What is written to a log from now on."""

    def __init__(self, file: Path) -> None:
        self.file, self.start = file, file.stat().st_size

    def has(self, text: str) -> bool:
        with self.file.open("rb") as log:
            log.seek(self.start)
            return text.encode() in log.read()


class Meter:
    """One of an appliance's metrics."""

    def __init__(self, bank: Bank, appliance: Appliance, name: str) -> None:
        self.line, self.pattern = Line(bank, appliance, "monitor"), rf"(?m)^vitakyc_{re.escape(name)} (\S+)"
        self.first = self.value()

    def value(self) -> float:
        return sum(
            map(float, re.findall(self.pattern, self.line.insist("GET", "/metrics", {}).body.decode()))
        )

    def rise(self) -> float:
        return self.value() - self.first


def alerts(bank: Bank, appliance: Appliance, code: str) -> Meter:
    return Meter(bank, appliance, f'alerts_total{{code="{code}"}}')
