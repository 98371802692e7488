"""The OpenAPI document, made from the routes' own declarations."""

import inspect
import re
from collections import defaultdict
from importlib.metadata import version
from typing import Any

from flask import current_app, request
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema
from werkzeug.routing import Rule

from kg.storage.journal.accounts import Role
from web.access import MAX_REQUEST_BYTES, OpenAccess
from web.api.endpoints import Endpoint, endpoint_of
from web.api.examples import examples
from web.errors import Failure
from web.state import state, workspace

Json = dict[str, Any]
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
_SCHEMAS = "#/components/schemas/"
_SUFFIX = re.compile(r"Schema\b")  # of a class that would otherwise share its name with one in the core
_DESCRIPTION = """\
Every answer is for the latest accepted revision. A concept is given by its IRI, CURIE or label. A POST takes a JSON \
object or a form.

Two more services follow standards of their own: `/sparql` and `/sparql/reasoned` the SPARQL 1.1 Protocol, and \
`/reconcile` the Reconciliation Service API 0.2."""
_ERRORS = {
    400: "Bad input, or a name that several concepts have.",
    401: "No valid token.",
    403: "Not for this role.",
    404: "No such concept, proposal, decision, revision or scheme.",
    409: "Refused, or decided already.",
    413: f"The body has more than {MAX_REQUEST_BYTES / 1e6:g} MB.",
    422: "Past a limit on time or size.",
    500: "A fault of the server.",
    503: "Busy with other requests, or not ready. Try again shortly.",
    507: "The server's disk is full. Nothing is lost.",
}


class _Schemas(GenerateJsonSchema):
    """An answer has all its fields. A parameter that may be null is one to leave out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return self.mode == "serialization" or super().field_is_required(field, total)

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"]) if self.mode == "validation" else super().nullable_schema(schema)

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        is_telling = self.mode == "validation" and schema.get("default") not in (None, "")
        return super().default_schema(schema) if is_telling else self.generate_inner(schema["schema"])

    def normalize_name(self, name: str) -> str:
        """`Page[Term]` is PageOfTerm, and `ResultSchema` is Result."""
        name = _SUFFIX.sub("", name)
        return re.sub(r"\W", "", re.sub(r"\blist\b", "List", name).replace("[", "Of"))

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def document() -> Json:
    views = current_app.view_functions
    endpoints = [
        (rule, endpoint) for rule in current_app.url_map.iter_rules() if (endpoint := endpoint_of(views[rule.endpoint]))
    ]
    inputs: list[Any] = [(Failure, "serialization", TypeAdapter(Failure))]
    for rule, endpoint in endpoints:
        inputs += [(rule.endpoint, "validation", TypeAdapter(endpoint.request_model))]
        inputs += [(rule.endpoint, "serialization", TypeAdapter(endpoint.response_type))]
    schemas, shared = TypeAdapter.json_schemas(inputs, ref_template=_SCHEMAS + "{model}", schema_generator=_Schemas)
    # What a call takes is spread over its parameters and its body, so it needs no name.
    named, samples = shared["$defs"], examples(workspace().concepts if workspace().revision else None)
    for schema in named.values():
        schema["title"] = _SUFFIX.sub("", schema["title"])
    taken = {
        rule.endpoint: schemas[rule.endpoint, "validation"]["$ref"].removeprefix(_SCHEMAS) for rule, _ in endpoints
    }
    paths, topics = defaultdict[str, Json](dict), dict[str, str | None]()
    for rule, endpoint in endpoints:
        _, topic, name = rule.endpoint.split(".")
        topics.setdefault(topic, inspect.getdoc(inspect.getmodule(endpoint.handler)))
        for method in (methods := sorted({"GET", "POST"}.intersection(rule.methods or ()))):
            paths[re.sub(r"<\w+:(\w+)>", r"{\1}", rule.rule)][method.lower()] = {
                "operationId": name if method == methods[0] else f"{method.lower()}_{name}",
                "tags": [topic],
                **_summary(endpoint, access := vars(views[rule.endpoint])["access"]),
                **_request(rule, method, named[taken[rule.endpoint]], samples.get(name, {})),
                "responses": _responses(endpoint, access, method, schemas[rule.endpoint, "serialization"]),
                "security": _security(access),
            }
    failure = {JSON: {"schema": schemas[Failure, "serialization"]}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Ontograft", "version": version("ontograft"), "description": _DESCRIPTION},
        "servers": [{"url": request.url_root.rstrip("/")}],
        "tags": [{"name": topic, "description": words} for topic, words in topics.items()],
        "paths": paths,
        "components": {
            "schemas": {name: named[name] for name in sorted(named.keys() - taken.values())},
            "responses": {str(status): {"description": why, "content": failure} for status, why in _ERRORS.items()},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _security(access: Role | OpenAccess) -> list[Json]:
    is_optional = access is OpenAccess.VISITOR and (state().site.is_local or state().site.public_read)
    return [] if access is OpenAccess.ANYONE else [*[Json()] * is_optional, {"token": []}]


def _summary(endpoint: Endpoint, access: Role | OpenAccess) -> Json:
    summary, _, more = (endpoint.handler.__doc__ or "").partition(".")
    role = f" Needs the role {access}." if isinstance(access, Role) else ""
    return {"summary": summary, "description": (more + role).strip()}


def _request(rule: Rule, method: str, asked: Json, sample: Json) -> Json:
    required, parameters = asked.get("required", []), []
    fields = dict(sorted(asked["properties"].items(), key=lambda field: field[0] not in required))
    for name in [name for name in fields if method == "GET" or name in rule.arguments]:
        schema, place = dict(fields.pop(name)), "path" if name in rule.arguments else "query"
        extras = {"description": schema.pop("description", None), "example": sample.get(name)}
        parameter = {"name": name, "in": place, "required": name in required, "schema": schema}
        parameters.append(parameter | {key: value for key, value in extras.items() if value is not None})
    if not fields:
        return {"parameters": parameters}
    schema = {"type": "object", "properties": fields, "required": [name for name in required if name in fields]}
    example = {name: value for name, value in sample.items() if name in fields}
    content = {JSON: {"schema": schema} | ({"example": example} if example else {}), FORM: {"schema": schema}}
    return {"parameters": parameters, "requestBody": {"required": bool(schema["required"]), "content": content}}


def _responses(endpoint: Endpoint, access: Role | OpenAccess, method: str, schema: Json) -> Json:
    applies = {400: True, 401: access is not OpenAccess.ANYONE, 403: access is Role.CURATOR, 413: method == "POST"}
    applies |= {500: True, 507: True}
    statuses = [status for status in _ERRORS if status in endpoint.errors or applies.get(status)]
    answer = {"200": {"description": "The answer.", "content": {JSON: {"schema": schema}}}}
    return answer | {str(status): {"$ref": f"#/components/responses/{status}"} for status in statuses}
