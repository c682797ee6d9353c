"""Shows that an appliance calls nobody but PostgreSQL, with no route out and then with one."""

import random
import re
import signal
from dataclasses import dataclass

from .bank import PORT, Bank
from .customer import Customer
from .ledger import Ledger
from .network import RESOLVER, WEB_SITE, Host
from .phone import Line
from .system import run, wait_for
from .witness import Journal

LEAK = f"""
import contextlib, socket
with contextlib.suppress(OSError): socket.getaddrinfo("leak.example", 443)
with contextlib.suppress(OSError): socket.create_connection(("{WEB_SITE}", 443), 1)
"""


@dataclass(frozen=True)
class Seen:
    packets: int
    destinations: list[str]


@dataclass(frozen=True)
class Packets:
    """Those that left an appliance for neither PostgreSQL nor a caller, and those that the stand-in got."""

    left: Seen
    arrived: Seen


@dataclass(frozen=True)
class Outbound:
    without_route: Packets
    with_route: Packets
    during_ruptures: Packets
    control: Packets

    @property
    def is_silent(self) -> bool:
        phases = (self.without_route, self.with_route, self.during_ruptures)
        return not any(phase.left.packets or phase.arrived.packets for phase in phases)

    @property
    def is_leak_caught(self) -> bool:
        leak = {f"{RESOLVER} udp 53", f"{WEB_SITE} tcp 443"}
        return leak <= set(self.control.left.destinations) & set(self.control.arrived.destinations)


def watch(host: Host, hook: str, allowed: str) -> None:
    host.nft(
        f"""table inet watch {{
          counter seen {{}}
          set destinations {{ type ipv4_addr . inet_proto . inet_service; flags dynamic; }}
          chain rules {{
            type filter hook {hook} priority -300
            {allowed}
            counter name seen
            add @destinations {{ ip daddr . meta l4proto . th dport }}
          }}
        }}"""
    )


def take(hosts: list[Host]) -> Seen:
    """What these hosts have seen since they were last asked."""
    packets, destinations = sum(host.packets("watch") for host in hosts), set()
    for host in hosts:
        found = re.findall(r"([\d.]+) \. (\w+) \. (\d+)", host.nft("list set inet watch destinations"))
        destinations |= {" ".join(parts) for parts in found}
        host.nft("reset counter inet watch seen\nflush set inet watch destinations")
    return Seen(packets, sorted(destinations))


def take_packets(bank: Bank) -> Packets:
    return Packets(take([each.host for each in bank.appliances]), take([bank.hosts["internet"]]))


def exercise(bank: Bank, ledger: Ledger, chance: random.Random) -> None:
    """A cold start, onboardings, refusals, a reload and an export, on each appliance."""
    for appliance in bank.appliances:
        appliance.kill()
        appliance.start()
        line = Line(bank, appliance)
        line.insist("GET", "/readyz", {})
        Customer(bank, line, ledger, chance).onboard()
        line.insist("GET", "/kyc/v1/sessions/ksn_1", {"Authorization": "Bearer forged"}, wanted=401)
        line.insist("GET", "/kyc/v1/sessions/ksn_1", {"X-Tenant-Id": "TN-AUTRE"}, wanted=403)
        journal = Journal(appliance.log)
        appliance.send(signal.SIGHUP)
        wait_for(lambda: journal.has('"reloaded"'), "a reload")
        appliance.command("audit", "export", "--out", bank.folder / f"export-{chance.getrandbits(32)}")
    Customer(bank, Line(bank), ledger, chance).onboard()


def show(bank: Bank, ledger: Ledger, chance: random.Random) -> tuple[Packets, Packets]:
    """Without a route, then with one. Leaves the appliances running and watched."""
    allowed = f"ip daddr {{ {bank.database.hosts} }} tcp dport 5432 accept\n tcp sport {PORT} accept"
    for appliance in bank.appliances:
        watch(appliance.host, "output", allowed)
    watch(bank.hosts["internet"], "prerouting", "")
    exercise(bank, ledger, chance)
    without_route = take_packets(bank)

    for appliance in bank.appliances:
        appliance.host.ip("route", "add", "default", "via", bank.hosts["internet"].address)
    exercise(bank, ledger, chance)
    return without_route, take_packets(bank)


def conclude(bank: Bank, without_route: Packets, with_route: Packets) -> Outbound:
    """The control comes last, which shows that the watch has lasted."""
    during_ruptures = take_packets(bank)
    run(*bank.appliances[0].host.command("/usr/bin/python3", "-c", LEAK))
    return Outbound(without_route, with_route, during_ruptures, control=take_packets(bank))
