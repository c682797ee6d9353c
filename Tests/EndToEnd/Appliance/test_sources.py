"""Where the client says that each picture came from."""
import pytest

from support import ok, refused
from support.cases import case_of, flags_of


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance({"products": {"SELFIE": {"steps": ["consent", "identity", "selfie"]}}})


def test_each_source_is_kept_logged_and_shown_with_the_case(site):
    customer = site.customer().begin()
    customer.complete("document", back=customer.upload(), sources={"front": "file"})
    customer.complete("selfie").complete("liveness", sources={"frames": "file"})
    assert customer.session()["warnings"] == ["W_LIVENESS_FROM_FILE"]
    assert ok(customer.get_step("document"))["sources"] == {"front": "file"}
    logged = [entry["data"].get("sources") for entry in customer.entries("step.recorded")]
    assert logged == [None, ["file", "not_stated"], ["camera"], ["file", "file"]]
    shown = [file["source"] for file in case_of(customer.finish())["evidence"]]
    assert shown == ["file", "not_stated", "camera", "file", "file"]


def test_a_misspelt_source_is_refused(site):
    customer = site.customer().begin()
    body = {"image": customer.upload()}
    refused(customer.put_step("selfie", {**body, "sources": {"image": "webcam"}}), 422, field="sources.image")
    refused(customer.put_step("selfie", {**body, "sources": {"front": "file"}}), 422, field="sources.front")
    refused(customer.put_step("selfie", {**body, "sources": "camera"}), 422, field="sources")


@pytest.mark.parametrize(
    "source, flag", [("camera", None), ("file", "from_file"), (None, "source_not_stated")])
def test_a_selfie_that_is_not_from_the_camera_is_flagged_even_with_no_liveness_step(site, source, flag):
    customer = site.customer("SELFIE").begin().complete("selfie", sources={"image": source} if source else {})
    assert flags_of(customer.finish()).get("liveness") == flag
