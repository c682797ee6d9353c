"""Each documented limit, at its default: what reaches it must be taken, and one more refused."""

import json
import random
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from .bank import Bank
from .customer import Customer
from .ledger import png_opening
from .phone import Line, Unexpected

KIB, MIB = 1 << 10, 1 << 20
RATE, BURST = 20, 100

# The customer has opened a session and consented.
Limit = Callable[[Customer, Bank], None]


def nested(levels: int) -> bytes:
    return b'{"a":' * levels + b"0" + b"}" * levels


def overstep(bank: Bank, line: Line) -> None:
    """Under a new token each time, or the rate would refuse these before their size does."""
    session = f"ksn_{secrets.token_hex(8)}"
    path, token = f"/kyc/v1/sessions/{session}", {"Authorization": f"Bearer {bank.token(session)}"}
    line.insist("GET", path, {**token, "X-Filler": "x" * 32 * KIB}, wanted=431)
    line.insist("PUT", path, token, b"{}".ljust(MIB + 1), wanted=413)
    line.insist("PUT", path, token, nested(33), wanted=413)
    line.insist("PUT", path, token, nested(100_000), wanted=413)


def request_size(customer: Customer, _: Bank) -> None:
    """`overstep` goes past these three."""
    customer.line.insist("GET", customer.path, {**customer.token, "X-Filler": "x" * 30 * KIB})
    for body in (b"{}".ljust(MIB), nested(32)):
        customer.line.insist("PUT", customer.path, customer.token, body)


def upload_bytes(customer: Customer, _: Bank) -> None:
    customer.create_upload(50 * MIB + 1, wanted=413)
    for _number in range(4):
        customer.create_upload(50 * MIB)
    customer.create_upload(1, wanted=413)


def upload_count(customer: Customer, _: Bank) -> None:
    for _number in range(100):
        customer.create_upload(1000)
    customer.create_upload(1000, wanted=413)


def picture_size(customer: Customer, _: Bank) -> None:
    for height, wanted in ((10_000, 204), (10_001, 413)):
        path, start = customer.create_upload(10_000), png_opening(11_000, height) + bytes(5000)
        customer.line.insist("PATCH", path, customer.patch_headers(0), start, wanted)


def events(customer: Customer, _: Bank) -> None:
    def send(count: int, wanted: int) -> None:
        event = {"name": "step.started", "at": time.time(), "payload": {"step_name": "identity"}}
        body = json.dumps({"events": [{**event, "id": secrets.token_hex(8)} for _ in range(count)]})
        customer.line.insist("POST", "/kyc/v1/events", customer.once(), body.encode(), wanted)

    send(101, 413)
    for _number in range(20):
        send(100, 202)
    send(1, 413)


def changes(customer: Customer, bank: Bank) -> None:
    """Through both appliances at once, which must count them together."""

    def send(line: Line, headers: dict[str, str], wanted: int) -> None:
        line.insist("POST", f"{customer.path}/challenges", headers, b'{"kind": "liveness"}', wanted)

    def half(line: Line, requests: list[dict[str, str]]) -> None:
        for headers in requests:
            note = customer.noting("challenge.issued")
            send(line, headers, 201)
            note("")

    lines = [Line(bank, appliance) for appliance in bank.appliances]
    with ThreadPoolExecutor() as pool:
        list(pool.map(half, lines, [[customer.once() for _ in range(499)] for _ in lines]))
    send(customer.line, customer.once(), 413)


def sessions(customer: Customer, bank: Bank) -> None:
    chance = random.Random(customer.id)
    *others, last = (
        Customer(bank, customer.line, customer.ledger, chance, owner=customer.id) for _ in range(10)
    )
    for other in others:
        other.open()
    customer.line.insist("PUT", last.path, last.token, b"{}", wanted=429)


def rate(customer: Customer, _: Bank) -> None:
    # Time for the budget to fill again.
    time.sleep(1)
    start, taken = time.monotonic(), 0
    while customer.line.attempt("GET", customer.path, customer.token).status != 429:
        taken += 1
        if taken > BURST + RATE * (time.monotonic() - start):
            raise Unexpected(f"GET {customer.path}: {taken} × 200, 0 × 429")
    if taken < BURST:
        raise Unexpected(f"GET {customer.path}: {taken} × 200, 1 × 429")


ALL: list[Limit] = [request_size, upload_bytes, upload_count, picture_size, events, changes, sessions, rate]
