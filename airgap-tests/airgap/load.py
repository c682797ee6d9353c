"""The callers who go on without a pause, whatever happens."""

import functools
import random
import threading
import time
from collections.abc import Callable

from .bank import Bank
from .core import Core
from .customer import Customer
from .ledger import Ledger
from .phone import Line, Unexpected

PHONES = [f"phone{number}" for number in range(1, 5)]
APPLIANCES = ["appliance1", "appliance2"]
OVER_THE_RADIO = ["gateway", *PHONES]


class Load:
    """Phones that onboard through the gateway, and probes that write through it and to each appliance."""

    def __init__(self, bank: Bank, seed: int) -> None:
        self.bank, self.ledger, self.is_ending = bank, Ledger(), False
        self.lines = {name: Line(bank) for name in OVER_THE_RADIO}
        self.lines |= {appliance.host.name: Line(bank, appliance) for appliance in bank.appliances}
        self.customers: dict[str, Customer] = {}
        self.core = Core(bank, self.ledger)
        tasks = [functools.partial(self.visit, name, random.Random(f"{seed} {name}")) for name in self.lines]
        self.threads = [
            threading.Thread(target=self.repeat, args=[task], daemon=True)
            for task in [*tasks, self.core.poll]
        ]

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def repeat(self, task: Callable[[], None]) -> None:
        while not self.is_ending:
            try:
                task()
            # A reply without the field that it should have is a surprise too.
            except (Unexpected, LookupError, ValueError) as surprise:
                self.ledger.surprises.append(repr(surprise))
                time.sleep(0.5)

    def visit(self, name: str, chance: random.Random) -> None:
        customer = self.customers[name] = Customer(self.bank, self.lines[name], self.ledger, chance)
        if name in PHONES:
            return customer.onboard()
        customer.begin()
        for _ in range(500):
            if not self.is_ending:
                customer.challenge()

    def finish(self) -> None:
        """Everyone ends what they began, so that no write's fate is unknown."""
        self.is_ending = True
        for thread in self.threads:
            thread.join()
        self.core.catch_up()
