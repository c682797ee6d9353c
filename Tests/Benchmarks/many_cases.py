"""Fills a database with cases in minutes.

A few are made through the API, then copied under other people's names, each encrypted and authenticated as
the appliance would. The copies have no steps, pictures or audit entries, so they are
written straight into its index of sessions.
"""
import base64
import contextlib
import hashlib
import hmac
import json
import re
import sqlite3
import subprocess
import time

import psycopg2
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from rig import go_tool
from support import ok
from support.cases import applicant, decide, settle
from support.system import ROOT

COLUMNS = """(id, status, product_code, owner_digest, owner_ordinal, opened_at, expires_at, submitted_at,
    last_entry, record, retention_reason, retention_start, risk_level, awaits_confirmation, mac, master_key,
    wrapped_key)"""
THREE_YEARS = 3 * 365 * 86_400_000


def framed(*texts):
    return b"".join(len(text).to_bytes(4) + text.encode() for text in texts)


def unseal(key, sealed, *place):
    return AESGCM(key).decrypt(bytes(sealed[:12]), bytes(sealed[12:]), framed(*place))


def key_of(site, name):
    return bytes.fromhex(next((site.folder / "keys").glob(f"{name}*.key")).read_text())


def names(file):
    """Most frequent first. Only plain ones, whose searchable form is easy to tell."""
    lines = (ROOT / f"Tests/Support/NameSamples/names/{file}.txt").read_text().splitlines()
    found = filter(None, (re.match(r"\*?(\S+) \| (?!Ben|El)([A-Z][a-z]{2,})[, ]", line) for line in lines))
    return [
        {"latin": latin, "arabic": arabic, "word": re.sub(r"(.)\1+", r"\1", latin.lower().replace("y", "i"))}
        for arabic, latin in (match.groups() for match in found)
    ]


def describe(site, customer, weight):
    columns = "wrapped_key, record, master_key, last_entry, retention_reason, risk_level, awaits_confirmation"
    [(wrapped, sealed, *facts)] = site.sql(
        f"SELECT {columns} FROM vitakyc.sessions WHERE id = %s", customer.id
    )
    secret = unseal(key_of(site, "master"), wrapped, "session key", customer.id)
    record = json.loads(
        unseal(hmac.digest(secret, framed("encryption"), "sha256"), sealed, "record", customer.id)
    )
    own = ("id", "owner", "opened", "submitted", "holder", "document_number", "phone")
    shared = {name: value for name, value in record.items() if name not in own}
    return {
        **dict(zip(("masterKey", "entry", "reason", "risk", "awaits"), facts)),
        "shared": json.dumps(shared, ensure_ascii=False, separators=(",", ":"))[1:],
        "status": record["status"],
        "product": record["product"],
        "expires": record["expires"] if record["status"] == "needs_resubmission" else -1,
        "weight": weight,
    }


def models(site):
    """Closed cases and open ones, each with its weight. Some mixes of status, risk and product are rare."""

    def case(product="COMPTE_BASIQUE", risk="low"):
        return applicant(site, product, risk_context={"device_risk": risk}).finish()

    def decided(customer, decision, **more):
        ok(decide(customer, decision, **more))
        return customer

    closed = {
        settle(case()): 30_000,
        settle(case("COMPTE_COURANT")): 60_000,
        settle(case("COMPTE_COURANT", "high"), "reject"): 10_000,
        settle(case(risk="high")): 1,
    }
    waiting = {
        case(): 30,
        case("COMPTE_COURANT"): 50,
        decided(case("COMPTE_COURANT"), "approve"): 10,
        decided(case(), "resubmit", steps=["document"]): 10,
    }
    return closed, waiting


@contextlib.contextmanager
def without_indexes(cursor, *tables):
    """Building an index at the end is many times cheaper than keeping it up."""
    cursor.execute(
        """SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', indrelid::regclass, conname),
            format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', indrelid::regclass, conname,
                pg_get_constraintdef(oid))
        FROM pg_index JOIN pg_constraint ON conindid = indexrelid WHERE indrelid = ANY(%(tables)s::regclass[])
        UNION ALL SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
        FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique""",
        {"tables": list(tables)},
    )
    statements = cursor.fetchall()
    cursor.execute("; ".join(drop for drop, _ in statements))
    yield
    cursor.execute("SET maintenance_work_mem = '1GB'; " + "; ".join(create for _, create in statements))


def add_to_index(site, rows):
    def checksum(session, entry):
        numbers = b"".join((8).to_bytes(4) + number.to_bytes(8, signed=True) for number in (entry, 0, -1))
        return int.from_bytes(hashlib.sha256(framed(session) + numbers).digest()[:4])

    with contextlib.closing(sqlite3.connect(f"{site.config}.index/index-1.sqlite")) as index, index:
        index.executemany(
            "INSERT OR IGNORE INTO sessions VALUES (?, ?, 0, NULL, ?)",
            ((session, entry, checksum(session, entry)) for session, entry in rows),
        )


def fill(site, count=1_000_000):
    """Three years of cases, of which the last hundredth is open. The running `site` is stopped meanwhile."""
    closed, waiting = ([describe(site, *model) for model in group.items()] for group in models(site))
    site.stop()
    plan = {
        "count": count,
        "open": count // 100,
        "start": int(time.time() * 1000) - THREE_YEARS,
        "step": THREE_YEARS // (count + 1),
        "closed": closed,
        "waiting": waiting,
        **{file: names(file) for file in ("men", "women", "families")},
        **{name: base64.b64encode(key_of(site, name)).decode() for name in ("master", "integrity", "lookup")},
    }
    with contextlib.closing(psycopg2.connect(site.admin_url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        with without_indexes(cursor, "vitakyc.sessions", "vitakyc.marks"):
            for table, columns in (("sessions", COLUMNS), ("marks", "")):
                with subprocess.Popen(
                    go_tool("copier"), stdin=subprocess.PIPE, stdout=subprocess.PIPE
                ) as copier:
                    copier.stdin.write(json.dumps({**plan, "table": table}).encode())
                    copier.stdin.close()
                    cursor.copy_expert(
                        f"COPY vitakyc.{table} {columns} FROM STDIN BINARY", copier.stdout, 1 << 20
                    )
                assert copier.returncode == 0
        # Autovacuum would have done this over the years.
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("SELECT id, last_entry FROM vitakyc.sessions ORDER BY id")
        add_to_index(site, cursor)
    site.start()
