"""`vitakyc relay`, between a real appliance and a real receiver."""
import contextlib
import hashlib
import hmac
import http.server
import json
import re
import secrets
import sqlite3
import ssl
import sys
import threading
import time

import pytest
import requests

from support import ok, pki, vitakyc, wait_for
from support.appliance import merged
from support.system import BINARY, ROOT, free_port, is_listening, spawn, stop


class Receiver(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        rig, body = self.server.rig, self.rfile.read(int(self.headers["Content-Length"]))
        rig.tries.append((self.path, self.headers, body))
        status = rig.answer(json.loads(body))
        with contextlib.suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *_):
        pass


class Rig:
    """A relay and its receiver, whose status for each webhook is `answer`'s."""

    def __init__(self, site, folder, stack):
        self.site, self.folder, self.stack = site, folder, stack
        self.tries, self.answer, self.secret = [], lambda _: 204, secrets.token_hex(32)
        self.identity = pki.issue(folder, site.ca, "receiver", dns=["localhost"])
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.identity.cert, self.identity.key)
        server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        server.socket, server.rig = self.context.wrap_socket(server.socket, server_side=True), self
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        stack.callback(server.shutdown)
        (folder / "secret").write_text(self.secret + "\r\n", "utf-8-sig")
        self.config, self.log, own = folder / "relay.json5", folder / "relay.log", site.callers["feed"]
        self.settings = {
            "tenant_id": site.tenant,
            "state_dir": "state",
            "feed": {
                "url": f"https://localhost:{site.port}",
                "certificate": own.cert,
                "key": own.key,
                "ca": site.ca.cert,
            },
            "webhook": {
                "url": f"https://localhost:{server.server_port}/hooks?bank=x",
                "secret_file": "secret",
                "ca": site.ca.cert,
            },
        }
        self.configure()

    def configure(self, **changes):
        self.config.write_text(json.dumps(merged(self.settings, changes), default=str))
        return self

    def spawn(self, command, log):
        process = spawn(command, log)
        self.stack.callback(stop, process)
        return process

    def start(self):
        return self.spawn([BINARY, "relay", "--config", self.config], self.log)

    def run(self, *words, status):
        return vitakyc("relay", "--config", self.config, *words, status=status).stderr

    def records(self, event):
        records = map(json.loads, self.log.read_bytes().split(b"\n")[:-1])
        return [record for record in records if record["event"] == event]

    @property
    def bodies(self):
        return [json.loads(body) for _, _, body in self.tries]

    @property
    def indexes(self):
        return [body["index"] for body in self.bodies]

    def wait_until_delivered(self, item):
        wait_for(
            lambda: item["index"] in [r["index"] for r in self.records("webhook_delivered")], "a delivery"
        )


def grow(site):
    """Takes one more case to review, and gives the whole feed."""
    case = site.customer("COMPTE_BASIQUE").onboard()

    def feed():
        items = ok(site.caller("core").get("/kyc/v1/feed"))["items"]
        return items if (items[-1]["case"], items[-1]["status"]) == (case.id, "in_review") else None

    return wait_for(feed, "the checks")


def indexes(items):
    return [item["index"] for item in items]


@pytest.fixture(scope="module")
def site(module_appliance):
    site = module_appliance()
    grow(site)
    return site


@pytest.fixture
def rig(site, folder):
    with contextlib.ExitStack() as stack:
        yield Rig(site, folder, stack)


def test_each_item_is_sent_once_in_order_and_signed_across_restarts_of_both_ends(rig, site):
    relay = rig.start()
    rig.wait_until_delivered(grow(site)[-1])
    site.stop()
    wait_for(lambda: rig.records("feed_unavailable"), "the relay to notice")
    rig.wait_until_delivered(grow(site.start())[-1])
    assert stop(relay) == 0
    items = grow(site)
    rig.start()
    rig.wait_until_delivered(items[-1])

    assert [{**body, "id": None} for body in rig.bodies] == [
        {**item, "id": None, "tenant_id": site.tenant} for item in items
    ]
    assert len({body["id"] for body in rig.bodies}) == len(items)
    for path, headers, body in rig.tries:
        sent, signature = re.fullmatch(r"t=(\d+),v1=(\w+)", headers["X-VitaKYC-Signature"]).groups()
        assert (
            signature == hmac.new(rig.secret.encode(), f"{sent}.".encode() + body, hashlib.sha256).hexdigest()
        )
        assert (path, headers["Content-Type"]) == ("/hooks?bank=x", "application/json")
        assert abs(time.time() - int(sent)) < 120
    assert rig.secret not in rig.log.read_text()


def test_a_kill_during_a_delivery_repeats_that_webhook_alone(rig, site):
    items, killed = grow(site), threading.Event()
    rig.answer = lambda body: 204 if body["index"] != items[1]["index"] or killed.wait(30) else 500
    relay = rig.start()
    wait_for(lambda: len(rig.tries) == 2, "the second webhook")
    assert "another relay" in rig.run(status=2)
    relay.kill()
    relay.wait()
    killed.set()
    rig.start()
    rig.wait_until_delivered(items[-1])
    assert rig.indexes == indexes(items[:2] + items[1:]) and rig.bodies[1] == rig.bodies[2]


def test_after_the_last_try_the_relay_stops_and_loses_nothing(rig, site):
    items, statuses = grow(site), iter([500, 302, 404])
    rig.answer = lambda _: next(statuses, 200)
    alert = json.loads(rig.configure(webhook={"retry_seconds": [1, 2]}).run(status=1).splitlines()[-1])
    assert alert["alert"] == "E_WEBHOOK_UNDELIVERED" and "404" in alert["message"]
    assert rig.indexes == [items[0]["index"]] * 3
    rig.start()
    rig.wait_until_delivered(items[-1])
    assert rig.indexes[3:] == indexes(items)


