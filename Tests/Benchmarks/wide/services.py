"""The commands that stay up beside the appliance, timed until they have done their first job."""

import contextlib
import http.server
import json
import secrets
import ssl
import threading
from collections.abc import Iterator

from support import pki, wait_for
from support.system import BINARY, spawn, stop
from support.witness import Witness

from . import terminal
from .bank import Bank
from .stopwatch import Work

WEBHOOKS = 200


class Backend(http.server.BaseHTTPRequestHandler):
    """The bank's own server. It takes webhooks, and publishes the keys of its tokens."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.server.webhooks.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.keys)))
        self.end_headers()
        self.wfile.write(self.server.keys)

    def handle(self) -> None:
        # The relay is stopped in the middle of its work.
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def backend(bank: Bank) -> Iterator[http.server.HTTPServer]:
    identity = pki.issue(bank.folder, bank.ca, "backend", dns=["localhost"])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(identity.cert, identity.key)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Backend) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"https://localhost:{server.server_port}/"
        server.keys = bank.jwks_file.read_bytes()
        server.webhooks = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def relay(bank: Bank, server: http.server.HTTPServer) -> None:
    own = bank.callers["feed"]
    (bank.folder / "secret").write_text(secrets.token_hex(32))
    appliance = f"https://localhost:{bank.port}"
    settings = {
        "tenant_id": bank.tenant,
        "state_dir": "relay",
        "feed": {"url": appliance, "certificate": own.cert, "key": own.key, "ca": bank.ca.cert},
        "webhook": {"url": server.url, "secret_file": "secret", "ca": bank.ca.cert},
    }
    config = bank.folder / "relay.json5"
    config.write_text(json.dumps(settings, default=str))
    process = spawn([BINARY, "relay", "--config", config], bank.folder / "relay.log")
    try:
        wanted = WEBHOOKS // bank.rig.shrink
        with bank.watch.timing(Work("vitakyc relay", f"its first {wanted} webhooks")):
            wait_for(lambda: len(server.webhooks) >= wanted, "the webhooks", 120)
    finally:
        stop(process)


def sync_keys(bank: Bank, server: http.server.HTTPServer) -> None:
    bank.configure({"customer_tokens": {"jwks_url": server.url, "jwks_ca": bank.ca.cert}})
    bank.repeated("jwks sync")
    bank.configure({"customer_tokens": {"jwks_url": None, "jwks_ca": None}})


def witness(bank: Bank) -> None:
    own = Witness(bank, bank.folder / "witness")
    terminal.repeated(bank.watch, "witness key", "--config", own.config)
    witnessed = "/kyc/v1/audit/checkpoint?witnessed=true"
    with own, bank.watch.timing(Work("vitakyc witness", "its first cosignature")):
        wait_for(lambda: bank.untimed("witness").get(witnessed).ok, "a cosignature")
    terminal.repeated(bank.watch, "witness status", "--config", own.config)
    cosigned = bank.untimed("witness").get(witnessed).text
    for _ in bank.watch.repeats():
        bank.caller("witness").post("/kyc/v1/audit/cosignatures", {"key": own.key, "checkpoint": cosigned})


def measure(bank: Bank) -> None:
    with backend(bank) as server:
        relay(bank, server)
        sync_keys(bank, server)
    witness(bank)
