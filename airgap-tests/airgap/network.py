"""The datacenter's hosts, each a network namespace on one bridge. Nothing is routed out of them."""

import contextlib
import ctypes
import os
import re
import secrets
import signal
from collections.abc import Callable, Iterator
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
        """With its own resolv.conf, so that no question goes to this machine's resolver, and its own shared
        memory, which a killed process would otherwise leave behind."""
        inside = 'mount --bind "$0" /etc/resolv.conf && mount -t tmpfs airgap /dev/shm && exec "$@"'
        apart = ["ip", "netns", "exec", self.namespace, "unshare", "--ipc"]
        return [*apart, "sh", "-c", inside, self.resolver_file, *words]

    def ip(self, *words: object) -> None:
        run("ip", "-n", self.namespace, *words)

    def nft(self, script: str) -> str:
        return run("ip", "netns", "exec", self.namespace, "nft", "-f", "-", stdin=script + "\n").stdout

    def packets(self, table: str) -> int:
        return int(re.findall(r"packets (\d+)", self.nft(f"list table inet {table}"))[0])

    @contextlib.contextmanager
    def filtering(self, hook: str, match: str, verdict: str) -> Iterator[Callable[[], bool]]:
        """Gives a way to ask whether any packet has met the rule."""
        chain = f"chain rules {{\n type filter hook {hook} priority 0\n {match} counter {verdict}\n }}"
        self.nft(f"table inet fault_{hook} {{\n {chain}\n}}")
        try:
            yield lambda: self.packets(f"fault_{hook}") > 0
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

    def remove(self) -> None:
        """An interruption can fall between the start of a process and the noting of it."""
        for pid in map(int, run("ip", "netns", "pids", self.namespace, check=False).stdout.split()):
            if pid != os.getpid():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        run("ip", "netns", "delete", self.namespace, check=False)


def build(folder: Path, cleanup: contextlib.ExitStack) -> dict[str, Host]:
    resolver_file, prefix = folder / "resolv.conf", f"vitakyc-{secrets.token_hex(4)}"
    resolver_file.write_text(f"nameserver {RESOLVER}\noptions timeout:1 attempts:1\n")

    def add(name: str, address: str) -> Host:
        host = Host(name, address, f"{prefix}-{name}", resolver_file)
        cleanup.callback(host.remove)
        run("ip", "netns", "add", host.namespace)
        # The kernel's own IPv6 announcements would pass for leaks.
        run("ip", "netns", "exec", host.namespace, "sysctl", "-qew", "net.ipv6.conf.default.disable_ipv6=1")
        host.ip("link", "set", "lo", "up")
        return host

    switch = add("switch", "")
    switch.ip("link", "add", "wire", "up", "type", "bridge")
    hosts = {name: add(name, address) for name, address in ADDRESSES.items()}
    for name, host in hosts.items():
        far_end = ["peer", "eth0", "netns", host.namespace]
        switch.ip("link", "add", name, "up", "master", "wire", "type", "veth", *far_end)
        host.ip("address", "add", f"{host.address}/24", "dev", "eth0")
        host.ip("link", "set", "eth0", "up")
    for address in (RESOLVER, WEB_SITE):
        hosts["internet"].ip("address", "add", f"{address}/32", "dev", "lo")
    return hosts
