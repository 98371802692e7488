"""Changes that a curator makes by hand: proposals of their own, which are accepted at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields as fields_of
from typing import Any, NamedTuple

from kg.curation.changes.description import Described, describe
from kg.curation.changes.identifiers import range_verdict
from kg.curation.changes.input_validation import EditFields
from kg.curation.changes.logical_definition import can_define
from kg.curation.changes.operation import operation_types
from kg.curation.changes.planner import plan, twins
from kg.curation.changes.whole_term import WholeTerm
from kg.curation.decisions import Decisions
from kg.curation.proposals.intake import Intake
from kg.curation.proposals.nesting import with_parents
from kg.curation.validation.gate import Gate
from kg.curation.validation.project import query_verdict
from kg.errors import InputError, LimitError, RefusedError
from kg.model.change import Change, Kind, placeholder
from kg.model.concept import IS_A
from kg.model.profile import Dialect
from kg.model.proposal import CURATOR, Decision, Finding, Level, Origin, Status, Verdict
from kg.model.provenance import Provenance
from kg.model.writing import as_written
from kg.reasoning.reclassification import Position, position
from kg.reasoning.state import Current, State
from kg.storage.journal.revisions import now


class Preview(NamedTuple):
    """What a change would do now, and the verdict without HermiT and the project's queries."""

    verdict: Verdict
    changes: Described
    position: Position | None = None  # of a concept that is new, or gets a logical definition


class Editing:
    """The methods up to `merge` take names as users type them, and change nothing."""

    def __init__(self, current: Current, decisions: Decisions) -> None:
        self._current = current
        self._decisions = decisions

    def change(self, action: str, **fields: Any) -> Change:
        """Any operation, by its action and the fields of `EditFields`."""
        if action not in (types := operation_types()):
            raise InputError(f"There is no action “{action}”. Choose from: {', '.join(types)}.")
        return types[action].typed(EditFields(self._current.state, **_known(fields, EditFields)))

    def add(self, label: str, **parts: Any) -> Change:
        """A new concept with all its parts, which are the fields of `WholeTerm`."""
        return WholeTerm(label, **_known(parts, WholeTerm)).change(self._current.state)

    def remove_relation(self, subject: str, relation: str, target: str) -> Change:
        return self.change("remove-relation", subject=subject, relation=relation, object=target)

    def move(self, subject: str, old: str, new: str, relation: str = IS_A) -> Change:
        return self.change("move", subject=subject, relation=relation, old=old, object=new)

    def remove_name(self, subject: str, text: str, language: str | None = None, scope: str | None = None) -> Change:
        return self.change("remove-name", subject=subject, text=text, language=language, scope=scope)

    def label(self, subject: str, text: str, language: str = "", *, old: str = "", keep_old: bool = False) -> Change:
        """In place of the label `old`, or else as the first in that language."""
        return self.change("label", subject=subject, text=text, language=language, old=old, keep_old=keep_old)

    def define(
        self, subject: str, text: str, language: str = "", *, old: str = "", references: Sequence[str] | None = None
    ) -> Change:
        """In place of the definition `old`, if one is given. No text removes that."""
        return self.change("define", subject=subject, text=text, language=language, old=old, references=references)

    def define_logically(self, subject: str, expression: str, *, old: str = "") -> Change:
        """In place of the logical definition `old`, if one is given. No expression removes that."""
        return self.change("logical-definition", subject=subject, text=expression, old=old)

    def retire(
        self, subject: str, replacement: str = "", *, consider: Sequence[str] = (), reason: str = "", tracker: str = ""
    ) -> Change:
        return self.change(
            "retire", subject=subject, object=replacement, consider=consider, reason=reason, tracker=tracker
        )

    def merge(self, duplicate: str, into: str, *, reason: str = "", tracker: str = "") -> Change:
        return self.change("merge", subject=duplicate, object=into, reason=reason, tracker=tracker)

    def preview(self, change: Change, curator: str | None = None, language: str = "") -> Preview:
        """With a curator, it also tells whether a new concept could get an ID."""
        state = self._current.state
        gate, planned = Gate(state), plan(whole := with_parents(change, state.folder.proposals), state)
        verdict = _existing(change, state) if curator else Verdict()
        verdict = verdict if verdict.reasons else gate.preview(planned)
        verdict += range_verdict(change, curator, state.folder) if curator else Verdict()
        found = None
        if planned.delta and change.kind in (Kind.CONCEPT, Kind.LOGICAL_DEFINITION) and can_define(state):
            with suppress(LimitError), state.logic() as logic:
                found = position(logic.reasoner, change.operations[0].subject, *logic.changes_in(planned.delta))
        return Preview(verdict, self.described(whole, language), found)

    def described(self, change: Change, language: str = "") -> Described:
        state = self._current.state
        spoken = state.speaking(language)
        if _is_addition(change):
            if change.kind is Kind.CONCEPT:  # in another reading, its placeholder has the first label
                change = change.renamed({change.edge.subject: placeholder(change.text, change.language)})
            return Described([operation.sentence(spoken.concepts, done=False) for operation in change.operations], [])
        return describe(plan(change, state).delta, spoken)

    def make(self, change: Change, curator: str, *, confirmed: bool = False, base: int | None = None) -> Decision:
        """Waits for the outcome. With `base`, it is withdrawn unless it commits on top of that revision."""
        return self._decisions.decide(lambda: [self.begin(change, curator, confirmed=confirmed, base=base)])[0]

    def begin(self, change: Change, curator: str, *, confirmed: bool = False, base: int | None = None) -> int:
        """Store the decision as `checking`, and return its ID."""
        state, folder, edit = self._current.state, self._current.folder, None
        change = as_written(change, state.profile)
        if _is_addition(change):  # The queue lists it, and learners know of it. So a slip must leave nothing behind.
            _require_acceptable(change, curator, state)
        with folder.database.transaction():
            if _is_addition(change):
                proposal = Intake(folder.proposals).add_own(change, curator, (Status.ACCEPTED, Status.REJECTED))
            else:
                edit = state.concepts.sentence(change, done=True)
                proposal = folder.proposals.succession.add(Finding(change, 1.0, CURATOR + curator), origin=Origin.EDIT)
            return self._decisions.begin(proposal, curator, confirmed=confirmed, edit=edit, base=base)


