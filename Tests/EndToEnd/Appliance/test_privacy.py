"""After an onboarding, neither a dump of the database nor any log holds personal data."""
import base64
import hashlib

import pytest

from support import ok, refused, run
from support.customer import event
from support.exports import readable

TYPED = {
    "given_name": "Zoubeida", "family_name": "Mestiri", "document_number": "QK7351942",
    "birth_date": "1987-11-23",
    "phone": "+21698765431", "email": "zoubeida@mail.test", "address": "Impasse des Jasmins",
    "family_name_ar": "المستيري",
}
FINGERPRINT, MESSAGE, FILE_NAME = "device-7f3a9c51", "Echec pour Mme Mestiri", b"passeport-mestiri.png"


def spellings(secret):
    """As it is, in hex, and in base64 at each of the three alignments."""
    yield from (secret, secret.hex().encode(), secret.hex().upper().encode())
    for skipped in range(3):
        whole_groups = secret[skipped:][:(len(secret) - skipped) // 3 * 3]
        yield from (base64.b64encode(whole_groups), base64.urlsafe_b64encode(whole_groups))


@pytest.fixture(scope="module")
def customer(demo):
    """One who also makes the mistakes that tempt a program to log its input."""
    customer = demo.customer(gateway=demo.internet).begin()
    ok(customer.open(device={"fingerprint": FINGERPRINT}))
    refused(customer.put_step("identity", {**TYPED, "Mestiri": 1}), 422)
    refused(customer.http.put(customer.path, data=b'{"Mestiri'), 400)
    refused(demo.customer(sub=customer.sub).http.get(customer.path), 403, "E_USER_MISMATCH")
    ok(customer.post_events(
        event("step.error", step_name="identity", error_code="E_X", message=MESSAGE, name_typed="Mestiri"),
        event("Mestiri"), event(step_name="Zoubeida Mestiri"), {**event(), "id": "QK7351942"}), 202)
    ok(customer.post("challenges", {"kind": "nfc"}, headers={"Idempotency-Key": "QK7351942"}), 201)
    front = customer.upload(headers={"Upload-Metadata": "filename " + base64.b64encode(FILE_NAME).decode()})
    customer.complete("identity", **TYPED)
    customer.complete("document", front=front, mrz="P<TUNMESTIRI<<ZOUBEIDA").finish()
    ok(demo.staff("agent").get(f"/kyc/v1/cases/{customer.id}"))
    return customer


def secrets_of(customer):
    _, claims, signature = customer.http.headers["Authorization"].split(".")
    texts = [*TYPED.values(), "MESTIRI", FINGERPRINT, MESSAGE, customer.sub, claims[-60:], signature[:60]]
    secrets = [text.encode() for text in texts] + [FILE_NAME]
    secrets += [picture[500:540] for picture in customer.files.values()]
    # A plain hash lets anyone confirm a guess.
    guessable = [TYPED["document_number"].encode(), customer.sub.encode(), *customer.files.values()]
    return secrets + [hashlib.sha256(secret).digest() for secret in guessable]


def leaks(customer, content):
    return [secret for secret in secrets_of(customer) if any(form in content for form in spellings(secret))]


def test_a_dump_holds_no_personal_data(demo, customer):
    dump = run("pg_dump", "--encoding=UTF8", "--dbname", demo.admin_url).stdout.encode()
    assert customer.id.encode() in dump
    assert leaks(customer, dump) == []


def test_no_log_or_export_holds_personal_data(demo, customer, folder):
    paths = {
        demo.log_file, demo.output, *demo.folder.rglob("*.log"), *demo.export(folder / "export").iterdir()}
    assert len(paths) >= 7
    assert "point de contrôle".encode() in readable(folder / "export/rapport.pdf")
    assert {path.name: found for path in paths if (found := leaks(customer, readable(path)))} == {}


@pytest.mark.parametrize("encode", [bytes, base64.b16encode, base64.b64encode])
@pytest.mark.parametrize("before", [b"", b"x", b"xy"])
def test_the_search_finds_what_is_there(customer, encode, before):
    assert leaks(customer, encode(before + b"Zoubeida.")) == [b"Zoubeida"]
