"""The core banking system, which asks each appliance in turn for its checkpoint and for the feed."""

import itertools
import time

from .bank import Bank
from .ledger import Ledger
from .phone import Line, Unexpected
from .system import comes_true


class Core:
    def __init__(self, bank: Bank, ledger: Ledger) -> None:
        self.ledger, self.cursor = ledger, ""
        self.lines = itertools.cycle([Line(bank, appliance, "core") for appliance in bank.appliances])

    def poll(self) -> None:
        line = next(self.lines)
        checkpoint = line.attempt("GET", "/kyc/v1/audit/checkpoint", {})
        if checkpoint.status == 200:
            self.ledger.checkpoints.add(checkpoint.body.decode())
        page = line.attempt("GET", f"/kyc/v1/feed?cursor={self.cursor}", {})
        if page.status == 200:
            self.ledger.feed += page.json()["items"]
            self.cursor = page.json()["next_cursor"]
        for reply in (checkpoint, page):
            if reply.status not in (0, 200, 503):
                raise Unexpected(f"core: {reply.status} {reply.body[:200]!r}")
        time.sleep(0.1)

    def catch_up(self) -> None:
        """Until every submission has been checked. If one never is, the checker says so."""

        def has_all() -> bool:
            self.poll()
            checked = {item["case"] for item in self.ledger.feed if item["type"] == "checks.completed"}
            return checked >= self.ledger.identities.keys()

        try:
            comes_true(has_all, 120)
        except Unexpected as surprise:
            self.ledger.surprises.append(repr(surprise))
