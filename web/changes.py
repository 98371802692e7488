"""The changes and decisions that a form or an API call asks for."""

from dataclasses import replace
from typing import Annotated, Literal, get_args

from flask import abort
from flask_login import current_user
from pydantic import Field

from kg.curation.decisions import Bulk
from kg.errors import InputError
from kg.model.concept import IS_A, SYNONYM
from kg.model.edit import Edit
from kg.model.proposal import Claim, Kind
from web.parameters import MOST_AT_ONCE, WITH_COMMAS, Id, RequestModel
from web.state import concepts, state, workspace

Addition = Literal["add-concept", "add-relation", "add-synonym"]
Action = Literal[Addition, "remove-relation", "move", "remove-name", "label", "define", "retire", "merge"]
ACTIONS = get_args(Action)
Ids = Annotated[list[Id], Field(min_length=1, max_length=MOST_AT_ONCE, description="The proposals."), WITH_COMMAS]
Confirm = Annotated[bool, Field(description="Let it land even if it cannot be fully checked.")]


class _Reading(RequestModel):
    subject: str = Field("", description="The concept that changes.")
    relation: str = Field("", description="`is-a`, `part-of`, `related-to` or a property of the ontology.")
    object: str = Field("", description="The other concept: the parent, the target, or the one that stays.")
    text: str = Field("", description="The label, synonym or definition.")
    language: str | None = Field(None, description="The tag of the text.")
    scope: str | None = Field(None, description="Of a synonym: `exact`, `broad`, `narrow`, `related` or `label`.")
    confirm: Confirm = False


class Change(_Reading):
    action: Action
    old: str = Field("", description="The label or definition to replace, or the concept to move from.")
    keep_old: bool = Field(False, description="Keep the old label as a synonym.")


class Acceptance(_Reading):
    ids: Ids
    alternative: Id | None = Field(None, description="The number of a reading to accept in one proposal's place.")
    action: Literal[Addition, "add-mapping"] | None = Field(None, description="An edit to accept in its place.")


class Rejection(RequestModel):
    ids: Ids
    reason: str = ""


def change(asked: Change) -> Edit | Claim:
    if asked.action in get_args(Addition):
        return _addition(asked.action, asked)
    editing, subject, language = workspace().editing, _needed(asked.subject), (asked.language or "").strip()
    match asked.action:
        case "remove-relation":
            return editing.remove_relation(subject, _needed(asked.relation, "a relation"), _needed(asked.object))
        case "move":
            old = _needed(asked.old, "the concept to move it from")
            return editing.move(subject, old, _needed(asked.object), asked.relation or IS_A)
        case "remove-name":
            return editing.remove_name(subject, asked.text, asked.language, asked.scope)
        case "label":
            return editing.label(subject, asked.text, language, old=asked.old, keep_old=asked.keep_old)
        case "define":
            return editing.define(subject, asked.text, language, old=asked.old)
        case "retire":
            return editing.retire(subject, asked.object)
    return editing.merge(subject, _needed(asked.object))


def amendment(asked: Acceptance) -> Claim:
    """A curator's own reading of a proposal."""
    original = workspace().queue.claim_of(asked.ids[0])
    if original.kind is Kind.MAPPING and asked.action == "add-mapping":
        return replace(original, subject=concepts().resolve(_needed(asked.subject)))
    claim = _addition(asked.action, asked)
    return replace(claim, language=original.language) if claim.text and original.text and not asked.language else claim


def accept(asked: Acceptance) -> Bulk:
    """The proposals, or else one in another reading: its `alternative`, or what the fields of a change say."""
    decisions, curator, confirmed = workspace().decisions, current_user.name, asked.confirm
    alternative, amended = asked.alternative, amendment(asked) if asked.action else None
    if (alternative or amended) and len(asked.ids) > 1:
        abort(400, "Another reading goes with one proposal at a time.")

    def begin(pending: list[int]) -> list[int]:
        if pending and amended:
            return [decisions.begin_accepting_amended(pending[0], amended, curator, confirmed=confirmed)]
        if pending and alternative:
            return [decisions.begin_accepting_alternative(pending[0], alternative, curator, confirmed=confirmed)]
        return decisions.begin_accepting(pending, curator, confirmed=confirmed)

    bulk = decisions.those_pending(asked.ids, begin)
    state().commit_worker.wake()
    return bulk


def reject(asked: Rejection) -> Bulk:
    decisions, curator = workspace().decisions, current_user.name
    return decisions.those_pending(
        asked.ids, lambda pending: [one.id for one in decisions.reject(pending, curator, asked.reason)]
    )


def make(asked: Change) -> int:
    """Returns the decision, which the gate has yet to settle."""
    decision = workspace().editing.begin(change(asked), current_user.name, confirmed=asked.confirm)
    state().commit_worker.wake()
    return decision


def _addition(action: str | None, asked: _Reading) -> Claim:
    queue, language = workspace().queue, (asked.language or "").strip()
    match action:
        case "add-concept":
            return queue.concept_claim(asked.text, _needed(asked.object, "a parent"), language)
        case "add-synonym":
            return queue.claim(_needed(asked.subject), SYNONYM, asked.text, language, asked.scope)
        case "add-relation" if asked.relation != SYNONYM:
            return queue.claim(_needed(asked.subject), _needed(asked.relation, "a relation"), _needed(asked.object))
    raise InputError("Use add-concept, add-relation or add-synonym, or add-mapping in place of a proposed mapping.")


def _needed(name: str, what: str = "a concept") -> str:
    if not name.strip():
        raise InputError(f"Choose {what}.")
    return name.strip()
