"""The changes and decisions that a form or an API call asks for."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from flask import abort
from flask_login import current_user
from pydantic import ConfigDict, Field, model_validator

from kg.curation.changes.additions import AddConcept, AddDefinition, AddMapping
from kg.curation.changes.input_validation import checked_references, checked_text, required
from kg.curation.changes.logical_definition import DefineLogically, checked_expression
from kg.curation.changes.operation import operation_types
from kg.curation.decisions import Bulk
from kg.errors import InputError
from kg.model.change import Change, Kind
from kg.model.concept import EXACT
from web.parameters import MOST_AT_ONCE, ONE_OR_MORE, WITH_COMMAS, Id, RequestModel
from web.state import concepts, state, workspace

ACTIONS = tuple(operation_types())
Action: Any = Literal[ACTIONS]
Amendment: Any = Literal[(*ACTIONS, AddMapping.action)]
Ids = Annotated[list[Id], Field(min_length=1, max_length=MOST_AT_ONCE, description="The proposals."), WITH_COMMAS]
Texts = Annotated[list[str], ONE_OR_MORE]
Confirm = Annotated[bool, Field(description="Commit it even if it cannot be fully checked.")]


class _Strict(RequestModel):
    """A field that is misspelt would lose what a curator has written."""

    model_config = ConfigDict(extra="forbid")


class _Reading(_Strict):
    subject: str = Field("", description="The concept that changes.")
    relation: str = Field("", description="`is-a`, `part-of`, `related-to` or a property of the ontology.")
    object: str = Field("", description="The other concept: the parent, the target, or the one that stays.")
    text: str = Field("", description="The label, synonym, definition, expression or annotation.")
    language: str | None = Field(None, description="The tag of the text.")
    scope: str | None = Field(None, description="Of a synonym: `exact`, `broad`, `narrow`, `related` or `label`.")
    old: str = Field("", description="The text to replace, or the concept to move from.")
    keep_old: bool = Field(False, description="Keep the old label as a synonym.")
    root: bool = Field(False, description="The new concept has no parent.")
    references: Annotated[list[str] | None, ONE_OR_MORE] = Field(None, description="Of a definition or synonym.")
    type: str | None = Field(None, description="Of a synonym: one of the ontology's synonym types.")
    consider: Texts = Field([], description="With `retire`, concepts that may fit instead.")
    reason: str = Field("", description="With `retire` or `merge`, why.")
    tracker: str = Field("", description="With `add-concept`, `retire` or `merge`, the URL of the issue.")

    def change(self, action: str, **defaults: str) -> Change:
        fields = {name: getattr(self, name) for name in _Reading.model_fields}
        fields["consider"] = [name for name in self.consider if name.strip()]
        return workspace().editing.change(action, **fields | {k: v for k, v in defaults.items() if not fields[k]})


class NewSynonym(_Strict):
    """A synonym of a new concept. Its text alone will do too."""

    text: str
    scope: str = EXACT
    type: str = ""
    references: Texts = Field([])
    language: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        return {"text": given} if isinstance(given, str) else given


class NewRelation(_Strict):
    """An edge from a new concept."""

    relation: str
    object: str


class _Parts(_Strict):
    parents: Texts = Field([], description="With `add-concept`, any besides `object`.")
    definition: str = Field("", description="With `add-concept`.")
    synonyms: Annotated[list[NewSynonym], ONE_OR_MORE] = Field([], description="With `add-concept`.")
    relations: list[NewRelation] = Field([], description="With `add-concept`.")
    equivalent_to: str = Field("", description="With `add-concept`, its logical definition in Manchester syntax.")
    comment: str = Field("", description="With `add-concept`.")
    subsets: Texts = Field([], description="With `add-concept`.")


class NewProposal(_Parts, _Reading):
    """A change to propose."""

    action: Action

    def wanted(self) -> Change:
        parts = self.model_dump(include={*_Parts.model_fields}, exclude_defaults=True)
        if self.action != AddConcept.action and parts:
            raise InputError(f"The action “{self.action}” has no field “{min(parts)}”.")
        if self.action != AddConcept.action or not (parts or self.references or self.tracker):
            return self.change(self.action)
        if unread := self.model_dump(include={"type", "consider", "reason"}, exclude_defaults=True):
            raise InputError(f"The action “{self.action}” has no field “{min(unread)}”.")
        parents = [parent for parent in (self.object, *self.parents) if parent.strip()]
        if self.root and parents:
            raise InputError("A root has no parent.")
        if not (self.root or parents or self.equivalent_to.strip()):
            raise InputError("Choose a parent, or make it a root.")
        parts |= {"parents": parents, "relations": [(one.relation, one.object) for one in self.relations]}
        return workspace().editing.add(
            self.text, **parts, references=self.references or (), tracker=self.tracker, language=self.language or ""
        )


class Edit(NewProposal):
    """A change to make at once."""

    confirm: Confirm = False


class Acceptance(_Reading):
    """Proposals to accept, or one in another reading."""

    ids: Ids
    alternative: Id | None = Field(None, description="The number of a reading to accept in one proposal's place.")
    action: Amendment | None = Field(None, description="An edit to accept in its place.")
    definition: str | None = Field(None, description="With `add-concept`, in place of the draft. Empty for none.")
    equivalent_to: str | None = Field(None, description="With `add-concept`, likewise for its logical definition.")
    without: list[Id] = Field([], description="With `add-concept`, the operations to leave out, counted from 0.")
    confirm: Confirm = False


class Rejection(RequestModel):
    """Proposals to reject."""

    ids: Ids
    reason: str = ""


def amendment(asked: Acceptance) -> Change:
    """A curator's own reading of a proposal."""
    original = workspace().queue.claim_of(asked.ids[0])
    if asked.action != AddMapping.action:
        is_whole = asked.action == AddConcept.action  # its references belong to its definition
        first_only = asked.model_copy(update={"references": None}) if is_whole else asked
        amended = first_only.change(asked.action or "", language=original.language).in_place_of(original)
        # The form has the first operation. The others stay, unless it has become another kind.
        is_alike = amended.operations[0].action == original.operations[0].action
        if not is_alike:
            return amended
        [first], draft = amended.operations, original.definition
        others = [one for number, one in enumerate(original.operations) if number and number not in asked.without]
        kept = draft.references if draft else ()  # a reworded definition keeps its sources
        references = kept if asked.references is None else checked_references(asked.references)
        if isinstance(first, AddDefinition):
            first = replace(first, references=references)
        elif amended.kind is Kind.CONCEPT and asked.definition is not None:
            others = [one for one in others if one is not draft]
            if asked.definition.strip():
                text = checked_text(asked.definition, "A definition")
                others.insert(0, AddDefinition(first.subject, text, first.language, references))
        if amended.kind is Kind.CONCEPT and asked.equivalent_to is not None:
            others, now = [one for one in others if one is not original.logical_definition], workspace().state
            if asked.equivalent_to.strip():
                others.append(DefineLogically.of(first.subject, checked_expression(asked.equivalent_to, now), now))
        return Change(first, *others)
    if not isinstance(mapping := original.operations[0], AddMapping):
        raise InputError("Only a proposed mapping can be accepted as another mapping.")
    return Change(replace(mapping, subject=concepts().resolve(required(asked.subject, "a concept"))))


