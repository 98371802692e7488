"""The API's documentation, from its OpenAPI document."""

import json
import shlex
from typing import NamedTuple
from urllib.parse import quote, urlencode

from flask import Blueprint, render_template

from web.access import OpenAccess, needs
from web.api.openapi import JSON, Json, document

blueprint = Blueprint("reference", __name__)


class ApiOperation(NamedTuple):
    """One method of one path, as the reference page shows it."""

    method: str
    path: str
    described: Json
    fields: list[Json]  # its parameters, and the fields of its body in their form
    gives: Json
    command: str


@blueprint.get("/docs")
@needs(OpenAccess.VISITOR)
def page() -> str:
    api = document()
    operations = [
        _operation(api["servers"][0]["url"], method.upper(), path, described)
        for path, methods in api["paths"].items()
        for method, described in methods.items()
    ]
    return render_template("reference.html", api=api, operations=operations)


def _operation(server: str, method: str, path: str, described: Json) -> ApiOperation:
    fields, body = list(described["parameters"]), described.get("requestBody", {}).get("content", {}).get(JSON)
    given = {
        place: {field["name"]: field["example"] for field in fields if field["in"] == place and "example" in field}
        for place in ("path", "query")
    }
    url = server + path.format_map({name: quote(str(value), safe=":") for name, value in given["path"].items()})
    query = urlencode(given["query"], safe=":", quote_via=quote)
    lines = [f"curl {'-X POST ' * (method == 'POST')}{shlex.quote(url + f'?{query}' * bool(query))}"]
    if described["security"] and {} not in described["security"]:
        lines.append('-H "Authorization: Bearer $TOKEN"')
    if body:
        example, schema = json.dumps(body.get("example", {}), ensure_ascii=False), body["schema"]
        lines.append(f"-H 'Content-Type: {JSON}' -d {shlex.quote(example)}")
        for name, field in schema["properties"].items():
            description = field.get("description", "")
            fields.append(
                {"name": name, "required": name in schema["required"], "schema": field, "description": description}
            )
    gives = described["responses"]["200"]["content"][JSON]["schema"]
    return ApiOperation(method, path, described, fields, gives, " \\\n  ".join(lines))
