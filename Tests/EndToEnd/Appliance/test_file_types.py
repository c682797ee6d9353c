"""Which files are taken. The bytes decide, never the name or the declared type."""
import base64
import hashlib

import pytest

from support import ok, refused, samples, vector

MEDIA_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp", "heic": "image/heic"}
AS_JPEG = {"Upload-Metadata": ",".join(
    f"{name} {base64.b64encode(value).decode()}"
    for name, value in (("filename", b"id.jpg"), ("filetype", b"image/jpeg")))}


@pytest.fixture
def customer(demo):
    return demo.customer("COMPTE_BASIQUE").begin()


def assert_stored(customer, data, media_type):
    upload = customer.upload(data, AS_JPEG)
    reply = customer.stored(upload)
    assert reply.content == data
    assert reply.headers["Content-Type"] == media_type
    assert ok(customer.site.caller("core").get(f"/kyc/v1/cases/{customer.id}"))["evidence"] == [{
        "id": upload, "step": "document", "part": "front", "media_type": media_type, "size": len(data),
        "sha256": hashlib.sha256(data).hexdigest(), "superseded": False, "source": "not_stated"}]


def test_every_sample_photo_is_stored_byte_for_byte(demo):
    paths = sorted(vector("images").iterdir())
    assert {path.suffix[1:] for path in paths} == set(MEDIA_TYPES)
    for path in paths:
        assert_stored(
            demo.customer("COMPTE_BASIQUE").begin(), path.read_bytes(), MEDIA_TYPES[path.suffix[1:]])


@pytest.mark.parametrize("data, media_type", [
    pytest.param(
        samples.jpeg_header(4000, 3000) + samples.iso_media(b"mp42"), "image/jpeg", id="motion photo"),
    pytest.param(samples.jpeg_header(12_000, 9000, metadata_segments=20), "image/jpeg", id="108 megapixels"),
    pytest.param(samples.png(claims=(1, 1)), "image/png", id="too small to be of use"),
])
def test_other_pictures_from_phones_are_taken(customer, data, media_type):
    assert_stored(customer, data, media_type)


@pytest.mark.parametrize("brand", [b"heix", b"mif1"])
def test_other_heic_brands_are_taken(customer, brand):
    data = vector("images/iphone.heic").read_bytes()
    assert_stored(customer, data[:8] + brand + data[12:], "image/heic")


def send(customer, data):
    upload = customer.create_upload(len(data), AS_JPEG)
    return upload, customer.patch_upload(upload, 0, data)


@pytest.mark.parametrize("data", [
    pytest.param(b"II*\0\x08\0\0\0" + bytes(2000), id="DNG"),
    pytest.param(b"MM\0*\0\0\0\x08" + bytes(2000), id="ProRAW"),
    pytest.param(samples.iso_media(b"qt  ", b"qt  "), id="MOV"),
    pytest.param(samples.iso_media(b"mp42", b"isom", b"mp42"), id="MP4"),
    pytest.param(b"RIFF\0\1\0\0AVI " + bytes(2000), id="AVI"),
    pytest.param(b"<svg xmlns='http://www.w3.org/2000/svg'/>", id="SVG"),
    pytest.param(b"\xff", id="one byte"),
])
def test_other_files_get_415_with_advice_and_are_removed(customer, data):
    upload, reply = send(customer, data)
    assert "JPEG" in refused(reply, 415)["detail"]
    ok(customer.head_upload(upload), 404)
    assert customer.entries("upload.completed") == []


@pytest.mark.parametrize("data", [
    pytest.param(samples.png(claims=(11_000, 10_001)), id="PNG"),
    pytest.param(samples.png(claims=(2**32 - 1, 2**32 - 1)), id="largest PNG"),
    pytest.param(samples.jpeg_header(16_320, 12_240), id="JPEG"),
    pytest.param(samples.jpeg_header(16_320, 12_240, metadata_segments=20), id="JPEG with long metadata"),
])
def test_a_picture_over_110_megapixels_is_refused(customer, data):
    refused(send(customer, data)[1], 413)
    assert customer.entries("upload.completed") == []


def test_the_pixel_limit_is_a_setting_and_covers_heic_and_webp(new_appliance):
    heic = vector("images/iphone.heic").read_bytes()
    webp = b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0" + (1999).to_bytes(3, "little") * 2
    customer = new_appliance({"limits": {"picture_megapixels": 1}}).customer().begin()
    for data in (heic, webp):
        refused(send(customer, data)[1], 413)
    customer.upload(samples.png(claims=(1000, 1000)))
