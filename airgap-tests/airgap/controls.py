"""Does what must never happen, to show that the checker would see it. The bank is ruined afterwards."""

import dataclasses
import json
import random

from . import checker
from .bank import Bank
from .core import Core
from .customer import Customer
from .ledger import Ledger
from .phone import Line
from .system import comes_true


def onboarded(bank: Bank, chance: random.Random) -> Customer:
    customer = Customer(bank, Line(bank, bank.appliances[0]), Ledger(), chance)
    customer.onboard()
    return customer


def entries(bank: Bank, customer: Customer) -> list[checker.Entry]:
    return [json.loads(line) for line in bank.database.primary.log_lines() if customer.id.encode() in line]


def doubled_write(bank: Bank, chance: random.Random) -> bool:
    """A request is sent again under a new Idempotency-Key, and only the second answer is heard."""
    customer = Customer(bank, Line(bank, bank.appliances[0]), Ledger(), chance)
    customer.begin()
    customer.challenge()
    customer.ledger.writes.pop()
    customer.challenge()
    return checker.count_writes(customer.ledger, entries(bank, customer)) == checker.Verdict(surplus=1)


def altered_file(bank: Bank, chance: random.Random) -> bool:
    customer = onboarded(bank, chance)
    others = {file: seed + 1 for file, seed in customer.ledger.files.items()}
    ledger = dataclasses.replace(customer.ledger, identities={}, files=others)
    return len(checker.check_cases(bank, ledger, [])) == len(others) > 0


def feed_item(bank: Bank, chance: random.Random) -> bool:
    """The feed as the core system read it must pass, and must not with an item left out or repeated."""
    customer = onboarded(bank, chance)
    Core(bank, customer.ledger).catch_up()
    own, logged = [item for item in customer.ledger.feed if item["case"] == customer.id], entries(
        bank, customer
    )
    return [
        bool(checker.check_follow_up(dataclasses.replace(customer.ledger, feed=feed), logged))
        for feed in (own, own[1:], own + own[-1:])
    ] == [False, True, True]


def lost_write(bank: Bank, chance: random.Random) -> bool:
    """A failover to a standby that was away, and that the primary had stopped waiting for."""
    database = bank.database
    database.primary.require_standby("")
    database.standby.kill()
    customer = onboarded(bank, chance)
    database.primary.kill()
    database.standby.start()
    database.promote()
    ledger, left = customer.ledger, entries(bank, customer)
    return all(
        [
            checker.count_writes(ledger, left).lost == ledger.writes,
            checker.check_tree(ledger, database.primary.log_lines()),
            checker.check_follow_up(ledger, left),
            checker.check_cases(bank, ledger, left),
            checker.audit_check(bank),
            comes_true(lambda: checker.integrity_alerts(bank), 10),
        ]
    )


def run(bank: Bank, chance: random.Random) -> dict[str, bool]:
    return {
        control.__name__: control(bank, chance)
        for control in (doubled_write, altered_file, feed_item, lost_write)
    }
