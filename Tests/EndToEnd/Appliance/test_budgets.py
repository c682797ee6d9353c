"""One caller cannot starve the rest: costly text, large bodies, upload bytes, and connections."""
import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest

from support import IDENTITY, ok, refused, samples, wait_for
from support.cases import CASES

# Marks of two classes in the wrong order, which normalising has to sort.
ACCENTS = "\u0301" * 200_000 + "\u0316" * 200_000
WRONG_CHECKSUM = {"Upload-Checksum": "sha256 " + "A" * 43 + "="}


@pytest.fixture(scope="module")
def site(module_appliance):
    # One request a second, so that a slow machine does not refill a burst during a test.
    return module_appliance(
        {"limits": {"session_bytes": 100_000, "upload_bytes": 100_000, "requests_per_second": 1}})


@pytest.fixture
def customer(site):
    return site.customer().begin()


def utf8(body):
    return json.dumps(body, ensure_ascii=False).encode()


def test_a_long_run_of_accents_is_broken_up(customer):
    customer.complete("identity", family_name="x" + "\u0301" * 40)
    assert ok(customer.get_step("identity"))["family_name"] == "x" + "\u0301" * 30 + "\u034f" + "\u0301" * 10


@pytest.mark.parametrize("field", ["document_type", "family_name", "nationality"])
def test_a_field_full_of_accents_is_refused(customer, field):
    body = utf8({**IDENTITY, field: ACCENTS})
    refused(customer.http.put(f"{customer.path}/steps/identity", data=body), 422, field=field)


def test_a_list_cell_full_of_accents_is_refused(site):
    sheet = f"Nom et prénom;Date de naissance\na{ACCENTS};1970-01-01\n".encode()
    refused(site.staff("compliance").put("/kyc/v1/lists/interne", data=sheet), 422, field="row 2, column A")


def test_a_body_holds_a_limited_number_of_values(customer):
    def send(count):
        return customer.http.put(customer.path, data=utf8({"ignored": [0] * count}))

    ok(send(9998))
    assert "10000 values" in refused(send(9999), 413)["detail"]


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_body_costs_many_requests(site, customer, is_chunked):
    body = utf8({"ignored": "x" * 1_000_000})

    def send(sender):
        return sender.http.put(sender.path, data=iter([body]) if is_chunked else body)

    ok(send(customer))
    refused(send(customer), 429)
    ok(send(site.customer()), 201)


def test_so_does_a_long_query(customer):
    path = f"{customer.path}?ignored={'%CC%81' * 5000}"
    assert [customer.http.get(path).status_code for _ in range(4)] == [200, 200, 200, 429]


def test_deleting_uploads_gives_back_their_room_but_not_their_bytes(site, customer):
    picture = samples.png(90_000)
    for _ in range(2):
        ok(customer.delete_upload(customer.upload(picture)), 204)
    third = customer.create_upload(len(picture))
    refused(customer.patch_upload(third, 0, picture), 429)
    assert customer.offset(third) == 0
    site.customer().begin().upload(picture)


def test_bytes_that_fail_their_checksum_count_too(new_appliance):
    customer = new_appliance({"limits": {"session_bytes": 1 << 20}}).customer().begin()
    picture = samples.png(1 << 20)
    upload = customer.create_upload(len(picture))
    statuses = [customer.patch_upload(upload, 0, picture, WRONG_CHECKSUM).status_code for _ in range(3)]
    assert statuses == [460, 460, 429]


def test_a_swept_upload_gives_its_room_back_once(site, customer):
    ok(customer.delete_upload(customer.create_upload(30_000)), 204)
    abandoned = customer.create_upload(100_000)
    refused(customer.post_upload(1), 413)
    site.sql("UPDATE vitakyc.uploads SET remove_at = now() WHERE id = %s", abandoned)
    wait_for(lambda: not site.sql("SELECT FROM vitakyc.uploads WHERE session = %s", customer.id), "the sweep")
    customer.create_upload(100_000)
    refused(customer.post_upload(1), 413)


def test_searches_that_hang_hold_up_no_customer(site, customer):
    def search(_):
        with site.wire("staff_gateway", headers=site.staff("agent").headers) as wire:
            return wire.request("POST", f"{CASES}/search", body=b'{"q": "Trabelsi"}').status_code

    def waiting():
        return site.sql("SELECT FROM pg_locks WHERE relation = 'vitakyc.marks'::regclass AND NOT granted")

    with ThreadPoolExecutor(16) as pool, contextlib.closing(psycopg2.connect(site.admin_url)) as holder:
        holder.cursor().execute("LOCK vitakyc.marks")
        searches = pool.map(search, range(16))
        wait_for(lambda: len(waiting()) >= 2, "the searches")
        for _ in range(4):
            with customer.wire() as wire:
                assert wire.request("GET", customer.path).status_code == 200
        assert waiting()
    assert 200 in searches


def test_a_heic_header_is_found_wherever_it_lies(demo):
    customer = demo.customer().begin()
    customer.upload(samples.heic_header(4032, 3024, after=100_000))
    bomb = samples.heic_header(20_000, 20_000, after=100_000)
    refused(customer.patch_upload(customer.create_upload(len(bomb)), 0, bomb), 413)
