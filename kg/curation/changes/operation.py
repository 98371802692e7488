"""What every operation can do. A new operation is one subclass."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self, cast

from kg.curation.changes.input_validation import EditFields
from kg.curation.changes.patch import Patch
from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.model.change import OPERATIONS, Change, OperationData, is_placeholder
from kg.model.proposal import Status, Verdict
from kg.reasoning.state import State

OPTIONAL_FIELDS = ("references", "type", "consider", "reason", "tracker")


@dataclass(frozen=True)
class Operation(OperationData):
    """It says what is meant. Its axioms are worked out at the revision that it is committed on.

    A subclass names its `action`, declares its fields, and has `parse`, `sentence` and `plan`.
    """

    live_fields: ClassVar[tuple[str, ...]] = ()  # of the concept fields, those that must not be retired
    text_relations: ClassVar[tuple[str, ...]] = ()  # by which `propose SUBJECT REL TEXT` asks for it
    more_fields: ClassVar[tuple[str, ...]] = ()  # those of `OPTIONAL_FIELDS` that `parse` reads
    needs_live_subject: ClassVar[bool] = False  # unless `is_for_retired`

    # It was typed for a concept that was retired by then. Else it must not reach one that has been retired since.
    is_for_retired: bool = field(default=False, kw_only=True)

    @classmethod
    def typed(cls, fields: EditFields) -> Change:
        if unread := [name for name in OPTIONAL_FIELDS if getattr(fields, name) and name not in cls.more_fields]:
            raise InputError(f"“{cls.action}” takes no {unread[0]}.")
        operation = cls.parse(fields)
        is_for_retired = cls.needs_live_subject and bool(fields.state.concepts.is_retired(operation.subject))
        return Change(replace(operation, is_for_retired=is_for_retired))

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        raise InputError(f"“{cls.action}” cannot be typed as an edit.")

    def plan(self, patch: Patch) -> None:
        """Adds and removes its axioms, or none if the ontology is that way already. May raise RefusedError."""
        raise NotImplementedError

    def stated(self, concepts: Concepts) -> Verdict | None:
        """What to tell the curator, if the index alone shows that the ontology is that way already."""
        return None

    def check(self, state: State) -> Verdict:
        """What the concepts and their names have against it."""
        concepts, created = state.concepts, self.created(state)
        live = [iri for name in self.live_fields if (iri := getattr(self, name))]
        live += [self.subject] * (self.needs_live_subject and not self.is_for_retired)
        needed = (iri for iri in self.iris if iri in (self.subject, *live) or is_placeholder(iri))
        problems = [_unusable(iri, state, iri in live) for iri in dict.fromkeys(needed) if iri not in created]
        if not any(problems) and concepts.is_imported(self.subject):
            problems = [f"{concepts.quoted(self.subject)} belongs to an import, and is read-only here."]
        return sum(map(Verdict.conflict, filter(None, problems)), Verdict())

    def check_targets(self, iris: Iterable[str], state: State) -> Verdict:
        """Of the classes that it points at, which may be other ontologies' terms."""
        problems = (_unusable(iri, state, True) for iri in iris if not state.entities.is_foreign(iri))
        return sum(map(Verdict.conflict, filter(None, problems)), Verdict())

    def created(self, state: State) -> dict[str, str]:
        """The IRIs or placeholders of the concepts that it creates, with their labels."""
        return {}

    def existing(self, concepts: Concepts) -> dict[str, str]:
        """Those of them that the ontology has already, with their IRIs."""
        return {}

    def retract(self, patch: Patch) -> None:
        """On undo, its own axioms go. This removes the other ways in which the file has come to state it."""


def operations_of(change: Change) -> tuple[Operation, ...]:
    return cast(tuple[Operation, ...], change.operations)


def operation_types() -> dict[str, type[Operation]]:
    """Those that can be typed, by action."""
    types = cast(dict[str, type[Operation]], OPERATIONS)
    return {action: one for action, one in types.items() if one.parse.__code__ is not Operation.parse.__code__}


def _unusable(iri: str, state: State, must_be_live: bool) -> str | None:
    concepts = state.concepts
    if (retired := concepts.is_retired(iri)) is None:
        if number := state.folder.proposals.making(iri, Status.PENDING):
            return f"The new concept {concepts.quoted(iri)} is in the queue. Accept proposal {number} first."
        if number := state.folder.proposals.making(iri, Status.REJECTED):
            return f"The new concept {concepts.quoted(iri)} was rejected, as proposal {number}. Choose another."
        return f"{concepts.quoted(iri)} is not in the ontology."
    if retired and must_be_live:
        replacement = concepts.get(iri).replaced_by
        advice = f" It is replaced by {concepts.quoted(replacement)}." if replacement else ""
        return f"{concepts.quoted(iri)} is retired.{advice}"
    return None
