"""The bank under test: its CA and issuer, two appliances, the gateway and the database."""

import base64
import contextlib
import json
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from . import gateway, network
from .database import Database
from .network import Host
from .radio import Radio
from .system import CannotRun, Disk, run, spawn

TENANT, ISSUER, PORT = "TN-BANQUEX", "https://auth.banquex.example", 8443
APPLIANCE_NAME, PUBLIC_NAME = "vitakyc.banquex.example", "kyc.banquex.example"
CALLERS = ["gateway", "core", "monitor"]
STEPS = ["consent", "identity", "document", "liveness"]


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def public_key(key: rsa.RSAPrivateKey) -> dict[str, str]:
    return {
        "kty": "RSA",
        "n": base64url(key.public_key().public_numbers().n.to_bytes(256, "big")),
        "e": "AQAB",
    }


class Appliance:
    def __init__(self, bank: "Bank", host: Host, cleanup: contextlib.ExitStack) -> None:
        self.bank, self.host, self.disk = bank, host, Disk(bank.folder / host.name, cleanup)
        self.config, self.clock, self.log = (
            bank.folder / f"{host.name}.{end}" for end in ("json", "clock", "log")
        )
        self.process: subprocess.Popen[bytes] | None = None
        cleanup.callback(self.kill)
        self.set_clock("+0")
        self.config.write_text(
            json.dumps(
                {**bank.settings(), "audit": {"sealed_dir": str(self.disk.folder), "max_lag_seconds": 4}}
            )
        )

    def command(self, *words: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        return run(*self.host.command(self.bank.program, *words, "--config", self.config), check=check)

    def start(self) -> None:
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        if not library:
            raise CannotRun("libfaketime is not installed")
        own_clock = [
            "env",
            f"LD_PRELOAD={library}",
            f"FAKETIME_TIMESTAMP_FILE={self.clock}",
            "FAKETIME_NO_CACHE=1",
            "FAKETIME_DONT_FAKE_MONOTONIC=1",
            "NO_FAKE_STAT=1",
        ]
        self.process = spawn(
            self.host.command(*own_clock, self.bank.program, "serve", "--config", self.config), self.log
        )

    def set_clock(self, offset: str) -> None:
        """The daemon's clock alone, never the machine's."""
        draft = self.clock.with_suffix(".new")
        draft.write_text(offset + "\n")
        draft.replace(self.clock)

    def send(self, number: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(number)

    def has_crashed(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None


class Bank:
    def __init__(
        self, program: Path, proxy: str, folder: Path, seed: int, cleanup: contextlib.ExitStack
    ) -> None:
        self.program, self.proxy, self.folder = program, proxy, folder
        self.hosts = network.build(folder, cleanup)
        self.radio = Radio(self.hosts["phone"], self.hosts["gateway"], seed)
        cleanup.callback(self.radio.close)
        self.database = Database([self.hosts["database1"], self.hosts["database2"]], folder, cleanup)
        self.identities = {
            name: self.issue(name)
            for name in (APPLIANCE_NAME, PUBLIC_NAME, *(f"{role}.example" for role in CALLERS))
        }
        self.ca, self.crl = (Path(self.identities[PUBLIC_NAME][key]) for key in ("ca", "crl"))
        self.token_key, self.key_set = rsa.generate_private_key(65537, 2048), folder / "jwks.json"
        self.key_set.write_text(json.dumps({"keys": [public_key(self.token_key)]}))
        (folder / "consent.txt").write_text("J’accepte que la banque vérifie mon identité.\n")
        self.appliances = [
            Appliance(self, self.hosts[name], cleanup) for name in ("appliance1", "appliance2")
        ]
        self.audit_key: str = json.loads(self.appliances[0].command("init", "--json").stdout)["audit_key"]
        sides = {"public": self.identities[PUBLIC_NAME], "gateway": self.identities["gateway.example"]}
        gateway.start(proxy, self.hosts["gateway"], sides, folder, cleanup)

    def issue(self, name: str) -> dict[str, str]:
        folder = self.folder / "ca"
        run(self.program, "pki", "test-ca", "--dir", folder, "--issue", name)
        files = {"certificate": f"{name}.crt", "key": f"{name}.key", "ca": "ca.crt", "crl": "ca.crl"}
        return {kind: str(folder / file) for kind, file in files.items()}

    def settings(self) -> dict[str, Any]:
        own = self.identities[APPLIANCE_NAME]
        return {
            "tenant_id": TENANT,
            "listen": f"0.0.0.0:{PORT}",
            "keys_dir": "keys",
            "tls": {
                "certificate": own["certificate"],
                "key": own["key"],
                "client_ca": own["ca"],
                "crl": own["crl"],
            },
            "callers": {role: [f"{role}.example"] for role in CALLERS},
            "database": {
                "url": self.database.url("vitakyc"),
                "owner_url": self.database.url("vitakyc_owner"),
            },
            "customer_tokens": {"issuer": ISSUER, "jwks_file": str(self.key_set)},
            "locales": ["fr"],
            "consent": {"version": "1", "texts": {"fr": "consent.txt"}},
            "products": {"ESSAI": {"steps": STEPS}},
            # The one limit that is not the default, which would keep the slow clients for a minute.
            "limits": {"body_seconds": 10},
        }

    def token(self, session: str, key: rsa.RSAPrivateKey | None = None, owner: str = "") -> str:
        # Issued a while ago, so that a clock stepped back meets its own guard and not the token's.
        issued = int(time.time()) - 600
        claims = {
            "iss": ISSUER,
            "aud": f"vitakyc:{TENANT}",
            "tenant_id": TENANT,
            "sub": f"user:{owner or session}",
            "kyc_session_id": session,
            "product_code": "ESSAI",
            "iat": issued,
            "exp": issued + 1800,
        }
        text = ".".join(base64url(json.dumps(part).encode()) for part in ({"alg": "RS256"}, claims))
        signature = (key or self.token_key).sign(text.encode(), padding.PKCS1v15(), hashes.SHA256())
        return f"{text}.{base64url(signature)}"
