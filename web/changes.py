"""The changes and decisions that a form or an API call asks for."""

from dataclasses import replace

from flask import abort
from flask_login import current_user

from kg.curation.decisions import Bulk
from kg.errors import InputError
from kg.model.concept import IS_A, SYNONYM
from kg.model.edit import Action, Edit
from kg.model.proposal import Claim, Kind
from web.parameters import flag, given, number, numbers, text
from web.state import concepts, state, workspace

ACTIONS = [
    "add-concept",
    "add-relation",
    "add-synonym",
    *(str(action) for action in Action if action is not Action.PATCH),
]


def change() -> Edit | Claim:
    editing, queue, action = workspace().editing, workspace().queue, text("action")
    subject, target, language = _concept("subject"), _concept("object"), text("language").strip()
    match action:
        case "add-concept":
            return queue.concept_claim(text("text"), _needed(target, "a parent"), language)
        case "add-synonym":
            return queue.claim(_needed(subject), SYNONYM, text("text"), language, text("scope"))
        case "add-relation" if text("relation") != SYNONYM:
            return queue.claim(_needed(subject), text("relation", None), _needed(target))
        case "remove-relation":
            return editing.remove_relation(_needed(subject), text("relation", None), _needed(target))
        case "move":
            return editing.move(_needed(subject), text("old", None), _needed(target), text("relation") or IS_A)
        case "remove-name":
            return editing.remove_name(_needed(subject), text("text"), given().get("language"), given().get("scope"))
        case "label":
            return editing.label(_needed(subject), text("text"), language, old=text("old"), keep_old=flag("keep_old"))
        case "define":
            return editing.define(_needed(subject), text("text"), language, old=text("old"))
        case "retire":
            return editing.retire(_needed(subject), target)
        case "merge":
            return editing.merge(_needed(subject), _needed(target))
    raise InputError(f"action must be one of: {', '.join(ACTIONS)}.")


def amendment(proposal: int) -> Claim:
    """A curator's own reading of a proposal."""
    original = workspace().queue.claim_of(proposal)
    if original.kind is Kind.MAPPING and text("action") == "add-mapping":
        return replace(original, subject=concepts().resolve(_needed(_concept("subject"))))
    if not isinstance(claim := change(), Claim):
        raise InputError("A proposal can only add a concept, a relation or a synonym.")
    return (
        replace(claim, language=original.language) if claim.text and original.text and not text("language") else claim
    )


def accept() -> Bulk:
    """The proposals `ids`, or else one in another reading: its `alternative`, or what the fields of a change say."""
    decisions, curator, confirmed, ids = workspace().decisions, current_user.name, flag("confirm"), _ids()
    alternative, amended = number("alternative", 0), amendment(ids[0]) if text("action") else None
    if (alternative or amended) and len(ids) > 1:
        abort(400, "Another reading goes with one proposal at a time.")

    def begin(pending: list[int]) -> list[int]:
        if pending and amended:
            return [decisions.begin_accepting_amended(pending[0], amended, curator, confirmed=confirmed)]
        if pending and alternative:
            return [decisions.begin_accepting_alternative(pending[0], alternative, curator, confirmed=confirmed)]
        return decisions.begin_accepting(pending, curator, confirmed=confirmed)

    bulk = decisions.those_pending(ids, begin)
    state().settler.wake()
    return bulk


def reject() -> Bulk:
    decisions, curator, reason = workspace().decisions, current_user.name, text("reason")
    return decisions.those_pending(
        _ids(), lambda pending: [one.id for one in decisions.reject(pending, curator, reason)]
    )


def make() -> int:
    """Returns the decision, which the gate has yet to settle."""
    decision = workspace().editing.begin(change(), current_user.name, confirmed=flag("confirm"))
    state().settler.wake()
    return decision


def _ids() -> list[int]:
    return numbers("ids") or abort(400, "Give the proposals as ids.")


def _concept(name: str) -> str:
    return text(name).strip()


def _needed(name: str, what: str = "a concept") -> str:
    if not name:
        raise InputError(f"Choose {what}.")
    return name
