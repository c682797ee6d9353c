"""A session's life: opening, resuming, consent, submission, cancelling and expiry."""
import datetime
import hashlib

import pytest

from support import IDENTITY, ok, refused, wait_for
from support.appliance import ALL_STEPS, CONSENT
RESETS = {
    "identity": {"steps": ["document", "nfc"], "when_changed": ["document_type", "document_number"]},
    "selfie": {"steps": ["liveness"]},
}


def test_config_needs_no_token(new_appliance):
    theme = {"primary": "#003366", "fonts": {"ar": "Noto Naskh"}}
    site = new_appliance({"theme": theme, "default_locale": "ar", "limits": {"upload_bytes": 123_456}})
    config = ok(site.caller("gateway").get("/kyc/v1/config"))
    assert (config["tenant_id"], config["theme"]) == (site.tenant, theme)
    assert (config["locales"], config["default_locale"]) == (["fr", "ar", "en"], "ar")
    assert config["limits"]["upload_bytes"] == 123_456
    assert config["minimum_sdk"]["android"] == "2.0.0"


@pytest.mark.parametrize("product, steps", [("COMPTE_COURANT", ALL_STEPS), ("COMPTE_BASIQUE", ALL_STEPS[:3])])
def test_a_new_session_has_its_products_steps_and_lasts_a_week(demo, product, steps):
    customer = demo.customer(product)
    session = ok(customer.http.put(customer.path), 201)
    assert (session["id"], session["status"], session["product_code"]) == (
        customer.id, "in_progress", product)
    resets = {step["name"]: step.pop("resets") for step in session["steps"] if "resets" in step}
    assert resets == {name: rule for name, rule in RESETS.items() if name in steps}
    assert session["steps"] == [
        {"name": name, "index": index, "state": "pending"} for index, name in enumerate(steps)]
    left = datetime.datetime.fromisoformat(session["expires_at"]) - datetime.datetime.now(datetime.UTC)
    assert abs(left - datetime.timedelta(days=7)) < datetime.timedelta(minutes=1)


def test_an_unknown_product_opens_nothing(demo):
    customer = demo.customer("COMPTE_INCONNU")
    refused(customer.open(), 422)
    refused(customer.http.get(customer.path), 404)


@pytest.mark.parametrize(
    "session, is_valid", [("a", True), ("A-_9" * 16, True), ("a" * 65, False), ("a.b", False)])
def test_session_ids_are_short_and_plain(unmetered, session, is_valid):
    reply = unmetered.customer(session=session).open()
    ok(reply, 201) if is_valid else refused(reply, 401, "E_AUTH_INVALID")


@pytest.mark.parametrize("asked, given, warnings", [
    ({}, "fr", []), ({"locale": "ar"}, "ar", []), ({"locale": "en"}, "en", []),
    ({"locale": "ar-TN"}, "ar", []), ({"locale": "en_US"}, "en", []),
    ({"locale": "de"}, "fr", ["W_LOCALE_FALLBACK"]),
])
def test_the_consent_entry_holds_the_digest_of_the_text_shown(unmetered, asked, given, warnings):
    customer = unmetered.customer()
    session = ok(customer.open(**asked), 201)
    assert (session["locale"], session["warnings"]) == (given, warnings)
    assert session["consent"]["text"].strip() == CONSENT[given].strip()
    [entry] = customer.complete("consent").entries("step.recorded")
    assert hashlib.sha256(session["consent"]["text"].encode()).hexdigest() == entry["data"]["text_sha256"]
    assert ok(customer.get_step("consent"))["text"] == session["consent"]["text"]


def test_the_demo_has_a_consent_text_in_each_language(demo):
    texts = {ok(demo.customer().open(locale=locale), 201)["consent"]["text"] for locale in ("fr", "ar", "en")}
    assert len(texts) == 3


def test_consent_is_explicit_and_for_the_current_version(demo):
    customer = demo.customer()
    version = ok(customer.open(), 201)["consent"]["version"]
    refused(customer.put_step("consent", {"version": "1999-01", "accepted": True}), 422, field="version")
    another_text = {"version": version, "accepted": True, "text_sha256": "0" * 64}
    refused(customer.put_step("consent", another_text), 422, field="text_sha256")
    for answer in ({"accepted": False}, {"accepted": "true"}, {}):
        refused(customer.put_step("consent", {"version": version, **answer}), 422, field="accepted")
    assert customer.states()["consent"] == "pending"


def test_a_rooted_device_is_flagged_for_good_by_default(demo):
    customer = demo.customer()
    assert ok(customer.open(device={"rooted": True}), 201)["warnings"] == ["W_DEVICE_RISK_HIGH"]
    assert ok(customer.open(device={"rooted": False}))["warnings"] == ["W_DEVICE_RISK_HIGH"]
    customer.complete("consent").finish()


def test_a_rooted_device_is_blocked_by_policy(new_appliance):
    customer = new_appliance({"onboarding": {"rooted_devices": "block"}}).customer()
    refused(customer.open(device={"rooted": True}), 403, "W_DEVICE_RISK_HIGH")
    ok(customer.open(device={"rooted": False}), 201)
    refused(customer.open(device={"rooted": True}), 403, "W_DEVICE_RISK_HIGH")


def test_submission_needs_every_step_and_happens_once(customer):
    refused(customer.complete("identity", "document", "nfc", "selfie").post("submit"), 409)
    customer.complete("liveness")
    assert ok(customer.post("submit"))["status"] == "submitted"
    assert ok(customer.post("submit"))["status"] in ("submitted", "in_review")
    assert len(customer.entries("session.submitted")) == 1
    refused(customer.post("cancel"), 409)


def assert_closed(customer, unfinished):
    before = customer.entries()
    assert ok(customer.open(locale="en"))["status"] != "in_progress"
    refused(customer.put_step("identity", {**IDENTITY, "given_name": "Autre"}), 409)
    refused(customer.post("challenges", {"kind": "liveness"}), 409)
    refused(customer.post_upload(100), 409)
    assert customer.patch_upload(unfinished, 0, b"\x89PNG").status_code in (404, 409)
    assert customer.entries() == before


def test_a_draft_expires_by_itself_and_a_case_does_not(new_appliance):
    site = new_appliance({"onboarding": {"draft_seconds": 3}})
    case, draft = site.customer("COMPTE_BASIQUE").onboard(), site.customer().begin()
    unfinished = draft.create_upload(5000)
    [entry] = wait_for(lambda: draft.entries("session.expired"), "the draft to expire")
    assert entry["actor"] == "system"
    assert draft.session()["status"] == "expired"
    assert_closed(draft, unfinished)
    assert case.session()["status"] in ("submitted", "in_review")