def accept(asked: Acceptance) -> Bulk:
    """The proposals, or else one in another reading: its `alternative`, or what the fields of a change say."""
    decisions, curator, confirmed = workspace().decisions, current_user.name, asked.confirm
    alternative, amended = asked.alternative, amendment(asked) if asked.action else None
    if (alternative or amended) and len(asked.ids) > 1:
        abort(400, "Another reading goes with one proposal at a time.")

    def begin(pending: list[int]) -> list[int]:
        if pending and amended:
            return decisions.begin_accepting_amended(pending[0], amended, curator, confirmed=confirmed)
        if pending and alternative:
            return decisions.begin_accepting_alternative(pending[0], alternative, curator, confirmed=confirmed)
        return decisions.begin_accepting(pending, curator, confirmed=confirmed)

    bulk = decisions.those_pending(asked.ids, begin)
    state().commit_worker.wake()
    return bulk


def reject(asked: Rejection) -> Bulk:
    decisions, curator = workspace().decisions, current_user.name
    return decisions.those_pending(
        asked.ids, lambda pending: [one.id for one in decisions.reject(pending, curator, asked.reason)]
    )


def make(asked: Edit) -> int:
    """Returns the decision, which the gate has yet to check."""
    decision = workspace().editing.begin(asked.wanted(), current_user.name, confirmed=asked.confirm)
    state().commit_worker.wake()
    return decision
