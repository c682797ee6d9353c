"""What a hold keeps of a draft, and that its customer cannot tell."""
import json
import re

import pytest

from support import ok, refused, wait_for
from support.cases import applicant, case_of
from support.exports import Export
from support.operations import check, erase, hold, read_case, wait_until_emptied


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


def stored_files(site, customer):
    rows = site.sql("SELECT upload FROM vitakyc.evidence WHERE upload = ANY(%s)", list(customer.files))
    return {upload for upload, in rows}


def change_of_mind(site, *, is_held):
    """Gives the customer, her first document, and all that she is answered on the way."""
    customer = applicant(site, given_name="Première").complete("document")
    first, = customer.files
    if is_held:
        ok(hold(site, customer))
    customer.complete("identity", given_name="Seconde", document_type="cin", document_number="04815260")
    replies = [
        customer.http.get(f"{customer.path}/steps/document?earlier=true"), customer.delete_upload(first),
        customer.head_upload(first), customer.put_step("document", {"front": first})]
    return customer, first, [reply.status_code for reply in replies]


def test_a_hold_keeps_what_a_draft_replaces_and_deletes_until_its_erasure(site, folder):
    customer, first, _ = change_of_mind(site, is_held=True)
    ok(hold(site, customer, "DELETE"))
    case = case_of(customer.finish())
    assert [each["given_name"] for each in (*case["earlier_identities"], case["identity"])] == [
        "Première", "Seconde"]
    assert [file["id"] for file in case["evidence"] if file["superseded"]] == [first]
    free, gone, _ = change_of_mind(site, is_held=False)
    wait_for(lambda: gone not in stored_files(site, free), "a sweep")
    assert read_case(site, customer, f"/evidence/{first}").content == customer.files[first]

    export = Export.make(site, folder / "case", "--case", customer.id)
    export.verify()
    assert any(f"document-{first}" in name for name in export.files())
    check(site)
    erase(site, customer)
    wait_until_emptied(site, customer)


def test_neither_her_answers_nor_her_copy_tell_the_customer_of_a_hold(site, folder):
    seen = []
    for is_held in (True, False):
        customer, _, answers = change_of_mind(site, is_held=is_held)
        ok(customer.post("cancel"))
        copy = Export.make(site, folder / customer.id, "--case", customer.id, "--for-customer")
        copy.verify()
        assert "held" not in json.dumps(copy.entries())
        fields = [(entry["type"], sorted(entry["data"])) for entry in copy.entries()]
        seen.append((answers, fields, [re.sub("upl_[0-9a-f]+", "", name) for name in copy.files()]))
    assert seen[0] == seen[1]
    assert seen[0][1][-1][0] == "session.cancelled"


def test_a_file_that_no_step_names_goes_once_the_case_is_checked(site):
    customer = applicant(site)
    spare = customer.upload()
    customer.finish()
    wait_for(lambda: stored_files(site, customer) == customer.files.keys() - {spare}, "the sweep")
    assert customer.entries("checks.completed")[0]["data"]["discarded"] == [spare]
    refused(read_case(site, customer, f"/evidence/{spare}"), 404)
    check(site)
