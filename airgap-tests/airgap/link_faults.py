"""Faults on the links between hosts."""

import contextlib
from collections.abc import Callable, Iterator

from .bank import PORT, Appliance, Bank
from .load import OVER_THE_RADIO, PHONES
from .phone import Line
from .rupture import PROBES, Expectation, Scene, rupture
from .system import comes_true, run

RESET, DROP = "reject with tcp reset", "drop"
COUNTED = "le pare-feu a compté des paquets arrêtés"


def bad_radio(scene: Scene, is_met: Callable[[], bool]) -> Iterator[Expectation]:
    yield Expectation(is_met, served=PROBES[1:], cut_off=OVER_THE_RADIO)
    scene.bank.radio.hand_over()
    for name in OVER_THE_RADIO:
        scene.load.lines[name].hang_up()


@rupture(
    "phone-lost",
    "Téléphone hors réseau",
    "Le réseau disparaît au milieu d’un envoi, et revient sous une autre adresse.",
    "l’appliance a gardé une partie de l’envoi coupé",
)
def phone_lost(scene: Scene) -> Iterator[Expectation]:
    radio, witness = scene.bank.radio, Line(scene.bank, scene.victim())

    def is_cut_within_upload() -> bool:
        for customer in (scene.load.customers[name] for name in PHONES):
            if radio.loss and (sending := customer.sending):
                path, offsets = sending
                if customer.offset(path, witness) in offsets[1:]:
                    return True
        return False

    radio.awaits_upload = True
    yield from bad_radio(scene, is_cut_within_upload)


@rupture(
    "phone-poor",
    "Mauvais réseau mobile",
    "150 ms de délai dans chaque sens et 10 % de pertes, puis un autre réseau.",
    "des paquets ont été perdus, et une requête a subi le délai",
)
def phone_poor(scene: Scene) -> Iterator[Expectation]:
    radio, lost = scene.bank.radio, scene.bank.radio.lost

    def is_slowed() -> bool:
        seen = [each for name in OVER_THE_RADIO for each in scene.load.lines[name].ended_since(scene.start)]
        return radio.lost > lost and any(each.end - each.start >= 0.3 and not each.failure for each in seen)

    radio.delay, radio.loss = 0.15, 0.1
    yield from bad_radio(scene, is_slowed)


def cut_from_gateway(scene: Scene, victims: list[Appliance], verdict: str) -> Iterator[Expectation]:
    match = f"ip saddr {scene.bank.hosts['gateway'].address} tcp dport {PORT}"
    with contextlib.ExitStack() as cuts:
        rules = [cuts.enter_context(each.host.filtering("input", match, verdict)) for each in victims]
        yield Expectation(
            lambda: any(is_met() for is_met in rules), PROBES if len(rules) == 1 else PROBES[1:]
        )


@rupture(
    "gateway-reset",
    "Passerelle coupée net",
    "Les connexions de la passerelle à une appliance sont rompues.",
    COUNTED,
)
def gateway_reset(scene: Scene) -> Iterator[Expectation]:
    yield from cut_from_gateway(scene, [scene.victim()], RESET)


@rupture(
    "gateway-drop",
    "Passerelle coupée en silence",
    "Les paquets de la passerelle à une appliance sont perdus.",
    COUNTED,
)
def gateway_drop(scene: Scene) -> Iterator[Expectation]:
    yield from cut_from_gateway(scene, [scene.victim()], DROP)


@rupture(
    "gateway-alone",
    "Passerelle isolée",
    "Les paquets de la passerelle aux deux appliances sont perdus.",
    COUNTED,
)
def gateway_alone(scene: Scene) -> Iterator[Expectation]:
    yield from cut_from_gateway(scene, scene.bank.appliances, DROP)


def appliances(bank: Bank) -> str:
    return "{ " + ", ".join(each.host.address for each in bank.appliances) + " }"


def cut_from_database(bank: Bank, verdict: str) -> Iterator[Expectation]:
    match = f"ip saddr {appliances(bank)} tcp dport 5432"
    with bank.database.primary.host.filtering("input", match, verdict) as is_met:
        yield Expectation(is_met)


@rupture(
    "database-reset", "Base coupée net", "Les connexions des appliances à la base sont rompues.", COUNTED
)
def database_reset(scene: Scene) -> Iterator[Expectation]:
    yield from cut_from_database(scene.bank, RESET)


@rupture(
    "database-drop", "Base coupée en silence", "Les paquets des appliances à la base sont perdus.", COUNTED
)
def database_drop(scene: Scene) -> Iterator[Expectation]:
    yield from cut_from_database(scene.bank, DROP)


HELD_COMMIT = """
SELECT host(client_addr), client_port FROM pg_stat_activity JOIN pg_locks USING (pid)
WHERE wait_event = 'SyncRep' AND relation = 'vitakyc.audit_entries'::regclass AND mode = 'RowExclusiveLock'"""


@rupture(
    "commit-reply",
    "Réponse au COMMIT perdue",
    "La base valide une écriture, et sa réponse n’arrive jamais.",
    "le journal a grandi, et l’appliance a renoncé à la connexion qui attendait",
)
def commit_reply(scene: Scene) -> Iterator[Expectation]:
    # Holding the standby holds a commit at its very end, so the cut is sure to fall on its reply.
    bank, primary = scene.bank, scene.bank.database.primary
    with contextlib.ExitStack() as cut:
        with bank.database.standby.host.filtering("output", "tcp dport 5432", DROP):
            comes_true(lambda: primary.sql(HELD_COMMIT, "vitakyc"), 2)
            match = f"ip daddr {appliances(bank)} tcp sport 5432"
            cut.enter_context(primary.host.filtering("output", match, DROP))
            address, _, port = primary.sql(HELD_COMMIT, "vitakyc").partition("|")
            size = primary.log_size()

        def is_given_up() -> bool:
            # Until then TCP would deliver the reply, which would only have been late.
            [host] = (each.host for each in bank.appliances if each.host.address == address)
            waiting = run("ss", "-N", host.namespace, "-Htn", "state", "established", f"sport = :{port}")
            return not waiting.stdout and primary.log_size() > size

        yield Expectation(lambda: port and is_given_up())


ALL = [
    phone_lost,
    phone_poor,
    gateway_reset,
    gateway_drop,
    gateway_alone,
    database_reset,
    database_drop,
    commit_reply,
]
