"""The phone's link to the gateway. Its packets pass through this process, so that it needs no netem."""

import collections
import fcntl
import itertools
import os
import random
import select
import struct
import threading
import time

from .network import Host

PUBLIC = "203.0.113.10"
PHONES = [f"203.0.113.{number}" for number in range(20, 250)]
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def open_end(host: Host, address: str) -> int:
    with host.entered():
        end = os.open("/dev/net/tun", os.O_RDWR)
        fcntl.ioctl(end, TUNSETIFF, struct.pack("16sH", b"radio", IFF_TUN | IFF_NO_PI))
    host.ip("address", "add", f"{address}/24", "dev", "radio")
    host.ip("link", "set", "radio", "up")
    return end


class Radio:
    def __init__(self, phone: Host, gateway: Host, seed: int) -> None:
        self.delay, self.loss, self.lost = 0.0, 0.0, 0
        self.awaits_upload = False
        # By the phone's port, the full packets that it has sent since its last reply.
        self.streaks: collections.Counter[bytes] = collections.Counter()
        self.phone, self.addresses = phone, itertools.cycle(PHONES)
        self.ends = [open_end(phone, next(self.addresses)), open_end(gateway, PUBLIC)]
        self.chance, self.is_closed = random.Random(seed), False
        self.relay = threading.Thread(target=self.carry, daemon=True)
        self.relay.start()

    def hand_over(self) -> None:
        """A good link under a new address, as on another network. No old connection is heard of again."""
        self.phone.ip("address", "flush", "dev", "radio")
        self.phone.ip("address", "add", f"{next(self.addresses)}/24", "dev", "radio")
        self.delay, self.loss, self.awaits_upload = 0, 0, False

    def is_within_upload(self, packet: bytes, is_from_phone: bool) -> bool:
        """All is encrypted, but only a file fills several packets in a row."""
        if not is_from_phone:
            if len(packet) > 100:
                del self.streaks[packet[22:24]]
            return False
        self.streaks[packet[20:22]] += len(packet) > 1400
        return self.streaks[packet[20:22]] == 4

    def carry(self) -> None:
        in_flight: collections.deque[tuple[float, int, bytes]] = collections.deque()
        while not self.is_closed:
            patience = max(0.0, in_flight[0][0] - time.monotonic()) if in_flight else 0.1
            for end in select.select(self.ends, [], [], patience)[0]:
                packet = os.read(end, 65536)
                if self.is_within_upload(packet, end == self.ends[0]) and self.awaits_upload:
                    self.loss = 1
                if self.chance.random() < self.loss:
                    self.lost += 1
                else:
                    in_flight.append((time.monotonic() + self.delay, sum(self.ends) - end, packet))
            while in_flight and in_flight[0][0] <= time.monotonic():
                _, end, packet = in_flight.popleft()
                os.write(end, packet)

    def close(self) -> None:
        self.is_closed = True
        self.relay.join()
        for end in self.ends:
            os.close(end)