def _known(given: dict[str, Any], record: type[EditFields | WholeTerm]) -> dict[str, Any]:
    names = [field.name for field in fields_of(record) if field.name not in ("state", "label")]
    if unknown := given.keys() - set(names):
        raise InputError(f"There is no field “{min(unknown)}”. Choose from: {', '.join(names)}.")
    return given


def _is_addition(change: Change) -> bool:
    return change.is_additive or change.kind is Kind.CONCEPT


def _existing(change: Change, state: State) -> Verdict:
    """What is typed for a new concept must not pass to one that is there."""
    rule = " A second would be the error “duplicate_label”." * (state.profile.dialect is Dialect.OBO)
    found = (
        f"The ontology already has {state.say.identified(iri)} there.{rule}" for iri in twins(change, state).values()
    )
    return sum(map(Verdict.conflict, found), Verdict())


def _require_acceptable(change: Change, curator: str, state: State) -> None:
    provenance = Provenance.of(state.concepts.sentence(change, done=True), (), state.folder.public_name(curator), now())
    planned = plan(change, state, provenance)
    checks: tuple[Callable[[], Verdict], ...] = (
        lambda: _existing(change, state),
        lambda: Gate(state).check_el(planned),
        lambda: range_verdict(change, curator, state.folder),
        lambda: query_verdict([planned], state),
    )
    for check in checks:
        if (verdict := check()).level is Level.CONFLICT or (verdict.reasons and not planned.delta):
            raise RefusedError("\n".join(reason for reason in verdict.reasons if reason not in state.outline.gaps))
