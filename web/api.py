"""The JSON API."""

from flask import Blueprint, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.curation.decisions import Bulk
from kg.errors import AlreadyDecidedError
from kg.storage.accounts import Role
from web import changes
from web.access import Open, may_read, needs
from web.parameters import concept, flag, number, selection, text
from web.state import state, workspace

blueprint = Blueprint("api", __name__)
_WAIT_SECONDS = 5  # for the gate, after which a decision is given as `checking`


@blueprint.get("/api/v1/lookup")
@needs(Open.VISITOR)
def lookup() -> Response:
    if "q" not in request.args:
        abort(400, "Give the text to look up as ?q=.")
    matches = workspace().lookup(text("q"), text("lang"), number("limit", 20, most=200))
    return jsonify([vars(match) for match in matches])


@blueprint.get("/api/v1/concepts/<path:name>", merge_slashes=False)
@needs(Open.VISITOR)
def show(name: str) -> Response:
    return jsonify(vars(workspace().show(name)))


@blueprint.get("/api/v1/proposals")
@needs(Role.READER)
def proposals() -> Response:
    found = workspace().queue.select(selection(), number("limit", 100, most=10_000), number("offset", 0, least=0))
    return jsonify([proposal.as_json() for proposal in found])


@blueprint.get("/api/v1/proposals/<int:proposal>")
@needs(Role.READER)
def one_proposal(proposal: int) -> Response:
    queue, decisions = workspace().queue, workspace().decisions
    return jsonify(
        **queue.get(proposal).as_json(),
        comments=[comment._asdict() for comment in queue.comments(proposal)],
        decisions=[decision.as_json() for decision in decisions.on(proposal)],
    )


@blueprint.post("/api/v1/proposals/<int:proposal>/comments")
@needs(Role.CURATOR)
def comment(proposal: int) -> Response:
    workspace().queue.comment(proposal, current_user.name, text("text", None))
    return one_proposal(proposal)


@blueprint.post("/api/v1/accept")
@needs(Role.CURATOR)
def accept() -> Response:
    return _decided(changes.accept())


@blueprint.post("/api/v1/reject")
@needs(Role.CURATOR)
def reject() -> Response:
    return _decided(changes.reject())


@blueprint.post("/api/v1/edits")
@needs(Role.CURATOR)
def edit() -> Response:
    return _decided(Bulk([changes.make()], {}))


@blueprint.get("/api/v1/decisions/<int:decision>")
@needs(Role.READER)
def outcome(decision: int) -> Response:
    return jsonify(workspace().decisions.get(decision).as_json())


@blueprint.get("/api/v1/history")
@needs(Role.READER)
def history() -> Response:
    limit, before = number("limit", 100, most=10_000), number("before", 0)
    entries = workspace().changes.newest(limit, before, concept("about"), text("author") or None)
    return jsonify([entry.change.as_json() for entry in entries])


@blueprint.post("/api/v1/history/<int:revision>/undo")
@needs(Role.CURATOR)
def undo(revision: int) -> Response:
    made = workspace().undoing.undo(revision, current_user.name, batch=flag("batch"), confirmed=flag("confirm"))
    return jsonify([change.as_json() for change in made])


@blueprint.get("/healthz")
@needs(Open.ANYONE)
def health() -> ResponseReturnValue:
    revision = workspace().revision
    return jsonify(status="ok", revision=revision if may_read() else None)


def _decided(bulk: Bulk) -> Response:
    if not bulk.decisions:
        raise AlreadyDecidedError(" ".join(f"Proposal {number}: {fate}" for number, fate in bulk.passed_over.items()))
    state().settler.outcomes(bulk.decisions[-1:], _WAIT_SECONDS)
    decisions = [decision.as_json() for decision in state().settler.outcomes(bulk.decisions)]
    passed_over = [{"proposal": number, "reason": fate} for number, fate in bulk.passed_over.items()]
    return jsonify(revision=workspace().revision, decisions=decisions, passed_over=passed_over)
