"""SDK events, and the limits on what one session or one person may store."""
import pytest

from support import IDENTITY, ok, refused, samples
from support.customer import event


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance({"limits": {
        "events_per_request": 5, "events_per_session": 8, "changes_per_session": 12, "sessions_per_day": 2,
        "upload_bytes": 10_000, "session_bytes": 25_000, "session_uploads": 4}})


@pytest.fixture
def customer(site):
    return site.customer().begin()


def test_every_event_of_the_sdks_is_taken_and_none_is_audited(demo):
    customer = demo.customer()
    refused(customer.post_events(event()), 404)
    ok(customer.open(), 201)
    ok(customer.post_events(
        event(
            "sdk.initialized", tenant_id=demo.tenant, sdk_version="2.0.0", platform="ios", os_version="17.4"),
        event("session.started", session_id=customer.id, product_code=customer.product),
        event("step.started", step_name="consent", step_index=0),
        event("step.completed", step_name="consent", duration_ms=5400),
        event("step.error", step_name="selfie", error_code="E_PERM_CAMERA", message="Accès refusé"),
        event("capture.quality.low", capture_type="selfie", retry_count=2),
        event("liveness.detected", attempt=1, score=0.93), event("liveness.failed", attempt=2, score=0),
        event("network.retry", endpoint="/kyc/v1/uploads", attempt=3, delay_ms=4000),
        event("session.submitted", session_id=customer.id),
        event("session.cancelled", step_name="selfie", session_id=customer.id),
    ), 202)
    assert len(customer.entries()) == 1


def test_repeated_and_unknown_events_do_not_count(customer):
    batch = [event() for _ in range(4)]
    for _ in range(3):
        ok(customer.post_events(*batch, batch[0]), 202)
        ok(customer.post_events(*(event("app.opened") for _ in range(5))), 202)
    ok(customer.post_events(*(event() for _ in range(4))), 202)
    refused(customer.post_events(event()), 413)
    ok(customer.post_events(*batch), 202)


def test_a_request_holds_a_limited_number_of_events(customer):
    refused(customer.post_events(*(event() for _ in range(6))), 413)


@pytest.mark.parametrize(
    "body", [{}, {"events": {}}, {"events": [1]}, {"events": [{"name": "step.started"}]}])
def test_malformed_events_are_refused(customer, body):
    refused(customer.http.post("/kyc/v1/events", body), 422)


def test_an_upload_has_a_largest_size(customer):
    refused(customer.post_upload(10_001), 413)
    customer.upload(samples.png(10_000))


def test_a_session_holds_a_limited_number_of_bytes(customer):
    first = customer.create_upload(10_000)
    customer.upload(samples.png(10_000))
    refused(customer.post_upload(5001), 413)
    ok(customer.delete_upload(first), 204)
    customer.create_upload(5001)


def test_a_session_holds_a_limited_number_of_uploads(customer):
    for _ in range(4):
        customer.create_upload(100)
    refused(customer.post_upload(100), 413)


def test_a_session_takes_a_limited_number_of_changes(customer):
    for number in range(10):
        customer.complete("identity", address=f"Rue {number}")
    refused(customer.put_step("identity", IDENTITY), 413)
    customer.complete("identity", address="Rue 9")
    assert len(customer.entries()) == 12


def test_a_person_opens_a_limited_number_of_sessions_a_day(site, customer):
    ok(site.customer(sub=customer.sub).open(), 201)
    refused(site.customer(sub=customer.sub).open(), 429)
    ok(customer.open())
    ok(site.customer().open(), 201)
