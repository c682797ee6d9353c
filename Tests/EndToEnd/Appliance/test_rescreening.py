"""A hit at the submission, and one that a later list brings."""
import json

import pytest

from support import ok, refused, wait_for
from support.cases import FeedReader, applicant, case_of, check_of, confirm, decide, load_list, settle
from support.exports import readable

STRANGER = "Salma Bent Hédi Imaginari;1979"
LISTED = "Mohamed Ben Ali Fictivi;12/03/1984"
DECLARED = {"given_name": "Muhammad", "family_name": "Fictivi", "birth_date": "1984-03-12"}


def rescreen(site, rows):
    """Loads a list, and gives what the pass over the cases reported."""
    before = len(site.entries("rescreening.completed"))
    load_list(site, rows)
    return wait_for(lambda: site.entries("rescreening.completed")[before:], "the rescreening")[0]["data"]


def test_the_customer_never_learns_of_a_hit(new_appliance, folder):
    site = new_appliance()
    rescreen(site, [STRANGER, LISTED])
    clean, listed = applicant(site).finish(), applicant(site, **DECLARED).finish()
    assert (check_of(clean, "sanctions")["result"], check_of(listed, "sanctions")["result"]) == (
        "pass",
        "fail",
    )
    assert case_of(listed)["risk"]["level"] == "PROHIBITED"
    assert list(listed.entries("checks.completed")[0]["data"]["lists"]) == ["national"]
    unique = {"id": None, "expires_at": None}
    assert {**listed.session(), **unique} == {**clean.session(), **unique}

    settle(listed, "reject", reason="Inscrit sur la liste de sanctions")
    site.command("audit", "export", "--out", folder / "copy", "--case", listed.id, "--for-customer")
    seen = [json.dumps(listed.session()).encode(), listed.http.get(f"{listed.path}/receipt").content]
    seen += [readable(file) for file in (folder / "copy").rglob("*") if file.is_file()]
    # The staff's report shows that the search sees into a PDF.
    site.command("audit", "export", "--out", folder / "whole", "--case", listed.id)
    checked = "contrôles effectués".encode()
    assert checked in readable(folder / "whole/rapport.pdf").lower()
    telling = [b"sanction", b"prohibited", b"correspondance", checked]
    assert [word for word in telling if any(word in text.lower() for text in seen)] == []
    assert "Fictivi" not in "".join(site.lines()) + site.log_file.read_text()


def test_a_new_list_finds_an_approved_customer_once(new_appliance):
    site = new_appliance()
    new_appliance(beside=site)
    rescreen(site, [STRANGER])
    clean, listed = settle(applicant(site).finish()), settle(applicant(site, **DECLARED).finish())
    turned_down = settle(applicant(site, **DECLARED).finish(), "reject")
    feed, told = FeedReader(site).catch_up(), listed.session()
    feed.items.clear()

    report = rescreen(site, [STRANGER, LISTED])
    assert (report["screened"], report["hits"]) == (2, 1)
    assert (check_of(listed, "sanctions")["result"], case_of(listed)["risk"]["level"]) == (
        "fail",
        "PROHIBITED",
    )
    assert (listed.session(), case_of(listed)["confirmed_by"]) == (told, "sami")
    assert rescreen(site, [LISTED, "Autre Personne Inventée;1950", STRANGER])["hits"] == 0
    feed.catch_up()
    assert [(item["type"], item["case"], item["status"]) for item in feed.items] == [
        ("sanctions.hit", listed.id, "approved")
    ]
    assert clean.entries("sanctions.hit") == turned_down.entries("sanctions.hit") == []
    site.command("audit", "check")


def test_a_hit_voids_a_decision_that_waits_and_a_first_list_screens_the_queue(new_appliance):
    site = new_appliance()
    clean, listed = applicant(site).finish(), applicant(site, **DECLARED).finish()
    ok(decide(listed, "approve"))
    rescreen(site, [LISTED])
    refused(confirm(listed), 409)
    assert (case_of(listed)["decision"], check_of(clean, "sanctions")["result"]) == (None, "pass")
    assert FeedReader(site).catch_up().of(clean) == ["submitted", "in_review"]
    settle(listed, "reject")


