"""`vitakyc demo`, running in a folder."""
import json
from pathlib import Path
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.serialization import load_pem_private_key

from .pki import Identity
from .site import Site
from .system import BINARY, spawn, stop, vitakyc, wait_for
from .tokens import Signer


class Demo(Site):
    def __init__(self, folder, *, specimens=False, pictures=False):
        super().__init__()
        known = vitakyc("demo", "--help").stdout
        wanted = {"--no-specimens": specimens, "--no-pictures": pictures}
        self.options = [option for option, is_wanted in wanted.items() if option in known and not is_wanted]
        self.folder, self.output = folder, folder.with_suffix(".out")

    def __enter__(self):
        manifest = self.folder / "demo.json"
        manifest.unlink(missing_ok=True)
        self.process = spawn([BINARY, "demo", "--dir", self.folder, *self.options], self.output)
        try:
            wait_for(lambda: manifest.exists() or self.process.poll() is not None, "demo.json", 90)
            assert self.process.poll() is None, self.output.read_text()
            self.adopt(json.loads(manifest.read_text()))
        except BaseException:
            stop(self.process)
            raise
        return self

    def __exit__(self, *_):
        self.disconnect()
        assert stop(self.process) == 0, self.output.read_text()

    def adopt(self, facts):
        self.facts, self.tenant, self.issuer = facts, facts["tenant_id"], facts["issuer"]
        self.signer = Signer(
            load_pem_private_key(Path(facts["token_key"]).read_bytes(), None), facts["token_kid"])
        self.ca = Identity(Path(facts["ca_cert"]), Path(facts["ca_key"]))
        self.callers = {
            role: Identity(Path(files["cert"]), Path(files["key"]))
            for role, files in facts["callers"].items()}
        self.port, self.gateway_port = (urlsplit(facts[key]).port for key in ("appliance_url", "gateway_url"))
        self.config, self.log_file = Path(facts["config"]), Path(facts["log_file"])
        self.admin_url, self.audit_key = facts["database_admin_url"], facts["audit_key"]

    @property
    def pid(self):
        """The appliance's, not the demo's."""
        return int(Path(self.facts["pid_file"]).read_text())

    @property
    def internet(self):
        """A client with no certificate, in front of the demo's nginx."""
        return self.client(None, self.gateway_port)

    @property
    def storage(self):
        """The settings that put another appliance on this one's database and keys."""
        server = urlsplit(self.admin_url)
        return {"keys_dir": self.folder / "keys", "database": {
            "url": f"postgresql://vitakyc@{server.hostname}:{server.port}{server.path}",
            "password_file": self.folder / "passwords/vitakyc",
        }}
