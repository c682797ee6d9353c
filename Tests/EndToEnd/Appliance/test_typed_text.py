"""The identity step, as people really type it."""
import datetime
import json
import unicodedata

import pytest

from support import IDENTITY, ok, refused


@pytest.fixture(scope="module")
def customer(unmetered):
    return unmetered.customer().begin()


def kept(customer, **fields):
    return ok(customer.complete("identity", **fields).get_step("identity"))


@pytest.mark.parametrize("typed", [
    "04815260", "٠٤٨١٥٢٦٠", "۰۴۸۱۵۲۶۰", "04 81 52 60", "\u200f04815260", "\u202a04815260\u202c",
    "04\u00a0815\u202f260",
], ids=ascii)
def test_a_cin_becomes_eight_digits(customer, typed):
    assert kept(customer, document_type="cin", document_number=typed)["document_number"] == "04815260"


@pytest.mark.parametrize("typed", ["4815260", "048152601", "0481526A", 4815260])
def test_what_is_not_a_cin_is_refused(customer, typed):
    reply = customer.put_step("identity", {**IDENTITY, "document_type": "cin", "document_number": typed})
    refused(reply, 422, field="document_number")


@pytest.mark.parametrize("typed, number", [
    *((typed, "+21620123456") for typed in [
        "20 123 456", "0021620123456", "+216 20123456", "(+216) 20-123-456", "20.123.456", "٢٠١٢٣٤٥٦",
        "\u202a+216 20 123 456\u202c"]),
    ("+33 6 39 98 12 34", "+33639981234"),
], ids=ascii)
def test_a_phone_number_becomes_international(customer, typed, number):
    assert kept(customer, phone=typed)["phone"] == number


@pytest.mark.parametrize("name", [
    "Ben Saïd", "O'Neil", "O’Neil", "بن سعيد", "Ben Sai\u0308d", "Abd-el-Kader", "Ng"],
                         ids=ascii)
def test_a_name_is_kept_in_nfc(customer, name):
    assert kept(customer, family_name=name)["family_name"] == unicodedata.normalize("NFC", name)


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


@pytest.mark.parametrize("field, value", [
    ("given_name", ""), ("given_name", "  "), ("given_name", "a" * 5000), ("given_name", 7),
    ("family_name", None),
    ("birth_date", "04/07/1991"), ("birth_date", "1991-02-29"), ("birth_date", "2999-01-01"),
    ("nationality", "TUN"), ("nationality", "ZZ"), ("document_type", "licence"), ("document_number", ""),
    ("phone", "123"), ("email", "nobody"), ("pep", "no"),
], ids=lambda value: str(value)[:20])
def test_a_bad_field_is_named(customer, field, value):
    refused(customer.put_step("identity", {**IDENTITY, field: value}), 422, field=field)


def test_every_bad_field_is_named_at_once(customer):
    problem = refused(customer.put_step("identity", {}), 422)
    assert {error["field"] for error in problem["errors"]} == set(IDENTITY)


def test_a_minor_is_refused(customer):
    def born(days_ago):
        day = datetime.date.today() - datetime.timedelta(days=days_ago)
        return customer.put_step("identity", {**IDENTITY, "birth_date": day.isoformat()})
    refused(born(18 * 365), 422, field="birth_date")
    ok(born(18 * 365 + 7))
