"""The picture worker is shared fairly: no customer's pictures hold up another's, or the staff's."""
import contextlib
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import ok, samples, wait_for
from support.cases import CASES, case_of
from support.measures import STATUS, measures, worker

SLOW_SIZE = 20_000


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance({"pictures": {"socket": "worker.sock"}})


@contextlib.contextmanager
def slow_worker(site):
    """It holds each picture of SLOW_SIZE. Gives the requests that it has held, and what releases them."""
    held = []
    released = threading.Event()

    def odd(request):
        if request.get("size") == SLOW_SIZE:
            held.append(request)
            released.wait(60)
        if request["job"] == "convert":
            return b'{"ok": true, "size": 3}\n\xff\xd8\xff'
        return measures(faces=[]) if request["job"] == "measure" else None

    with worker(site, odd):
        try:
            yield held, released
        finally:
            released.set()


def document_code(customer):
    return next(check["code"] for check in case_of(customer)["checks"] if check["name"] == "document_picture")


def test_slow_documents_wait_apart_and_are_judged_in_the_end(site):
    # With no worker listening yet, nothing is known of these files before their checks.
    slow = [site.customer("COMPTE_BASIQUE").begin().complete("identity") for _ in range(2)]
    for customer in slow:
        customer.complete("document", front=customer.upload(samples.png(SLOW_SIZE)))
    with slow_worker(site) as (held, released):
        for customer in slow:
            ok(customer.post("submit"))
        wait_for(lambda: len(held) == 2, "both places to be taken")
        other = site.customer("COMPTE_BASIQUE").onboard()
        assert [customer.session()["status"] for customer in slow] == ["submitted"] * 2
        released.set()
        assert [document_code(customer.checked()) for customer in slow] == [document_code(other)] * 2


def test_a_flood_of_selfies_costs_others_neither_warnings_nor_pictures(site):
    def send(selfie):
        with flooder.wire() as wire:
            wire.request("PUT", f"{flooder.path}/steps/selfie", body=json.dumps({"image": selfie}).encode())

    with ThreadPoolExecutor(8) as pool, slow_worker(site) as (held, _):
        case = site.customer("COMPTE_BASIQUE").onboard()
        picture = f"{CASES}/{case.id}/pictures/{case_of(case)['evidence'][0]['id']}"
        flooder = site.customer().begin()
        other = site.customer().begin()
        selfie = other.valid_body("selfie")
        pool.map(send, [flooder.upload(samples.png(SLOW_SIZE)) for _ in range(8)])
        wait_for(lambda: held, "the flood")
        assert ok(other.put_step("selfie", selfie))["warnings"] == ["W_SELFIE_NO_FACE"]
        ok(site.staff("agent").get(picture))
        assert len(held) == 1


def test_a_job_that_the_worker_never_took_has_not_failed(new_appliance):
    site = new_appliance({"pictures": {"socket": "worker.sock", "check_seconds": 1}})
    customer = site.customer("COMPTE_BASIQUE").begin().complete("identity", "document")
    with socket.socket(socket.AF_UNIX) as listener, contextlib.ExitStack() as links:
        listener.bind(str(site.folder / "worker.sock"))
        listener.listen()
        listener.settimeout(10)
        ok(customer.post("submit"))
        while b'"status"' in (link := links.enter_context(listener.accept()[0])).recv(99, socket.MSG_PEEK):
            link.sendall(json.dumps(STATUS).encode() + b"\n")
        assert document_code(customer.checked()) == "worker_unavailable"
