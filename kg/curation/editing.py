"""Changes that a curator makes by hand: proposals of their own, which are accepted at once."""

from typing import Any, NamedTuple

from kg.curation.changes.description import Described, describe
from kg.curation.changes.input_validation import EditFields
from kg.curation.changes.operation import operation_types
from kg.curation.changes.planner import plan
from kg.curation.decisions import Decisions
from kg.curation.proposals.intake import Intake
from kg.curation.proposals.nesting import with_parents
from kg.curation.validation.gate import Gate
from kg.errors import InputError, RefusedError
from kg.model.change import Change
from kg.model.concept import IS_A
from kg.model.proposal import CURATOR, Decision, Finding, Level, Origin, Status, Verdict
from kg.model.writing import as_written
from kg.reasoning.state import Current


class Preview(NamedTuple):
    """What a change would do now, and the verdict without HermiT's part."""

    verdict: Verdict
    changes: Described


class Editing:
    """The methods up to `merge` take names as users type them, and change nothing."""

    def __init__(self, current: Current, decisions: Decisions) -> None:
        self._current = current
        self._decisions = decisions

    def change(self, action: str, **fields: Any) -> Change:
        """Any operation, by its action and the fields of `EditFields`."""
        if action not in (types := operation_types()):
            raise InputError(f"There is no action “{action}”. Choose from: {', '.join(types)}.")
        return types[action].typed(EditFields(self._current.state, **fields))

    def remove_relation(self, subject: str, relation: str, target: str) -> Change:
        return self.change("remove-relation", subject=subject, relation=relation, object=target)

    def move(self, subject: str, old: str, new: str, relation: str = IS_A) -> Change:
        return self.change("move", subject=subject, relation=relation, old=old, object=new)

    def remove_name(self, subject: str, text: str, language: str | None = None, scope: str | None = None) -> Change:
        return self.change("remove-name", subject=subject, text=text, language=language, scope=scope)

    def label(self, subject: str, text: str, language: str = "", *, old: str = "", keep_old: bool = False) -> Change:
        """In place of the label `old`, or else as the first in that language."""
        return self.change("label", subject=subject, text=text, language=language, old=old, keep_old=keep_old)

    def define(self, subject: str, text: str, language: str = "", *, old: str = "") -> Change:
        """In place of the definition `old`, if one is given. No text removes that."""
        return self.change("define", subject=subject, text=text, language=language, old=old)

    def retire(self, subject: str, replacement: str = "") -> Change:
        return self.change("retire", subject=subject, object=replacement)

    def merge(self, duplicate: str, into: str) -> Change:
        return self.change("merge", subject=duplicate, object=into)

    def preview(self, change: Change) -> Preview:
        state = self._current.state
        return Preview(
            Gate(state).preview(plan(with_parents(change, state.folder.proposals), state)), self.described(change)
        )

    def described(self, change: Change) -> Described:
        state = self._current.state
        if change.is_additive:
            return Described([state.concepts.sentence(Change(operation)) for operation in change.operations], [])
        return describe(plan(change, state).delta, state)

    def make(self, change: Change, curator: str, *, confirmed: bool = False, base: int | None = None) -> Decision:
        """Waits for the outcome. With `base`, it is withdrawn unless it commits on top of that revision."""
        return self._decisions.decide(lambda: [self.begin(change, curator, confirmed=confirmed, base=base)])[0]

    def begin(self, change: Change, curator: str, *, confirmed: bool = False, base: int | None = None) -> int:
        """Store the decision as `checking`, and return its ID."""
        state, folder, edit = self._current.state, self._current.folder, None
        change = as_written(change, state.profile)
        if change.is_additive:  # The queue lists it, and learners know of it. So a slip must leave nothing behind.
            verdict = Gate(state).check_el(planned) if (planned := plan(change, state)).delta else planned.verdict
            if not planned.delta or verdict.level is Level.CONFLICT:
                raise RefusedError("\n".join(verdict.reasons))
        with folder.database.transaction():
            if change.is_additive:
                proposal = Intake(folder.proposals).add_own(change, curator, (Status.ACCEPTED, Status.REJECTED))
            else:
                edit = state.concepts.sentence(change, done=True)
                proposal = folder.proposals.succession.add(Finding(change, 1.0, CURATOR + curator), origin=Origin.EDIT)
            return self._decisions.begin(proposal, curator, confirmed=confirmed, edit=edit, base=base)
