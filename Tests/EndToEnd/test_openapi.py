"""docs/openapi.yaml against the route table. Replies are checked as they arrive, in support/openapi.py."""
import json
import re

import jsonschema
import pytest

from support import openapi, vitakyc


def test_the_documented_operations_are_the_real_routes():
    routes = json.loads(vitakyc("inspect", "routes", "--json").stdout)["routes"]
    assert {(route["method"], route["path"]) for route in routes} == set(openapi.OPERATIONS)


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
