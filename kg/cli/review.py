"""Commands on the queue."""

from collections.abc import Iterator
from typing import Annotated

import typer

from kg.cli.checks import consequence_lines, reason_lines
from kg.cli.common import ANSWER_IS_NO, ConfirmOption, JsonOption, LanguageOption, WorkspaceOption, answer, note
from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.model.change import Change, Kind
from kg.model.concept import SCOPES
from kg.model.proposal import Decision, Outcome, Proposal, Status
from kg.model.writing import as_written
from kg.workspace import Workspace

IdsArgument = Annotated[list[int], typer.Argument(metavar="ID...")]


def proposals(
    workspace: WorkspaceOption,
    status: Annotated[Status, typer.Option(case_sensitive=False)] = Status.PENDING,
    kind: Annotated[Kind | None, typer.Option(case_sensitive=False)] = None,
    limit: Annotated[int | None, typer.Option(min=0)] = None,
    as_json: JsonOption = False,
) -> None:
    """List proposals, most confident first."""
    opened = Workspace(workspace)
    found, concepts = opened.queue.find(status, kind, limit=limit), opened.concepts
    if not found:
        advice = f" of the kind {kind}." if kind else ". `ontograft learn PATH` makes proposals from documents."
        note(f"No {status} proposals{advice}")
    answer(
        as_json, [proposal.as_json() for proposal in found], (line for p in found for line in _describe(p, concepts))
    )


def propose(
    subject: str,
    relation: Annotated[
        str,
        typer.Argument(metavar="REL", help="is-a, part-of, related-to, a property, or a kind of text such as synonym."),
    ],
    target: Annotated[str, typer.Argument(metavar="OBJECT", help="A concept, or the text.")],
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    scope: Annotated[
        str | None, typer.Option("--scope", metavar="SCOPE", help=f"A synonym's: {', '.join(SCOPES)}.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Queue a proposal of your own, whatever its verdict."""
    opened = Workspace(workspace)
    claim = opened.queue.claim(subject, relation, target, language, scope)
    proposal = opened.queue.propose(claim, opened.local_user)
    if as_written(claim, opened.concepts.profile) != claim:
        note("This ontology's synonyms have no scopes, so it is proposed as a plain synonym.")
    if proposal.status is Status.REJECTED:
        note(f"This was rejected before. `ontograft reopen {proposal.id}` puts it back in the queue.")
    elif proposal.status is not Status.PENDING:
        note(f"This has been proposed before, and is {proposal.status}.")
    answer(as_json, proposal.as_json(), _describe(proposal, opened.concepts))


def accept(
    ids: IdsArgument,
    workspace: WorkspaceOption,
    confirm: ConfirmOption = False,
    alternative: Annotated[
        int | None, typer.Option(metavar="N", help="Accept this alternative of the proposal instead.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Put proposals through the gate, in order, and add those that pass."""
    opened = Workspace(workspace)
    if alternative is None:
        decisions = opened.decisions.accept(ids, opened.local_user, confirmed=confirm)
    elif len(ids) == 1:
        begin = opened.decisions.begin_accepting_alternative
        decisions = opened.decisions.decide(lambda: begin(ids[0], alternative, opened.local_user, confirmed=confirm))
    else:
        raise InputError("--alternative goes with one proposal at a time.")
    taken = decisions if alternative is None else decisions[:-1]  # the last is on the alternative's own proposal
    if along := [str(one.proposal) for one in taken if one.proposal not in ids]:
        note(f"A new concept needs its proposed parent, so this takes along: proposal {', '.join(along)}.")
    _report(opened, decisions, as_json)
    if any(decision.outcome in (Outcome.REFUSED, Outcome.UNCONFIRMED) for decision in decisions):
        raise typer.Exit(ANSWER_IS_NO)


def reject(
    ids: IdsArgument,
    workspace: WorkspaceOption,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why, for your colleagues.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Reject proposals. Learners never bring them back."""
    opened = Workspace(workspace)
    _report(opened, opened.decisions.reject(ids, opened.local_user, reason), as_json)


def reopen(ids: IdsArgument, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Put rejected proposals back in the queue."""
    opened = Workspace(workspace)
    opened.decisions.reopen(ids, opened.local_user)
    found = opened.queue.get_all(ids)
    answer(as_json, [p.as_json() for p in found], (line for p in found for line in _describe(p, opened.concepts)))


def _describe(proposal: Proposal, concepts: Concepts) -> Iterator[str]:
    claim, verdict = proposal.claim, proposal.verdict
    sentence = concepts.sentence(claim)
    yield f"{proposal.id:>5}  {proposal.confidence:.2f}  {verdict.level:<8}  {claim.kind:<10}  {sentence}"
    if proposal.parent_proposal:
        yield f"{'':7}Its parent is new too. Accepting it also accepts proposal {proposal.parent_proposal}."
    for operation in claim.operations[1:] if claim.kind is Kind.CONCEPT else ():
        yield f"{'':7}{concepts.sentence(Change(operation))}" + "".join(f" [{one}]" for one in operation.references)
    yield from reason_lines(verdict.reasons, f"{'':7}! ")
    yield from (f"{'':7}+ {line}" for line in consequence_lines(proposal.consequences, concepts, most=2))
    if proposal.successor:
        yield f"{'':7}Proposal {proposal.successor} has taken its place."
    if wholes := ", ".join(f"“{concepts.label(iri)}” {confidence:.2f}" for iri, confidence in proposal.wholes):
        yield f"{'':7}perhaps part of {wholes}"
    for other in proposal.alternatives:
        yield f"{'':7}or {other.number}:  {other.confidence:.2f}  {concepts.sentence(other.claim)}"
    for item in proposal.evidence[:1]:
        yield f"{'':7}> {' '.join(item.quote.split())} ({item.source})"


def _report(workspace: Workspace, decisions: list[Decision], as_json: bool) -> None:
    lines = []
    for decision in decisions:
        sentence = workspace.concepts.sentence(workspace.queue.claim_of(decision.proposal, decision.alternative))
        lines.append(f"{decision.outcome.wording} ({decision.proposal}): {sentence}")
        lines += reason_lines(decision.reasons, "  ")
        if decision.outcome is Outcome.UNCONFIRMED:
            which = f"{decision.proposal}" + f" --alternative {decision.alternative}" * bool(decision.alternative)
            lines.append(f"  To accept it all the same: ontograft accept {which} --confirm-unchecked")
    answer(
        as_json, {"revision": workspace.revision, "decisions": [decision.as_json() for decision in decisions]}, lines
    )
