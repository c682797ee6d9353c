"""Requests that come twice or at once: idempotency keys and races."""
from support import IDENTITY, ok, refused
from support.customer import event

KEY = {"Idempotency-Key": "9b2f6c1e"}
LIVENESS = {"kind": "liveness"}


def test_a_key_gives_the_first_reply_again_and_changes_nothing(customer):
    first = ok(customer.post("challenges", LIVENESS, headers=KEY), 201)
    before = customer.entries()
    assert ok(customer.post("challenges", LIVENESS, headers=KEY), 201) == first
    refused(customer.post("challenges", {"kind": "nfc"}, headers=KEY), 422)
    assert customer.entries() == before
    assert customer.challenge() != first["challenge"]


def test_a_key_creates_one_upload(customer):
    first = customer.create_upload(5000, KEY)
    assert first == customer.create_upload(5000, KEY) != customer.create_upload(5000)
    refused(customer.post_upload(6000, KEY), 422)


def test_a_key_covers_events(customer):
    client, body = customer.http.with_headers(KEY), {"events": [event()]}
    assert ok(client.post("/kyc/v1/events", body), 202) == ok(client.post("/kyc/v1/events", body), 202)
    refused(client.post("/kyc/v1/events", {"events": [event()]}), 422)


def test_a_key_is_scoped_to_its_caller_and_route(demo, customer):
    other = demo.customer().begin()
    assert ok(customer.post("challenges", LIVENESS, headers=KEY), 201) != ok(
        other.post("challenges", LIVENESS, headers=KEY), 201)
    customer.create_upload(5000, KEY)
    assert ok(customer.post("cancel", headers=KEY))["status"] == "cancelled"


def test_keys_and_acknowledged_changes_survive_a_crash(new_appliance):
    site = new_appliance()
    customer = site.customer().begin().complete("identity")
    first = ok(customer.post("challenges", LIVENESS, headers=KEY), 201)
    site.kill().start()
    assert ok(customer.post("challenges", LIVENESS, headers=KEY), 201) == first
    assert ok(customer.get_step("identity")) == IDENTITY
