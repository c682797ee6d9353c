"""docs/openapi.yaml against the route table. Replies are checked as they arrive, in support/openapi.py."""
import json
import re

import jsonschema
import pytest

from support import ok, openapi, refused, vitakyc
from support.cases import applicant, settle


def test_the_documented_operations_are_the_real_routes():
    routes = json.loads(vitakyc("inspect", "routes", "--json").stdout)["routes"]
    assert {(route["method"], route["path"]) for route in routes} == set(openapi.OPERATIONS)
    for route in routes:
        if route["path"].startswith("/kyc/v1/"):
            parameters = openapi.OPERATIONS[route["method"], route["path"]].get("parameters", [])
            documented = {each["name"] for each in map(openapi.resolve, parameters) if each["in"] == "query"}
            assert set(route["query"]) == documented, route


def test_the_document_holds_together():
    references = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(openapi.DOCUMENT)))
    components = openapi.DOCUMENT["components"]
    defined = {f"#/components/{kind}/{name}" for kind in ("schemas", "responses", "parameters", "headers")
               for name in components[kind]}
    assert references == defined - {"#/components/responses/NoSuchRoute"}
    for schema in components["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    names = [operation["operationId"] for operation in openapi.OPERATIONS.values()]
    assert len(set(names)) == len(names)
    for path, item in openapi.DOCUMENT["paths"].items():
        declared = [openapi.resolve(parameter) for parameter in item.get("parameters", [])]
        assert [each["name"] for each in declared if each["in"] == "path"] == re.findall(r"\{(\w+)\}", path)


@pytest.mark.parametrize("status, change", [
    (200, lambda session: session.update(surprise=1)), (200, lambda session: session.pop("steps")),
    (200, lambda session: session.update(status="lost")), (500, lambda session: None),
], ids=["extra field", "missing field", "unknown value", "unknown status"])
def test_a_reply_that_strays_from_the_document_is_caught(customer, status, change):
    session = customer.session()
    change(session)
    with pytest.raises((jsonschema.ValidationError, AssertionError)):
        openapi.check_reply(
            "GET", customer.path, status, {"Content-Type": "application/json"}, json.dumps(session).encode())


def test_the_proof_routes_answer_as_documented(demo, customer):
    refused(customer.http.get(f"{customer.path}/receipt"), 409)
    assert ok(customer.finish().http.get(f"{customer.path}/receipt"))["entry"] in demo.lines(customer.id)
    assert demo.staff("auditor").get("/kyc/v1/audit/checkpoint").text.startswith(f"vitakyc/{demo.tenant}\n")


def test_the_retention_routes_answer_as_documented(new_appliance):
    site = new_appliance({"retention": {"decided_years": 0}})
    core = site.caller("core")
    proposer, approver = site.staff("compliance"), site.staff("compliance", sub="sami")
    ended, held = (applicant(site).finish() for _ in range(2))
    settle(ended)
    refused(proposer.post("/kyc/v1/purges"), 409)
    assert ok(core.post(f"/kyc/v1/cases/{ended.id}/relationship-end"))["due"]
    assert ok(core.post(f"{held.path}/consent-withdrawal"))["status"] == "cancelled"
    purge = "/kyc/v1/purges/" + ok(proposer.post("/kyc/v1/purges"), 201)["id"]
    refused(proposer.get(f"{purge}/manifest"), 409)
    assert ok(proposer.put(f"{held.path}/hold"))["held_since"]
    assert ok(approver.post(f"{purge}/approval"))["kept"] == [held.id]
    assert ok(proposer.delete(f"{held.path}/hold"))["due"]
    assert ok(proposer.get("/kyc/v1/purges"))["items"] == [ok(proposer.get(purge))]
    assert ended.id in ok(proposer.get(f"{purge}/manifest"))["entry"]
    assert ok(core.get(f"{ended.path}/retention"))["status"] == "erased"
    assert ok(core.get(f"/kyc/v1/cases/{ended.id}"))["identity"] is None
