"""Which servers the app talks to."""
import ssl

import pytest

from bank_app import encoded
from support import pki
from support.link import Link


class Interceptor(Link):
    """A company's proxy: it takes CONNECT, shows its own certificate, and reads what goes to `upstream`."""

    tunnels = 0

    def finish_request(self, request, address):
        with request.makefile("rb", buffering=0) as head:
            while head.readline().strip():
                pass
        request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        self.tunnels += 1
        super().finish_request(request, address)

    @property
    def environment(self):
        return {"https_proxy": f"http://127.0.0.1:{self.port}"}


def rotating(app, nginx, identity):
    """A camera during whose selfie the bank changes its certificate."""

    def photo(subject):
        if subject == "selfie":
            nginx.show(identity)
        return encoded(app.picture)

    return photo


def test_an_app_with_both_pins_lives_through_a_rotation(app, nginx, new_identity):
    upcoming = new_identity()
    pins = [nginx.pin, pki.pin(upcoming)]
    assert app.launch(pins=pins, photo=rotating(app, nginx, upcoming)) == app.submitted
    assert app.launch(pins=pins[:1]) == "E_PINNING_FAIL"


def test_an_app_that_missed_the_rotation_keeps_its_draft_for_the_update(app, nginx, new_identity):
    assert app.launch(photo=rotating(app, nginx, new_identity())) == "E_PINNING_FAIL"
    stored = b"".join(file.read_bytes() for file in app.storage.rglob("*") if file.is_file())
    assert len(stored) > len(app.picture)
    for secret in (app.picture[1000:1032], b"Trabelsi", app.customer.id.encode(), app.customer.sub.encode()):
        assert secret not in stored
    assert app.launch(pins=[nginx.pin]) == app.submitted
    assert not {"agrees", "identity", "photo document", "photo selfie"} & set(app.said)


def test_an_intercepting_proxy_gets_no_byte_of_a_request(app, demo, nginx, new_identity):
    # The phone trusts its CA, as a company's phone does, so only the pin stands in its way.
    identity = new_identity()
    with Interceptor(identity, demo.ca.cert, nginx.port) as proxy:
        assert app.launch(proxy.environment) == "E_PINNING_FAIL"
        assert proxy.tunnels > 0 and proxy.bytes_read == 0 and app.customer.entries() == []

        assert app.launch(proxy.environment, pins=[pki.pin(identity)], agrees=False) == "cancelled"
        assert proxy.bytes_read > 0


@pytest.mark.parametrize("flaw", [{"ca": None}, {"name": "autre.example"}, {"days": (-9, -1)}])
def test_a_pin_does_not_excuse_a_bad_certificate(app, demo, nginx, new_identity, flaw):
    identity = new_identity(**flaw)
    with Interceptor(identity, demo.ca.cert, nginx.port) as proxy:
        assert app.launch(proxy.environment, pins=[pki.pin(identity)]) == "E_PINNING_FAIL"
        assert proxy.tunnels > 0 and proxy.bytes_read == 0


def test_the_pin_of_a_ca_admits_nobody(app, demo):
    assert app.launch(pins=[pki.pin(demo.ca)]) == "E_PINNING_FAIL"


def test_pins_and_cas_are_read_as_people_keep_them(app, demo, nginx):
    pem, digest = demo.ca.cert.read_text(), nginx.pin.removeprefix("sha256/")
    for trusted, pin in (
        (ssl.PEM_cert_to_DER_cert(pem), digest),
        (("Bag Attributes\n" + pem).replace("\n", "\r\n").encode("utf-8-sig"), f"sha256//{digest}"),
        (pem.encode("utf-16"), f" {nginx.pin}\n"),
    ):
        assert app.launch(trusted=encoded(trusted), pins=[pin], agrees=False) == "cancelled"
