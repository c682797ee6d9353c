"""The checks that compare sessions, the risk that they add up to, and the running of them all."""
import pytest

from support import ok, wait_for
from support.cases import applicant, case_of, check_of, decide, load_list

LISTED = ["Mohamed Ben Ali Fictivi;12/03/1984"]


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


def outcome(customer, name):
    check = check_of(customer, name)
    return check["result"], check["code"]


def test_a_case_shows_each_check_that_applies_and_what_its_risk_is_made_of(site):
    customer = applicant(site, "COMPTE_COURANT").finish()
    case = case_of(customer)
    results = {check["name"]: check["result"] for check in case["checks"]}
    assert results == {
        "document": "pass",
        "card": "review",
        "document_picture": "not_run",
        "sanctions": "not_run",
        "duplicate": "pass",
        "velocity": "pass",
        "device": "pass",
        "face_match": "not_run",
        "liveness": "not_run",
    }
    assert {factor["name"]: factor["points"] for factor in case["risk"]["factors"]} == {
        "card": 25,
        "document_picture": 5,
        "sanctions": 25,
        "face_match": 5,
        "liveness": 5,
    }
    assert (case["risk"]["score"], case["risk"]["level"], case["status"]) == (65, "HIGH", "in_review")
    [entry], [policy] = customer.entries("checks.completed"), site.entries("policy.adopted")
    assert (entry["actor"], entry["data"]["checks"]) == ("system", results)
    assert entry["data"]["policy"] == policy["data"]["policy"] == case["checked_against"]["policy"]
    assert policy["index"] < entry["index"]
    assert case["causes"].keys() == {f"{check['name']}.{check['code']}" for check in case["checks"]}
    assert case["causes"]["sanctions.no_list"]["en"] == "No sanctions list is loaded."
    assert not {"checks", "risk"} & customer.session().keys()


def test_a_bad_verdict_outlives_a_later_token(site):
    customer = applicant(site, risk_context={"attestation": "fail"})
    customer.http = customer.http.with_token(customer.token(risk_context={"attestation": "pass"}))
    assert outcome(customer.finish(), "device") == ("fail", "attestation")


def test_checks_that_a_crash_cut_short_are_made_once_by_the_next_appliance(new_appliance):
    site = new_appliance()
    customers = [applicant(site).complete("document") for _ in range(3)]
    # The checks read this table, and a submission does not.
    site.sql("REVOKE SELECT ON vitakyc.steps FROM " + site.database + "_daemon")
    for customer in customers:
        ok(customer.post("submit"))
    site.wait_for_record("store.unavailable")
    assert "still running" in decide(customers[0], "approve").json()["detail"]
    site.kill().sql("GRANT SELECT ON vitakyc.steps TO " + site.database + "_daemon")
    assert site.entries("checks.completed") == []
    new_appliance(beside=site), new_appliance(beside=site)
    wait_for(lambda: len(site.entries("checks.completed")) >= 3, "the checks")
    assert sorted(entry["session"] for entry in site.entries("checks.completed")) == sorted(
        c.id for c in customers
    )


def test_low_risk_is_approved_automatically_only_where_asked_and_when_nothing_is_unverified(new_appliance):
    steps = {"steps": ["consent", "identity"]}
    site = new_appliance(
        {
            "products": {"EPARGNE": steps, "RISQUE": steps},
            "decisions": {"automatic_products": ["EPARGNE", "COMPTE_BASIQUE", "RISQUE"]},
            "risk": {
                "points": {
                    **{name: {"not_run": 0} for name in ("sanctions", "document_picture")},
                    **{name: {"review": 0} for name in ("device", "card")},
                },
                "nationalities": {"TN": 1},
                "products": {"RISQUE": 24},
            },
        }
    )
    unscreened = applicant(site, "EPARGNE").finish()
    assert case_of(unscreened)["risk"]["level"] == "STANDARD"
    load_list(site, LISTED)
    held = [
        applicant(site).finish(),
        applicant(site, "RISQUE").finish(),
        applicant(site, "EPARGNE", device={"rooted": True}).finish(),
        applicant(site, "EPARGNE", risk_context={}).finish(),
    ]
    clean = applicant(site, "EPARGNE").finish()
    wait_for(lambda: clean.session()["status"] == "approved", "the approval")
    assert (case_of(clean)["decided_by"], case_of(clean)["confirmed_by"]) == ("system", None)
    assert [entry["actor"] for entry in site.entries("case.decided")] == ["system"]
    assert [case_of(customer)["risk"]["level"] for customer in held] == ["STANDARD", "STANDARD", "LOW", "LOW"]

    ok(decide(unscreened, "resubmit", steps=["identity"]))
    site.stop().configure({"decisions": {"required_checks": ["sanctions"]}}).start()
    redone = unscreened.complete("identity", **unscreened.identity).finish()
    unread, unrated = applicant(site).finish(), applicant(site, "EPARGNE", risk_context={}).finish()
    wait_for(lambda: unrated.session()["status"] == "approved", "the approval")
    assert [each.session()["status"] for each in (redone, unread)] == ["in_review"] * 2
    assert len({entry["data"]["policy"] for entry in site.entries("policy.adopted")}) == 2


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"risk": {"points": {"sanction": {"fail": 1}}}}, 'did you mean "sanctions"'),
        ({"risk": {"points": {"mrz": {"fail": 101}}}}, "risk.points.mrz.fail"),
        ({"risk": {"products": {"COMPTE_COURRANT": 5}}}, 'did you mean "COMPTE_COURANT"'),
        ({"risk": {"nationalities": {"FRA": 5}}}, "two-letter"),
        ({"decisions": {"automatic_products": ["X"]}}, "not among products"),
        (
            {"decisions": {"customer_reasons": {"late": {"fr": "Trop tard."}}}},
            "customer_reasons.late.ar is required",
        ),
    ],
)
def test_a_bad_policy_is_named(new_appliance, settings, words):
    assert words in new_appliance(settings, start=False).command("init", status=2).stderr
