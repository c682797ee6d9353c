"""Holds real traffic against docs/openapi.yaml."""
import functools
import json
import re

import jsonschema
import yaml

from .system import ROOT

METHODS = ("get", "head", "put", "post", "patch", "delete", "options")


def close_objects(node):
    """Clients must tolerate new fields, so the document allows them. Here an undocumented one is a fault."""
    if isinstance(node, dict):
        if node.get("type") == "object" and "properties" in node:
            node.setdefault("additionalProperties", False)
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        close_objects(child)


DOCUMENT = yaml.load((ROOT / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)
close_objects(DOCUMENT)
OPERATIONS = {
    (method.upper(), path): item[method]
    for path, item in DOCUMENT["paths"].items() for method in METHODS if method in item
}


def resolve(node):
    if "$ref" not in node:
        return node
    return functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], DOCUMENT)


def validate(value, schema):
    jsonschema.Draft202012Validator({**schema, "components": DOCUMENT["components"]}).validate(value)


def find_operation(method, path):
    for (documented, template), operation in OPERATIONS.items():
        if documented == method and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            return operation
    return None


def check_reply(method, target, status, headers, body, *, has_body=True, sent=None):
    """`sent` is the request's JSON. If the appliance took it, the document must allow it."""
    path = target.partition("?")[0]
    operation = find_operation(method, path)
    if operation is None:
        assert status >= 400, f"{method} {path} is not documented, yet answered {status}"
        response = DOCUMENT["components"]["responses"]["NoSuchRoute"]
    else:
        response = resolve(operation["responses"].get(str(status)) or operation["responses"]["default"])
    where = f"{method} {path} answered {status} {body[:300]!r}"
    for name, header in response.get("headers", {}).items():
        header = resolve(header)
        assert name in headers or not header.get("required"), f"{where} without {name}"
        if name in headers:
            is_number = header["schema"].get("type") == "integer"
            validate(int(headers[name]) if is_number else headers[name], header["schema"])
    if "content" not in response:
        assert not body, where
    elif has_body:
        media_type = headers.get("Content-Type", "").partition(";")[0]
        assert media_type in response["content"], f"{where} as {media_type}"
        if media_type.endswith("json"):
            validate(json.loads(body), response["content"][media_type]["schema"])
    if sent is not None and status < 300 and "requestBody" in operation:
        validate(sent, operation["requestBody"]["content"]["application/json"]["schema"])
