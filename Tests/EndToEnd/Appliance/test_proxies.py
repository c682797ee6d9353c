"""Real proxies in front of the appliance, and the probes of load balancers."""
import socket
import time

import pytest
from tusclient.client import TusClient

from support import ok, samples
from support.customer import upload_path
from support.proxies import proxy


def onboard_through(gateway, site):
    customer = site.customer(gateway=gateway).begin()
    picture = samples.png(300_000)
    reply = customer.post_upload(len(picture))
    assert reply.headers["Location"].startswith("/kyc/v1/uploads/")
    upload = reply.headers["Location"].rpartition("/")[2]
    ok(customer.patch_upload(upload, 0, picture), 204)
    assert customer.stored(upload).content == picture


@pytest.mark.parametrize("name, extra, tls", [
    # Before 1.23.4, nginx offers its upstream no more than TLS 1.2 unless told to. Either side can give way.
    ("nginx", "", {"allow_tls12": True}),
    ("nginx", "proxy_ssl_protocols TLSv1.3;", {}),
    ("haproxy", "", {}),
    ("haproxy", "option httpchk", {}),
    ("haproxy", "option httpchk GET /readyz", {}),
])
@pytest.mark.slow
def test_a_customer_onboards_through_a_proxy_left_at_its_defaults(new_appliance, name, extra, tls):
    site = new_appliance({"tls": tls})
    with proxy(name, site, extra) as gateway:
        # HAProxy checks as it starts, and marks the server down if that first check fails.
        time.sleep(0.5)
        onboard_through(gateway, site)
    assert [record for record in site.journal() if record["level"] != "info"] == []


def test_a_customer_onboards_through_the_demos_gateway(demo):
    onboard_through(demo.internet, demo)


def test_location_is_under_the_public_prefix_whatever_the_host(new_appliance):
    customer = new_appliance({"public_prefix": "/mobile/onboarding"}).customer().begin()
    reply = customer.post_upload(100, {"Host": "upstream.bank.test", "X-Forwarded-Host": "other.test"})
    folder, _, upload = reply.headers["Location"].rpartition("/")
    assert folder == "/mobile/onboarding/v1/uploads"
    assert customer.offset(upload) == 0


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/healthz?probe=1", "/"])
@pytest.mark.parametrize("method", ["GET", "HEAD", "OPTIONS"])
@pytest.mark.parametrize("version, headers", [
    ("HTTP/1.0", {"Host": None}), ("HTTP/1.1", {"Host": "", "Connection": "Close"})])
def test_a_bare_health_probe_is_answered(demo, method, path, version, headers):
    with demo.wire("monitor") as wire:
        ok(wire.request(method, path, headers, version=version))
        assert wire.is_closed()


def test_probes_that_only_connect_leave_no_trace(new_appliance):
    site = new_appliance()
    for _ in range(10):
        socket.create_connection(("127.0.0.1", site.port)).close()
        site.wire("monitor").close()
    ok(site.caller("monitor").get("/healthz"))
    assert [record for record in site.stop().journal() if record["level"] != "info"] == []


def test_tuspy_stops_and_resumes_through_nginx(demo, folder, monkeypatch):
    # tuspy has no settings for these; the library under it reads them from the environment.
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(demo.ca.cert))
    monkeypatch.setenv("no_proxy", "localhost")
    customer = demo.customer("COMPTE_BASIQUE").begin()
    picture, path = samples.png(3_000_000), folder / "id.png"
    path.write_bytes(picture)

    def uploader(**options):
        client = TusClient(demo.facts["gateway_url"] + "/v1/uploads", headers=dict(customer.http.headers))
        return client.uploader(str(path), upload_checksum=True, metadata={"filename": "id.png"}, **options)
    first = uploader(chunk_size=400_001)
    first.upload(stop_at=800_002)
    upload = first.url.rpartition("/")[2]
    assert first.url == demo.internet.origin + upload_path(upload)
    second = uploader(url=first.url, chunk_size=2_000_000)
    assert second.offset == 800_002
    second.upload()
    assert customer.stored(upload).content == picture
