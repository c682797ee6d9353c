"""A hit at the submission, and one that a later list brings."""
import json

import pytest

from support import ok, wait_for
from support.cases import applicant, case_of, check_of, load_list, settle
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
