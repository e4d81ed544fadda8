"""GitHub's own schemas, which come from npm, and what they find wrong with a request, reply or payload."""

import json
import re
from functools import cache, reduce
from operator import getitem

from jsonschema import Draft202012Validator

from tests.npm import npm_file

REST = "@octokit/openapi@24.0.0", "generated/api.github.com.json"
HOOKS = "@octokit/openapi-webhooks@12.1.0", "generated/api.github.com.json"
EXAMPLES = "@octokit/webhooks-examples@7.6.1", "api.github.com/index.json"


@cache
def load(package, member):
    return json.loads(npm_file(package, member).read_bytes(), object_hook=without_nullable)


def without_nullable(schema):
    """OpenAPI 3.0's `nullable` is not JSON Schema."""
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") is True else schema


def mistakes(document, schema, value):
    validator = Draft202012Validator(schema | {"components": document["components"]})
    return [f"{error.json_path}: {error.message[-200:]}" for error in validator.iter_errors(value)]


def resolved(document, item):
    return reduce(getitem, item["$ref"].split("/")[1:], document) if "$ref" in item else item


@cache
def operation_of(verb, path):
    rest = load(*REST)
    templates = [t for t in rest["paths"] if re.fullmatch(re.sub("{.*?}", "[^/]+", t), path)]
    operations = [rest["paths"][t].get(verb.lower()) for t in sorted(templates, key=lambda t: t.count("{"))]
    return next(filter(None, operations), None)


def request_mistakes(verb, path, query, body):
    rest, operation = load(*REST), operation_of(verb, path)
    if operation is None:
        return None, ["no such operation"]
    parameters = {
        p["name"]: p["schema"] for p in (resolved(rest, p) for p in operation.get("parameters", []))
    }
    found = [] if operation["x-github"]["enabledForGitHubApps"] or "/repos/" not in path else ["not for Apps"]
    for name, value in query.items():
        typed = int(value) if parameters.get(name, {}).get("type") == "integer" else value
        found += mistakes(rest, parameters[name], typed) if name in parameters else [f"no parameter {name}"]
    if body is not None:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        found += mistakes(rest, schema | {"additionalProperties": False}, body)
    return operation["operationId"], found


def reply_mistakes(verb, path, status, reply):
    """The description leaves out most refusals, so those need only look like any other."""
    rest, listed = load(*REST), operation_of(verb, path)["responses"].get(str(status))
    if listed is None and status < 300:
        return [f"no status {status}"]
    content = resolved(rest, listed or {"$ref": "#/components/responses/not_found"}).get("content")
    is_json = content and not 300 <= status < 400
    return mistakes(rest, content["application/json"]["schema"], json.loads(reply)) if is_json else []


def payload_mistakes(event, payload):
    hooks = load(*HOOKS)
    name = "-".join(filter(None, [event, payload.get("action")])).replace("_", "-")
    schema = hooks["webhooks"][name]["post"]["requestBody"]["content"]["application/json"]["schema"]
    return mistakes(hooks, schema, payload)
