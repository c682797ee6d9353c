"""Short links: a single-use handle for a token that the bank issued."""
import concurrent.futures

import pytest

from support import ok, operations, refused, wait_for
from support.gateways import Gateway
from support.tokens import lifetime

LINKS = "/kyc/v1/links"


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


@pytest.fixture(scope="module")
def second(module_appliance, site):
    return module_appliance(beside=site)


def ask(site, token):
    return site.caller("core").post(LINKS, {"token": token})


def redeem(client, link, key=None):
    return client.post(f"{LINKS}/redemption", {"handle": link["handle"]}, headers={"Idempotency-Key": key})


def rows(customer):
    return customer.site.sql("SELECT links::text FROM vitakyc.links WHERE session = %s", customer.id)


@pytest.mark.parametrize("kind", ["nginx", "haproxy"])
def test_a_link_fits_an_sms_outlives_a_preview_and_gives_its_token_once(site, second, kind):
    customer = site.customer()
    token = customer.token()
    link = ok(ask(site, token), 201)
    assert len(f"https://kyc.banquex.example{link['path']}&lang=ar") <= 80
    with Gateway(kind, [site, second]) as gateway:
        for _ in range(2):
            assert gateway.public.get(link["path"]).status_code == 200
        assert ok(redeem(gateway.public, link)) == {"token": token}
        refused(redeem(gateway.public, link), 404)
        assert link["handle"] not in gateway.logs()
    told = [(entry["type"], entry["actor"]) for entry in customer.entries()]
    assert told == [("link.issued", "core"), ("link.redeemed", "customer")]
    kept = str([rows(customer), site.lines(), site.journal()])
    for secret in (link["handle"], token[-30:], token[-30:].encode().hex()):
        assert secret not in kept

    # Those entries, from before the session was opened, upset neither its export nor the audit check.
    customer.onboard()
    site.command("audit", "export", "--case", customer.id, "--out", site.folder / customer.id)
    operations.check(site)


def test_two_appliances_give_a_token_to_one_caller_who_may_ask_again(site, second):
    customer = site.customer().begin()
    clients = [each.caller("gateway") for each in (site, second)]
    for _ in range(5):
        link = ok(customer.http.post(LINKS), 201)
        with concurrent.futures.ThreadPoolExecutor(6) as threads:
            replies = list(threads.map(lambda n: redeem(clients[n % 2], link, f"key-{n}"), range(6)))
        statuses = [reply.status_code for reply in replies]
        assert sorted(statuses) == [200] + [404] * 5
    assert len(customer.entries("link.redeemed")) == 5
    key = f"key-{statuses.index(200)}"
    assert f"Bearer {ok(redeem(clients[1], link, key))['token']}" == customer.http.headers["Authorization"]
    site.sql("UPDATE vitakyc.links SET taken_at = taken_at - interval '2 min'")
    refused(redeem(clients[0], link, key), 404)


def test_a_link_ends_with_its_token_and_cannot_be_lengthened(site):
    customer, gateway = site.customer(), site.caller("gateway")
    link = ok(ask(site, customer.token(**lifetime(0, 3))), 201)
    assert link["expires_in"] <= 3 and rows(customer)
    wait_for(lambda: not rows(customer), "the sweep")
    refused(redeem(gateway, link), 404)

    link = ok(ask(site, customer.token()), 201)
    site.sql("UPDATE vitakyc.links SET expires_at = now() + interval '1 day' WHERE session = %s", customer.id)
    refused(redeem(gateway, link), 503)


def test_only_a_valid_token_of_the_sessions_owner_gets_a_link(site):
    customer = site.customer().begin()
    refused(ask(site, customer.token()[:-9]), 401, "E_AUTH_INVALID")
    refused(ask(site, site.staff_token("agent")), 401, "E_AUTH_INVALID")
    refused(ask(site, customer.token(**lifetime(-100, -5))), 401, "E_SESSION_EXPIRED")
    refused(ask(site, customer.token(sub="user:other")), 403, "E_USER_MISMATCH")
    refused(site.caller("core").post(LINKS), 422, field="token")
    refused(customer.http.post(LINKS, {"token": site.customer().token()}), 422, field="token")
    refused(site.caller("gateway").post(LINKS), 401, "E_AUTH_INVALID")
    refused(redeem(site.caller("gateway"), {"handle": "abc"}), 422, field="handle")
    assert not rows(customer)


def test_links_and_redemptions_are_limited(new_appliance, site):
    customer = site.customer().begin()
    links = [ok(customer.http.post(LINKS), 201) for _ in range(10)]
    refused(customer.http.post(LINKS), 429)

    strict = new_appliance({"limits": {"requests_per_second": 1, "request_burst": 4}}, beside=site)
    one, other = (strict.caller("gateway").with_headers({"X-Forwarded-For": f"192.0.2.{n}"}) for n in (1, 2))
    assert {redeem(one, {"handle": "0" * 32}).status_code for _ in range(12)} == {404, 429}
    ok(redeem(other, links[0]))


def test_an_erasure_drops_the_links(site):
    customer = site.customer().begin()
    link = ok(customer.http.post(LINKS), 201)
    operations.erase(site, customer)
    assert not rows(customer)
    refused(redeem(site.caller("gateway"), link), 404)
    refused(customer.http.post(LINKS), 409)


@pytest.mark.slow
def test_a_restore_brings_no_spent_link_back(new_appliance):
    site = new_appliance()
    link = ok(site.customer().begin().http.post(LINKS), 201)
    roll_back = operations.back_up(site)
    ok(redeem(site.caller("gateway"), link))
    operations.wait_until_sealed(site)
    site.stop()
    roll_back()
    operations.restore(site)
    operations.wait_until_ready(site.start())
    refused(redeem(site.caller("gateway"), link), 404)
