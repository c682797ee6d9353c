"""Requests that come twice or at once: idempotency keys and races."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import IDENTITY, ok, refused, samples
from support.customer import event

KEY = {"Idempotency-Key": "9b2f6c1e"}
LIVENESS = {"kind": "liveness"}


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: call(), calls))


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


def test_a_refusal_does_not_spend_the_key(demo):
    customer = demo.customer("COMPTE_BASIQUE").begin()
    refused(customer.post("submit", headers=KEY), 409)
    ok(customer.complete("identity", "document").post("submit", headers=KEY))


def test_keys_and_acknowledged_changes_survive_a_crash(new_appliance):
    site = new_appliance()
    customer = site.customer().begin().complete("identity")
    first = ok(customer.post("challenges", LIVENESS, headers=KEY), 201)
    site.kill().start()
    assert ok(customer.post("challenges", LIVENESS, headers=KEY), 201) == first
    assert ok(customer.get_step("identity")) == IDENTITY


@pytest.fixture(scope="module")
def sites(unmetered, module_appliance):
    return [unmetered, module_appliance(beside=unmetered)]


@pytest.fixture
def phones(sites):
    """One customer, on eight devices that reach two appliances of one database."""
    first = sites[0].customer()
    return [site.customer(session=first.id, sub=first.sub) for site in sites * 4]


def race(phones, act):
    return at_once(*(lambda phone=phone: act(phone) for phone in phones))


def statuses(replies):
    return sorted(reply.status_code for reply in replies)


def test_racing_repeats_each_happen_once(phones):
    customer = phones[0]
    assert statuses(race(phones, lambda phone: phone.open())) == [200] * 7 + [201]
    race(phones, lambda phone: phone.complete("consent"))
    assert len(set(race(phones, lambda phone: phone.create_upload(5000, KEY)))) == 1
    replies = race(phones, lambda phone: ok(phone.post("challenges", LIVENESS, headers=KEY), 201))
    assert all(reply == replies[0] for reply in replies)
    customer.complete("identity", "document", "nfc", "selfie", "liveness")
    assert statuses(race(phones, lambda phone: phone.post("submit"))) == [200] * 8
    counts = [
        len(customer.entries(kind)) for kind in ("session.opened", "step.recorded", "session.submitted")]
    assert counts == [1, 6, 1]


def test_racing_changes_are_all_kept_in_one_chain(phones):
    customer = phones[0].begin()
    uploads = race(phones, lambda phone: phone.upload())
    race(phones, lambda phone: phone.complete("identity", address=f"Rue {phones.index(phone)}"))
    assert all(customer.offset(upload) > 0 for upload in uploads)
    assert (len(customer.entries("upload.completed")), len(customer.entries("step.recorded"))) == (8, 9)
    changes = [entry for entry in customer.entries() if "state" in entry]
    assert [entry["prev"] for entry in changes[1:]] == [entry["index"] for entry in changes[:-1]]


def test_one_of_those_who_race_for_a_challenge_gets_it(phones):
    challenge = phones[0].begin().challenge()
    bodies = {phone: {"challenge": challenge, "frames": [phone.upload()]} for phone in phones}
    replies = race(phones, lambda phone: phone.put_step("liveness", bodies[phone]))
    assert statuses(replies) == [200] + [409] * 7


def test_submit_and_cancel_do_not_both_win(phones):
    phones[0].begin().complete("identity", "document", "nfc", "selfie", "liveness")
    assert statuses(at_once(lambda: phones[0].post("submit"), lambda: phones[1].post("cancel"))) == [200, 409]


def test_an_upload_is_not_both_named_and_deleted(phones):
    upload = phones[0].begin().upload()
    named, deleted = at_once(
        lambda: phones[0].put_step("selfie", {"image": upload}), lambda: phones[1].delete_upload(upload))
    assert (named.status_code, deleted.status_code) in [(200, 409), (404, 204)]


def test_racing_patches_leave_an_upload_that_can_be_finished(phones):
    customer, picture = phones[0].begin(), samples.png(900_000)
    upload = customer.create_upload(len(picture))
    # Each fences those before it, so it may be that none gets to the end.
    assert set(statuses(race(phones, lambda phone: phone.patch_upload(upload, 0, picture)))) <= {204, 409}
    offset = customer.offset(upload)
    ok(customer.patch_upload(upload, offset, picture[offset:]), 204)
    assert len(customer.entries("upload.completed")) == 1
    assert customer.stored(upload).content == picture
