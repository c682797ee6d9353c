"""What a test can do with any running appliance, the demo's or its own."""
import contextlib
import json

import psycopg2

from .client import Client, connection_pool
from .customer import Customer
from .system import vitakyc, wait_for
from .tokens import lifetime
from .wire import Wire


def sql(url, statement, *parameters):
    with contextlib.closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        with connection.cursor() as cursor:
            cursor.execute(statement, parameters or None)
            return None if cursor.description is None else cursor.fetchall()


class Site:
    """A subclass sets `tenant`, `issuer`, `signer`, `ca`, `callers`, `port`, `config`, `log_file`,
    `admin_url` and `audit_key`."""

    def __init__(self):
        self.pools = {}

    def disconnect(self):
        for pool in self.pools.values():
            pool.close()

    def client(self, identity, port=None):
        if identity not in self.pools:
            self.pools[identity] = connection_pool(self.ca.cert, identity)
        origin = f"https://localhost:{port or self.port}"
        return Client(origin, self.pools[identity], {"X-Tenant-Id": self.tenant})

    def caller(self, role):
        return self.client(self.callers[role])

    def wire(self, role="gateway", **options):
        return Wire(self.port, self.ca.cert, self.callers[role], **options)

    def customer(self, product="COMPTE_COURANT", **options):
        return Customer(self, product, **options)

    def staff_token(self, *roles, **changes):
        return self.signer.sign({
            "iss": self.issuer, "sub": "amel", "aud": f"vitakyc-staff:{self.tenant}", "roles": list(roles),
            **lifetime(), **changes})

    def staff(self, *roles, **changes):
        return self.caller("staff_gateway").with_token(self.staff_token(*roles, **changes))

    def sql(self, statement, *parameters):
        """Runs a statement as the database's superuser."""
        return sql(self.admin_url, statement, *parameters)

    def lines(self, session=None):
        rows = self.sql(
            "SELECT line FROM vitakyc.audit_entries WHERE %s IS NULL OR session = %s ORDER BY index",
            session, session)
        return [line for line, in rows]

    def entries(self, kind=None, *, session=None):
        return [entry for entry in map(json.loads, self.lines(session)) if kind in (None, entry["type"])]

    def journal(self):
        # The last piece is empty, or a line that is still being written.
        lines = self.log_file.read_bytes().split(b"\n")[:-1]
        others = [line for line in lines if not line.startswith(b"{")]
        assert not others, f"the daemon printed what is no record: {others[:20]}"
        return [json.loads(line) for line in lines]

    def wait_for_record(self, *words):
        """The first record of the journal that holds all these words."""
        def find():
            texts = ((record, json.dumps(record, ensure_ascii=False)) for record in self.journal())
            return next((record for record, text in texts if all(word in text for word in words)), None)
        return wait_for(find, f"{words} in the journal")

    def export(self, folder):
        vitakyc("audit", "export", "--config", self.config, "--out", folder)
        return folder
