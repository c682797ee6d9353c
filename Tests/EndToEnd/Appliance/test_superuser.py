"""A PostgreSQL superuser, with triggers off, against the log and cases: see docs/auditor/threat-model.md."""
import base64

import pytest

from support import IDENTITY, ok, refused, tlog, wait_for
from support.operations import (
    approve, back_up, check, findings, hold, keep_row, new_case, propose, read_case, restore, retention,
    sealed_lines, tamper, wait_until_ready, wait_until_sealed, withdraw)

EDIT = "UPDATE audit_entries SET line = replace(line, '\"customer\"', '\"system\"') WHERE index = 3"


@pytest.fixture
def site(new_appliance):
    """Three cases of six entries each, so that the tree has a stored hash."""
    site = new_appliance()
    site.cases = [new_case(site) for _ in range(3)]
    wait_until_sealed(site)
    return site


def assert_halted(site, *words):
    refused(site.customer().open(), 503)
    refused(site.caller("monitor").get("/readyz"), 503)
    site.wait_for_record("E_INTEGRITY", *words)


def assert_refused_with_alert(site, reply, customer):
    refused(reply, 503)
    site.wait_for_record("E_INTEGRITY", customer.id)
    assert customer.entries("security.alert")[-1]["data"]["code"] == "E_INTEGRITY"


def cases_at_fault(site):
    return {finding["case"] for finding in findings(site)}


@pytest.mark.parametrize("statement, entry, halts", [
    pytest.param(EDIT, 3, False, id="edit"),
    pytest.param("DELETE FROM audit_entries WHERE index = 3", 3, False, id="delete"),
    pytest.param("""UPDATE audit_entries SET line = other.line FROM audit_entries AS other
        WHERE audit_entries.index IN (3, 4) AND other.index = 7 - audit_entries.index""",
                 3, False, id="swap"),
    pytest.param("UPDATE audit_entries SET session = NULL WHERE index = 3", 3, False, id="misfile"),
    pytest.param("UPDATE audit_subtrees SET hash = sha256(hash)", 0, False, id="edit a stored hash"),
    pytest.param("INSERT INTO audit_entries VALUES (-1, '{}')", 0, False, id="insert before"),
    pytest.param("""UPDATE audit_entries SET index = index + 1000 WHERE index >= 3;
        UPDATE audit_entries SET index = index - 999 WHERE index >= 3;
        INSERT INTO audit_entries VALUES (3, '{}')""", 3, True, id="insert between"),
    pytest.param("INSERT INTO audit_entries VALUES (5000, '{}')", 5000, True, id="insert after"),
    pytest.param("DELETE FROM audit_entries WHERE index >= 15", 15, True, id="cut the end"),
    pytest.param("TRUNCATE audit_entries, audit_subtrees", 0, True, id="truncate"),
    pytest.param("TRUNCATE audit_entries, audit_subtrees, audit_head", 0, True, id="truncate with head"),
])
def test_a_change_to_the_log_is_named_and_can_be_undone(site, statement, entry, halts):
    genuine = site.lines()
    tamper(site, statement)
    assert [finding["entry"] for finding in findings(site) if "entry" in finding][0] == entry
    if halts:
        assert_halted(site)
    assert restore(site)["changed"]
    assert site.lines()[:len(genuine)] == genuine
    wait_until_ready(site)
    ok(read_case(site, site.cases[0]))
    check(site)


def test_recomputed_hashes_lack_the_signature(site):
    tamper(site, EDIT)
    lines = site.lines()
    assert 16 <= len(lines) < 32
    peaks, rest = b"", lines
    while rest:
        size = 1 << len(rest).bit_length() - 1
        peaks, rest = peaks + tlog.root(rest[:size]), rest[size:]
    tamper(site, """
        UPDATE audit_subtrees SET hash = %s;
        UPDATE audit_head SET peaks = %s,
          checkpoint = replace(checkpoint, split_part(checkpoint, e'\\n', 3), %s)
        """, tlog.root(lines[:16]), peaks, base64.b64encode(tlog.root(lines)).decode())
    assert_halted(site, "not signed")
    assert 3 in [finding.get("entry") for finding in findings(site)]


def test_an_edited_submission_gets_no_receipt(site):
    case = site.cases[0]
    tamper(site, "UPDATE audit_entries SET line = replace(line, 'BASIQUE', 'COURANT') WHERE index = %s",
           case.entries("session.submitted")[0]["index"])
    assert_refused_with_alert(site, case.http.get(f"{case.path}/receipt"), case)


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "stopped"])
def test_a_rollback_of_the_whole_database_halts_writes(site, is_running):
    roll_back, size = back_up(site), len(site.lines())
    new_case(site)
    wait_until_sealed(site)
    if not is_running:
        site.stop()
    roll_back()
    if not is_running:
        site.start()
    site.wait_for_record("E_INTEGRITY", "rolled back")
    assert_halted(site)
    refused(read_case(site, site.cases[0]), 503)
    refused(site.caller("core").get("/kyc/v1/audit/checkpoint"), 503)
    finding, = findings(site)
    assert "rolled back" in finding["finding"] and finding["entry"] == size == len(site.lines())