def test_the_eighth_try_is_a_day_after_the_first_whatever_the_restarts(rig):
    rig.answer, outbox = lambda _: 503, rig.folder / "state/outbox.json"

    def age(days):
        since = pki.in_days(-days).isoformat(timespec="milliseconds") + "Z"
        outbox.write_text(json.dumps({**json.loads(outbox.read_text()), "failing_since": since}))

    for count, days in [(1, 0.99), (2, 1.0001)]:
        relay = rig.start()
        wait_for(lambda: len(rig.records("webhook_failed")) == count, "a failed try")
        stop(relay)
        age(days)
    assert [record["try"] for record in rig.records("webhook_failed")] == [1, 7]
    assert "E_WEBHOOK_UNDELIVERED" in rig.run(status=1)


def test_a_webhook_that_will_never_be_taken_is_set_aside_by_name(rig, site):
    items = grow(site)
    rig.answer = lambda body: 422 if body["index"] == items[0]["index"] else 200
    told = rig.configure(webhook={"retry_seconds": []}).run(status=1)
    refused = rig.bodies[0]
    assert f"--skip {refused['id']}" in told and refused["id"] in rig.run("--skip", "another", status=1)
    rig.run("--skip", refused["id"], status=0)
    rig.start()
    rig.wait_until_delivered(items[-1])
    assert rig.indexes == indexes(items)
    assert json.loads((rig.folder / f"state/skipped-{refused['id']}.json").read_text()) == refused


def test_a_cursor_from_another_history_stops_the_relay(rig, site, new_appliance):
    relay, items = rig.start(), grow(site)
    rig.wait_until_delivered(items[-1])
    stop(relay)
    other = new_appliance()
    rig.configure(feed={"url": f"https://localhost:{other.port}"})
    for _ in range(2):
        told = rig.run(status=1)
        assert "E_FEED_DIVERGED" in told and "outbox.json" in told
    assert rig.indexes == indexes(items)


def test_a_damaged_outbox_is_not_taken_for_a_first_start(rig):
    (rig.folder / "state").mkdir()
    (rig.folder / "state/outbox.json").write_text('{"cursor": "')
    assert "outbox.json is damaged" in rig.run(status=1) and rig.tries == []


def test_both_ends_of_a_webhook_can_be_authenticated(rig, site):
    rig.context.verify_mode = ssl.CERT_REQUIRED
    rig.context.load_verify_locations(site.ca.cert)
    stranger = pki.issue(rig.folder, None, "another CA", is_ca=True)
    own = {"certificate": rig.identity.cert, "key": rig.identity.key, "retry_seconds": []}
    assert "certificate" in rig.configure(webhook={**own, "ca": stranger.cert}).run(status=1)
    assert rig.tries == []
    rig.configure(webhook=own).start()
    wait_for(lambda: rig.tries, "a webhook")


@pytest.mark.parametrize(
    "changes, told",
    [
        ({"webhook": {"url": "http://localhost/"}}, "webhook.url must be an https URL"),
        ({"webhook": {"secret_file": None, "secret_fil": "x"}}, 'did you mean "secret_file"'),
        ({"webhook": {"secret_file": "short"}}, "at least 32 characters"),
        ({"webhook": {"retry_seconds": [5, 5]}}, "must rise"),
        ({"feed": {"certificate": "absent.pem"}}, "absent.pem"),
        ({"tenant_id": "TN-AUTRE"}, "E_TENANT_MISMATCH"),
    ],
)
def test_a_wrong_setting_is_named(rig, changes, told):
    (rig.folder / "short").write_text("hunter2\n")
    message = rig.configure(**changes).run(status=2)
    assert "relay.json5" in message and told in message and "hunter2" not in message


def test_the_manuals_receiver_keeps_each_genuine_webhook_once(rig, site):
    script, port, database = rig.folder / "receiver.py", free_port(), rig.folder / "webhooks.db"
    page = (ROOT / "docs/integrator/relay.md").read_text()
    script.write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    (rig.folder / "secret").write_text(rig.secret + "\n")
    files = [rig.identity.cert, rig.identity.key, rig.folder / "secret", database]
    rig.spawn([sys.executable, script, port, *files], rig.folder / "receiver.log")
    wait_for(lambda: is_listening(port), "the receiver")
    items, url = grow(site), f"https://localhost:{port}/"
    for round, state in enumerate(["state", "another state"], 1):
        rig.configure(state_dir=state, webhook={"url": url}).start()
        wait_for(lambda: len(rig.records("webhook_delivered")) == round * len(items), "the deliveries")

    body, now = b'{"id": "forged"}', int(time.time())
    with requests.Session() as client:
        client.trust_env = False
        for sent, secret in [(now, "another secret"), (now - 3600, rig.secret)]:
            signature = hmac.new(secret.encode(), b"%d.%s" % (sent, body), hashlib.sha256).hexdigest()
            headers = {"X-VitaKYC-Signature": f"t={sent},v1={signature}"}
            assert client.post(url, body, headers=headers, verify=str(site.ca.cert)).status_code == 401
    with contextlib.closing(sqlite3.connect(database)) as store:
        rows = store.execute("SELECT body FROM webhooks ORDER BY rowid").fetchall()
    assert indexes(json.loads(body) for body, in rows) == indexes(items)
