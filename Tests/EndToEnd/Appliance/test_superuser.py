"""A PostgreSQL superuser, with triggers off, against the log and cases: see docs/auditor/threat-model.md."""
import base64

import pytest

from support import ok, refused, tlog
from support.operations import (
    back_up, check, findings, new_case, read_case, restore, tamper, wait_until_ready, wait_until_sealed)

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


def test_a_change_to_the_log_is_named_and_can_be_undone(site):
    genuine = site.lines()
    tamper(site, "DELETE FROM audit_entries WHERE index >= 15")
    assert [finding["entry"] for finding in findings(site) if "entry" in finding][0] == 15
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


def test_a_rollback_of_the_whole_database_halts_writes(site):
    roll_back, size = back_up(site), len(site.lines())
    new_case(site)
    wait_until_sealed(site)
    site.stop()
    roll_back()
    site.start()
    site.wait_for_record("E_INTEGRITY", "rolled back")
    assert_halted(site)
    refused(read_case(site, site.cases[0]), 503)
    refused(site.caller("core").get("/kyc/v1/audit/checkpoint"), 503)
    finding, = findings(site)
    assert "rolled back" in finding["finding"] and finding["entry"] == size == len(site.lines())


def test_an_edited_case_is_never_served(site):
    forged, sound, _ = site.cases
    tamper(site, "UPDATE sessions SET status = 'approved' WHERE id = %s", forged.id)
    assert_refused_with_alert(site, read_case(site, forged), forged)
    refused(forged.http.get(forged.path), 503)
    listed = [item["id"] for item in ok(site.caller("core").get("/kyc/v1/cases"))["items"]]
    assert sound.id in listed and forged.id not in listed
    assert cases_at_fault(site) == {forged.id}
    assert restore(site, status=1)["cases_forged"] == [forged.id]
    refused(read_case(site, forged), 503)


def test_deleted_evidence_is_refused_and_named(site):
    case = site.cases[0]
    upload, = case.files
    tamper(site, "DELETE FROM evidence WHERE upload = %s", upload)
    assert_refused_with_alert(site, read_case(site, case, f"/evidence/{upload}"), case)
    assert cases_at_fault(site) == {case.id}
