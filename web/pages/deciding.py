"""What the pages' scripts call to decide, and to learn what came of it."""

from typing import Any

from flask import Blueprint, jsonify, render_template
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.curation.changes.retirement import Merge
from kg.curation.decisions import Bulk
from kg.model.change import Kind
from kg.model.proposal import Decision, Outcome
from kg.storage.journal.accounts import Role
from web import changes
from web.access import needs
from web.parameters import numbers, parsed, text
from web.rendering.templating import concept_url, errors_as_json
from web.state import state, workspace

blueprint = Blueprint("deciding", __name__, url_prefix="/decisions")
_WAIT_SECONDS = 0.5  # for news, before the script is told to ask again


@blueprint.post("/accept")
@needs(Role.CURATOR)
@errors_as_json
def accept() -> ResponseReturnValue:
    bulk = changes.accept(asked := parsed(changes.Acceptance))
    decisions = map(workspace().decisions.get, bulk.decisions) if len(bulk.decisions) > 1 else ()
    along = [one.proposal for one in decisions if one.proposal not in asked.ids and not one.alternative]
    return _stored(bulk, along=[{"id": n, "label": workspace().queue.claim_of(n).text} for n in along])


@blueprint.post("/reject")
@needs(Role.CURATOR)
@errors_as_json
def reject() -> ResponseReturnValue:
    return _stored(changes.reject(parsed(changes.Rejection)))


@blueprint.post("/<int:decision>/confirm")
@needs(Role.CURATOR)
@errors_as_json
def confirm(decision: int) -> ResponseReturnValue:
    again = workspace().decisions.confirm(decision, current_user.name)
    state().commit_worker.wake()
    return jsonify(decisions=[again])


@blueprint.post("/undo")
@needs(Role.CURATOR)
@errors_as_json
def undo() -> ResponseReturnValue:
    return jsonify(proposals=workspace().undoing.take_back(numbers("ids"), current_user.name))


@blueprint.post("/comment/<int:proposal>")
@needs(Role.CURATOR)
@errors_as_json
def comment(proposal: int) -> ResponseReturnValue:
    workspace().queue.comment(proposal, current_user.name, text("text"))
    return jsonify({})


@blueprint.get("")
@needs(Role.READER)
def outcomes() -> ResponseReturnValue:
    commit_worker = state().commit_worker
    decisions = commit_worker.outcomes(numbers("ids"), _WAIT_SECONDS)
    finished = [_outcome(decision) for decision in decisions if decision.outcome is not Outcome.CHECKING]
    if len(finished) < len(decisions):
        commit_worker.wake()  # they may be left by a process that has stopped
    return jsonify(finished=finished, stalled=commit_worker.problem)


@blueprint.get("/mine")
@needs(Role.READER)
def mine() -> ResponseReturnValue:
    """The asker's decisions on the proposals `ids`, where those are the latest."""
    latest = (decision for number in numbers("ids") for decision in workspace().decisions.on(number)[-1:])
    return jsonify(decisions=[decision.id for decision in latest if decision.curator == current_user.name])


def _stored(bulk: Bulk, **more: object) -> ResponseReturnValue:
    told = render_template("parts/passed_over.html", fates=bulk.passed_over) if bulk.passed_over else None
    return jsonify(decisions=bulk.decisions, passed_over=told, **more)


def _outcome(decision: Decision) -> dict[str, Any]:
    claim = workspace().queue.claim_of(decision.proposal, decision.alternative)
    # Where its curator will want to go on.
    place = claim.subject if claim.kind is Kind.CONCEPT else claim.object if claim.relation == Merge.action else None
    return {
        "id": decision.id,
        "outcome": decision.outcome,
        "proposal": None if decision.edit else decision.proposal,
        "url": place and concept_url(place),
        "html": render_template("parts/outcome.html", decision=decision, claim=claim),
    }
