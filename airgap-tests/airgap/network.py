"""The datacenter's hosts, each a network namespace on one bridge. Nothing is routed out of them."""

import contextlib
import ctypes
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .system import CannotRun, run

ADDRESSES = {
    "phone": "192.0.2.2",
    "gateway": "192.0.2.10",
    "appliance1": "192.0.2.11",
    "appliance2": "192.0.2.12",
    "database1": "192.0.2.21",
    "database2": "192.0.2.22",
    "internet": "192.0.2.254",
}
# Addresses that only the stand-in for the internet has.
RESOLVER, WEB_SITE = "198.51.100.53", "198.51.100.80"
CLONE_NEWNET = 0x40000000


def enter(descriptor: int) -> None:
    if ctypes.CDLL(None, use_errno=True).setns(descriptor, CLONE_NEWNET) != 0:
        raise CannotRun(f"cannot enter a network namespace: {os.strerror(ctypes.get_errno())}")


@dataclass(frozen=True)
class Host:
    name: str
    address: str
    namespace: str
    resolver_file: Path

    def command(self, *words: object) -> list[object]:
        """The host has its own resolv.conf too, so that no question ever goes to this machine's resolver."""
        inside = 'mount --bind "$0" /etc/resolv.conf && exec "$@"'
        return ["ip", "netns", "exec", self.namespace, "sh", "-c", inside, self.resolver_file, *words]

    def ip(self, *words: object) -> None:
        run("ip", "-n", self.namespace, *words)

    def nft(self, script: str) -> str:
        return run("ip", "netns", "exec", self.namespace, "nft", "-f", "-", stdin=script + "\n").stdout

    @contextlib.contextmanager
    def filtering(self, hook: str, rule: str) -> Iterator[None]:
        chain = f"chain rules {{\n type filter hook {hook} priority 0\n {rule}\n }}"
        self.nft(f"table inet fault_{hook} {{\n {chain}\n}}")
        try:
            yield
        finally:
            self.nft(f"delete table inet fault_{hook}")

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Moves this thread, and those that it starts, to the host."""
        with open("/proc/thread-self/ns/net") as home, open(f"/run/netns/{self.namespace}") as there:
            enter(there.fileno())
            try:
                yield
            finally:
                enter(home.fileno())


def build(folder: Path, cleanup: contextlib.ExitStack) -> dict[str, Host]:
    resolver_file = folder / "resolv.conf"
    resolver_file.write_text(f"nameserver {RESOLVER}\noptions timeout:1 attempts:1\n")

    def add(name: str, address: str) -> Host:
        host = Host(name, address, f"vitakyc-{os.getpid()}-{name}", resolver_file)
        run("ip", "netns", "add", host.namespace)
        cleanup.callback(run, "ip", "netns", "delete", host.namespace)
        # The kernel's own IPv6 announcements would pass for leaks.
        run("ip", "netns", "exec", host.namespace, "sysctl", "-qew", "net.ipv6.conf.default.disable_ipv6=1")
        host.ip("link", "set", "lo", "up")
        return host

    switch = add("switch", "")
    switch.ip("link", "add", "wire", "up", "type", "bridge")
    hosts = {name: add(name, address) for name, address in ADDRESSES.items()}
    for name, host in hosts.items():
        switch.ip(
            "link",
            "add",
            name,
            "up",
            "master",
            "wire",
            "type",
            "veth",
            "peer",
            "eth0",
            "netns",
            host.namespace,
        )
        host.ip("address", "add", f"{host.address}/24", "dev", "eth0")
        host.ip("link", "set", "eth0", "up")
    for address in (RESOLVER, WEB_SITE):
        hosts["internet"].ip("address", "add", f"{address}/32", "dev", "lo")
    return hosts
