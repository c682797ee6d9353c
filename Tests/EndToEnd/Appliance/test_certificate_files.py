"""Whatever form the PKI team sends, `serve` reads it and `pki import` installs the same clean files."""
import ssl

import pytest

from support import Wire, pki, temporary_folder, vitakyc
from support.deliveries import FORMS, Hierarchy


@pytest.fixture(scope="module")
def bank():
    with temporary_folder() as folder:
        yield Hierarchy(folder)


@pytest.fixture
def site(unmetered, new_appliance):
    return new_appliance({"callers": {"monitor": ["caller", "revoked"]}}, beside=unmetered, start=False)


def probe(site, root, identity):
    """The status of a probe by one who trusts only the root, or None if the connection is refused."""
    try:
        with Wire(site.port, root.cert, identity) as wire:
            return wire.request("GET", "/healthz").status_code
    except (ssl.SSLError, ConnectionError):
        return None


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.slow
def test_serve_reads_every_form(bank, site, folder, form):
    site.configure({"tls": bank.delivery(form, folder)}).start()
    whole = pki.Identity(pki.bundle(folder, bank.caller, bank.issuing, bank.root), bank.caller.key)
    assert probe(site, bank.root, bank.caller) == probe(site, bank.root, whole) == 200
    assert probe(site, bank.root, bank.revoked) is None


@pytest.mark.parametrize("form", FORMS)
def test_import_installs_the_same_files_from_every_form(bank, folder, form):
    options = {"client_ca": "ca", "key_passphrase_file": "passphrase-file"}
    files = bank.delivery(form, folder)
    given = [f"--{options.get(name, name)}={path}" for name, path in files.items() if path]
    vitakyc("pki", "import", "--dir", folder / "tls", *given)
    installed = {path.name: path.read_bytes() for path in (folder / "tls").iterdir()}
    assert installed.pop("ca.crt") in (bank.pem(bank.root, bank.issuing), bank.pem(bank.issuing, bank.root))
    assert installed == {
        "tls.crt": bank.pem(bank.server, bank.issuing, bank.root), "tls.key": bank.server.key.read_bytes(),
        "ca.crl": bank.crl.read_bytes()}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_has_the_same_pin(bank, folder, form):
    files = bank.delivery(form, folder)
    source = files["certificate"] if form != "any-order" else files["key"]
    options = ["--passphrase-file", bank.passphrase] if "key_passphrase_file" in files else []
    for path in {source, files["key"]} - {None}:
        assert vitakyc("pki", "pin", path, *options).stdout == pki.pin(bank.server) + "\n"


@pytest.mark.parametrize("form", ["pfx-rc2", "encrypted-pkcs8", "encrypted-pkcs1"])
def test_a_missing_or_wrong_passphrase_is_named(bank, site, folder, form):
    files = bank.delivery(form, folder)
    files["key_passphrase_file"].write_text("hunter2\n")
    message = site.configure({"tls": files}).command("serve", status=2).stderr
    assert "key_passphrase_file.txt does not open" in message and "hunter2" not in message
    message = site.configure({"tls": {"key_passphrase_file": None}}).command("serve", status=2).stderr
    assert "under a passphrase" in message and "tls.key_passphrase_file" in message


@pytest.mark.parametrize("setting, content, told", [
    ("client_ca", lambda it: it.pem(it.root, it.issuing)[:-100], "cut short"),
    ("client_ca", lambda it: it.pem(it.root, it.issuing).replace(b"\nMII", b"\nMIJ", 1), "damaged"),
    ("client_ca", lambda it: it.pem(it.issuing), "no root"),
    ("certificate", lambda it: it.der(it.server)[:-1], "no certificate"),
    ("certificate", lambda it: it.server.key.read_bytes(), "but a private key"),
    ("certificate", lambda it: b"", "no certificate"),
    ("key", lambda it: it.caller.key.read_bytes(), "certificate.txt"),
    ("crl", lambda it: it.pem(it.root), "but a certificate"),
])
def test_a_wrong_file_is_named(bank, site, folder, setting, content, told):
    files = bank.delivery("pem", folder)
    files[setting].write_bytes(content(bank))
    message = site.configure({"tls": files}).command("serve", status=2).stderr
    assert f"tls.{setting}: {files[setting]}" in message and told in message


@pytest.mark.parametrize("days, status", [((-1, 7), 200), ((-30, -7), None)], ids=["current", "stale"])
def test_a_stale_list_can_be_made_to_refuse_everyone(demo, site, folder, days, status):
    crl = pki.revocation_list(folder, demo.ca, [], days=days)
    site.configure({"tls": {"crl": crl, "refuse_stale_crl": True}}).start()
    assert probe(site, demo.ca, pki.issue(folder, demo.ca, "caller")) == status


def test_import_keeps_the_key_under_the_configured_passphrase(bank, site, folder):
    files = bank.delivery("pfx-rc2", folder)
    site.configure({"tls": files}).command(
        "pki", "import", "--certificate", bank.server.cert, "--key", bank.server.key)
    assert b"BEGIN ENCRYPTED PRIVATE KEY" in files["certificate"].read_bytes()
    assert probe(site.start(), bank.root, bank.caller) == 200
