"""The gate's refusals, and the order in which they are checked."""
import json

import pytest

from support import IDENTITY, ok, refused
from support.tokens import lifetime

CONFIG = "/kyc/v1/config"


def test_the_first_fault_in_the_order_is_the_one_reported(new_appliance):
    """Starts with every fault at once, and mends one at a time."""
    site = new_appliance({"limits": {"json_bytes": 2000}})
    customer = site.customer()
    ok(customer.open(), 201)
    request = {
        "role": "monitor", "X-Tenant-Id": "TN-AUTRE", "X-Forwarded-Proto": "http",
        "X-VitaKYC-SDK": "ios/1.0.0",
        "token": customer.token(aud="other", sub="user:other", **lifetime(-900, -300)), "body": b"{" * 3000,
    }
    for status, code, mend in [
        (403, "E_CALLER_FORBIDDEN", {"role": "gateway"}),
        (403, "E_TENANT_MISMATCH", {"X-Tenant-Id": site.tenant}),
        (403, "E_INSECURE_TRANSPORT", {"X-Forwarded-Proto": "https"}),
        (426, "E_SDK_OUTDATED", {"X-VitaKYC-SDK": "ios/2.0.0"}),
        (401, "E_AUTH_INVALID", {"token": customer.token(sub="user:other", **lifetime(-900, -300))}),
        (401, "E_SESSION_EXPIRED", {"token": customer.token(sub="user:other")}),
        (403, "E_USER_MISMATCH", {"token": customer.token()}),
        (413, "E_TOO_LARGE", {"body": b"{"}),
        (400, "E_INVALID_INPUT", {"body": b"{}"}),
        (422, "E_INVALID_INPUT", {"body": json.dumps(IDENTITY)}),
        (409, "E_STATE_CONFLICT", {}),
    ]:
        headers = {name: value for name, value in request.items() if name.startswith("X-")}
        client = site.caller(request["role"]).with_token(request["token"])
        reply = client.put(f"{customer.path}/steps/identity", data=request["body"], headers=headers)
        refused(reply, status, code)
        request.update(mend)


@pytest.mark.parametrize("tenant", [None, "", "TN-AUTRE", "TN-BANQUEX2", "TN-BANQUEX, TN-AUTRE"])
def test_the_tenant_header_must_be_ours(demo, tenant):
    refused(demo.caller("gateway").get(CONFIG, headers={"X-Tenant-Id": tenant}), 403, "E_TENANT_MISMATCH")


def test_a_web_host_needs_no_tenant_header_but_may_not_send_a_wrong_one(new_appliance):
    gateway = new_appliance({"web_hosts": ["kyc.bank.test"]}).caller("gateway")
    for host in ("kyc.bank.test", "KYC.Bank.test:443"):
        ok(gateway.get(CONFIG, headers={"Host": host, "X-Tenant-Id": None}))
    for host, tenant in (("kyc.bank.test", "TN-AUTRE"), ("kyc.bank.test.other.test", None)):
        refused(gateway.get(CONFIG, headers={"Host": host, "X-Tenant-Id": tenant}), 403, "E_TENANT_MISMATCH")


@pytest.mark.parametrize("protocol", ["http", "HTTP", "http, https"])
def test_a_request_that_travelled_in_clear_is_refused(demo, protocol):
    reply = demo.caller("gateway").get(CONFIG, headers={"X-Forwarded-Proto": protocol})
    refused(reply, 403, "E_INSECURE_TRANSPORT")


@pytest.fixture(scope="module")
def strict(module_appliance):
    return module_appliance({"minimum_sdk": {"default": "2.0.0", "ios": "2.9.1"}})


@pytest.mark.parametrize("sdk, status", [
    (None, 200), ("android/2.0.0", 200), ("android/10.0.0", 200), ("web/2.0.0+build.5", 200),
    ("ios/2.9.1", 200), ("ios/2.10.0", 200), ("flutter/2.1.0-beta.1", 200),
    ("android/1.99.99", 426), ("ios/2.9.0", 426), ("iOS/2.9.0", 426), ("android/2.0.0-rc.1", 426),
])
def test_each_platform_has_its_minimum_sdk(strict, sdk, status):
    ok(strict.caller("gateway").get(CONFIG, headers={"X-VitaKYC-SDK": sdk}), status)


