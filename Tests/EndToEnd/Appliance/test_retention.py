"""Retention clocks, legal holds and purges."""
import datetime

import pytest

from support import ok, refused, tlog, wait_for
from support.cases import applicant, decide, flags_of, load_list, settle
from support.operations import (
    PURGES, approve, check, erase, hold, new_case, propose, read_case, receipt, retention, wait_until_emptied,
    withdraw)


@pytest.fixture
def site(new_appliance):
    return new_appliance()


def end_relationship(site, customer, body=None):
    return site.caller("core").post(f"/kyc/v1/cases/{customer.id}/relationship-end", body)


def days_ago(days):
    return {"date": str(datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days))}


def test_abandoned_drafts_fall_due_after_the_configured_days(new_appliance):
    site = new_appliance({"onboarding": {"draft_seconds": 2}})
    expired, cancelled = site.customer().begin(), site.customer().begin()
    ok(cancelled.post("cancel"))
    assert retention(site, expired)["reason"] is None
    wait_for(lambda: expired.entries("session.expired"), "the draft to expire")
    assert [retention(site, each)["reason"] for each in (expired, cancelled)] == ["abandoned"] * 2
    refused(site.staff("compliance").post(PURGES), 409)
    site.stop().configure({"retention": {"abandoned_days": 0}}).start()
    assert set(propose(site)["sessions"]) == {expired.id, cancelled.id}


def test_a_withdrawal_ends_the_application_and_is_due_at_once(site):
    draft, case = site.customer().begin(), new_case(site)
    for customer in (draft, case):
        state = withdraw(site, customer)
        assert (state["status"], state["reason"], state["due"]) == ("cancelled", "consent_withdrawn", True)
        assert withdraw(site, customer) == state
        assert [entry["actor"] for entry in customer.entries("consent.withdrawn")] == ["core"]
    refused(draft.put_step("identity", draft.valid_body("identity")), 409)
    refused(site.caller("core").post("/kyc/v1/sessions/unknown/consent-withdrawal"), 404)


def test_only_an_approved_relationship_ends_and_never_before_it_began(site):
    case, draft = new_case(site), site.customer().begin()
    refused(end_relationship(site, draft), 404)
    refused(end_relationship(site, case), 409)
    settle(case)
    for body in (days_ago(-3), days_ago(2), {"date": "1970-01-01"}, {"date": "2026-02-30"}, {"date": 2016}):
        refused(end_relationship(site, case, body), 422, field="date")
    refused(end_relationship(site, case, {"dat": "2026-01-01"}), 422, field="dat")
    for body in (days_ago(0), days_ago(0), None):
        assert not ok(end_relationship(site, case, body))["due"]
    assert len(case.entries("relationship.ended")) == 1
    assert not withdraw(site, case)["due"]

    ended = settle(new_case(site))
    ok(end_relationship(site, ended))
    site.stop().configure({"retention": {"decided_years": 0}}).start()
    assert propose(site)["sessions"] == [ended.id]


def test_a_retracted_end_stops_the_clock_and_catches_up_with_the_lists(site):
    case = settle(applicant(site, family_name="Fictivi", birth_date="1984-03-12").finish())
    ok(end_relationship(site, case))
    load_list(site, ["Yasmine Fictivi;12/03/1984"])
    assert wait_for(lambda: site.entries("rescreening.completed"), "the pass")[0]["data"]["screened"] == 0
    for _ in range(2):
        assert ok(site.caller("core").delete(f"/kyc/v1/cases/{case.id}/relationship-end"))["reason"] is None
    assert len(case.entries("relationship.resumed")) == 1
    wait_for(lambda: flags_of(case)["sanctions"] == "hit", "the hit")


def test_a_hit_a_failure_or_a_decision_is_kept_whatever_the_customer_does(new_appliance):
    site = new_appliance({"retention": {"abandoned_days": 0}})
    load_list(site, ["Yasmine Fictivi;"])
    listed = applicant(site, family_name="Fictivi").finish()
    failed = applicant(site, risk_context={"attestation": "fail"}).finish()
    sent_back, plain = applicant(site).finish(), applicant(site).finish()
    ok(decide(sent_back, "resubmit", steps=["document"]))
    ok(sent_back.post("cancel"))
    assert not retention(site, sent_back)["due"]
    for customer in (listed, failed, sent_back):
        state = withdraw(site, customer)
        assert (state["status"], state["reason"], state["due"]) == ("cancelled", "closed_after_review", False)
    withdraw(site, plain)
    shown, = ok(site.staff("compliance").get(f"{PURGES}/{propose(site)['id']}"))["cases"]
    assert (shown["id"], shown["status"], shown["reason"]) == (plain.id, "cancelled", "consent_withdrawn")
    assert shown["submitted_at"] <= shown["since"] and "card" in [flag["name"] for flag in shown["flags"]]


