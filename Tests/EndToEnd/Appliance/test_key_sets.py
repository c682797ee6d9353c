"""The issuer's key set: what it may hold, and what happens when its file changes."""
import json

import pytest

from support import ok, refused, vector, vitakyc, wait_for
from support.tokens import Signer, write_key_set


def opens(site, signer, **header):
    customer = site.customer()
    return customer.http.with_token(signer.sign(customer.claims(), **header)).put(customer.path, {})


def inspect(path, status):
    return json.loads(vitakyc("inspect", "jwks", path, "--json", status=status).stdout)["keys"]


def test_ps256_and_es256_work_when_allowed(new_appliance):
    site = new_appliance({"customer_tokens": {"algorithms": ["PS256", "ES256"]}}, start=False)
    signers = [Signer.generate("p", "PS256"), Signer.generate("e", "ES256")]
    write_key_set(site.jwks_file, site.signer.jwk(), *(signer.jwk() for signer in signers))
    site.start()
    for signer in signers:
        ok(opens(site, signer), 201)
        ok(opens(site, signer, kid=None), 201)
    refused(opens(site, site.signer), 401, "E_AUTH_INVALID")


def test_unusable_keys_are_skipped_and_the_set_loads(new_appliance):
    site = new_appliance(start=False)
    encryption, bare = Signer.generate("enc"), Signer.generate("bare")
    weak = Signer.generate("weak", bits=1024)
    write_key_set(
        site.jwks_file, encryption.jwk(use="enc", alg="RSA-OAEP"), {"kty": "future", "kid": "new"},
        weak.jwk(), bare.jwk(alg=None, use=None), site.signer.jwk())
    site.start()
    for signer in (site.signer, bare):
        ok(opens(site, signer), 201)
        ok(opens(site, signer, kid=None), 201)
    for signer in (encryption, weak):
        refused(opens(site, signer), 401, "E_AUTH_INVALID")


def test_a_lone_key_needs_no_kid(new_appliance):
    site = new_appliance(start=False)
    write_key_set(site.jwks_file, site.signer.jwk(kid=None))
    ok(opens(site.start(), site.signer), 201)


def test_a_new_file_is_picked_up_and_a_broken_one_keeps_the_old_keys(new_appliance):
    site = new_appliance({"limits": {"requests_per_second": 1000}})
    known, successor = site.customer().begin(), Signer.generate("next")
    write_key_set(site.jwks_file, successor.jwk())
    wait_for(lambda: opens(site, successor).status_code == 201, "the new key")
    # This very token was accepted before, so a cache of verified tokens must forget it.
    refused(known.http.get(known.path), 401, "E_AUTH_INVALID")

    def complaints():
        return [record for record in site.journal()
                if record["level"] != "info" and "jwks.json" in json.dumps(record)]
    assert not complaints()
    site.jwks_file.write_text("<html>Proxy error</html>")
    wait_for(complaints, "a complaint in the journal")
    ok(opens(site, successor), 201)


@pytest.mark.parametrize("name, has_usable, has_unusable", [
    ("keycloak-sig-and-enc", True, True), ("keycloak-enc-only", False, True),
    ("keycloak-many-algs", True, True),
    ("auth0", True, False), ("auth0-no-kid", True, False), ("okta", True, False), ("entra", True, False),
    ("ping", True, False), ("wso2", True, False), ("wso2-tenant-rsa1024", False, True),
])
def test_inspect_reads_the_key_sets_of_real_providers(name, has_usable, has_unusable):
    path = vector(f"jose/jwks-{name}.json")
    keys = inspect(path, status=0 if has_usable else 1)
    assert [key["kid"] for key in keys] == [key.get("kid") for key in json.loads(path.read_text())["keys"]]
    assert any(key["usable"] for key in keys) == has_usable
    assert any(not key["usable"] for key in keys) == has_unusable
    assert all(key["reason"] for key in keys if not key["usable"])


def test_inspect_says_why_a_key_is_too_weak(folder):
    path = write_key_set(folder / "jwks.json", Signer.generate("weak", bits=1024).jwk())
    assert "2048" in vitakyc("inspect", "jwks", path, status=1).stdout


def test_inspect_tells_a_refused_file_from_a_missing_one(folder):
    (folder / "page.html").write_text("<html>")
    assert inspect(folder / "page.html", status=1) == []
    assert "absent.json" in vitakyc("inspect", "jwks", folder / "absent.json", status=2).stderr
