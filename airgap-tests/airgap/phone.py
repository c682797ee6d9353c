"""A caller that retries as an SDK does, and notes every answer."""

import http.client
import json
import socket
import ssl
import time
from dataclasses import dataclass
from typing import Any

from .bank import APPLIANCE_NAME, PORT, PUBLIC_NAME, TENANT, Appliance, Bank
from .radio import PUBLIC

PATIENCE = 15


class Unexpected(Exception):
    """An answer that no rupture excuses."""


@dataclass(frozen=True)
class Reply:
    """`status` is 0 when no answer came."""

    status: int
    headers: dict[str, str]
    body: bytes
    start: float
    end: float

    def json(self) -> Any:
        return json.loads(self.body)


class Line:
    """One kept connection: through the gateway over the radio, or straight to an appliance as `caller`."""

    def __init__(
        self, bank: Bank, appliance: Appliance | None = None, caller: str = "gateway.example"
    ) -> None:
        self.context = ssl.create_default_context(cafile=bank.ca)
        self.name, self.address = PUBLIC_NAME, (PUBLIC, 443)
        if appliance:
            self.name, self.address = APPLIANCE_NAME, (appliance.host.address, PORT)
            self.context.load_cert_chain(
                bank.identities[caller]["certificate"], bank.identities[caller]["key"]
            )
        self.connection: http.client.HTTPConnection | None = None
        self.timings: list[tuple[float, float, int]] = []

    def attempt(self, method: str, path: str, headers: dict[str, str], body: bytes = b"") -> Reply:
        start = time.monotonic()
        try:
            if not self.connection:
                plain = socket.create_connection(self.address, PATIENCE)
                plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                secured = self.context.wrap_socket(plain, server_hostname=self.name)
                self.connection = http.client.HTTPConnection(self.name)
                self.connection.sock, self.connection.auto_open = secured, 0
            self.connection.request(method, path, body, {"X-Tenant-Id": TENANT, **headers})
            answer = self.connection.getresponse()
            fields = {name.lower(): value for name, value in answer.getheaders()}
            reply = Reply(answer.status, fields, answer.read(), start, time.monotonic())
            if answer.will_close:
                self.close()
        except (OSError, http.client.HTTPException):
            self.close()
            reply = Reply(0, {}, b"", start, time.monotonic())
        self.timings.append((reply.start, reply.end, reply.status))
        return reply

    def insist(self, method: str, path: str, headers: dict[str, str], body: bytes = b"") -> Reply:
        """Sends the same request until it is acknowledged."""
        deadline = time.monotonic() + 120
        while (reply := self.attempt(method, path, headers, body)).status in (
            0,
            429,
            503,
        ) and reply.end < deadline:
            time.sleep(0.1)
        if not 200 <= reply.status < 300:
            raise Unexpected(f"{method} {path}: {reply.status} {reply.body[:200]!r}")
        return reply

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None
