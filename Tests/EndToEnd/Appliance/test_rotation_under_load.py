"""Two appliances on one database, while customers keep coming."""
import collections
import concurrent.futures
import os
import signal
import threading
import time

import pytest
import requests

from support import Client, Wire, ok, pki, samples, vitakyc, wait_for
from support.gateways import Gateway


class Phone(requests.Session):
    """Tries again as an SDK does, and notes each time that it had to."""

    def __init__(self, ca, retries):
        super().__init__()
        self.trust_env, self.verify, self.retries = False, str(ca), retries

    def request(self, method, url, *, data=None, headers, **options):
        offset = 0
        for _ in range(3):
            try:
                reply = super().request(method, url, data=data and data[offset:], headers=headers, **options)
                if reply.status_code < 500:
                    return reply
                self.retries.append(f"{method} {reply.status_code}")
            except requests.ConnectionError:
                self.retries.append(f"{method} closed")
            time.sleep(0.2)
            if method == "PATCH":
                offset = int(self.request("HEAD", url, headers=headers, timeout=30).headers["Upload-Offset"])
                headers = {**headers, "Upload-Offset": str(offset)}
        raise AssertionError(f"{method} {url} failed three times: {self.retries}")


class Crowd:
    def __init__(self, gateway, size=4):
        self.gateway, self.size, self.onboarded, self.retries = gateway, size, [], []
        self.leaving, self.threads = threading.Event(), concurrent.futures.ThreadPoolExecutor(size)

    def __enter__(self):
        self.visits = [self.threads.submit(self.keep_coming) for _ in range(self.size)]
        return self

    def __exit__(self, *_):
        self.leaving.set()
        self.threads.shutdown()
        for visit in self.visits:
            visit.result()

    def keep_coming(self):
        site, public = self.gateway.site, self.gateway.public
        while not self.leaving.is_set():
            with Phone(site.ca.cert, self.retries) as phone:
                customer = site.customer(gateway=Client(public.origin, phone, public.headers))
                # 200 where the first answer was lost.
                assert customer.open().status_code in (200, 201)
                self.onboarded.append(customer.finish().id)

    def pass_by(self):
        """Waits for some more onboardings."""
        goal = len(self.onboarded) + self.size
        wait_for(
            lambda: len(self.onboarded) >= goal or any(visit.done() for visit in self.visits), "a crowd", 60)


def import_and_reload(site, *options):
    def reloads():
        return sum(record["event"] == "reloaded" for record in site.journal())
    before = reloads()
    site.command("pki", "import", *options)
    os.kill(site.pid, signal.SIGHUP)
    wait_for(lambda: reloads() > before, "the reload")


@pytest.fixture
def pair(demo, new_appliance, folder):
    def bundle():
        return {"tls": {"client_ca": pki.bundle(folder, demo.ca)}}
    first = new_appliance(bundle())
    return [first, new_appliance(bundle(), beside=first)]


def assert_one_tree(pair, folder):
    """Each appliance's export verifies, and the later one extends the earlier."""
    exports = [site.export(folder / f"export{number}") for number, site in enumerate(pair)]
    for export in exports:
        vitakyc("audit", "verify", export, "--key", pair[0].audit_key)
    earlier, later = ((export / "entries.jsonl").read_text() for export in exports)
    assert later.startswith(earlier)
    for site in pair:
        site.command("audit", "check")


@pytest.mark.parametrize("kind", ["nginx", "haproxy"])
@pytest.mark.slow
def test_a_change_of_ca_and_a_restart_fail_no_onboarding(demo, pair, folder, kind):
    ca = pki.issue(folder, None, "The next CA", is_ca=True)
    caller = pki.issue(folder, ca, demo.callers["gateway"].name)
    with Gateway(kind, pair) as gateway, Crowd(gateway) as crowd:
        def on_appliances(options):
            for site in pair:
                crowd.pass_by()
                import_and_reload(site, *options())

        def on_gateway(*options):
            crowd.pass_by()
            vitakyc("pki", "import", "--dir", gateway.folder / "gateway", *options)
            gateway.reload()

        def new_server():
            server = pki.issue(folder, ca, "localhost", dns=["localhost"])
            return ["--certificate", server.cert, "--key", server.key]
        on_appliances(lambda: ["--ca", ca.cert])
        on_gateway("--ca", ca.cert, "--client", "--certificate", caller.cert, "--key", caller.key)
        on_appliances(new_server)
        on_appliances(lambda: ["--ca", ca.cert, "--drop-other-cas"])
        on_gateway("--ca", ca.cert, "--drop-other-cas")
        crowd.pass_by()
        pair[1].stop()
        crowd.pass_by()
        pair[1].start()
        crowd.pass_by()
    print(f"{kind}: {len(crowd.onboarded)} onboardings, retries: {dict(collections.Counter(crowd.retries))}")
    submitted = [entry["session"] for entry in pair[0].entries("session.submitted")]
    assert sorted(submitted) == sorted(crowd.onboarded)
    for site in pair:
        with Wire(site.port, ca.cert, caller) as wire:
            ok(wire.request("GET", "/readyz"))
        with pytest.raises(OSError), Wire(site.port, ca.cert, demo.callers["gateway"]) as wire:
            wire.request("GET", "/readyz")
        assert [record for record in site.journal() if record["level"] == "error" or "alert" in record] == []
    assert_one_tree(pair, folder)


def test_an_upload_begun_on_one_appliance_finishes_on_the_other(pair, folder):
    here, picture = pair[0].customer().begin(), samples.png(2_500_000)
    there = pair[1].customer(session=here.id, sub=here.sub)
    upload = here.create_upload(len(picture))
    ok(here.patch_upload(upload, 0, picture[:1_300_001]), 204)
    assert there.offset(upload) == 1_300_001
    ok(there.patch_upload(upload, 1_300_001, picture[1_300_001:]), 204)
    assert here.stored(upload).content == picture
    assert len(here.entries("upload.completed")) == len(here.files) + 1
    assert_one_tree(pair, folder)
