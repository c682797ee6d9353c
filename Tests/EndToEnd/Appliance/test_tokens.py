"""Customer and staff tokens, in the spellings that identity providers use."""
import dataclasses
import hmac
import json
import socket
import time

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from support import ok, refused
from support.tokens import Signer, base64url, lifetime, signing_input

OURS = "vitakyc:TN-BANQUEX"


@pytest.fixture
def customer(unmetered):
    return unmetered.customer()


def present(customer, token):
    return customer.http.with_token(token).put(customer.path, {})


@pytest.mark.parametrize("claims", [
    {"aud": ["account", OURS]}, {"aud": [OURS]}, {"nbf": None}, {"risk_context": None},
    {"sub": "auth0|5f3a7b2c"}, {"sub": "f:9c1e:amel.bensaïd@bank.test"},
    {"jti": "1", "azp": "app", "scope": "openid kyc", "realm_access": {"roles": ["x"] * 500}},
], ids=lambda claims: str(claims)[:40])
def test_ordinary_claims_are_accepted(customer, claims):
    ok(present(customer, customer.token(**claims)), 201)


@pytest.mark.parametrize("header", [
    {"kid": None}, {"typ": None}, {"typ": "at+jwt"}, {"typ": "jwt"}, {"x5t": "c2FtcGxl", "nonce": "1"},
], ids=str)
def test_ordinary_headers_are_accepted(customer, header):
    ok(present(customer, customer.site.signer.sign(customer.claims(), **header)), 201)


def test_any_spelling_of_the_json_is_accepted(customer):
    claims = customer.claims(iat=time.time(), nbf=time.time(), exp=time.time() + 600.5)
    text = json.dumps(claims, indent="\t").replace("/", "\\/").replace('"aud"', '"\\u0061ud"')
    ok(present(customer, customer.site.signer.sign(text.replace("\n", "\r\n").encode())), 201)


@pytest.mark.parametrize("scheme", ["bearer ", "BEARER ", "Bearer  "])
def test_any_spelling_of_the_scheme_is_accepted(customer, scheme):
    ok(customer.http.put(customer.path, {}, headers={"Authorization": scheme + customer.token()}), 201)


@pytest.mark.parametrize("start, end, code", [
    (20, 900, None), (0, 1800, None), (-900, -30, None),
    (-900, -90, "E_SESSION_EXPIRED"),
    (300, 900, "E_AUTH_INVALID"), (0, 1900, "E_AUTH_INVALID"), (-3600, 60, "E_AUTH_INVALID"),
])
def test_times_have_a_minute_of_leeway_and_a_lifetime_of_thirty(customer, start, end, code):
    reply = present(customer, customer.token(**lifetime(start, end)))
    refused(reply, 401, code) if code else ok(reply, 201)


def test_a_token_that_was_accepted_still_expires(customer):
    token = customer.token(**lifetime(-900, -58))
    ok(present(customer, token), 201)
    time.sleep(3)
    refused(present(customer, token), 401, "E_SESSION_EXPIRED")


@pytest.mark.parametrize("claims", [
    {"aud": ["account", "vitakyc:TN-AUTRE"]}, {"aud": []}, {"aud": OURS + "2"}, {"aud": None},
    {"aud": "vitakyc-staff:TN-BANQUEX"}, {"iss": "https://other.test"}, {"iss": None},
    {"tenant_id": "TN-AUTRE"}, {"tenant_id": None}, {"sub": None}, {"sub": ""}, {"kyc_session_id": None},
    {"exp": None}, {"exp": "never"}, {"exp": 1e300}, {"iat": None, "nbf": None, "exp": 4_000_000_000},
], ids=str)
def test_wrong_claims_are_refused(customer, claims):
    refused(present(customer, customer.token(**claims)), 401, "E_AUTH_INVALID")


@pytest.mark.parametrize("value", [None, "Bearer", "Bearer a.b.c", "Bearer ..", "Basic dXNlcjpwYXNz"])
def test_a_missing_or_malformed_token_is_refused(customer, value):
    reply = customer.http.get(customer.path, headers={"Authorization": value})
    refused(reply, 401, "E_AUTH_INVALID")
    assert reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_a_signature_covers_its_own_claims_only(customer):
    genuine = customer.token()
    ok(present(customer, genuine), 201)
    other = customer.token(jti="other").rpartition(".")[0]
    for token in (f"{other}.{genuine.rpartition('.')[2]}", genuine[:-8], genuine + ".x", other + "."):
        refused(present(customer, token), 401, "E_AUTH_INVALID")


