"""The mrz, document and chip checks, from what a phone sends to what the case shows."""
import base64

import pytest

from support import ok, temporary_folder, vector, wait_for
from support.cases import load_list
from support.der import number_bytes, tagged
from support.passports import HOLDER, Passport, Signer, mrz

CSCA = Signer(kind="explicit")
SIGNER, REVOKED = Signer(CSCA, kind="explicit"), Signer(CSCA)
PASSPORT, RSA_PASSPORT = Passport(SIGNER), Passport(SIGNER, active="rsa")
TUNISIAN = {
    "given_name": "Mohamed",
    "family_name": "Ben Saïd",
    "nationality": "TN",
    "document_number": "H481526",
}
TUNISIAN_MRZ = mrz("BEN<SAID<<MOHAMED", "H481526", "TUN")
CIN = {**TUNISIAN, "document_type": "cin", "document_number": "04815260"}


@pytest.fixture(scope="module")
def site(module_appliance):
    with temporary_folder() as folder:
        (folder / "list.ml").write_bytes(CSCA.master_list(CSCA))
        (folder / "list.crl").write_bytes(CSCA.revocation_list(REVOKED))
        yield module_appliance(
            {
                "checks": {"csca_files": [folder / "list.ml", folder / "list.crl"]},
                "products": {"PUCE": {"steps": ["consent", "identity", "document", "nfc"]}},
            }
        )


def checks(site, *, printed=PASSPORT.mrz, chip=None, product=None, device=None, **declared):
    """`chip` makes the nfc step's body from a challenge."""
    product = product or ("PUCE" if chip else "COMPTE_BASIQUE")
    customer = site.customer(product).begin(device=device or {})
    customer.complete("identity", **{**HOLDER, **declared})
    customer.complete("document", **({"mrz": printed} if printed else {}))
    if chip:
        ok(customer.put_step("nfc", chip(customer.challenge("nfc"))))
    ok(customer.post("submit"))
    found = wait_for(
        lambda: ok(site.caller("core").get(f"/kyc/v1/cases/{customer.id}"))["checks"], "the checks"
    )
    return {check["name"]: check for check in found}


def verdict(check):
    return check and f"{check['result']} {check['code']}"


def test_a_genuine_passport_passes_all_three(site):
    found = checks(site, chip=PASSPORT.step)
    assert [verdict(found[name]) for name in ("mrz", "document", "chip")] == [
        "pass consistent",
        "pass valid",
        "pass authentic",
    ]
    assert {
        "field": "family_name",
        "declared": "D'Exemple",
        "mrz": "DEXEMPLE",
        "chip": "DEXEMPLE",
        "agreement": "same",
    } in found["chip"]["details"]["fields"]
    assert not any("EXEMPLE" in text.upper() for text in [*site.lines(), site.log_file.read_text()])


def test_an_mrz_that_contradicts_the_identity_fails(site):
    """Tests/Unit/Checks/DocumentCheckTests.swift has the other cases of both checks."""
    assert verdict(checks(site, birth_date="1991-04-07")["mrz"]) == "fail identity_mismatch"


def test_the_expiry_in_the_chip_counts(site):
    assert verdict(checks(site, chip=Passport(SIGNER, expiry="200218").step)["document"]) == "fail expired"


def sending(passport=PASSPORT, **changes):
    return lambda challenge: passport.step(challenge, **changes)


def with_the_opposite_signature(challenge):
    modulus = RSA_PASSPORT.key.public_key().public_numbers().n
    signature = int.from_bytes(RSA_PASSPORT.answer(base64.b64decode(challenge)))
    return RSA_PASSPORT.step(challenge, signature=number_bytes(modulus - signature))


def with_a_key_of_its_own(challenge):
    return {**Passport(SIGNER).step(challenge), **PASSPORT.step(dg15=None)}


def signed_without_an_mrz(challenge):
    passport = Passport(SIGNER)
    passport.groups[1] = tagged(0x61, b"\x5f")
    passport.seal(SIGNER)
    return passport.step(challenge)