def test_a_token_opens_only_its_own_session(demo, customer):
    others = [demo.customer(sub=customer.sub), demo.customer(session=customer.id)]
    for other in others:
        refused(other.http.get(customer.path), 403, "E_USER_MISMATCH")
        refused(other.http.put(customer.path, {}), 403, "E_USER_MISMATCH")
        refused(other.http.get(f"{customer.path}/steps/consent"), 403, "E_USER_MISMATCH")
        refused(other.http.get(f"{customer.path}/steps/unknown"), 403, "E_USER_MISMATCH")
        refused(other.http.post(f"{customer.path}/cancel"), 403, "E_USER_MISMATCH")
    upload = customer.create_upload(5000)
    refused(others[1].post_upload(100), 403, "E_USER_MISMATCH")
    refused(others[1].patch_upload(upload, 0, b"x"), 403, "E_USER_MISMATCH")
    refused(others[1].delete_upload(upload), 403, "E_USER_MISMATCH")
    refused(others[1].post_events(), 403, "E_USER_MISMATCH")
    assert customer.session()["status"] == "in_progress"


@pytest.mark.parametrize("body", [
    b"{", b"[1,]", b'{"locale":"fr",}', b'{"locale":"fr","locale":"ar"}', b'{"locale":"fr"} x',
    b'{"locale":"\xff"}', b"{'locale':'fr'}",
])
def test_a_body_that_is_not_strict_json_is_400(demo, body):
    customer = demo.customer()
    refused(customer.http.put(customer.path, data=body), 400)
    refused(customer.http.get(customer.path), 404)


def test_a_json_body_may_be_one_mebibyte(customer):
    ok(customer.http.put(customer.path, data=b"{}".ljust(1 << 20)))
    refused(customer.http.put(customer.path, data=b"{}".ljust((1 << 20) + 1)), 413)


def test_a_json_body_may_be_32_levels_deep(customer):
    def nested(depth):
        return customer.http.put(customer.path, data=b'{"a":' * (depth - 1) + b"{}" + b"}" * (depth - 1))
    ok(nested(32))
    refused(nested(33), 413)
    refused(nested(100_000), 413)


def test_headers_may_be_32_kibibytes(demo):
    ok(demo.caller("gateway").get(CONFIG, headers={"Cookie": "a" * 31_000}))
    refused(demo.caller("gateway").get(CONFIG, headers={"Cookie": "a" * 33_000}), 431)


@pytest.mark.parametrize("path", ["/kyc", "/kyc/v1/nothing", "/kyc/v2/config"])
def test_an_unknown_path_is_404(customer, path):
    refused(customer.http.get(path), 404)


def test_another_method_is_405(customer):
    reply = customer.http.delete(customer.path)
    refused(reply, 405, "E_NOT_FOUND")
    assert set(reply.headers["Allow"].split(", ")) == {"GET", "PUT"}


def test_a_refusal_has_its_own_id_and_echoes_nothing(customer):
    body = {**IDENTITY, "birth_date": "Trabelsi", "email": "Trabelsi", "document_type": "Trabelsi"}
    problems = [refused(customer.put_step("identity", body), 422, field="birth_date") for _ in range(2)]
    assert problems[0]["request_id"] != problems[1]["request_id"]
    assert "Trabelsi" not in json.dumps(problems)


def test_a_refusal_is_worded_in_the_callers_language(unmetered):
    customer = unmetered.customer().begin()

    def answer(language):
        reply = customer.http.put(f"{customer.path}/steps/horoscope", headers={"Accept-Language": language})
        return refused(reply, 404, "E_NOT_FOUND")["detail"]
    assert answer(None) == answer("de") == answer("en-GB,fr;q=0.8") == "There is no such step."
    assert answer("fr-FR,fr;q=0.9,en;q=0.8") == "Cette étape n’existe pas."
    assert answer("ar-TN") == "هذه المرحلة غير موجودة."