@pytest.mark.parametrize("change", [
    "status = 'approved'", "product_code = 'COMPTE_COURANT'", "submitted_at = 'infinity'",
    "retention_reason = 'abandoned', retention_start = '2000-01-01'", "master_key = 'other'",
], ids=lambda change: change.split()[0])
def test_an_edited_case_is_never_served(site, change):
    forged, sound, _ = site.cases
    tamper(site, f"UPDATE sessions SET {change} WHERE id = %s", forged.id)
    assert_refused_with_alert(site, read_case(site, forged), forged)
    refused(forged.http.get(forged.path), 503)
    listed = [item["id"] for item in ok(site.caller("core").get("/kyc/v1/cases"))["items"]]
    assert sound.id in listed and forged.id not in listed
    assert cases_at_fault(site) == {forged.id}
    assert restore(site, status=1)["cases_forged"] == [forged.id]
    refused(read_case(site, forged), 503)


def test_an_edited_draft_is_not_written_over(site):
    customer = site.customer("COMPTE_BASIQUE").begin()
    tamper(site, "UPDATE sessions SET product_code = 'COMPTE_COURANT' WHERE id = %s", customer.id)
    assert_refused_with_alert(site, customer.put_step("identity", IDENTITY), customer)
    assert cases_at_fault(site) == {customer.id}


@pytest.mark.parametrize("table, key, columns, scope", [
    pytest.param("evidence", "upload", ["bytes"], "true", id="evidence"),
    pytest.param("steps", "session", ["content"], "mine.name = 'identity' AND other.name = 'identity'",
                 id="identities"),
    pytest.param("sessions", "id", ["record", "wrapped_key", "mac", "last_entry"], "true", id="rows"),
    pytest.param("sessions", "id", ["wrapped_key"], "true", id="keys"),
])
def test_nothing_swapped_between_two_customers_is_served(site, table, key, columns, scope):
    *pair, sound = site.cases
    names = tuple(next(iter(case.files)) if key == "upload" else case.id for case in pair)
    tamper(site, f"""
        UPDATE {table} AS mine SET {", ".join(f"{column} = other.{column}" for column in columns)}
        FROM {table} AS other
        WHERE mine.{key} IN %s AND other.{key} IN %s AND mine.{key} <> other.{key} AND {scope}
        """, names, names)
    for case, name in zip(pair, names):
        part = f"/evidence/{name}" if key == "upload" else ""
        assert_refused_with_alert(site, read_case(site, case, part), case)
    ok(read_case(site, sound))
    assert cases_at_fault(site) == {case.id for case in pair}


def test_deleted_evidence_is_refused_and_named(site):
    case = site.cases[0]
    upload, = case.files
    tamper(site, "DELETE FROM evidence WHERE upload = %s", upload)
    assert_refused_with_alert(site, read_case(site, case, f"/evidence/{upload}"), case)
    assert cases_at_fault(site) == {case.id}


def test_a_deleted_case_is_refused_and_named(site):
    case = site.cases[1]
    tamper(site, "DELETE FROM sessions WHERE id = %s", case.id)
    assert_refused_with_alert(site, read_case(site, case), case)
    refused(case.open(), 503)
    assert cases_at_fault(site) == {case.id}


def test_an_older_genuine_row_is_refused_and_named(site):
    customer = site.customer("COMPTE_BASIQUE").begin()
    put_back = keep_row(site, customer)
    ok(customer.post("cancel"))
    put_back()
    assert_refused_with_alert(site, customer.http.get(customer.path), customer)
    refused(customer.put_step("identity", IDENTITY), 503)
    assert cases_at_fault(site) == {customer.id}


def test_a_row_from_before_a_hidden_hold_is_not_erased(new_appliance):
    site = new_appliance({"retention": {"abandoned_days": 0}})
    customer = site.customer().begin()
    ok(customer.post("cancel"))
    proposal = propose(site)
    put_back = keep_row(site, customer)
    ok(hold(site, customer))
    put_back()
    assert cases_at_fault(site) == {customer.id}
    tamper(site, "UPDATE audit_entries SET session = NULL, type = NULL WHERE type = 'hold.placed'")
    assert_refused_with_alert(site, approve(site, proposal), customer)
    refused(site.caller("core").post(f"{customer.path}/consent-withdrawal"), 503)
    assert restore(site)["cases_behind"] == [customer.id]
    assert retention(site, customer)["held_since"]
    check(site)


def test_a_session_cannot_be_slipped_into_a_purge(site):
    due, victim, _ = site.cases
    withdraw(site, due)
    proposal = propose(site)
    withdraw(site, victim)
    genuine = site.lines()
    tamper(site, "UPDATE audit_entries SET line = replace(line, %s, %s) WHERE type = 'purge.proposed'",
           due.id, victim.id)
    refused(approve(site, proposal), 503)
    site.wait_for_record("E_INTEGRITY")
    assert retention(site, victim)["status"] == "cancelled"
    # Even if it was edited before it could be sealed, the appliance seals the line that it signed.
    wait_for(lambda: sealed_lines(site)[:len(genuine)] == genuine, "the sealed copy")
    assert findings(site)[0]["entry"] == site.entries("purge.proposed")[0]["index"]
