"""The identity step, as people really type it."""
import datetime
import json

import pytest

from support import IDENTITY, ok, refused


@pytest.fixture(scope="module")
def customer(unmetered):
    return unmetered.customer().begin()


def kept(customer, **fields):
    return ok(customer.complete("identity", **fields).get_step("identity"))


def test_typed_text_is_kept_in_one_spelling(customer):
    """Tests/Unit/Onboarding/IdentityTests.swift has the other spellings, and what is refused."""
    typed = {"document_number": "٠٤٨١٥٢٦٠", "phone": "20 123 456", "family_name": "Ben Sai\u0308d"}
    stored = kept(customer, document_type="cin", **typed)
    assert [stored[field] for field in typed] == ["04815260", "+21620123456", "Ben Sa\u00efd"]


def test_the_same_text_in_another_form_is_no_change(customer):
    customer.complete("identity", family_name="Ben Saïd", phone="20123456")
    before = customer.entries()
    customer.complete("identity", family_name=" Ben Sai\u0308d ", phone="+216 20 123 456")
    assert customer.entries() == before


def test_every_optional_field_is_kept(customer):
    fields = {
        "phone": "+21620123456", "email": "yasmine+kyc@mail.test", "address": "12, rue d'Alger, 1000 Tunis",
        "birth_place": "Béja", "profession": "Ingénieure", "source_of_funds": "Salaire", "pep": False,
        "given_name_ar": "ياسمين", "family_name_ar": "الطرابلسي",
    }
    assert kept(customer, **fields) == {**IDENTITY, **fields}


@pytest.mark.parametrize(
    "spelling", [rb"\u0000", b"\0", rb"\ud800", rb"\udc00x", b"\xff", b"\xc0\xaf", b"\xed\xa0\x80"])
@pytest.mark.parametrize("field", ["family_name", "address"])
def test_text_that_cannot_be_stored_is_refused(customer, field, spelling):
    body = json.dumps({**IDENTITY, field: "Ben@Said"}).encode().replace(b"@", spelling)
    assert customer.http.put(f"{customer.path}/steps/identity", data=body).status_code in (400, 422)


def test_a_bad_field_is_named(customer):
    refused(customer.put_step("identity", {**IDENTITY, "nationality": "TUN"}), 422, field="nationality")


def test_every_bad_field_is_named_at_once(customer):
    problem = refused(customer.put_step("identity", {}), 422)
    assert {error["field"] for error in problem["errors"]} == set(IDENTITY)


def test_a_minor_is_refused(customer):
    def born(days_ago):
        day = datetime.date.today() - datetime.timedelta(days=days_ago)
        return customer.put_step("identity", {**IDENTITY, "birth_date": day.isoformat()})
    refused(born(18 * 365), 422, field="birth_date")
    ok(born(18 * 365 + 7))
