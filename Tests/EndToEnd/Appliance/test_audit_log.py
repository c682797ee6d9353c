"""The audit log as it stands in the database."""
import json
import re

import psycopg2
import pytest

from support import ok, refused
from support.site import sql


@pytest.fixture(scope="module")
def site(module_appliance):
    """An appliance that has seen a little of everything."""
    site = module_appliance()
    case, cancelled = site.customer().begin(), site.customer().begin()
    ok(site.staff("agent").get(f"/kyc/v1/cases/{case.finish().id}"))
    ok(cancelled.post("cancel"))
    refused(case.http.with_token("forged").get(case.path), 401, "E_AUTH_INVALID")
    site.export(site.folder / "export")
    return site


def test_entries_have_one_shape_and_no_gap(site):
    rows = site.sql("SELECT index, session, line FROM vitakyc.audit_entries ORDER BY index")
    assert len(rows) > 15
    for position, (index, session, line) in enumerate(rows):
        entry = json.loads(line)
        assert "\n" not in line
        assert (position, session) == (index, entry.get("session")) and index == entry["index"]
        assert set(entry) - {"session", "prev", "state"} == {"index", "time", "type", "actor", "data"}
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", entry["time"])
        assert entry["actor"] in ("customer", "system", "gateway", "staff:amel")
    times = [entry["time"] for entry in site.entries()]
    assert times == sorted(times)


def test_each_change_names_the_one_before(site):
    last = {}
    changes = [entry for entry in site.entries() if "state" in entry]
    for entry in changes:
        assert entry.get("prev") == last.get(entry["session"])
        last[entry["session"]] = entry["index"]
    assert len(last) == 2
    assert len({entry["state"] for entry in changes}) == len(changes)
    assert {"session.opened", "step.recorded", "session.submitted"} <= {entry["type"] for entry in changes}


def test_each_act_writes_exactly_one_entry(demo):
    customer = demo.customer("COMPTE_BASIQUE").onboard()
    customer.session()
    ok(customer.open())
    refused(customer.post("cancel"), 409)
    acts = [(entry["type"], entry["actor"]) for entry in customer.entries() if entry["actor"] != "system"]
    assert acts == [
        (kind, "customer") for kind in (
            "session.opened", "step.recorded", "step.recorded", "upload.completed", "step.recorded",
            "session.submitted")]


def test_the_same_identity_leaves_different_digests(demo):
    digests = [
        set(re.findall(
            r"[\w+/-]{43,}", json.dumps(demo.customer().begin().complete("identity").entries()[-1])))
        for _ in range(2)]
    assert digests[0] and not digests[0] & digests[1]


@pytest.mark.parametrize("role", ["daemon_url", "owner_url", "admin_url"])
@pytest.mark.parametrize("statement", [
    "UPDATE vitakyc.audit_entries SET line = '{}' WHERE index = 1",
    "DELETE FROM vitakyc.audit_entries WHERE index = 1",
    "TRUNCATE vitakyc.audit_entries CASCADE",
], ids=lambda statement: statement.split()[0])
def test_the_log_is_append_only(site, role, statement):
    before = site.lines()
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        sql(getattr(site, role), statement)
    assert site.lines()[:len(before)] == before


@pytest.mark.parametrize("statement", [
    "ALTER TABLE vitakyc.audit_entries DISABLE TRIGGER USER", "DROP TABLE vitakyc.audit_entries CASCADE",
    "CREATE TABLE vitakyc.mine (a int)", "SET session_replication_role = replica",
], ids=lambda statement: statement.split()[0])
def test_the_daemons_role_cannot_lift_the_guards(site, statement):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        sql(site.daemon_url, statement)


def test_the_daemons_role_owns_nothing(demo, site):
    for running in (demo, site):
        ok(running.caller("monitor").get("/readyz"))
        assert running.sql("""
            SELECT DISTINCT rolsuper OR rolcreaterole OR rolcreatedb,
              (SELECT count(*) FROM pg_shdepend WHERE refobjid = usesysid AND deptype = 'o')
            FROM pg_stat_activity JOIN pg_roles ON oid = usesysid
            WHERE datname = current_database() AND application_name = 'vitakyc'""") == [(False, 0)]
