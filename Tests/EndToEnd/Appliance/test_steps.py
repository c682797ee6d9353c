"""Each step's body, what a change resets, challenges, and when the chip is skipped."""
import time

import pytest

from support import IDENTITY, ok, refused, samples
from support.appliance import ALL_STEPS
from support.customer import CHIP

STEPS = [*ALL_STEPS, "proof_of_address"]


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance({"products": {
        "COMPLET": {"steps": STEPS}, "PUCE": {"steps": ALL_STEPS, "nfc_required": True}}})


@pytest.fixture
def customer(site):
    return site.customer("COMPLET").begin()


@pytest.mark.parametrize("step", STEPS[1:])
def test_a_step_is_recorded_once_and_read_back(customer, step):
    refused(customer.get_step(step), 404)
    body = customer.valid_body(step)
    refused(customer.put_step(step, {**body, "surprise": 1}), 422)
    refused(customer.put_step(step, {}), 422)
    refused(customer.put_step(step, []), 422)
    assert ok(customer.put_step(step, body)) == ok(customer.put_step(step, body))
    assert [name for name, state in customer.states().items() if state == "completed"] == ["consent", step]
    assert body.items() <= ok(customer.get_step(step)).items()
    assert len(customer.entries("step.recorded")) == 2


def test_other_content_replaces_a_step(customer):
    customer.complete("identity", email="y@mail.test").complete("identity", given_name="Amel")
    assert ok(customer.get_step("identity")) == {**IDENTITY, "given_name": "Amel"}
    assert len(customer.entries("step.recorded")) == 3


def test_a_step_outside_the_product_does_not_exist(site):
    customer = site.customer("COMPTE_BASIQUE").begin()
    for step in ("selfie", "horoscope"):
        refused(customer.put_step(step, {"image": customer.upload()}), 404)


@pytest.mark.parametrize("step, changes, reset", [
    ("identity", {"document_number": "ZX0000001"}, ["document", "nfc"]),
    ("identity", {"document_type": "residence_permit"}, ["document", "nfc"]),
    ("identity", {"given_name": "Amel"}, []),
    ("selfie", {}, ["liveness"]),
    ("document", {}, []),
])
def test_a_change_resets_the_steps_that_depended_on_it(customer, step, changes, reset):
    customer.complete(*STEPS[1:]).complete(step, **changes)
    assert [name for name, state in customer.states().items() if state != "completed"] == reset
    for name in reset:
        refused(customer.get_step(name), 404)


def test_a_step_takes_only_finished_uploads_of_its_own_session(site, customer):
    for upload, status in [
        ("missing", 404), (site.customer().begin().upload(), 404), (customer.create_upload(5000), 409),
    ]:
        refused(customer.put_step("selfie", {"image": upload}), status)
        refused(customer.put_step("document", {"front": customer.upload(), "back": upload}), status)
    refused(customer.put_step("selfie", {"image": customer.upload(samples.PDF)}), 422, field="image")
    assert len(customer.entries("step.recorded")) == 1


def test_a_document_may_have_a_back_and_an_mrz(customer):
    mrz = "I<UTOZX4815260<376<<<<<<<<<<<<\n9107049F3302185UTO<<<<<<<<<<<8\nEXEMPLE<<ESSAI<<<<<<<<<<<<<<<<"
    customer.complete("document", back=customer.upload(samples.PDF), mrz=mrz)
    assert ok(customer.get_step("document"))["mrz"] == mrz


def test_a_challenge_is_single_use_and_bound_to_its_session_and_kind(site, customer):
    issued = ok(customer.post("challenges", {"kind": "liveness"}), 201)
    assert issued["kind"] == "liveness" and issued["actions"]
    frames = [customer.upload()]
    for challenge in ("unknown", site.customer().begin().challenge(), customer.challenge("nfc")):
        refused(customer.put_step("liveness", {"challenge": challenge, "frames": frames}), 409)
    body = {"challenge": issued["challenge"], "frames": frames}
    ok(customer.put_step("liveness", body))
    ok(customer.put_step("liveness", body))
    refused(customer.put_step("liveness", {**body, "frames": [customer.upload()]}), 409)
    refused(customer.post("challenges", {"kind": "riddle"}), 422, field="kind")


def test_a_refused_step_does_not_spend_its_challenge(customer):
    challenge = customer.challenge()
    refused(customer.put_step("liveness", {"challenge": challenge, "frames": []}), 422, field="frames")
    refused(customer.put_step("liveness", {"challenge": challenge, "frames": ["missing"]}), 404)
    ok(customer.put_step("liveness", {"challenge": challenge, "frames": [customer.upload()]}))


def test_a_challenge_expires(new_appliance):
    customer = new_appliance({"onboarding": {"challenge_seconds": 1}}).customer().begin()
    body = customer.valid_body("liveness")
    time.sleep(1.2)
    refused(customer.put_step("liveness", body), 409)


def test_the_chip_may_answer_a_challenge(customer):
    body = {**CHIP, "dg15": "bwA=", "challenge": customer.challenge("nfc"), "signature": "AAEC"}
    refused(customer.put_step("nfc", {**body, "sod": "not base64!"}), 422, field="sod")
    ok(customer.put_step("nfc", body))
    refused(customer.put_step("nfc", {**body, "signature": "AAED"}), 409)


CIN = {**IDENTITY, "document_type": "cin", "document_number": "04815260"}
WITHOUT_CHIP = {
    "no reader": lambda customer: customer.open(device={"nfc": False}),
    "cin": lambda customer: customer.put_step("identity", CIN),
    "no chip": lambda customer: customer.put_step("nfc", {"skip": "no_chip"}),
    "unreadable": lambda customer: customer.put_step("nfc", {"skip": "unreadable"}),
}


@pytest.mark.parametrize("cause", WITHOUT_CHIP)
def test_the_chip_is_skipped_with_a_warning(customer, cause):
    assert ok(WITHOUT_CHIP[cause](customer.complete("identity")))["warnings"] == ["W_NFC_UNAVAILABLE"]
    assert customer.finish().states()["nfc"] == "skipped"


@pytest.mark.parametrize("cause", WITHOUT_CHIP)
def test_a_product_may_require_the_chip(site, cause):
    customer = site.customer("PUCE").begin().complete("identity")
    WITHOUT_CHIP[cause](customer)
    assert customer.complete("document", "selfie", "liveness").states()["nfc"] == "pending"
    refused(customer.post("submit"), 409)


def test_a_skip_is_undone_with_its_cause(customer):
    ok(customer.put_step("identity", CIN))
    assert customer.complete("identity").states()["nfc"] == "pending"
    ok(customer.open(device={"nfc": False}))
    assert ok(customer.open(device={"nfc": True}))["warnings"] == []
    assert customer.states()["nfc"] == "pending"
