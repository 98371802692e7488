"""The JSON API."""

from flask import Blueprint, Response, abort, jsonify, request

from kg.model.proposal import Kind, Status
from web.auth import require_login
from web.parameters import choice, number
from web.state import workspace

blueprint = Blueprint("api", __name__)


@blueprint.get("/api/v1/lookup")
def lookup() -> Response:
    if "q" not in request.args:
        abort(400, "Give the text to look up as ?q=.")
    matches = workspace().lookup(request.args["q"], request.args.get("lang", ""), number("limit", 20, most=200))
    return jsonify([vars(match) for match in matches])


@blueprint.get("/api/v1/concepts/<path:name>", merge_slashes=False)
def concept(name: str) -> Response:
    return jsonify(vars(workspace().show(name)))


@blueprint.get("/api/v1/proposals")
def proposals() -> Response:
    require_login()
    status, kind = choice("status", Status) or Status.PENDING, choice("kind", Kind)
    found = workspace().queue.find(
        status, kind, limit=number("limit", 100, most=10_000), offset=number("offset", 0, least=0)
    )
    return jsonify([proposal.as_json() for proposal in found])


@blueprint.get("/healthz")
def health() -> Response:
    return jsonify(status="ok", revision=workspace().revision)
