"""Deciding, confirming and sending back."""
import json

import pytest

from support import ok, refused, vitakyc
from support.cases import CASES, applicant, case_of, confirm, decide, settle
from support.customer import upload_path


@pytest.fixture
def case(demo):
    return applicant(demo).finish()


def test_a_decision_is_final_only_once_another_person_confirms(case):
    waiting = ok(decide(case, "approve", role="supervisor"))
    assert (waiting["status"], waiting["awaiting_confirmation"]) == ("in_review", True)
    assert case.session()["status"] == "in_review"
    for same_person in ("amel", "AMEL"):
        refused(confirm(case, by=same_person), 403, "E_ROLE_FORBIDDEN")
    ok(confirm(case))
    final = case_of(case)
    assert (final["status"], final["decided_by"], final["confirmed_by"]) == ("approved", "amel", "sami")
    assert final["decision_at"] == final["decisions"][0]["confirmation"]["at"]
    assert [
        entry["actor"] for kind in ("case.decided", "case.confirmed") for entry in case.entries(kind)
    ] == ["staff:amel", "staff:sami"]
    assert "reason" not in case.session()
    for again in (decide(case, "reject"), decide(case, "resubmit", steps=["document"]), confirm(case, False)):
        refused(again, 409)


def test_the_bank_names_the_claim_that_ties_staff_to_their_own_application(new_appliance):
    site = new_appliance({"staff_tokens": {"customer_claim": "bank.customer_id"}})
    customer = applicant(site, sub="4815").finish()
    path, body = f"{CASES}/{customer.id}/decision", {"decision": "approve", "reason": "Vu."}
    refused(site.staff("agent", bank={"customer_id": 4815}).post(path, body), 403, "E_ROLE_FORBIDDEN")
    # Another issuer's `sub` may be the same by chance.
    ok(site.staff("agent", sub="4815").post(path, body))


def test_each_role_does_only_its_part(demo, case):
    for role in ("compliance", "auditor"):
        refused(decide(case, "approve", role=role), 403, "E_ROLE_FORBIDDEN")
    refused(decide(case, "approve", by=case.sub), 403, "E_ROLE_FORBIDDEN")
    body, token = {"decision": "approve", "reason": "ok"}, demo.staff_token("supervisor")
    for caller in ("core", "gateway"):
        reply = demo.caller(caller).with_token(token).post(f"{CASES}/{case.id}/decision", body)
        refused(reply, 403, "E_CALLER_FORBIDDEN")
    ok(decide(case, "approve"))
    for role in ("agent", "compliance"):
        refused(confirm(case, role=role), 403, "E_ROLE_FORBIDDEN")


def test_a_stale_version_is_refused(case):
    version = case_of(case)["version"]
    assert "Read it again" in refused(decide(case, "approve", version=version - 1), 409)["detail"]
    decided = ok(decide(case, "approve", version=version))
    refused(confirm(case, version=version), 409)
    ok(confirm(case, version=decided["version"]))


def test_a_decision_sent_again_under_its_key_counts_once(case):
    key = {"Idempotency-Key": "k1"}
    assert ok(decide(case, "reject", headers=key)) == ok(decide(case, "reject", headers=key))
    refused(decide(case, "approve", headers=key), 422)
    assert len(case.entries("case.decided")) == 1


@pytest.mark.parametrize(
    "decision, more, field",
    [
        ("accept", {}, "decision"),
        ("resubmit", {"steps": ["consent"]}, "steps"),
        ("reject", {"version": "3"}, "version"),
        ("reject", {"resaon": "x"}, "resaon"),
    ],
)
def test_a_bad_decision_is_named_and_changes_nothing(case, decision, more, field):
    refused(decide(case, decision, **more), 422, field=field)
    assert case.entries("case.decided") == []


