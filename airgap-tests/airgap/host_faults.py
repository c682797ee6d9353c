"""Faults on the hosts: processes, disks and clocks."""

import signal
import time
from collections.abc import Iterator

from .load import APPLIANCES
from .rupture import Expectation, Scene, all_but, rupture
from .witness import Journal, alerts

BOTH_REFUSED = "les deux appliances ont refusé une écriture"
CLOCK_ALERT = "l’appliance a levé l’alerte E_CLOCK_SKEW et refusé une écriture"


@rupture(
    "kill-daemon",
    "Appliance tuée",
    "kill -9 d’une appliance, puis redémarrage.",
    "la connexion d’un client a été rompue",
)
def kill_daemon(scene: Scene) -> Iterator[Expectation]:
    appliance = scene.victim()
    appliance.kill()
    name = appliance.host.name
    yield Expectation(lambda: scene.have_failed(name), served=all_but(appliance), cut_off=[name])
    appliance.start()


@rupture(
    "kill-database",
    "Base tuée",
    "kill -9 de tous les processus de PostgreSQL, puis redémarrage.",
    BOTH_REFUSED,
)
def kill_database(scene: Scene) -> Iterator[Expectation]:
    database = scene.bank.database
    database.primary.kill()
    yield Expectation(lambda: scene.have_failed(*APPLIANCES))
    database.primary.start()
    database.wait_until_synchronous()


@rupture(
    "frozen",
    "Appliance figée",
    "Une appliance est figée alors qu’elle tient la tête du journal.",
    "la base a montré sa transaction ouverte sur la tête",
    target=5,
)
def frozen(scene: Scene) -> Iterator[Expectation]:
    appliance = scene.victim()
    holding = f"""
        SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid)
        WHERE client_addr = '{appliance.host.address}' AND state = 'idle in transaction'
        AND backend_xid IS NOT NULL AND relation = 'vitakyc.audit_head'::regclass"""

    def is_frozen_on_the_head() -> bool:
        appliance.send(signal.SIGCONT)
        time.sleep(scene.chance.uniform(0, 0.01))
        appliance.send(signal.SIGSTOP)
        expectation.since = time.monotonic()
        return bool(scene.bank.database.primary.sql(holding, "vitakyc"))

    expectation = Expectation(is_frozen_on_the_head, served=all_but(appliance), cut_off=[appliance.host.name])
    yield expectation
    appliance.send(signal.SIGCONT)


@rupture(
    "failover",
    "Bascule de la base",
    "La base principale est tuée, et la base de secours est promue.",
    BOTH_REFUSED,
    target=5,
)
def failover(scene: Scene) -> Iterator[Expectation]:
    database = scene.bank.database
    database.primary.kill()
    expectation = Expectation(lambda: scene.have_failed(*APPLIANCES))
    yield expectation
    database.promote()
    expectation.since = time.monotonic()
    database.rebuild_standby()


@rupture(
    "database-disk",
    "Disque de la base plein",
    "Il ne reste aucun octet sous la base, puis la place revient.",
    "PostgreSQL a manqué de place, et une requête a été refusée",
)
def database_disk(scene: Scene) -> Iterator[Expectation]:
    primary = scene.bank.database.primary
    journal = Journal(primary.log)
    primary.disk.fill()
    yield Expectation(
        lambda: journal.has("No space left on device") and any(map(scene.have_failed, scene.load.lines))
    )
    primary.disk.free()
    # PostgreSQL stops if it cannot write its own log.
    primary.start()
    scene.bank.database.wait_until_synchronous()


@rupture(
    "sealed-disk",
    "Disque des copies scellées plein",
    "Il ne reste aucun octet sous les copies d’une appliance.",
    "l’appliance a levé l’alerte E_SEALING",
)
def sealed_disk(scene: Scene) -> Iterator[Expectation]:
    appliance = scene.victim()
    raised = alerts(scene.bank, appliance, "E_SEALING")
    appliance.disk.fill()
    yield Expectation(raised.rise, served=all_but(appliance))
    appliance.disk.free()


def stepped_clock(scene: Scene, offset: str) -> Iterator[Expectation]:
    appliance = scene.victim()
    raised = alerts(scene.bank, appliance, "E_CLOCK_SKEW")
    appliance.set_clock(offset)
    yield Expectation(lambda: scene.have_failed(appliance.host.name) and raised.rise(), all_but(appliance))
    appliance.set_clock("+0")


@rupture("clock-ahead", "Horloge avancée", "L’horloge d’une appliance avance de cinq minutes.", CLOCK_ALERT)
def clock_ahead(scene: Scene) -> Iterator[Expectation]:
    yield from stepped_clock(scene, "+5m")


@rupture("clock-behind", "Horloge retardée", "L’horloge d’une appliance recule de cinq minutes.", CLOCK_ALERT)
def clock_behind(scene: Scene) -> Iterator[Expectation]:
    yield from stepped_clock(scene, "-5m")


ALL = [kill_daemon, kill_database, frozen, failover, database_disk, sealed_disk, clock_ahead, clock_behind]
