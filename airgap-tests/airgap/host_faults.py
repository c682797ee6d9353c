"""Faults on the hosts: processes, disks, clocks and files."""

import datetime
import random
import signal
import time
from collections.abc import Iterator
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from .bank import Bank
from .phone import Line, Unexpected
from .rupture import Expectation, rupture, without
from .system import wait_for


@rupture("kill-daemon", "Appliance tuée", "kill -9 d’une appliance, puis redémarrage.")
def kill_daemon(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    appliance = chance.choice(bank.appliances)
    appliance.kill()
    yield Expectation(answering=without(appliance.host.name))
    appliance.start()


@rupture("kill-database", "Base tuée", "kill -9 de tous les processus de PostgreSQL, puis redémarrage.")
def kill_database(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    bank.database.primary.kill()
    yield Expectation()
    bank.database.primary.start()
    bank.database.wait_until_synchronous()


@rupture("frozen", "Appliance figée", "Une appliance est figée alors qu’elle tient la tête du journal.", 5)
def frozen(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    appliance = chance.choice(bank.appliances)
    holding = (
        f"SELECT 1 FROM pg_stat_activity WHERE client_addr = '{appliance.host.address}'"
        " AND state = 'idle in transaction' AND backend_xid IS NOT NULL"
    )
    others = without(appliance.host.name, "gateway")
    expectation = Expectation(answering=without(appliance.host.name), recovering=others)

    def is_frozen_on_the_head() -> bool:
        appliance.send(signal.SIGCONT)
        time.sleep(chance.uniform(0, 0.03))
        appliance.send(signal.SIGSTOP)
        expectation.since = time.monotonic()
        return bool(bank.database.primary.sql(holding))

    wait_for(is_frozen_on_the_head, "the moment to freeze", 120)
    yield expectation
    appliance.send(signal.SIGCONT)


@rupture(
    "failover", "Bascule de la base", "La base principale est tuée, et la base de secours est promue.", 5
)
def failover(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    bank.database.primary.kill()
    expectation = Expectation()
    yield expectation
    bank.database.promote()
    expectation.since = time.monotonic()
    bank.database.rebuild_standby()


@rupture(
    "database-disk", "Disque de la base plein", "Il ne reste aucun octet sous la base, puis la place revient."
)
def database_disk(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    primary = bank.database.primary
    primary.disk.fill()
    yield Expectation()
    primary.disk.free()
    # PostgreSQL stops if it cannot write its own log.
    primary.start()
    bank.database.wait_until_synchronous()


@rupture(
    "sealed-disk",
    "Disque des copies scellées plein",
    "Il ne reste aucun octet sous les copies d’une appliance.",
)
def sealed_disk(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    disk = chance.choice(bank.appliances).disk
    disk.fill()
    yield Expectation()
    disk.free()


def stepped_clock(bank: Bank, chance: random.Random, offset: str) -> Iterator[Expectation]:
    appliance = chance.choice(bank.appliances)
    appliance.set_clock(offset)
    yield Expectation()
    appliance.set_clock("+0")


@rupture(
    "clock-ahead", "Horloge avancée", "L’horloge d’une appliance avance de cinq minutes, puis revient.", None
)
def clock_ahead(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    yield from stepped_clock(bank, chance, "+5m")


@rupture(
    "clock-behind",
    "Horloge retardée",
    "L’horloge d’une appliance recule de cinq minutes, puis revient.",
    None,
)
def clock_behind(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    yield from stepped_clock(bank, chance, "-5m")


def replaced(bank: Bank, file: Path, content: bytes | None) -> Iterator[Expectation]:
    def reload() -> None:
        for appliance in bank.appliances:
            appliance.send(signal.SIGHUP)

    aside = file.rename(file.with_suffix(".aside"))
    if content:
        file.write_bytes(content)
    reload()
    yield Expectation()
    aside.replace(file)
    reload()


@rupture("key-set", "Clés de l’émetteur absentes", "Le fichier JWKS disparaît, puis on recharge.")
def key_set(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from replaced(bank, bank.key_set, None)


@rupture(
    "key-set-stale", "Clés de l’émetteur périmées", "Des jetons sont signés par une clé absente du JWKS."
)
def key_set_stale(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    token = bank.token("ksn_1", key=rsa.generate_private_key(65537, 2048))
    line = Line(bank, chance.choice(bank.appliances))
    if line.attempt("PUT", "/kyc/v1/sessions/ksn_1", {"Authorization": f"Bearer {token}"}).status not in (
        401,
        429,
    ):
        raise Unexpected("a token under an unknown key was not refused")
    yield Expectation()


@rupture("crl", "Liste de révocation absente", "La CRL disparaît, puis on recharge.")
def crl(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    yield from replaced(bank, bank.crl, None)


@rupture("crl-stale", "Liste de révocation périmée", "Une CRL échue depuis un mois est chargée.")
def crl_stale(bank: Bank, _: random.Random) -> Iterator[Expectation]:
    issuer = x509.load_pem_x509_certificate(bank.ca.read_bytes()).subject
    key = serialization.load_pem_private_key(bank.ca.with_suffix(".key").read_bytes(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey)
    issued, due = (datetime.datetime.utcnow() - datetime.timedelta(days) for days in (37, 30))
    stale = x509.CertificateRevocationListBuilder(issuer, issued, due).sign(key, hashes.SHA256())
    for expectation in replaced(bank, bank.crl, stale.public_bytes(serialization.Encoding.PEM)):
        yield expectation
        # Kept connections would not meet the list.
        for appliance in bank.appliances:
            Line(bank, appliance).insist("GET", "/healthz", {})


ALL = [
    kill_daemon,
    kill_database,
    frozen,
    failover,
    database_disk,
    sealed_disk,
    clock_ahead,
    clock_behind,
    key_set,
    crl,
]
ONCE = [key_set_stale, crl_stale]
