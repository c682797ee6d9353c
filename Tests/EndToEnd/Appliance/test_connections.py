"""HTTP on the wire: framing, keep-alive, deadlines, the cap on connections, and stopping."""
import contextlib
import socket
import time

import pytest

from support import ok, refused, samples, wait_for
from support.customer import patch_headers, upload_path
from support.system import is_listening, memory_of
from support.wire import chunked

BODY = b'{"locale": "ar"}'
EXPECT = {"Expect": "100-continue", "Content-Length": len(BODY)}


def test_one_connection_carries_many_requests_and_survives_refusals(customer):
    with customer.wire() as wire:
        for _ in range(5):
            ok(wire.request("GET", customer.path))
            refused(wire.request("PUT", customer.path, {"X-Tenant-Id": "x"}, BODY), 403, "E_TENANT_MISMATCH")
            ok(wire.request("HEAD", upload_path("none"), {"Tus-Resumable": "1.0.0"}), 404)
        ok(wire.request("GET", customer.path, {"Connection": "close"}))
        assert wire.is_closed()


def test_pipelined_requests_are_answered_in_order(demo):
    customer = demo.customer()
    with customer.wire() as wire:
        wire.send(
            wire.head("GET", customer.path) + wire.head("PUT", customer.path, {"Content-Length": len(BODY)})
            + BODY + wire.head("GET", customer.path) + wire.head("GET", "/nothing"))
        assert [wire.reply().status_code for _ in range(4)] == [404, 201, 200, 404]


def test_a_request_may_arrive_a_byte_at_a_time(demo):
    customer = demo.customer()
    with customer.wire() as wire:
        head = wire.head("PUT", customer.path, {"Transfer-Encoding": "chunked"})
        for byte in head + chunked(BODY[:5], BODY[5:]):
            wire.send(bytes([byte]))
        assert ok(wire.reply(), 201)["locale"] == "ar"


def test_an_upload_may_be_chunked(customer):
    picture = samples.png(100_000)
    upload = customer.create_upload(len(picture))
    with customer.wire() as wire:
        wire.send(
            wire.head("PATCH", upload_path(upload), {**patch_headers(0), "Transfer-Encoding": "chunked"}))
        wire.send(chunked(picture[:3], picture[3:70_000], picture[70_000:]))
        ok(wire.reply(), 204)
    assert customer.stored(upload).content == picture


def test_a_chunked_body_is_held_to_the_size_limit(customer):
    with customer.wire() as wire:
        wire.send(
            wire.head("PUT", customer.path, {"Transfer-Encoding": "chunked"}) + chunked(b" " * 1_100_000))
        refused(wire.reply(), 413)


@pytest.mark.parametrize("headers, body", [
    ({"Transfer-Encoding": "chunked", "Content-Length": 4}, chunked(BODY)),
    ({"Content-Length": 2, "content-length": 3}, b"{} "),
    ({"Transfer-Encoding": "gzip, chunked"}, chunked(BODY)),
    ({"Transfer-Encoding": "chunked"}, b"zz\r\n{}\r\n0\r\n\r\n"),
    ({"Content-Length": -2}, b"{}"),
])
def test_ambiguous_framing_is_refused_and_ends_the_connection(demo, headers, body):
    customer = demo.customer()
    with customer.wire() as wire:
        wire.send(wire.head("PUT", customer.path, headers) + body)
        refused(wire.reply(), 400)
        assert wire.is_closed()
    assert customer.entries() == []


def test_expect_gets_100_before_the_body(demo):
    customer = demo.customer()
    with customer.wire() as wire:
        assert wire.request("PUT", customer.path, EXPECT).status_code == 100
        wire.send(BODY)
        ok(wire.reply(), 201)


@pytest.mark.parametrize("headers, status", [({"X-Tenant-Id": "x"}, 403), ({"Content-Length": 1 << 30}, 413)])
def test_expect_gets_a_refusal_before_the_body(customer, headers, status):
    with customer.wire() as wire:
        ok(wire.request("PUT", customer.path, {**EXPECT, **headers}), status)


@pytest.fixture(scope="module")
def impatient(module_appliance):
    names = ("handshake_seconds", "header_seconds", "body_seconds", "idle_seconds")
    return module_appliance({"limits": dict.fromkeys(names, 1)})


def test_silence_ends_a_connection_at_every_stage(impatient):
    customer = impatient.customer()
    with contextlib.ExitStack() as stack:
        plain = stack.enter_context(socket.create_connection(("127.0.0.1", impatient.port), timeout=5))
        new, idle, in_head, in_body = wires = [stack.enter_context(customer.wire()) for _ in range(4)]
        for wire in wires:
            wire.socket.settimeout(5)
        ok(idle.request("GET", "/healthz"))
        in_head.send(in_head.head("GET", "/healthz")[:20])
        in_body.send(in_body.head("PUT", customer.path, {"Content-Length": 10}) + b"{")
        assert plain.recv(1) == b""
        assert [wire.reply().status_code for wire in (in_head, in_body)] == [408, 408]
        assert all(wire.is_closed() for wire in wires)


def test_trickling_headers_does_not_push_the_deadline_back(impatient):
    with impatient.wire() as wire:
        head = wire.head("GET", "/healthz")
        for start in range(0, len(head), 6):
            wire.send(head[start:start + 6])
            time.sleep(0.3)
        ok(wire.reply(), 408)


def test_a_slow_upload_lives_as_long_as_it_moves(impatient):
    customer, picture = impatient.customer().begin(), samples.png(6000)
    upload = customer.create_upload(len(picture))
    with customer.wire() as wire:
        wire.send(
            wire.head("PATCH", upload_path(upload), {**patch_headers(0), "Content-Length": len(picture)}))
        for start in range(0, len(picture), 1000):
            time.sleep(0.3)
            wire.send(picture[start:start + 1000])
        ok(wire.reply(), 204)


def connects(site, stack):
    with contextlib.suppress(OSError):
        wire = stack.enter_context(site.wire())
        return wire.request("GET", "/healthz").status_code == 200 and wire


def test_connections_past_the_cap_are_turned_away_until_one_closes(new_appliance):
    site = new_appliance({"limits": {"connections": 8}})
    with contextlib.ExitStack() as stack:
        held = [wait_for(lambda: connects(site, stack), "a connection") for _ in range(8)]
        assert not connects(site, stack)
        ok(held[0].request("GET", "/healthz"))
        held[1].close()
        wait_for(lambda: connects(site, stack), "room for a connection")


def test_a_stop_finishes_the_request_in_flight_and_closes_idle_connections(new_appliance):
    site = new_appliance()
    customer = site.customer()
    with customer.wire() as busy, site.wire() as idle:
        ok(idle.request("GET", "/healthz"))
        assert busy.request("PUT", customer.path, EXPECT).status_code == 100
        site.process.terminate()
        assert idle.is_closed()
        wait_for(lambda: not is_listening(site.port), "the port to close")
        busy.send(BODY)
        reply = busy.reply()
        ok(reply, 201)
        assert reply.headers["Connection"] == "close"
    assert site.process.wait(15) == 0
    assert len(customer.entries("session.opened")) == 1


def test_a_stop_does_not_wait_for_ever(new_appliance):
    site = new_appliance({"limits": {"stop_seconds": 1}})
    customer = site.customer()
    with customer.wire() as stuck:
        assert stuck.request("PUT", customer.path, EXPECT).status_code == 100
        site.stop()


def test_an_idle_appliance_is_small(new_appliance):
    site = new_appliance()
    site.customer().onboard()
    assert memory_of(site.pid) < 50_000_000
