"""Seeded junk wherever a caller can put it. Nothing may give a 5xx, a crash or a half-made change."""
import contextlib
import json
import random
import socket
from urllib.parse import quote

import pytest

from support import ok, samples, vitakyc
from support.appliance import ALL_STEPS
from support.customer import event, patch_headers, upload_path

VALUES = [
    None, True, 0, -1, 2**31, 2**63 - 1, -2**63, 2**64, 1e308, -1e308, 0.5, "", " ", "\0", "\ud800",
    "\u202e", "é" * 3000,
    "\U0001f600", "'", "%", "\\", "../..", "0000-00-00", "9999-12-31T23:59:60Z", "0001-01-01T00:00:00+23:59",
    "٠",
    "\u0301", "+", [], [[]], [None], {}, {"": {}}, ["a"] * 500,
]
TEXTS = [
    "", "-1", "0", "9" * 19, str(2**63 - 1), "1e9", "\xff\xfe", "a" * 5000, "/", "a/", "a/1.2",
    "a/9" + "9" * 30 + ".0.0",
    "sha1 ", "sha1 ====", "sha256 AA==", ",", "a b,a b", "Bearer ", "Bearer e30.e30.", "[", "[::1", ":",
    "%00", "PATCH",
]
HEADERS = [
    "Authorization", "Content-Type", "Host", "Idempotency-Key", "Tus-Resumable", "Upload-Checksum",
    "Upload-Length",
    "Upload-Metadata", "Upload-Offset", "X-Forwarded-Proto", "X-Request-Id", "X-Tenant-Id", "X-VitaKYC-SDK",
]


@pytest.fixture(scope="module")
def site(module_appliance):
    site = module_appliance({"limits": {
        "requests_per_second": 100_000, "request_burst": 100_000, "session_uploads": 1000}})
    yield site
    assert [record for record in site.journal() if record["level"] == "error"] == []
    vitakyc("audit", "verify", site.export(site.folder / "export"), "--key", site.audit_key)


@pytest.fixture
def chance(request):
    return random.Random(request.node.name)


def spoiled(value, chance):
    """A copy with one member, at any depth, replaced by junk."""
    if not value or not isinstance(value, (dict, list)) or chance.random() < 0.1:
        return chance.choice(VALUES)
    copy, place = value.copy(), chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[place] = spoiled(value[place], chance)
    return copy


def damaged(data, chance, within=None):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place = chance.randrange(min(len(data), within or len(data)))
        data[place:place + chance.randint(0, 4)] = chance.choice(
            [b"\0" * 4, b"\xff" * 4, chance.randbytes(2)])
    return bytes(data)


@pytest.mark.parametrize("target", ["session", "challenges", "events", *ALL_STEPS])
@pytest.mark.slow
def test_junk_in_bodies(site, chance, target):
    customer = site.customer().begin()
    device = {"platform": "ios", "os_version": "17", "nfc": True, "rooted": False, "fingerprint": "f"}
    method, path, body = {
        "session": ("PUT", customer.path, {"locale": "fr", "device": device}),
        "challenges": ("POST", f"{customer.path}/challenges", {"kind": "nfc"}),
        "events": (
            "POST", "/kyc/v1/events", {"events": [event("step.completed", step_name="nfc", duration_ms=1)]}),
    }.get(target) or ("PUT", f"{customer.path}/steps/{target}", customer.valid_body(target))
    if target == "identity":
        body.update(phone="20123456", email="a@mail.test", address="Tunis", pep=False)
    count = len(customer.entries())
    for _ in range(120):
        text = json.dumps(spoiled(body, chance)).encode()
        reply = customer.http.request(
            method, path, data=damaged(text, chance) if chance.random() < 0.15 else text)
        assert reply.status_code < 500, text
        if reply.ok:
            assert len(customer.entries()) - count in (0, 1)
            count = len(customer.entries())
    assert len(customer.entries()) == count
    customer.finish()


def test_junk_in_signed_tokens(site, chance):
    for _ in range(200):
        customer = site.customer()
        member = chance.choice(["alg", "kid", "typ", "crit"])
        header = {member: chance.choice(VALUES)} if chance.random() < 0.2 else {}
        token = site.signer.sign(json.dumps(spoiled(customer.claims(), chance)).encode(), **header)
        assert customer.http.with_token(token).put(customer.path).status_code < 500
    for value in VALUES:
        for claim in ("sub", "roles", "exp"):
            assert site.staff("agent", **{claim: value}).get("/kyc/v1/cases/none").status_code < 500


def test_junk_in_headers(site):
    customer = site.customer().begin()
    upload = customer.create_upload(100_000)
    for name in HEADERS:
        for text in TEXTS:
            assert customer.post_upload(100, {name: text}).status_code < 500, (name, text)
            assert customer.patch_upload(upload, 0, b"", {name: text}).status_code < 500, (name, text)


def test_junk_in_paths(site):
    customer = site.customer("COMPTE_BASIQUE").onboard()
    for text in [*(quote(text, safe="", encoding="latin-1") for text in TEXTS), "%00", "%ff", "%2e%2e%2f"]:
        for path in (f"{customer.path}/steps/{text}", f"/kyc/v1/sessions/{text}x"):
            assert customer.http.get(path).status_code < 500, path
        assert customer.delete_upload(text + "x").status_code < 500, text
        for path in (
            f"sessions/{text}x", f"cases/{text}x", f"cases/{customer.id}/evidence/{text}x",
            f"cases?cursor={text}",
            f"cases?limit={text}", f"cases?status={text}",
        ):
            assert site.caller("core").get(f"/kyc/v1/{path}").status_code < 500, path


def test_junk_in_files(site, chance):
    customer = site.customer().begin()
    box = b"\0\0\0\x30meta\0\0\0\0\0\0\0\x24iprp\0\0\0\x1cipco\0\0\0\x14ispe\0\0\0\0\0\0\1\0\0\0\1\0"
    files = [
        samples.png(), samples.jpeg_header(640, 480), b"\0\0\0\x14ftypheic\0\0\0\0mif1" + box,
        *(b"RIFF\x20\0\0\0WEBPVP8" + kind + b"\x14\0\0\0" + bytes(20) for kind in (b" ", b"L", b"X"))]
    for _ in range(150):
        data = damaged(chance.choice(files), chance, within=70)[:chance.choice([None, chance.randint(1, 70)])]
        reply = customer.patch_upload(customer.create_upload(len(data)), 0, data)
        assert reply.status_code in (204, 413, 415), data[:80]


def test_junk_on_the_wire(site, chance):
    customer = site.customer().begin()
    path = upload_path(customer.create_upload(100_000))
    for _ in range(100):
        with customer.wire() as wire, contextlib.suppress(ConnectionError):
            headers = {**patch_headers(0), "Transfer-Encoding": "chunked", "Connection": "close"}
            request = wire.head("PATCH", path, headers) + b"4\r\n\x89PNG\r\n0\r\n\r\n"
            start = chance.choice([0, len(request) - 150])
            wire.send(request[:start] + damaged(request[start:], chance, within=150))
            # A damaged request may leave the server waiting for more, which is no fault.
            wire.socket.settimeout(0.1)
            with contextlib.suppress(TimeoutError):
                assert not wire.input.readline().startswith(b"HTTP/1.1 5")
    for _ in range(20):
        with socket.create_connection(("127.0.0.1", site.port)) as plain:
            plain.sendall(b"\x16\x03\x01" + chance.randbytes(200))
    ok(site.caller("monitor").get("/readyz"))
