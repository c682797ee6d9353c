"""`vitakyc jwks sync`, against an issuer of the test's own."""
import http.server
import json
import ssl
import threading

import pytest

from support import pki, wait_for
from support.tokens import Signer


@pytest.fixture
def site(new_appliance):
    site = new_appliance(start=False)

    class Issuer(http.server.BaseHTTPRequestHandler):
        """HTTP/1.0, with no Content-Length."""

        def do_GET(self):
            status, body = site.published if self.path == "/keys?realm=bank" else (404, "")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    identity = pki.issue(site.folder, site.ca, "localhost", dns=["localhost"])
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(identity.cert, identity.key)
    with http.server.HTTPServer(("127.0.0.1", 0), Issuer) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        url = f"https://localhost:{server.server_port}/keys?realm=bank"
        yield site.configure({"customer_tokens": {"jwks_url": url, "jwks_ca": site.ca.cert}})
        server.shutdown()


def sync(site, status=0):
    return json.loads(site.command("jwks", "sync", "--json", status=status).stdout)["key_sets"][0]


def test_a_new_key_reaches_the_running_appliance(site):
    site.start()
    site.signer = Signer.generate("next")
    site.published = 200, json.dumps({"keys": [site.signer.jwk()]})
    assert [sync(site)["outcome"] for _ in range(2)] == ["replaced", "unchanged"]
    wait_for(lambda: site.customer().open().status_code == 201, "the new key")


@pytest.mark.parametrize("published, reason", [
    ((200, "<html>Sign in</html>"), "not JSON"), ((200, '{"keys": []}'), "no usable key"),
    ((302, ""), "302"), ((200, " " * 2_000_000), "over"),
], ids=["page", "empty", "redirect", "huge"])
def test_anything_else_leaves_the_file_as_it_is(site, published, reason):
    before, site.published = site.jwks_file.read_bytes(), published
    assert reason in sync(site, 1)["problem"]
    assert site.jwks_file.read_bytes() == before


def test_an_issuer_with_an_untrusted_certificate_is_not_believed(site):
    site.published = 200, json.dumps({"keys": [Signer.generate("next").jwk()]})
    site.configure({"customer_tokens": {"jwks_ca": pki.issue(site.folder, None, "Other", is_ca=True).cert}})
    assert "certificate" in sync(site, 1)["problem"]


def test_cleartext_is_refused(site):
    site.configure({"customer_tokens": {"jwks_url": "http://localhost/keys"}})
    assert "must be an https URL" in site.command("jwks", "sync", status=2).stderr
