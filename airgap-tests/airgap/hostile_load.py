"""Hostile load on one appliance, while honest customers go on."""

import collections
import contextlib
import functools
import random
import re
import resource
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from . import limits
from .bank import PORT, TENANT, Appliance, Bank
from .customer import Customer
from .phone import Line, Unexpected
from .rupture import PROBES, Expectation, Scene, rupture
from .witness import Meter, alerts

MEMORY_CAP = 200 << 20
# Ten alerts of a code in a minute and their summary, and a fault can straddle two minutes.
ALERT_CAP = 22
CONNECTION_CAP = 4096
# For a handshake, for headers and for a body.
TIME_LIMIT = 10

Act = Callable[[Line], object]


def alert_entries(bank: Bank) -> int:
    query = "SELECT count(*) FROM vitakyc.audit_entries WHERE type = 'security.alert'"
    return int(bank.database.primary.sql(query, "vitakyc"))


def peak_memory(appliance: Appliance) -> int:
    assert appliance.process
    status = Path(f"/proc/{appliance.process.pid}/status").read_text()
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", status))) * 1024


def flood(
    scene: Scene, victim: Appliance, act: Act, is_met: Callable[[], bool], once: Sequence[Act] = ()
) -> Iterator[Expectation]:
    """Repeats `act` from two callers while the fault lasts, beside each of `once`, then checks the cost."""
    is_over, entries = threading.Event(), alert_entries(scene.bank)

    def repeat(line: Line) -> None:
        while not is_over.is_set():
            act(line)

    def call(task: Act) -> None:
        with contextlib.closing(Line(scene.bank, victim)) as line:
            scene.hostile_lines.append(line)
            try:
                task(line)
            except (Unexpected, OSError, LookupError, ValueError) as surprise:
                scene.findings.append(f"Réponse inattendue : {surprise!r}")

    threads = [threading.Thread(target=call, args=[task], daemon=True) for task in [repeat, repeat, *once]]
    for thread in threads:
        thread.start()
    try:
        yield Expectation(lambda: not any(each.is_alive() for each in threads[2:]) and is_met(), PROBES)
    finally:
        is_over.set()
    for thread in threads:
        thread.join()
    scene.peak_memory = peak_memory(victim)
    if scene.peak_memory > MEMORY_CAP:
        scene.findings.append(f"L’appliance a pris {scene.peak_memory >> 20} Mio.")
    if (added := alert_entries(scene.bank) - entries) > ALERT_CAP:
        scene.findings.append(f"La rafale a ajouté {added} alertes au journal.")


def connect_anew(line: Line) -> None:
    line.close()
    if (reply := line.attempt("GET", "/healthz", {})).status != 200:
        raise Unexpected(f"GET /healthz: {reply.status} {reply.body[:200]!r}")


def dribble(opening: str, line: Line) -> None:
    """A hundred requests that gain a byte each second. The time limit must not count from the last one."""
    with contextlib.ExitStack() as connections:
        # Each has its own start, since on a busy machine the handshakes take seconds.
        slow = []
        for _ in range(100):
            slow.append((time.monotonic(), connections.enter_context(line.connect())))
            slow[-1][1].sendall(opening.encode())
        while young := [
            connection for start, connection in slow if time.monotonic() - start < TIME_LIMIT - 3
        ]:
            for connection in young:
                connection.sendall(b"a")
            time.sleep(1)
        for start, connection in slow:
            connection.settimeout(max(1, start + TIME_LIMIT + 3 - time.monotonic()))
            if not (reply := connection.recv(100)).startswith(b"HTTP/1.1 408"):
                raise Unexpected(f"{reply!r} ≠ 408")


def outlast(silent: list[socket.socket], _: Line) -> None:
    time.sleep(TIME_LIMIT)
    for connection in silent:
        # One that is still open times out here.
        connection.settimeout(3)
        with contextlib.suppress(ConnectionResetError):
            connection.recv(100)


@rupture(
    "slow-clients",
    "Clients lents ou muets",
    "Trop de connexions muettes, et des requêtes au compte-gouttes, qui doivent être closes à temps.",
    "l’appliance a tenu plus de 2 000 connexions à la fois",
)
def slow_clients(scene: Scene) -> Iterator[Expectation]:
    victim = scene.victim()
    connections, counts = Meter(scene.bank, victim, "connections"), []
    head = f"PUT /kyc/v1/sessions/ksn_2 HTTP/1.1\r\nHost: kyc\r\nX-Tenant-Id: {TENANT}\r\n"
    body = f"{head}Authorization: Bearer {scene.bank.token('ksn_2')}\r\nContent-Length: 100\r\n\r\n"

    def count(_: Line) -> None:
        time.sleep(2)
        counts.append(connections.value())

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as opened:
        address = (victim.host.address, PORT)
        silent = [
            opened.enter_context(socket.create_connection(address, 15)) for _ in range(CONNECTION_CAP + 200)
        ]
        slow = [functools.partial(dribble, f"{head}X-Slow: "), functools.partial(dribble, body)]
        once: list[Act] = [count, functools.partial(outlast, silent), *slow]
        # A kept connection would prove nothing, so the honest caller here makes new ones.
        yield from flood(scene, victim, connect_anew, lambda: sum(counts) > 2000, once)


def statuses(scene: Scene) -> collections.Counter[int]:
    return collections.Counter(each.status for line in scene.hostile_lines for each in list(line.attempts))


@rupture(
    "handshakes",
    "Rafale de connexions",
    "Des poignées de main TLS s’enchaînent sans répit.",
    "plus de 200 ont abouti",
)
def handshakes(scene: Scene) -> Iterator[Expectation]:
    yield from flood(scene, scene.victim(), connect_anew, lambda: statuses(scene)[200] > 200)


@rupture(
    "bad-tokens",
    "Rafale de faux jetons",
    "Des jetons à la signature fausse s’enchaînent sans répit.",
    "l’appliance a compté plus de 1 000 alertes",
)
def bad_tokens(scene: Scene) -> Iterator[Expectation]:
    victim = scene.victim()
    signed, other = (scene.bank.token(session).rpartition(".") for session in ("ksn_1", "ksn_2"))
    forged = {"Authorization": f"Bearer {signed[0]}.{other[2]}"}
    raised = alerts(scene.bank, victim, "E_AUTH_INVALID")
    yield from flood(
        scene,
        victim,
        lambda line: line.attempt("GET", "/kyc/v1/sessions/ksn_1", forged),
        lambda: raised.rise() > 1000,
    )
    seen, allowed = statuses(scene), limits.BURST + limits.RATE * (time.monotonic() - scene.start)
    if set(seen) != {401, 429} or seen[401] > allowed:
        scene.findings.append(f"Les faux jetons ne sont pas tous refusés et freinés : {dict(seen)}.")


@rupture(
    "oversize",
    "Requêtes hors limites",
    "Chaque limite de taille, de nombre et de débit est atteinte, puis dépassée.",
    "chaque limite a été essayée",
)
def oversize(scene: Scene) -> Iterator[Expectation]:
    def visit(limit: limits.Limit, chance: random.Random, line: Line) -> None:
        customer = Customer(scene.bank, line, scene.load.ledger, chance)
        customer.begin()
        limit(customer, scene.bank)

    once = [functools.partial(visit, limit, random.Random(scene.chance.random())) for limit in limits.ALL]
    overstep = functools.partial(limits.overstep, scene.bank)
    yield from flood(scene, scene.victim(), overstep, lambda: statuses(scene)[431] > 1, once)


ALL = [slow_clients, handshakes, bad_tokens, oversize]