CHIPS = {
    "ECDSA, SHA-1": (sending(digest="sha1"), "pass authentic"),
    "ECDSA, explicit curve": (Passport(SIGNER, active="explicit").step, "pass authentic"),
    **{
        f"RSA, {digest}": (sending(RSA_PASSPORT, digest=digest), "pass authentic")
        for digest in ("sha1", "sha224", "sha256", "sha384", "sha512")
    },
    "RSA, n - s": (with_the_opposite_signature, "pass authentic"),
    "no active authentication": (Passport(SIGNER, active=None).step, "pass passive_only"),
    "ECDSA replayed": (sending(signature=PASSPORT.answer(b"12345678")), "fail challenge_failed"),
    "RSA replayed": (
        sending(RSA_PASSPORT, signature=RSA_PASSPORT.answer(b"12345678")),
        "fail challenge_failed",
    ),
    "junk for a signature": (sending(RSA_PASSPORT, signature=b"\xff" * 100_000), "fail challenge_failed"),
    "a copy with its own key": (with_a_key_of_its_own, "fail altered"),
    "a key that is not listed": (
        sending(Passport(SIGNER, active=None), dg15=PASSPORT.groups[15]),
        "fail altered",
    ),
    "another portrait": (sending(dg2=RSA_PASSPORT.groups[2]), "fail altered"),
    "a changed SOD": (sending(sod=PASSPORT.sod[:-4] + bytes(4)), "fail bad_signature"),
    "half a SOD": (sending(sod=PASSPORT.sod[:500]), "fail malformed"),
    "no MRZ in DG1": (signed_without_an_mrz, "fail malformed"),
    "a revoked signer": (Passport(REVOKED).step, "fail signer_revoked"),
    "another person's": (Passport(SIGNER, name="MARTIN<<LUC").step, "fail identity_mismatch"),
    "another expiry than the printed": (Passport(SIGNER, expiry="600101").step, "fail mrz_mismatch"),
    "no signature": (sending(signature=None), "review challenge_missing"),
    "no key": (sending(dg15=None), "review challenge_missing"),
    "no portrait": (sending(dg2=None), "review portrait_missing"),
    "an unknown issuer": (Passport(Signer(Signer())).step, "review unknown_issuer"),
    "an expired signer": (Passport(Signer(CSCA, days=(-900, -2))).step, "review signer_expired"),
    "another state's": (Passport(SIGNER, state="ITA").step, "review issuer_mismatch"),
    "skipped": (lambda _: {"skip": "no_chip"}, "not_run no_chip"),
    "not read": (lambda _: {"skip": "unreadable"}, "not_run unreadable"),
}


@pytest.mark.parametrize("chip, expected", CHIPS.values(), ids=CHIPS)
def test_a_chip_decides_its_own_check_and_no_other(site, chip, expected):
    found = checks(site, chip=chip)
    assert [verdict(found[name]) for name in ("chip", "mrz", "document")] == [
        expected,
        "pass consistent",
        "pass valid",
    ]


@pytest.mark.parametrize(
    "changes, expected",
    [
        ({}, "not_run not_asked"),
        ({"product": "PUCE", "device": {"nfc": False}}, "not_run no_nfc"),
        ({**CIN, "printed": None, "product": "PUCE"}, None),
        ({**TUNISIAN, "printed": TUNISIAN_MRZ, "chip": lambda _: {"skip": "no_chip"}}, None),
        ({"chip": PASSPORT.step, "printed": PASSPORT.mrz.replace("21ZX", "2IZX")}, "review mrz_doubtful"),
        ({"chip": PASSPORT.step, "printed": None, "nationality": "DZ"}, "review identity_doubtful"),
    ],
)
def test_the_chip_in_the_light_of_the_other_steps(site, changes, expected):
    assert verdict(checks(site, **changes).get("chip")) == expected


def test_a_public_specimen_is_intact_and_never_passes(site):
    files = {"sod": "EF_SOD", "dg1": "DG1", "dg2": "DG2"}
    body = {
        field: base64.b64encode(vector(f"emrtd/bsi-2008/{name}.bin").read_bytes()).decode()
        for field, name in files.items()
    }
    found = checks(
        site,
        printed=None,
        chip=lambda _: body,
        given_name="Erika",
        family_name="Mustermann",
        birth_date="1996-08-12",
        nationality="DE",
        document_number="C11T002JM",
    )
    assert (verdict(found["chip"]), verdict(found["document"])) == ("review unknown_issuer", "fail expired")


def test_the_names_on_the_document_are_screened_at_once_and_later(site):
    def found(**steps):
        return checks(site, **steps)["sanctions"]

    assert found(printed=mrz("ZARBOUTI<<WAHMI"))["code"] == "no_list"
    assert found(chip=Passport(SIGNER, name="FICTIVI<<SALMA").step)["code"] == "no_list"
    load_list(site, ["Wahmi Zarbouti;1991-07-04", "Salma Fictivi;1991-07-04"])
    wait_for(lambda: len(site.entries("sanctions.hit")) == 2, "the rescreening")
    assert verdict(found(printed=None, **TUNISIAN)) == "pass clear"
    # The same holder as the two cases with a hit, now with a document that hides it.
    assert verdict(found()) == "review earlier_hit"
    assert verdict(found(printed=mrz("ZARBOUTI<<WAHMI"))) == "fail hit"
    assert verdict(found(chip=Passport(SIGNER, name="FICTIVI<<SALMA").step)) == "fail hit"
