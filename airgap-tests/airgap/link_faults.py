"""Faults on the links between hosts."""

import contextlib
import random
from collections.abc import Iterator

from .bank import PORT, Bank
from .rupture import Expectation, rupture, without
from .system import wait_for


def bad_radio(bank: Bank, delay: float, loss: float) -> Iterator[Expectation]:
    bank.radio.delay, bank.radio.loss = delay, loss
    yield Expectation(answering=without("gateway"))
    bank.radio.delay, bank.radio.loss = 0, 0


# The phone's own TCP decides when it tries again, so these two have no target.
@rupture(
    "phone-lost", "Téléphone hors réseau", "Tous les paquets du téléphone sont perdus, envois en cours.", None
)
def phone_lost(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from bad_radio(bank, 0, 1)


@rupture("phone-poor", "Mauvais réseau mobile", "150 ms de délai dans chaque sens et 10 % de pertes.", None)
def phone_poor(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from bad_radio(bank, 0.15, 0.1)


def cut_from_gateway(bank: Bank, chance: random.Random, verdict: str) -> Iterator[Expectation]:
    rule = f"ip saddr {bank.hosts['gateway'].address} tcp dport {PORT} {verdict}"
    with chance.choice(bank.appliances).host.filtering("input", rule):
        yield Expectation()


@rupture(
    "gateway-reset", "Passerelle coupée net", "Les connexions de la passerelle à une appliance sont rompues."
)
def gateway_reset(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    yield from cut_from_gateway(bank, chance, "reject with tcp reset")


@rupture(
    "gateway-drop",
    "Passerelle coupée en silence",
    "Les paquets de la passerelle à une appliance sont perdus.",
)
def gateway_drop(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    yield from cut_from_gateway(bank, chance, "drop")


def cut_from_database(bank: Bank, hook: str, rule: str) -> Iterator[Expectation]:
    appliances = ", ".join(each.host.address for each in bank.appliances)
    with bank.database.primary.host.filtering(hook, rule.format(appliances=f"{{ {appliances} }}")):
        yield Expectation()


@rupture("database-reset", "Base coupée net", "Les connexions des deux appliances à la base sont rompues.")
def database_reset(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from cut_from_database(bank, "input", "ip saddr {appliances} tcp dport 5432 reject with tcp reset")


@rupture(
    "database-drop", "Base coupée en silence", "Les paquets des deux appliances vers la base sont perdus."
)
def database_drop(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from cut_from_database(bank, "input", "ip saddr {appliances} tcp dport 5432 drop")


@rupture(
    "commit-reply", "Réponse au COMMIT perdue", "La base valide une écriture, et sa réponse n’arrive jamais."
)
def commit_reply(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    # Holding the standby holds a commit at its very end, so the cut is sure to fall on its reply.
    primary = bank.database.primary
    with contextlib.ExitStack() as cut:
        with bank.database.standby.host.filtering("output", "tcp dport 5432 drop"):
            wait_for(
                lambda: primary.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"), "a commit"
            )
            rule = "ip daddr {appliances} tcp sport 5432 drop"
            expectation = cut.enter_context(
                contextlib.contextmanager(cut_from_database)(bank, "output", rule)
            )
        yield expectation


ALL = [phone_lost, phone_poor, gateway_reset, gateway_drop, database_reset, database_drop, commit_reply]
