"""The tus protocol over a phone's network."""
import base64
import email.utils
import hashlib
import time

import pytest

from support import ok, refused, samples, wait_for
from support.customer import TUS, patch_headers, upload_path
from support.system import memory_of

SIZE = 700_000
PICTURE = samples.png(SIZE)


@pytest.fixture
def customer(unmetered):
    return unmetered.customer("COMPTE_BASIQUE").begin()


@pytest.fixture
def upload(customer):
    return customer.create_upload(SIZE)


def checksum(data, algorithm="sha1"):
    return {
        "Upload-Checksum": f"{algorithm} {base64.b64encode(hashlib.new(algorithm, data).digest()).decode()}"}


def start_patch(customer, upload, data, headers=None):
    """Announces the whole picture, and sends only `data`."""
    wire = customer.wire()
    announced = {**patch_headers(0), "Content-Length": SIZE, "Expect": "100-continue", **(headers or {})}
    assert wire.request("PATCH", upload_path(upload), announced).status_code == 100
    wire.send(data)
    return wire


def resume(customer, upload):
    offset = customer.offset(upload)
    return customer.patch_upload(upload, offset, PICTURE[offset:])


def test_options_describes_the_server(demo):
    reply = demo.customer().http.request("OPTIONS", "/kyc/v1/uploads")
    ok(reply, 204)
    assert (reply.headers["Tus-Version"], int(reply.headers["Tus-Max-Size"])) == ("1.0.0", 50 << 20)
    assert set(reply.headers["Tus-Extension"].split(",")) >= {
        "creation", "checksum", "expiration", "termination"}
    assert set(reply.headers["Tus-Checksum-Algorithm"].split(",")) >= {"sha1", "sha256"}


def test_an_upload_resumes_at_any_byte(customer, upload):
    cuts = [0, 1, 2, 11, 65_537, 262_144, 262_145, SIZE - 1, SIZE]
    for start, end in zip(cuts, cuts[1:]):
        assert customer.entries("upload.completed") == []
        reply = customer.patch_upload(upload, start, PICTURE[start:end])
        ok(reply, 204)
        assert int(reply.headers["Upload-Offset"]) == customer.offset(upload) == end
    ok(customer.patch_upload(upload, SIZE, b""), 204)
    assert len(customer.entries("upload.completed")) == 1
    assert customer.stored(upload).content == PICTURE


def test_head_gives_the_length_and_expiry_and_is_not_cached(customer, upload):
    headers = customer.head_upload(upload).headers
    assert (int(headers["Upload-Length"]), headers["Cache-Control"]) == (SIZE, "no-store")
    assert email.utils.parsedate_to_datetime(headers["Upload-Expires"]).timestamp() > time.time() + 3600


@pytest.mark.parametrize("offset", [0, 999, 1001])
def test_a_patch_at_another_offset_is_409(customer, upload, offset):
    ok(customer.patch_upload(upload, 0, PICTURE[:1000]), 204)
    refused(customer.patch_upload(upload, offset, PICTURE[offset:2000]), 409)
    assert customer.offset(upload) == 1000


def test_a_cut_patch_keeps_what_arrived(customer, upload):
    start_patch(customer, upload, PICTURE[:300_001]).close()
    wait_for(lambda: customer.offset(upload) == 300_001, "the bytes that arrived")
    ok(resume(customer, upload), 204)
    assert customer.stored(upload).content == PICTURE


def test_a_cut_patch_with_a_checksum_keeps_nothing(customer, upload):
    start_patch(customer, upload, PICTURE[:600_000], checksum(PICTURE)).close()
    time.sleep(0.3)
    assert customer.offset(upload) == 0
    ok(resume(customer, upload), 204)
    assert customer.stored(upload).content == PICTURE


@pytest.mark.parametrize("headers", [{}, checksum(PICTURE)], ids=["plain", "checksum"])
def test_a_retry_wins_over_a_patch_that_hangs_and_fences_it(customer, upload, headers):
    with start_patch(customer, upload, PICTURE[:300_000], headers) as stale:
        def advance():
            offset = customer.offset(upload)
            return customer.patch_upload(upload, offset, PICTURE[offset:400_000]).status_code == 204
        wait_for(advance, "the retry to win", seconds=2)
        stale.send(bytes(SIZE - 300_000))
        assert stale.reply().status_code in (409, 460)
    assert customer.offset(upload) == 400_000
    ok(resume(customer, upload), 204)
    assert customer.stored(upload).content == PICTURE


