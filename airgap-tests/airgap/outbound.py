"""Shows that an appliance calls nobody but PostgreSQL, with no route out and then with one."""

import random
import re
import signal
from dataclasses import dataclass

from .bank import PORT, Bank
from .load import Customer, Ledger
from .network import WEB_SITE, Host
from .phone import Line, Unexpected
from .system import run, wait_for

LEAK = f"""
import contextlib, socket
with contextlib.suppress(OSError): socket.getaddrinfo("leak.example", 443)
with contextlib.suppress(OSError): socket.create_connection(("{WEB_SITE}", 443), 1)
"""


@dataclass(frozen=True)
class Packets:
    """Those that left an appliance for neither PostgreSQL nor a caller, and those that the stand-in got."""

    left: int
    arrived: int


@dataclass(frozen=True)
class Outbound:
    without_route: Packets
    with_route: Packets
    control: Packets

    @property
    def holds(self) -> bool:
        is_silent = self.without_route == self.with_route == Packets(0, 0)
        return is_silent and self.control.left > 0 and self.control.arrived > 0


def watch(host: Host, hook: str, rules: str) -> None:
    host.nft(
        f"table inet watch {{\n counter seen {{}}\n chain rules {{\n type filter hook {hook} priority -300\n"
        f"{rules}\n counter name seen\n }}\n}}"
    )


def take_count(host: Host) -> int:
    return int(re.findall(r"packets (\d+)", host.nft("reset counter inet watch seen"))[0])


def take_packets(bank: Bank) -> Packets:
    return Packets(sum(take_count(each.host) for each in bank.appliances), take_count(bank.hosts["internet"]))


def exercise(bank: Bank, ledger: Ledger, chance: random.Random) -> None:
    """A cold start, onboardings, refusals, a reload and an export, on each appliance."""
    for appliance in bank.appliances:
        appliance.kill()
        appliance.start()
        line = Line(bank, appliance)
        line.insist("GET", "/readyz", {})
        Customer(bank, line, ledger, chance).onboard()
        for headers, status in (
            ({"Authorization": "Bearer forged"}, 401),
            ({"X-Tenant-Id": "TN-AUTRE"}, 403),
        ):
            if line.attempt("GET", "/kyc/v1/sessions/ksn_1", headers).status != status:
                raise Unexpected(f"a request that deserved {status} did not get it")
        reloads = appliance.log.read_text().count('"reloaded"')
        appliance.send(signal.SIGHUP)
        wait_for(lambda: appliance.log.read_text().count('"reloaded"') > reloads, "a reload")
        appliance.command("audit", "export", "--out", bank.folder / f"export-{chance.getrandbits(32)}")
    Customer(bank, Line(bank), ledger, chance).onboard()


def show(bank: Bank, ledger: Ledger, chance: random.Random) -> Outbound:
    """Leaves the appliances running, with the route in place."""
    allowed = f"ip daddr {{ {bank.database.hosts} }} tcp dport 5432 accept\n tcp sport {PORT} accept"
    for appliance in bank.appliances:
        watch(appliance.host, "output", allowed)
    watch(bank.hosts["internet"], "prerouting", "")
    exercise(bank, ledger, chance)
    without_route = take_packets(bank)

    for appliance in bank.appliances:
        appliance.host.ip("route", "add", "default", "via", bank.hosts["internet"].address)
    exercise(bank, ledger, chance)
    with_route = take_packets(bank)
    run(*bank.appliances[0].host.command("/usr/bin/python3", "-c", LEAK))
    return Outbound(without_route, with_route, control=take_packets(bank))
