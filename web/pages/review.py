"""The review page, and the parts that it loads as the curator moves on."""

from flask import Blueprint, flash, jsonify, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from kg.curation.changes.edits import Define, Move, SetLabel
from kg.curation.changes.logical_definition import DefineLogically
from kg.errors import InputError
from kg.model.change import Kind, OperationData
from kg.model.concept import Definition, Name
from kg.model.proposal import Status
from kg.model.selection import Place, Selection
from kg.storage.journal.accounts import Role
from web.access import needs
from web.changes import ACTIONS
from web.parameters import MOST_AT_ONCE, ProposalFilters, fraction, number, numbers, parsed
from web.rendering.drawing import attachment
from web.rendering.hints import PAGES
from web.rendering.templating import changed_url, require_ontology
from web.state import concepts, language, workspace

blueprint = Blueprint("review", __name__)
blueprint.before_request(require_ontology)
PAGE_SIZE = 40
_UNDRAWN = (Kind.DEFINITION, Kind.LOGICAL_DEFINITION, Kind.EDIT)
_MOST_LISTED = 100_000


@blueprint.get("/review")
@needs(Role.READER)
def page() -> ResponseReturnValue:
    try:
        chosen, queue = parsed(ProposalFilters).selection(), workspace().queue
    except InputError as error:  # a branch that is mistyped, or gone
        flash(error.worded(PAGES), "problem")
        return redirect(changed_url(branch=None, about=None))
    pinned = queue.with_verdicts([at], afresh=True) if (at := number("at", 0)) else []
    first = [proposal for proposal in pinned if proposal.status is chosen.status]
    rows = queue.page(chosen, PAGE_SIZE, [proposal.id for proposal in first])
    return render_template(
        "review.html",
        selection=chosen,
        is_filtered=chosen != Selection(chosen.status),
        proposals=[*first, *rows.proposals],
        resume=rows.resume,
        has_more=rows.has_more,
        count=None if chosen.verdict else queue.count(chosen),
        learners=queue.learners(),
        document=workspace().library.get(chosen.document) if chosen.document else None,
        most_at_once=MOST_AT_ONCE,
    )


@blueprint.get("/proposals/<int:proposal>")
@needs(Role.READER)
def permalink(proposal: int) -> ResponseReturnValue:
    found = workspace().queue.last_successor(proposal)
    return redirect(url_for(".page", status=None if found.status is Status.PENDING else found.status, at=found.id))


@blueprint.post("/review/rows")  # the list of those that are listed outgrows a URL
@needs(Role.READER)
def rows() -> ResponseReturnValue:
    """Those of `only` that are pending, or else the next of the selection that are not among those `listed`."""
    queue = workspace().queue
    if only := numbers("only"):
        pending = [proposal for proposal in queue.with_verdicts(only) if proposal.status is Status.PENDING]
        return jsonify(html=render_template("parts/rows.html", proposals=pending))
    after = Place(fraction("below", 1.0), last) if (last := number("after", 0)) else None
    found = queue.page(parsed(ProposalFilters).selection(), PAGE_SIZE, numbers("listed", _MOST_LISTED), after)
    html = render_template("parts/rows.html", proposals=found.proposals)
    return jsonify(html=html, resume=found.resume, more=found.has_more)


@blueprint.get("/review/<int:proposal>")
@needs(Role.READER)
def card(proposal: int) -> str:
    [found] = workspace().queue.get_all([proposal], afresh=False)
    claim, is_pending = found.claim, found.status is Status.PENDING
    awaited = workspace().queue.awaited(claim) if is_pending else {}
    is_plain = claim.kind is Kind.CONCEPT or (claim.is_additive and len(claim.operations) == 1)
    return render_template(
        "parts/card.html",
        proposal=found,
        drawing=None if claim.kind in _UNDRAWN else attachment(claim, concepts(), awaited.values()),
        changes=workspace().editing.described(claim, language()) if is_pending and not is_plain else None,
        awaited=awaited,
        synonyms=claim.further(Kind.SYNONYM),
        relations=claim.further(Kind.RELATION),
        comments=workspace().queue.comments(proposal),
        decisions=workspace().decisions.on(proposal),
    )


@blueprint.get("/review/<int:proposal>/amend")
@needs(Role.CURATOR)
def amend(proposal: int) -> str:
    found = workspace().queue.as_stored(proposal)
    replaceable = _replaceable(found.claim.operations[0])
    return render_template("parts/amend.html", proposal=found, actions=ACTIONS, replaceable=replaceable)


def _replaceable(operation: OperationData) -> dict[str, str]:
    """What it could take the place of now, as values and their wordings. A colleague may have changed its own `old`."""
    known, language_of = concepts(), concepts().profile.language_of
    if isinstance(operation, Move):
        edges = (edge for edge in known.edges_from(operation.subject) if edge.relation == operation.relation)
        return {edge.object: known.label(edge.object) for edge in edges}
    if isinstance(operation, DefineLogically):
        present = map(workspace().state.entities.manchester.text, known.logical_definitions(operation.subject))
        return {text: text for text in present}
    texts: list[Name] | list[Definition] = []
    if isinstance(operation, Define):
        texts = known.definitions(operation.subject)
    elif isinstance(operation, SetLabel):
        texts = [name for name in known.names_of(operation.subject) if name.scope == "label"]
    return {one.text: one.text for one in texts if language_of(one.language) == language_of(operation.language)}
