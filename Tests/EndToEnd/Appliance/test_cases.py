"""Cases and their evidence, as the core system and staff read them."""
import pytest

from support import IDENTITY, ok, refused

CASES = "/kyc/v1/cases"


@pytest.fixture(params=["core", "staff:amel"])
def actor(request):
    return request.param


@pytest.fixture
def reader(demo, actor):
    return demo.caller("core") if actor == "core" else demo.staff("agent")


def test_a_case_shows_what_was_submitted_and_each_read_is_audited(customer, reader, actor):
    customer.finish()
    case = ok(reader.get(f"{CASES}/{customer.id}"))
    assert (case["id"], case["sub"], case["product_code"]) == (customer.id, customer.sub, customer.product)
    assert case["identity"] == IDENTITY
    assert [case[name] for name in ("decided_by", "confirmed_by", "decision_at")] == [None] * 3
    assert [item["step"] for item in case["evidence"]] == ["document", "selfie", "liveness", "liveness"]
    assert ok(reader.get(f"{CASES}/{customer.id}"))["version"] == case["version"]
    assert [entry["actor"] for entry in customer.entries("case.viewed")] == [actor] * 2

    before = len(customer.entries())
    for item in case["evidence"]:
        reply = reader.get(f"{CASES}/{customer.id}/evidence/{item['id']}")
        assert reply.content == customer.files[item["id"]]
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
    assert [(entry["type"], entry["actor"]) for entry in customer.entries()[before:]] == [
        ("evidence.viewed", actor)] * 4


def test_a_draft_is_not_a_case(customer, reader):
    upload = customer.upload()
    customer.complete("selfie", image=upload)
    for path in (customer.id, f"{customer.id}/evidence/{upload}", "nobody"):
        refused(reader.get(f"{CASES}/{path}"), 404)
    assert customer.entries("case.viewed") == []


def test_evidence_is_what_a_step_of_this_case_names(demo, customer, reader):
    unused, foreign = customer.upload(), next(iter(demo.customer("COMPTE_BASIQUE").onboard().files))
    customer.finish()
    for upload in (unused, foreign, "missing"):
        refused(reader.get(f"{CASES}/{customer.id}/evidence/{upload}"), 404)


def test_an_auditor_reads_no_case(demo):
    customer = demo.customer("COMPTE_BASIQUE").onboard()
    for path in (customer.id, f"{customer.id}/evidence/{next(iter(customer.files))}"):
        refused(demo.staff("auditor").get(f"{CASES}/{path}"), 403, "E_ROLE_FORBIDDEN")
    assert customer.entries("case.viewed") == []


def test_the_core_reads_a_session(demo, customer):
    assert ok(demo.caller("core").get(customer.path)) == customer.session()


def test_the_list_is_paged_and_holds_only_cases(new_appliance):
    site = new_appliance()
    core, cases = site.caller("core"), [site.customer("COMPTE_BASIQUE").onboard().id for _ in range(5)]
    site.customer().begin()
    ok(site.customer().begin().post("cancel"))
    pages = [ok(core.get(f"{CASES}?status=&cursor=&limit=2"))]
    while pages[-1]["next_cursor"] and len(pages) < 5:
        pages.append(ok(core.get(f"{CASES}?limit=2&cursor={pages[-1]['next_cursor']}")))
    assert [[item["id"] for item in page["items"]] for page in pages] == [cases[:2], cases[2:4], cases[4:]]
    assert ok(core.get(f"{CASES}?status=approved"))["items"] == []
    status = pages[0]["items"][0]["status"]
    assert cases[0] in [item["id"] for item in ok(core.get(f"{CASES}?status={status}"))["items"]]


@pytest.mark.parametrize(
    "query", ["status=nonsense", "limit=0", "limit=-1", "limit=ten", "cursor=%00", "cursor=x"])
def test_a_bad_query_is_named(demo, query):
    refused(demo.caller("core").get(f"{CASES}?{query}"), 422, field=query.partition("=")[0])