def test_alg_none_and_hs256_under_the_public_key_are_refused(customer):
    signer = customer.site.signer
    public = signer.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    text = signing_input({"alg": "HS256", "kid": signer.kid}, customer.claims())
    unsigned = signing_input({"alg": "none"}, customer.claims()) + "."
    for token in (unsigned, f"{text}.{base64url(hmac.digest(public, text.encode(), 'sha256'))}"):
        refused(present(customer, token), 401, "E_AUTH_INVALID")


def test_a_token_cannot_bring_its_own_key_and_nothing_is_fetched(customer):
    stranger = Signer.generate(customer.site.signer.kid)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/keys"
        for header in ({}, {"jwk": stranger.jwk()}, {"jku": url}, {"x5u": url}):
            refused(present(customer, stranger.sign(customer.claims(), **header)), 401, "E_AUTH_INVALID")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_an_unknown_critical_header_is_refused(customer):
    token = customer.site.signer.sign(customer.claims(), crit=["policy"], policy=1)
    refused(present(customer, token), 401, "E_AUTH_INVALID")


@pytest.mark.parametrize("algorithm", ["PS256", "PS384", "RS512"])
def test_an_algorithm_that_the_bank_has_not_allowed_is_refused_by_name(new_appliance, algorithm):
    site = new_appliance()
    customer = site.customer()
    token = dataclasses.replace(site.signer, algorithm=algorithm).sign(customer.claims())
    refused(present(customer, token), 401, "E_AUTH_INVALID")
    site.wait_for_record("E_AUTH_INVALID", algorithm)


@pytest.mark.parametrize("roles, status", [
    (["agent"], 200), (["supervisor"], 200), (["compliance"], 200), (["offline_access", "agent"], 200),
    (["auditor"], 403), (["admin"], 403), ([], 403),
])
def test_reading_cases_needs_a_staff_role(unmetered, roles, status):
    reply = unmetered.staff(*roles).get("/kyc/v1/cases")
    ok(reply) if status == 200 else refused(reply, 403, "E_ROLE_FORBIDDEN")


def test_staff_and_customer_tokens_do_not_stand_in_for_each_other(unmetered, customer):
    intranet = unmetered.caller("staff_gateway")
    ok(present(customer, customer.token(roles=["agent"])), 201)
    for client in (intranet, intranet.with_token(customer.token(roles=["agent"]))):
        refused(client.get("/kyc/v1/cases"), 401, "E_AUTH_INVALID")
    refused(present(customer, unmetered.staff_token("agent")), 401, "E_AUTH_INVALID")


def test_a_staff_token_may_last_a_working_day(unmetered):
    ok(unmetered.staff("agent", **lifetime(0, 8 * 3600)).get("/kyc/v1/cases"))
    refused(unmetered.staff("agent", **lifetime(0, 9 * 3600)).get("/kyc/v1/cases"), 401, "E_AUTH_INVALID")
    refused(unmetered.staff("agent", **lifetime(-900, -90)).get("/kyc/v1/cases"), 401, "E_SESSION_EXPIRED")


def test_staff_have_their_own_issuer_audience_and_groups(new_appliance):
    site = new_appliance({"staff_tokens": {
        "issuer": "https://sso.bank.test", "audience": "kyc-console", "roles_claim": "realm_access.roles",
        "roles": {"agent": ["GG-KYC-Agents"]}}})

    def read(groups, **changes):
        claims = {"iss": "https://sso.bank.test", "aud": "kyc-console", "realm_access": {"roles": groups}}
        return site.staff("agent", **{**claims, **changes}).get("/kyc/v1/cases")
    ok(read(["GG-KYC-Agents"]))
    ok(read("GG-KYC-Agents"))
    refused(read(["agent"]), 403, "E_ROLE_FORBIDDEN")
    refused(read(["GG-KYC-Agents"], iss=site.issuer), 401, "E_AUTH_INVALID")
    refused(read(["GG-KYC-Agents"], aud=f"vitakyc-staff:{site.tenant}"), 401, "E_AUTH_INVALID")
