"""A caller that retries as an SDK does, and notes every answer."""

import bisect
import contextlib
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
# A file goes out in TLS records of this size, so that a cut leaves a part of it with the appliance.
RECORD = 3000


class Unexpected(Exception):
    """An answer that no rupture excuses."""


@dataclass(frozen=True)
class Reply:
    """`status` is 0 when no answer came, and `body` then says why."""

    status: int
    headers: dict[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Attempt:
    start: float
    end: float
    status: int
    # Empty unless it failed.
    failure: str


class Line:
    """One kept connection: through the gateway over the radio, or straight to an appliance as `caller`."""

    def __init__(self, bank: Bank, appliance: Appliance | None = None, caller: str = "gateway") -> None:
        self.context = ssl.create_default_context(cafile=bank.ca)
        self.name, self.address = PUBLIC_NAME, (PUBLIC, 443)
        if appliance:
            self.name, self.address = APPLIANCE_NAME, (appliance.host.address, PORT)
            identity = bank.identities[f"{caller}.example"]
            self.context.load_cert_chain(identity["certificate"], identity["key"])
        self.connection: http.client.HTTPConnection | None = None
        self.socket: ssl.SSLSocket | None = None
        self.attempts: list[Attempt] = []

    def connect(self) -> ssl.SSLSocket:
        self.socket = self.context.wrap_socket(socket.socket(), server_hostname=self.name)
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.connect(self.address)
        return self.socket

    def attempt(self, method: str, path: str, headers: dict[str, str], body: bytes = b"") -> Reply:
        start, rest = time.monotonic(), memoryview(body)
        try:
            if not self.connection:
                self.connection = http.client.HTTPConnection(self.name)
                self.connection.sock, self.connection.auto_open = self.connect(), 0
            pieces = [rest[at:][:RECORD] for at in range(0, len(body), RECORD)]
            headers = {"X-Tenant-Id": TENANT, "Content-Length": str(len(body)), **headers}
            self.connection.request(method, path, pieces, headers)
            answer = self.connection.getresponse()
            fields = {name.lower(): value for name, value in answer.getheaders()}
            reply = Reply(answer.status, fields, answer.read())
            # nginx closes without saying so once it has refused a body that it had not read to the end.
            if answer.will_close or (body and answer.status == 503):
                self.close()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            reply = Reply(0, {}, repr(error).encode())
        failure = f"{method} {path}: {reply.status} {reply.body[:200]!r}" if reply.status in (0, 503) else ""
        self.attempts.append(Attempt(start, time.monotonic(), reply.status, failure))
        return reply

    def insist(
        self, method: str, path: str, headers: dict[str, str], body: bytes = b"", wanted: int | None = None
    ) -> Reply:
        """Sends the same request until it is acknowledged, or else gets the `wanted` status."""
        deadline, passing = time.monotonic() + 120, {0, 429, 503} - {wanted}
        while (reply := self.attempt(method, path, headers, body)).status in passing:
            if time.monotonic() > deadline:
                break
            time.sleep(0.1)
        if not (reply.status == wanted if wanted else 200 <= reply.status < 300):
            raise Unexpected(f"{method} {path}: {reply.status} ≠ {wanted or '2xx'} {reply.body[:200]!r}")
        return reply

    def ended_since(self, moment: float) -> list[Attempt]:
        first = bisect.bisect(self.attempts, moment, key=lambda attempt: attempt.end)
        return self.attempts[first:]

    def hang_up(self) -> None:
        """From another thread: whatever is under way fails at once."""
        if secured := self.socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(secured, socket.SHUT_RDWR)

    def close(self) -> None:
        for each in (self.connection, self.socket):
            if each:
                each.close()
        self.connection = self.socket = None
