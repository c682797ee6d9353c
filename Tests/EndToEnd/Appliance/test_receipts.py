"""Receipts and checkpoints, verified with the public key alone."""
import pytest

from support import ok, refused, tlog
from support.operations import new_case, receipt, sealed_lines

CHECKPOINT = "/kyc/v1/audit/checkpoint"


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


def test_an_empty_log_has_a_checkpoint(new_appliance):
    site = new_appliance()
    assert tlog.checkpoint(site.caller("core").get(CHECKPOINT).text, site.audit_key) == (0, tlog.root([]))


def test_a_receipt_proves_the_sealed_submission_as_the_tree_grows(site):
    cases = []
    for _ in range(6):
        cases.append(new_case(site))
        for case in (cases[-1], cases[0]):
            given = receipt(case)
            assert [tlog.receipt(given, site.audit_key)] == case.entries("session.submitted")
            assert given["entry"] in sealed_lines(site)


def test_a_receipt_holds_for_no_other_entry_or_key(site, demo):
    given = receipt(new_case(site))
    with pytest.raises(AssertionError):
        tlog.receipt({**given, "entry": given["entry"].replace("BASIQUE", "COURANT")}, site.audit_key)
    with pytest.raises(AssertionError):
        tlog.receipt(given, demo.audit_key)


def test_a_receipt_is_for_the_owner_of_a_submitted_session(site):
    draft, case = site.customer().begin(), new_case(site)
    refused(draft.http.get(f"{draft.path}/receipt"), 409)
    refused(draft.http.get(f"{case.path}/receipt"), 403, "E_USER_MISMATCH")


def test_the_checkpoint_covers_all_that_was_acknowledged_and_is_sealed(site):
    for reader in (site.caller("core"), site.staff("auditor"), site.staff("compliance")):
        site.customer().begin()
        reply = reader.get(CHECKPOINT)
        ok(reply)
        lines = sealed_lines(site)
        assert lines == site.lines()
        assert tlog.checkpoint(reply.text, site.audit_key) == (len(lines), tlog.root(lines))
    refused(site.staff("agent").get(CHECKPOINT), 403, "E_ROLE_FORBIDDEN")
    refused(site.customer().http.get(CHECKPOINT), 403, "E_CALLER_FORBIDDEN")