def test_staged_bytes_that_a_database_crash_lost_leave_no_hole(unmetered, customer, upload):
    with start_patch(customer, upload, PICTURE[:300_000], checksum(PICTURE)) as patch:
        wait_for(lambda: unmetered.sql("SELECT 1 FROM vitakyc.evidence WHERE upload = %s", upload), "a chunk")
        assert customer.offset(upload) == 0
        unmetered.sql(
            "DELETE FROM vitakyc.evidence WHERE upload = %s;"
            " UPDATE vitakyc.uploads SET staged = 0 WHERE id = %s", upload, upload)
        patch.send(PICTURE[300_000:])
        assert patch.reply().status_code == 409
    assert customer.offset(upload) == 0
    ok(resume(customer, upload), 204)
    assert customer.stored(upload).content == PICTURE


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_a_wrong_checksum_is_460_and_stores_nothing(customer, upload, algorithm):
    start, rest = PICTURE[:1000], PICTURE[1000:]
    ok(customer.patch_upload(upload, 0, start, checksum(start, algorithm)), 204)
    ok(customer.patch_upload(upload, 1000, bytes(len(rest)), checksum(rest, algorithm)), 460)
    assert customer.offset(upload) == 1000
    ok(customer.patch_upload(upload, 1000, rest, checksum(rest, algorithm)), 204)
    assert customer.stored(upload).content == PICTURE


@pytest.mark.parametrize("headers, status", [
    ({"Tus-Resumable": "0.2.2"}, 412), ({"Tus-Resumable": None}, 412), ({"Content-Type": "image/png"}, 415),
    ({"Upload-Checksum": "crc32 AAAAAA=="}, 400), ({"Upload-Checksum": "sha1"}, 400),
    ({"Upload-Offset": None}, 400), ({"Upload-Offset": "-1"}, 400), ({"Upload-Offset": "9" * 30}, 409),
], ids=str)
def test_a_patch_with_wrong_headers_stores_nothing(customer, upload, headers, status):
    ok(customer.patch_upload(upload, 0, PICTURE[:1000], headers), status)
    assert customer.offset(upload) == 0


@pytest.mark.parametrize(
    "length, status", [(None, 400), ("-1", 400), ("ten", 400), (str((50 << 20) + 1), 413)])
def test_creation_needs_a_length_within_the_limit(customer, length, status):
    refused(customer.post_upload(0, {"Upload-Length": length}), status)


def test_a_patch_cannot_pass_the_declared_length(customer, upload):
    refused(customer.patch_upload(upload, 0, PICTURE + b"x"), 413)
    assert customer.entries("upload.completed") == []


def test_post_stands_in_for_patch_and_delete(customer, upload):
    def override(method, headers, data=None):
        headers = {**headers, "X-HTTP-Method-Override": method}
        return customer.http.post(upload_path(upload), data=data, headers=headers)
    ok(override("PATCH", patch_headers(0), PICTURE[:1000]), 204)
    assert customer.offset(upload) == 1000
    ok(override("DELETE", TUS), 204)
    ok(customer.head_upload(upload), 404)


def test_an_upload_cannot_be_deleted_while_a_step_names_it(customer):
    upload = customer.upload()
    refused(customer.complete("document", front=upload).delete_upload(upload), 409)
    ok(customer.complete("document").delete_upload(upload), 204)
    refused(customer.put_step("document", {"front": upload}), 404)


def test_another_sessions_upload_does_not_exist(unmetered, customer, upload):
    other = unmetered.customer(sub=customer.sub).begin()
    ok(other.head_upload(upload), 404)
    refused(other.patch_upload(upload, 0, PICTURE[:1000]), 404)
    refused(other.delete_upload(upload), 404)
    assert customer.offset(upload) == 0


@pytest.mark.slow
def test_memory_does_not_grow_with_the_file(new_appliance):
    site = new_appliance()
    warm_up = site.customer("COMPTE_BASIQUE").begin()
    warm_up.stored(warm_up.upload(samples.png(3 << 20)))
    before = memory_of(site.pid, "VmHWM")
    customer, picture = site.customer("COMPTE_BASIQUE").begin(), samples.png(50 << 20)
    upload = customer.create_upload(len(picture))
    ok(customer.patch_upload(upload, 0, picture, checksum(picture)), 204)
    assert hashlib.sha256(customer.stored(upload).content).digest() == hashlib.sha256(picture).digest()
    assert memory_of(site.pid, "VmHWM") - before < 15 << 20
