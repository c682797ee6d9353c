"""Retention clocks, legal holds and purges."""
import datetime

import pytest

from support import ok, refused, tlog
from support.cases import applicant, decide, load_list, settle
from support.operations import PURGES, approve, new_case, propose, retention, withdraw


@pytest.fixture
def site(new_appliance):
    return new_appliance()


def end_relationship(site, customer, body=None):
    return site.caller("core").post(f"/kyc/v1/cases/{customer.id}/relationship-end", body)


def days_ago(days):
    return {"date": str(datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days))}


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
    assert ok(site.caller("core").delete(f"/kyc/v1/cases/{case.id}/relationship-end"))["reason"] is None
    site.stop().configure({"retention": {"decided_years": 0}}).start()
    assert propose(site)["sessions"] == [ended.id]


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
