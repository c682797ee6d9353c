"""Whatever a picture worker does or fails to do, steps are recorded and cases reach review."""
import json
import threading

import pytest

from support import ok, refused, wait_for
from support.cases import CASES, case_of, decide, settle
from support.measures import FACE, MEASURES, measures, worker

NONSENSE = {
    "text": b"Yasmine Trabelsi\n",
    "an endless line": b"[" * (1 << 20),
    "an unknown error": b'{"ok": false, "error": "Trabelsi"}\n',
    "a short descriptor": measures(faces=[{**FACE, "descriptor": [0]}]),
    "a body too large": b'{"ok": true, "size": 99999999999}\n',
}


@pytest.fixture(scope="module")
def appliance(module_appliance):
    return module_appliance({"pictures": {"socket": "worker.sock", "check_seconds": 3, "advice_seconds": 1}})


@pytest.fixture
def site(appliance):
    """Cases of earlier tests would otherwise come to this test's worker."""
    appliance.sql("DELETE FROM vitakyc.rechecks")
    return appliance


def verdicts(customer):
    found = {check["name"]: f"{check['result']} {check['code']}" for check in case_of(customer)["checks"]}
    return [found.get(name) for name in ("document_picture", "face_match", "liveness")]


def picture(customer, query=""):
    upload = case_of(customer)["evidence"][0]["id"]
    return customer.site.staff("agent").get(f"{CASES}/{customer.id}/pictures/{upload}{query}")


def test_with_none_configured_nothing_is_said_to_have_run(demo):
    customer = demo.customer().onboard()
    assert verdicts(customer) == ["not_run not_analysed"] * 3
    refused(picture(customer), 501, "E_NO_PICTURE_WORKER")
    refused(demo.staff("agent").get(f"{CASES}/{customer.id}/pictures/chip"), 404)
    refused(picture(customer, "?side=5000"), 422, field="side")


def test_with_none_listening_the_case_goes_on_and_the_operator_hears(site):
    customer = site.customer().onboard()
    assert verdicts(customer) == ["not_run worker_unavailable"] * 3
    assert customer.session()["warnings"] == []
    refused(picture(customer), 503, "E_UNAVAILABLE")
    site.wait_for_record("pictures.unavailable", "worker.sock")
    checks = json.loads(site.command("doctor", "--json").stdout)["checks"]
    assert [check["result"] for check in checks if check["name"] == "pictures"] == ["warn"]


@pytest.mark.parametrize("reply", NONSENSE.values(), ids=NONSENSE)
def test_nonsense_about_a_frame_costs_liveness_alone(site, reply):
    def odd(request):
        return reply if request.get("subject") == "frame" or request["job"] == "convert" else None

    with worker(site, odd):
        customer = site.customer().onboard()
        refused(picture(customer), 422, "E_UNREADABLE_PICTURE")
    assert verdicts(customer) == ["pass clear", "pass match", "review analysis_failed"]
    assert "Trabelsi" not in site.log_file.read_text()


def test_a_worker_that_stops_under_a_job_is_unavailable_and_the_picture_has_not_failed(site):
    def odd(request):
        return b"" if request.get("subject") == "frame" or request["job"] == "convert" else None

    with worker(site, odd):
        customer = site.customer().onboard()
        refused(picture(customer), 503, "E_UNAVAILABLE")
    assert verdicts(customer) == ["pass clear", "pass match", "not_run worker_unavailable"]


def test_a_worker_that_hangs_holds_up_no_step_and_no_case(site):
    released = threading.Event()

    def odd(request):
        if request.get("subject") == "selfie":
            released.wait(60)

    with worker(site, odd):
        try:
            customer = site.customer().onboard()
        finally:
            released.set()
    assert verdicts(customer) == ["pass clear", "review analysis_failed", "review analysis_failed"]


def test_a_repeated_step_is_not_analysed_again(site):
    seen = []

    def odd(request):
        if request["job"] == "measure":
            seen.append(request)
            return measures(faces=[])

    with worker(site, odd):
        customer = site.customer().begin()
        body = customer.valid_body("selfie")
        for _ in range(2):
            assert ok(customer.put_step("selfie", body))["warnings"] == ["W_SELFIE_NO_FACE"]
        refused(customer.put_step("selfie", {"image": "upl_missing"}), 404)
    assert len(seen) == 1


def test_frames_that_stay_in_a_case_sent_back_are_no_replay_of_themselves(site):
    with worker(site, lambda request: measures(hash="f0" * 8) if request["job"] == "measure" else None):
        customer = site.customer().onboard()
        ok(decide(customer, "resubmit", steps=["document"]))
        assert verdicts(customer.finish())[2] == "fail no_turn"
        ok(decide(customer, "resubmit", steps=["liveness"]))
        assert verdicts(customer.finish())[2] == "fail replayed"


def test_nothing_of_a_face_is_logged_or_outlives_its_session(site):
    def marks(customer):
        return site.sql("SELECT count(*) FROM vitakyc.marks WHERE session = %s", customer.id)[0][0]

    with worker(site):
        customer = site.customer().onboard()
    assert customer.entries("checks.completed")[0]["data"]["models"] == {"faces": "test"}
    texts = [*site.lines(), site.log_file.read_text(), json.dumps(case_of(customer))]
    assert not any(secret in text for text in texts for secret in ("0.123456", MEASURES["hash"]))
    # One more than with no worker: the print that the two frames share.
    assert marks(customer) == marks(site.customer().onboard()) + 1

    ok(site.caller("core").post(f"{CASES}/{settle(customer).id}/relationship-end"))
    site.stop().configure({"retention": {"decided_years": 0}}).start()
    purge = ok(site.staff("compliance").post("/kyc/v1/purges"), 201)["id"]
    ok(site.staff("compliance", sub="sami").post(f"/kyc/v1/purges/{purge}/approval"))
    wait_for(lambda: case_of(customer)["status"] == "erased", "the erasure")
    assert (marks(customer), case_of(customer)["checks"]) == (0, [])
    site.command("audit", "check")