def test_a_hold_stops_the_clock_even_after_the_proposal(site):
    early, late, free = (new_case(site) for _ in range(3))
    assert ok(hold(site, early)) == ok(hold(site, early))
    assert [withdraw(site, case)["due"] for case in (early, late, free)] == [False, True, True]
    proposal = propose(site)
    assert proposal["sessions"] == [late.id, free.id]
    ok(hold(site, late))
    purge = ok(approve(site, proposal))
    assert (purge["erased"], purge["kept"]) == (
        [{"session": free.id, "reason": "consent_withdrawn"}], [late.id])
    assert ok(read_case(site, late))["identity"]
    refused(hold(site, free), 409)
    assert ok(hold(site, early, "DELETE"))["due"]
    assert [entry["type"] for entry in early.entries() if entry["actor"] == "staff:amel"] == [
        "hold.placed", "hold.released"]
    assert propose(site)["sessions"] == [early.id]


def test_a_purge_takes_two_people_and_leaves_a_manifest(site):
    case, officer = new_case(site), site.staff("compliance")
    withdraw(site, case)
    refused(officer.post(PURGES, {"sessions": ["only-this"]}), 422)
    once = {"Idempotency-Key": "monday"}
    proposal = ok(officer.post(PURGES, headers=once), 201)
    assert ok(officer.post(PURGES, headers=once), 201) == proposal
    path = f"{PURGES}/{proposal['id']}"
    for person in (officer, site.staff("agent", "supervisor", "auditor", sub="karim")):
        refused(person.post(f"{path}/approval"), 403, "E_ROLE_FORBIDDEN")
    refused(site.caller("core").post(f"{path}/approval"), 403, "E_CALLER_FORBIDDEN")
    refused(officer.get(f"{path}/manifest"), 409)
    refused(officer.get(f"{PURGES}/prg_unknown"), 404)
    assert retention(site, case)["purge"] is None

    purge = ok(approve(site, proposal))
    assert ok(approve(site, proposal)) == ok(officer.get(path)) == purge
    assert ok(officer.get(PURGES))["items"] == [purge] and purge["status"] == "completed"
    assert tlog.receipt(ok(officer.get(f"{path}/manifest")), site.audit_key)["data"] == {
        "purge": purge["id"], "proposed_by": "staff:amel", "approved_by": "staff:karim",
        "erased": [{"session": case.id, "reason": "consent_withdrawn"}], "kept": []}
    assert [entry["type"] for entry in site.entries()[-4:]] == [
        "purge.proposed", "purge.approved", "session.erased", "purge.completed"]


def test_erasure_destroys_the_key_and_the_evidence_and_the_log_still_verifies(site):
    case, other = applicant(site), new_case(site)
    unfinished = case.create_upload(10_000)
    ok(case.patch_upload(unfinished, 0, next(iter(other.files.values()))[:1000]), 204)
    upload, = case.finish().files
    case.files[unfinished] = None
    secrets = "SELECT wrapped_key, owner_digest FROM vitakyc.sessions WHERE id = %s"
    (key, owner), = site.sql(secrets, case.id)
    before = site.lines()
    erase(site, case)

    wait_until_emptied(site, case)
    assert not site.sql(
        "SELECT FROM vitakyc.sessions WHERE wrapped_key = %s OR owner_digest = %s", key, owner)
    view = ok(read_case(site, case))
    assert (view["status"], view["sub"], view["identity"], view["evidence"]) == ("erased", None, None, [])
    refused(read_case(site, case, f"/evidence/{upload}"), 404)
    assert ok(case.open())["status"] == "erased"
    assert site.lines()[:len(before)] == before
    assert tlog.receipt(receipt(case), site.audit_key)["session"] == case.id
    assert ok(read_case(site, other))["identity"] and check(site)["files"] == 1

    # The row that is left is under another key, and not under the old one wrapped anew.
    site.sql("UPDATE vitakyc.sessions SET wrapped_key = %s WHERE id = %s", key, case.id)
    refused(read_case(site, case), 503)
