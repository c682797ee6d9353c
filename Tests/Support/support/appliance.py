"""One more `vitakyc serve`, with settings of a test's choosing."""
import contextlib
import json
import secrets

from psycopg2.extensions import make_dsn, parse_dsn

from . import pki
from .site import Site
from .system import BINARY, free_port, is_listening, spawn, stop, temporary_folder, vitakyc, wait_for
from .tokens import write_key_set

ALL_STEPS = ["consent", "identity", "document", "nfc", "selfie", "liveness"]
CONSENT = {
    "fr": "J’accepte que la banque vérifie mon identité.\n",
    "ar": "أوافق على أن يتحقق البنك من هويتي.\n",
    "en": "I agree that the bank checks my identity.\n",
}


def merged(base, changes):
    """Objects are merged member by member, and None removes a member."""
    result = dict(base)
    for name, value in changes.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, dict):
            result[name] = merged(result.get(name, {}), value)
        else:
            result[name] = value
    return result


class Appliance(Site):
    """It trusts the demo's CA, callers and token issuer. It has a new database in the demo's cluster and
    its own keys, or with `beside` it shares those of the demo or of another appliance."""

    def __init__(self, demo, settings=None, *, beside=None):
        super().__init__()
        self.demo, self.changes, self.beside, self.process = demo, settings or {}, beside, None
        self.tenant = self.changes.get("tenant_id") or demo.tenant
        self.issuer, self.signer, self.ca, self.callers = demo.issuer, demo.signer, demo.ca, demo.callers

    def __enter__(self):
        with contextlib.ExitStack() as self.cleanup:
            self.folder = self.cleanup.enter_context(temporary_folder())
            self.config, self.log_file = self.folder / "appliance.json", self.folder / "journal.log"
            self.port = free_port()
            if self.beside:
                self.storage, self.admin_url = self.beside.storage, self.beside.admin_url
                self.audit_key = self.beside.audit_key
            else:
                self.create_database()
            self.settings = merged(self.usual_settings(), self.storage)
            self.configure(self.changes)
            self.cleanup = self.cleanup.pop_all()
        return self

    def __exit__(self, *_):
        with self.cleanup:
            if self.process:
                self.stop()

    def create_database(self):
        self.database = name = f"test_{secrets.token_hex(6)}"
        self.audit_key, password = None, secrets.token_hex(16)
        for role in (f"{name}_owner", f"{name}_daemon"):
            self.demo.sql(f"CREATE ROLE {role} LOGIN PASSWORD %s", password)
        self.demo.sql(f"CREATE DATABASE {name} OWNER {name}_owner ENCODING 'UTF8' TEMPLATE template0")
        self.cleanup.callback(self.demo.sql, f"DROP DATABASE {name} WITH (FORCE)")
        self.admin_url = make_dsn(self.demo.admin_url, dbname=name)
        self.owner_url, self.daemon_url = (
            make_dsn(self.admin_url, user=f"{name}_{role}", password=password)
            for role in ("owner", "daemon"))
        password_file = self.folder / "password"
        password_file.touch(0o600)
        password_file.write_text(password + "\n")
        server = {key: value for key, value in parse_dsn(self.admin_url).items() if key != "password"}
        self.storage = {"keys_dir": str(self.folder / "keys"), "database": {
            "url": make_dsn(**{**server, "user": f"{name}_daemon"}), "password_file": str(password_file),
            "owner_url": make_dsn(**{**server, "user": f"{name}_owner"}),
            "owner_password_file": str(password_file),
        }}

    def drop_connections(self):
        self.demo.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", self.database)

    def usual_settings(self):
        server = pki.issue(self.folder, self.ca, "localhost", dns=["localhost"])
        self.jwks_file = write_key_set(self.folder / "jwks.json", self.signer.jwk())
        for locale, text in CONSENT.items():
            (self.folder / f"consent.{locale}.txt").write_text(text)
        tokens = {"issuer": self.issuer, "jwks_file": "jwks.json"}
        return {
            "tenant_id": self.tenant, "listen": f"127.0.0.1:{self.port}",
            "tls": {"certificate": server.cert, "key": server.key, "client_ca": self.ca.cert},
            "callers": {role: [identity.name] for role, identity in self.callers.items()},
            "database": {"connections": 6},
            "customer_tokens": tokens, "staff_tokens": tokens,
            "consent": {
                "version": "2026-01", "texts": {locale: f"consent.{locale}.txt" for locale in CONSENT}},
            "products": {"COMPTE_COURANT": {"steps": ALL_STEPS}, "COMPTE_BASIQUE": {"steps": ALL_STEPS[:3]}},
            "audit": {"sealed_dir": "sealed"},
        }

    def configure(self, changes):
        """Rewrites the configuration, which counts from the next start."""
        self.settings = merged(self.settings, changes)
        self.config.write_text(json.dumps(self.settings, default=str, indent=1, ensure_ascii=False))
        return self

    def command(self, *words, **options):
        return vitakyc(*words, "--config", self.config, **options)

    def init(self):
        report = json.loads(self.command("init", "--json").stdout)
        self.audit_key = report["audit_key"]
        return report

    def start(self):
        if not self.audit_key:
            self.init()
        (self.folder / "sealed").mkdir(exist_ok=True)
        self.process = spawn([BINARY, "serve", "--config", self.config], self.log_file)
        self.pid = self.process.pid
        wait_for(lambda: self.process.poll() is not None or is_listening(self.port), "the appliance")
        assert self.process.poll() is None, self.log_file.read_text()
        return self

    def stop(self):
        """Fails if the appliance had crashed, so every test also checks for that."""
        self.disconnect()
        process, self.process = self.process, None
        assert stop(process) == 0, self.log_file.read_text()
        return self

    def kill(self):
        process, self.process = self.process, None
        process.kill()
        process.wait()
        return self
