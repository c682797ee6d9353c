"""The phone's link to the gateway. Its packets pass through this process, so that it needs no netem."""

import collections
import fcntl
import os
import random
import select
import struct
import threading
import time

from .network import Host

PHONE, PUBLIC = "203.0.113.2", "203.0.113.10"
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
        self.delay, self.loss = 0.0, 0.0
        self.ends = [open_end(phone, PHONE), open_end(gateway, PUBLIC)]
        self.chance, self.is_closed = random.Random(seed), False
        self.relay = threading.Thread(target=self.carry, daemon=True)
        self.relay.start()

    def carry(self) -> None:
        in_flight: collections.deque[tuple[float, int, bytes]] = collections.deque()
        while not self.is_closed:
            patience = max(0.0, in_flight[0][0] - time.monotonic()) if in_flight else 0.1
            for end in select.select(self.ends, [], [], patience)[0]:
                packet = os.read(end, 65536)
                if self.chance.random() >= self.loss:
                    in_flight.append((time.monotonic() + self.delay, sum(self.ends) - end, packet))
            while in_flight and in_flight[0][0] <= time.monotonic():
                _, end, packet = in_flight.popleft()
                os.write(end, packet)

    def close(self) -> None:
        self.is_closed = True
        self.relay.join()
        for end in self.ends:
            os.close(end)