def test_the_customer_is_told_the_banks_sentence_and_nothing_of_the_agents(demo):
    case = applicant(demo)
    ok(case.open(locale="ar"))
    case.finish()
    ok(decide(case, "reject", reason="Soupçon de fraude", customer_reason="document_expired"))
    assert "reason" not in case.session()
    ok(confirm(case))
    texts = {
        item["code"]: item["texts"]
        for item in ok(demo.staff("agent").get("/kyc/v1/customer-reasons"))["items"]
    }
    told = case.session()
    assert (told["reason"], told["reason_text"]) == ("document_expired", texts["document_expired"]["ar"])
    assert "fraude" not in json.dumps(told) + "".join(demo.lines(case.id)) + demo.log_file.read_text()
    assert ok(demo.caller("core").get(f"{case.path}/retention"))["reason"] == "rejected"


def test_steps_sent_back_are_redone_and_the_earlier_evidence_is_kept(demo, folder):
    customer = applicant(demo, "COMPTE_COURANT").finish()
    first = {item["id"]: item["step"] for item in case_of(customer)["evidence"]}
    ok(decide(customer, "resubmit", steps=["selfie", "identity"], customer_reason="selfie_unclear"))
    assert (customer.session()["status"], customer.session()["reason"]) == (
        "needs_resubmission",
        "selfie_unclear",
    )
    assert [name for name, state in customer.states().items() if state == "pending"] == ["identity", "selfie"]
    refused(customer.post("submit"), 409)
    refused(customer.get_step("identity"), 404)
    assert ok(customer.get_step("identity?earlier=true"))["given_name"] == "Yasmine"
    for upload in first:
        refused(customer.http.delete(upload_path(upload), headers={"Tus-Resumable": "1.0.0"}), 409)

    customer.complete("identity", **customer.identity, given_name="Yasmina").complete("selfie")
    assert customer.states()["liveness"] == "pending"
    second = case_of(customer.finish())
    assert (second["status"], second["decision"]) == ("in_review", None)
    assert [item["given_name"] for item in (*second["earlier_identities"], second["identity"])] == [
        "Yasmine",
        "Yasmina",
    ]
    assert {item["id"] for item in second["evidence"] if item["superseded"]} == {
        upload for upload, step in first.items() if step != "document"
    }
    for upload in first:
        assert (
            demo.caller("core").get(f"{CASES}/{customer.id}/evidence/{upload}").content
            == customer.files[upload]
        )

    settle(customer)
    history = {}
    for name, flags in (("bank", []), ("customer", ["--for-customer"])):
        vitakyc(
            "audit", "export", "--config", demo.config, "--out", folder / name, "--case", customer.id, *flags
        )
        vitakyc("audit", "verify", folder / name, "--key", demo.audit_key)
        history[name] = [file.stem[5:] for file in sorted((folder / name / "dossier/historique").iterdir())]
    earlier = ["identity", "selfie", "liveness"]
    assert history == {
        "customer": earlier,
        "bank": [*earlier, "controles", "decision", "controles", "decision", "confirmation"],
    }


def test_the_list_is_filtered_and_searched(new_appliance):
    site = new_appliance()
    plain, waiting = applicant(site, document_number="04815260").finish(), applicant(site).finish()
    risky = applicant(site, "COMPTE_COURANT", risk_context={"device_risk": "high"}).finish()
    ok(decide(waiting, "approve"))
    agent = site.staff("agent")

    def listed(query):
        return [item["id"] for item in ok(agent.get(f"{CASES}?{query}"))["items"]]

    assert listed("awaiting_confirmation=true") == [waiting.id]
    assert listed("status=in_review&awaiting_confirmation=false") == [plain.id, risky.id]
    assert listed("product_code=COMPTE_COURANT") == listed("risk=PROHIBITED") == [risky.id]
    moment = case_of(waiting)["submitted_at"]
    assert (listed(f"to={moment}"), listed(f"from={moment}")) == ([plain.id], [waiting.id, risky.id])
    for number, found in (("٠٤ ٨١ ٥٢ ٦٠", [plain.id]), ("04815261", [])):
        assert [
            item["id"] for item in ok(agent.post(f"{CASES}/search", {"document_number": number}))["items"]
        ] == found
    assert [entry["data"]["cases"] for entry in site.entries("cases.searched")] == [[plain.id], []]
    refused(agent.post(f"{CASES}/search", {"document_number": "'; --"}), 422, field="document_number")
