"""Hostile load on one appliance, while honest customers go on."""

import contextlib
import random
import re
import resource
import socket
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from .bank import PORT, Appliance, Bank
from .phone import Line, Unexpected
from .rupture import Expectation, rupture

MEMORY_CAP = 200 << 20
# Ten alerts of a code in a minute and their summary, and a fault can straddle two minutes.
ALERT_CAP = 22
CONNECTION_CAP = 4096


def alert_entries(bank: Bank) -> int:
    query = "SELECT count(*) FROM vitakyc.audit_entries WHERE type = 'security.alert'"
    return int(bank.database.primary.sql(query, "vitakyc"))


def peak_memory(appliance: Appliance) -> int:
    assert appliance.process
    status = Path(f"/proc/{appliance.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024


def flood(bank: Bank, appliance: Appliance, act: Callable[[Line], None]) -> Iterator[Expectation]:
    """Repeats `act` from two callers for as long as the fault lasts, then checks what it cost."""
    is_over, alerts = threading.Event(), alert_entries(bank)
    surprises: list[Unexpected] = []

    def repeat() -> None:
        line = Line(bank, appliance)
        try:
            while not is_over.is_set():
                act(line)
        except Unexpected as surprise:
            surprises.append(surprise)
        line.close()

    threads = [threading.Thread(target=repeat, daemon=True) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        yield Expectation()
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
    if surprises:
        raise surprises[0]
    if peak_memory(appliance) > MEMORY_CAP:
        raise Unexpected(f"the appliance took {peak_memory(appliance) >> 20} MiB")
    if alert_entries(bank) - alerts > ALERT_CAP:
        raise Unexpected("the flood filled the audit log")


def expect(
    line: Line, statuses: set[int], method: str, path: str, headers: dict[str, str], body: bytes = b""
) -> None:
    if (reply := line.attempt(method, path, headers, body)).status not in statuses:
        raise Unexpected(f"{method} {path} got {reply.status} in place of {sorted(statuses)}")


def connect_anew(line: Line) -> None:
    line.close()
    expect(line, {200}, "GET", "/healthz", {})


@rupture(
    "slow-clients", "Clients muets", "Plus de connexions que la limite sont ouvertes, et n’envoient rien."
)
def slow_clients(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    appliance = chance.choice(bank.appliances)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as silent:
        for _ in range(CONNECTION_CAP + 200):
            silent.enter_context(socket.create_connection((appliance.host.address, PORT), 15))
        # A kept connection would prove nothing, so the honest caller here makes new ones.
        yield from flood(bank, appliance, connect_anew)


@rupture("handshakes", "Rafale de connexions", "Des poignées de main TLS s’enchaînent sans répit.")
def handshakes(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    yield from flood(bank, chance.choice(bank.appliances), connect_anew)


@rupture("bad-tokens", "Rafale de faux jetons", "Des jetons à la signature fausse s’enchaînent sans répit.")
def bad_tokens(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    signed, other = (bank.token(session).rpartition(".") for session in ("ksn_1", "ksn_2"))
    forged = {"Authorization": f"Bearer {signed[0]}.{other[2]}"}
    yield from flood(
        bank,
        chance.choice(bank.appliances),
        lambda line: expect(line, {401, 429}, "GET", "/kyc/v1/sessions/ksn_1", forged),
    )


@rupture("oversize", "Requêtes hors limites", "En-têtes, corps et imbrication dépassent leurs limites.")
def oversize(bank: Bank, chance: random.Random) -> Iterator[Expectation]:
    token, path = {"Authorization": f"Bearer {bank.token('ksn_1')}"}, "/kyc/v1/sessions/ksn_1"

    def overstep(line: Line) -> None:
        expect(line, {431}, "GET", path, {**token, "X-Filler": "x" * 40_000})
        expect(line, {413, 429}, "PUT", path, token, b" " * 1_100_000)
        expect(line, {413, 429}, "PUT", path, token, b'{"a":' * 5000)

    yield from flood(bank, chance.choice(bank.appliances), overstep)


ALL = [slow_clients, handshakes, bad_tokens, oversize]
