"""`pki request`, `pki import` and `pki test-ca`."""
import json
import os
import stat

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from support import Wire, ok, pki, run, vitakyc


def report(*words, **options):
    return json.loads(vitakyc("pki", *words, "--json", **options).stdout)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def root(folder):
    return pki.issue(folder, None, "Root", is_ca=True)


def test_a_request_has_the_names_and_is_never_overwritten(folder):
    words = ["request", "--names=kyc1.bank.test, 10.0.0.7,spiffe://bank.test/kyc", "--out", folder / "next"]
    made = report(*words, "--subject", "C=TN, O=Société X, S.A.")
    request = x509.load_pem_x509_csr((folder / "next.csr").read_bytes())
    assert request.is_signature_valid and request.public_key().key_size == 3072
    assert [field.value for field in request.subject] == ["TN", "Société X, S.A.", "kyc1.bank.test"]
    names = request.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == ["kyc1.bank.test", "10.0.0.7", "spiffe://bank.test/kyc"]
    assert mode(folder / "next.key") == 0o600
    assert report("pin", made["request"]) == report("pin", made["key"]) == {"pins": [made["pin"]]}
    before = contents(folder)
    assert "never overwritten" in vitakyc("pki", *words, status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize("options, told", [
    (["--names", "a b"], "a b"), (["--names", "a,"], "--names"),
    (["--names", "a", "--key-type", "dsa"], "p256"),
    (["--names", "a", "--key-type", "p256", "--subject", "C=Tunisie"], "C=Tunisie"),
])
def test_a_wrong_request_writes_nothing(folder, options, told):
    assert told in vitakyc("pki", "request", "--out", folder / "next", *options, status=2).stderr
    assert contents(folder) == {}


def test_from_a_request_to_a_serving_appliance(unmetered, new_appliance, folder):
    ca, tls = folder / "ca", folder / "tls"
    site = new_appliance({"callers": {"monitor": ["monitor.vitakyc.test"]}, "tls": {
        "certificate": tls / "a.pem", "key": tls / "a.key", "client_ca": tls / "ca.pem",
        "crl": tls / "crl.pem",
    }}, beside=unmetered, start=False)
    made = report("request", "--names", "localhost", "--key-type", "p256", "--out", folder / "next")
    report("test-ca", "--dir", ca)
    report("test-ca", "--dir", ca, "--issue", "localhost", "--request", made["request"])
    installed = report(
        "import", "--config", site.config, "--certificate", ca / "localhost.crt", "--key", made["key"],
        "--ca", ca / "ca.crt", "--crl", ca / "ca.crl", umask=0o077)
    assert installed["certificate"]["pin"] == made["pin"] and installed["warnings"] == []
    assert {path.name: mode(path) for path in tls.iterdir()} == {
        "a.pem": 0o644, "a.key": 0o600, "ca.pem": 0o644, "crl.pem": 0o644}
    monitor = pki.Identity(ca / "monitor.vitakyc.test.crt", ca / "monitor.vitakyc.test.key")
    with Wire(site.start().port, ca / "ca.crt", monitor) as wire:
        ok(wire.request("GET", "/healthz"))


def test_the_test_ca_remembers_what_it_revoked(folder, root):
    ca = folder / "ca"
    report("test-ca", "--dir", ca)
    for name, count in (("core", 1), ("gateway", 2), ("core", 2)):
        assert report("test-ca", "--dir", ca, "--revoke", ca / f"{name}.vitakyc.test.crt")["revoked"] == count
    vitakyc("pki", "test-ca", "--dir", ca, "--revoke", pki.issue(folder, root, "other").cert, status=1)
    assert str(ca / "core.vitakyc.test-2.crt") in report(
        "test-ca", "--dir", ca, "--issue", "core.vitakyc.test")["files"]
    verify = ["openssl", "verify", "-crl_check", "-CAfile", "ca.crt", "-CRLfile", "ca.crl"]
    assert "revoked" in run(*verify, "core.vitakyc.test.crt", cwd=ca, status=2).stderr
    run(*verify, "-purpose", "sslclient", "core.vitakyc.test-2.crt", cwd=ca)
    run(*verify, "-purpose", "sslserver", "-verify_hostname", "localhost", "appliance.vitakyc.test.crt",
        cwd=ca)


@pytest.mark.parametrize("fault, told", [
    ("expired", "expired at"), ("early", "not valid before"), ("client", "serverAuth"),
    ("key", "not the key"), ("orphan", 'CN=Issuing" is missing'), ("old issuer", "has expired"),
    ("revoked", "revoked"),
])
def test_a_refused_import_changes_nothing(folder, root, fault, told):
    good, tls = pki.issue(folder, root, "kyc"), folder / "tls"
    report("import", "--dir", tls, "--certificate", good.cert, "--key", good.key, "--ca", root.cert)
    before = contents(tls)
    issuing = pki.issue(folder, root, "Issuing", is_ca=True, days=(-9, -1 if fault == "old issuer" else 9))
    leaf = pki.issue(folder, issuing, "kyc", **{
        "expired": {"days": (-9, -1)}, "early": {"days": (1, 9)},
        "client": {"usages": [ExtendedKeyUsageOID.CLIENT_AUTH]}}.get(fault, {}))
    crl = pki.revocation_list(folder, root, [issuing] if fault == "revoked" else [])
    result = vitakyc(
        "pki", "import", "--dir", tls, "--certificate", leaf.cert, "--crl", crl,
        *([] if fault == "key" else ["--key", leaf.key]),
        *([] if fault == "orphan" else ["--chain", issuing.cert]), status=1)
    assert told in result.stderr and str(leaf.cert) in result.stderr
    assert contents(tls) == before


def test_two_cas_overlap_each_with_its_latest_list(folder, root):
    def install(*options):
        state = report("import", "--dir", folder / "tls", *options)
        return len(state["authorities"]), [entry["revoked"] for entry in state["revocation_lists"]]

    def refusal(*options):
        return vitakyc("pki", "import", "--dir", folder / "tls", *options, status=1).stderr
    # A renewed CA keeps its name.
    renewed = pki.issue(folder, None, "Root", is_ca=True)
    old, new = pki.revocation_list(folder, root, [], days=(-9, -2)), pki.revocation_list(folder, renewed, [])
    first = report("import", "--dir", folder / "tls", "--ca", root.cert, "--crl", old)
    assert "stale" in first["warnings"][-1]
    assert "no CA" in refusal("--crl", new)
    assert install("--ca", renewed.cert) == (2, [0])
    assert "no list" in refusal("--ca", renewed.cert, "--drop-other-cas")
    assert install("--crl", new) == (2, [0, 0])
    lost = pki.issue(folder, root, "lost")
    assert install("--crl", pki.revocation_list(folder, root, [lost])) == (2, [0, 1])
    assert "older" in refusal("--crl", old)
    assert "delta" in refusal("--crl", pki.revocation_list(folder, root, [], is_delta=True))
    assert "no CA" in refusal("--ca", pki.issue(folder, root, "kyc").cert)
    assert install("--ca", renewed.cert, "--drop-other-cas") == (1, [0])
    assert (folder / "tls/ca.crt").read_bytes() == renewed.cert.read_bytes()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_new_key_keeps_the_owner_and_group_of_the_old(folder, root):
    leaf, key = pki.issue(folder, root, "kyc"), folder / "tls.key"
    key.touch()
    key.chmod(0o644)
    os.chown(key, 12345, 54321)
    report("import", "--dir", folder, "--certificate", leaf.cert, "--key", leaf.key, "--chain", root.cert)
    assert (key.stat().st_uid, key.stat().st_gid, mode(key)) == (12345, 54321, 0o640)