def test_a_forged_row_hides_no_other_case_and_is_screened_once_it_is_mended(new_appliance):
    site = new_appliance()
    rescreen(site, [STRANGER])
    forged, listed = (settle(applicant(site, **DECLARED).finish()) for _ in range(2))
    site.sql("UPDATE vitakyc.sessions SET status = 'rejected' WHERE id = %s", forged.id)
    site.sql("UPDATE vitakyc.rescreening SET progress = 'done', claimed_until = now() + interval '1 year'")
    wait_for(lambda: len(site.entries("rescreening.completed")) == 2, "the pass to be made again")
    report = rescreen(site, [STRANGER, LISTED])
    assert (report["hits"], report["unreadable"]) == (1, 1)
    assert len(listed.entries("sanctions.hit")) == 1
    site.wait_for_record("E_INTEGRITY", forged.id)
    site.sql("UPDATE vitakyc.sessions SET status = 'approved' WHERE id = %s", forged.id)
    wait_for(lambda: forged.entries("sanctions.hit"), "the hit")


def test_a_confirmation_does_not_get_ahead_of_the_pass(new_appliance):
    site = new_appliance()
    rescreen(site, [STRANGER])
    listed = applicant(site, **DECLARED).finish()
    ok(decide(listed, "approve"))
    site.sql(f"REVOKE UPDATE ON vitakyc.rescreening FROM {site.database}_daemon")
    load_list(site, [STRANGER, LISTED])
    refused(confirm(listed), 409)
    assert (len(listed.entries("sanctions.hit")), len(site.entries("rescreening.completed"))) == (1, 1)
    assert case_of(listed)["decisions"][0]["lapsed"]


@pytest.mark.slow
def test_a_list_that_changes_during_a_pass_still_reaches_every_case(new_appliance):
    site = new_appliance()
    first, last = (site.customer("COMPTE_BASIQUE", session=name).begin() for name in ("a", "z"))
    for customer in (first, last):
        customer.complete("identity", **DECLARED).finish()
    for number in range(250):
        ok(site.customer(session=f"m{number}").open(), 201)
    # The first pass stops after one page, since it cannot log its end.
    site.sql("ALTER TABLE vitakyc.audit_entries ADD CONSTRAINT stop CHECK (type <> 'rescreening.completed')")
    load_list(site, [STRANGER])
    site.wait_for_record("store.unavailable")
    site.stop().sql("ALTER TABLE vitakyc.audit_entries DROP CONSTRAINT stop")
    site.sql("UPDATE vitakyc.rescreening SET claimed_until = now()")
    load_list(site, [STRANGER, LISTED])
    site.start()
    report = wait_for(lambda: site.entries("rescreening.completed"), "the rescreening")[0]["data"]
    assert (report["screened"], report["hits"]) == (2, 2)
    assert [entry["session"] for entry in site.entries("sanctions.hit")] == ["z", "a"]


def test_a_hit_is_not_shed_by_another_name_after_being_sent_back(new_appliance):
    site = new_appliance()
    rescreen(site, [LISTED])
    listed = applicant(site, **DECLARED).finish()
    ok(decide(listed, "resubmit", steps=["document"]))
    listed.complete("identity", **{**listed.identity, "given_name": "Karim", "family_name": "Autre"}).finish()
    assert check_of(listed, "sanctions")["code"] == "earlier_hit"
    assert [earlier["risk"]["level"] for earlier in case_of(listed)["earlier_checks"]] == ["PROHIBITED"]
    ok(decide(listed, "resubmit", steps=["document"]))
    listed.complete("identity", **{**listed.identity, "given_name": "M", "family_name": "F"}).finish()
    check = check_of(listed, "sanctions")
    assert check["code"] == "earlier_hit" and "aucun mot à comparer" in check["reason"]
