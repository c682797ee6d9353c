"""A hit at the submission, and one that a later list brings."""
import json

from support import ok, refused, wait_for
from support.cases import FeedReader, applicant, case_of, check_of, confirm, decide, load_list, settle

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
    seen += [file.read_bytes() for file in (folder / "copy").rglob("*") if file.is_file()]
    assert not [text for text in seen if b"sanction" in text or b"PROHIBITED" in text]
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


def test_a_forged_row_or_progress_does_not_hide_the_other_cases(new_appliance):
    site = new_appliance()
    rescreen(site, [STRANGER])
    forged, listed = (settle(applicant(site, **DECLARED).finish()) for _ in range(2))
    site.sql("UPDATE vitakyc.sessions SET status = 'rejected' WHERE id = %s", forged.id)
    site.sql("UPDATE vitakyc.rescreening SET claimed_until = now() + interval '1 year'")
    report = rescreen(site, [STRANGER, LISTED])
    assert (report["hits"], report["unreadable"]) == (1, 1)
    assert len(listed.entries("sanctions.hit")) == 1
    site.wait_for_record("E_INTEGRITY", forged.id)
