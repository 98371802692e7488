"""The queue, decisions, edits and the history."""

from collections.abc import Iterable
from typing import Annotated

from flask import Blueprint
from flask_login import current_user
from pydantic import Field

from kg.curation.decisions import Bulk
from kg.errors import AlreadyDecidedError
from kg.model.proposal import Outcome
from kg.storage.journal.accounts import Role
from kg.storage.journal.revisions import Entry
from web import changes
from web.access import needs
from web.api.endpoints import typed
from web.api.records import Decided, DecisionSchema, DiscussedProposal, PassedOver, ProposalSchema, Revision
from web.parameters import Count, Id, ProposalFilters, RequestModel, resolved
from web.state import state, workspace

blueprint = Blueprint("curation", __name__, url_prefix="/api/v1")
_WAIT_SECONDS = 5  # for the gate, after which a decision is given as `checking`
Limit = Annotated[int, Field(ge=1, le=10_000)]
InPath = Annotated[int, Field(ge=0)]


class Listing(ProposalFilters):
    """A page of the queue."""

    limit: Limit = 100
    offset: Count = Field(0, description="In the current order, which decisions change.")


class OneProposal(RequestModel):
    """A proposal, by its ID."""

    proposal: InPath


class Remark(OneProposal):
    """A comment on a proposal."""

    text: str


class OneDecision(RequestModel):
    """A decision, by its ID."""

    decision: InPath


class HistoryRequest(RequestModel):
    """A page of the history."""

    about: str = Field("", description="A concept.")
    author: str = ""
    limit: Limit = 100
    before: Id | None = Field(None, description="A revision.")


class Undoing(RequestModel):
    """The revision to undo."""

    revision: InPath
    batch: bool = Field(False, description="Also undo the changes that were decided with it.")
    confirm: changes.Confirm = False


@blueprint.get("/proposals")
@needs(Role.READER)
@typed(404)
def proposals(asked: Listing) -> list[ProposalSchema]:
    """List proposals. The most confident comes first."""
    found = workspace().queue.select(asked.selection(), asked.limit, asked.offset)
    return [ProposalSchema.model_validate(proposal.as_json()) for proposal in found]


@blueprint.post("/proposals")
@needs(Role.CURATOR)
@typed(404)
def propose(asked: changes.NewProposal) -> DiscussedProposal:
    """Propose any edit, whatever its verdict. It waits in the queue."""
    return _discussed(workspace().queue.propose(asked.wanted(), current_user.name).id)


@blueprint.get("/proposals/<int:proposal>")
@needs(Role.READER)
@typed(404)
def proposal(asked: OneProposal) -> DiscussedProposal:
    """One proposal, with its comments and decisions."""
    return _discussed(asked.proposal)


@blueprint.post("/proposals/<int:proposal>/comments")
@needs(Role.CURATOR)
@typed(404)
def comment(asked: Remark) -> DiscussedProposal:
    """Comment on a proposal."""
    workspace().queue.comment(asked.proposal, current_user.name, asked.text)
    return _discussed(asked.proposal)


@blueprint.post("/accept")
@needs(Role.CURATOR)
@typed(404, 409)
def accept(asked: changes.Acceptance) -> Decided:
    """Accept proposals. Each passes the gate, and one that it refuses has that `outcome`."""
    return _decided(changes.accept(asked))


@blueprint.post("/reject")
@needs(Role.CURATOR)
@typed(404, 409)
def reject(asked: changes.Rejection) -> Decided:
    """Reject proposals."""
    return _decided(changes.reject(asked))


@blueprint.post("/edits")
@needs(Role.CURATOR)
@typed(404, 409)
def edit(asked: changes.Edit) -> Decided:
    """Change the ontology by hand. The edit passes the gate."""
    return _decided(Bulk([changes.make(asked)], {}))


@blueprint.get("/decisions/<int:decision>")
@needs(Role.READER)
@typed(404)
def decision(asked: OneDecision) -> DecisionSchema:
    """One decision."""
    return DecisionSchema.model_validate(workspace().decisions.get(asked.decision).as_json())


@blueprint.get("/history")
@needs(Role.READER)
@typed(404)
def history(asked: HistoryRequest) -> list[Revision]:
    """List changes and decisions. The newest comes first."""
    entries = workspace().changes.newest(asked.limit, asked.before, resolved(asked.about), asked.author or None)
    return _revisions(item.entry for item in entries)


@blueprint.post("/history/<int:revision>/undo")
@needs(Role.CURATOR)
@typed(404, 409, 422)
def undo(asked: Undoing) -> list[Revision]:
    """Undo a change or a decision. It gives the new entries of the history."""
    undoing, curator = workspace().undoing, current_user.name
    return _revisions(undoing.undo(asked.revision, curator, batch=asked.batch, confirmed=asked.confirm))


def _discussed(number: int) -> DiscussedProposal:
    queue, decisions = workspace().queue, workspace().decisions
    return DiscussedProposal.model_validate(
        queue.get(number).as_json()
        | {
            "comments": [comment._asdict() for comment in queue.comments(number)],
            "decisions": [decision.as_json() for decision in decisions.on(number)],
        }
    )


def _decided(bulk: Bulk) -> Decided:
    if not bulk.decisions:
        raise AlreadyDecidedError(" ".join(f"Proposal {number}: {fate}" for number, fate in bulk.passed_over.items()))
    (commit_worker := state().commit_worker).outcomes(bulk.decisions[-1:], _WAIT_SECONDS)
    stalled = {"reasons": [commit_worker.problem]} if commit_worker.problem else {}
    decisions = [
        DecisionSchema.model_validate(one.as_json() | (stalled if one.outcome is Outcome.CHECKING else {}))
        for one in commit_worker.outcomes(bulk.decisions)
    ]
    passed_over = [PassedOver(proposal=number, reason=fate) for number, fate in bulk.passed_over.items()]
    return Decided(revision=workspace().revision, decisions=decisions, passed_over=passed_over)


def _revisions(found: Iterable[Entry]) -> list[Revision]:
    return [Revision.model_validate(change.as_json()) for change in found]
