"""From a change to the axioms that go and come, and back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from kg.curation.changes.additions import STATED
from kg.curation.changes.operation import Operation, operations_of
from kg.curation.changes.patch import Patch
from kg.errors import RefusedError
from kg.model.axioms import Axiom, Delta, instances, iris_in
from kg.model.change import Change, Kind
from kg.model.declarations import PROPERTY_TYPES, own_part, unused_declarations, used_iris
from kg.model.proposal import Level, Verdict
from kg.model.provenance import Provenance
from kg.reasoning.state import State
from kg.storage.derived.axiom_index import Axioms
from kg.storage.derived.replay import replay
from kg.storage.journal.revisions import Entry, EntryKind


class Plan(NamedTuple):
    """What a change would do to one revision. A change that cannot be made, or need not be, has no delta."""

    change: Change
    delta: Delta = Delta()
    verdict: Verdict = Verdict()  # of its operations' own checks; the gate has the rest
    is_stated: bool = False


def plan(change: Change, state: State, provenance: Provenance | None = None) -> Plan:
    """Each operation is planned on what those before it leave."""
    change, axioms, index = change.renamed(twins(change, state)), state.axioms, state.folder.index
    if len(operations := operations_of(change)) == 1:
        return _plan_one(operations[0], state, axioms, provenance)
    steps = []
    with index.db.trial():
        for operation in operations:
            # A new concept has its credit once, and not again on all that is said of it.
            is_credited = change.kind is not Kind.CONCEPT or operation.kind is Kind.CONCEPT
            if (step := _plan_one(operation, state, axioms, provenance if is_credited else None)).delta:
                steps.append(step)
                axioms = axioms.after(step.delta)
                entry = Entry(EntryKind.COMMIT, "", "", step.delta, is_additive=operation.is_additive)
                replay([entry], index, state.profile, axioms)
            elif step.verdict.level is Level.CONFLICT:
                return Plan(change, verdict=step.verdict)
    delta = Delta.combine(step.delta for step in steps)
    return Plan(change, delta, sum((step.verdict for step in steps), Verdict()) if delta else STATED, not delta)


def twins(change: Change, state: State) -> dict[str, str]:
    """Its new concepts that the ontology has already, with their IRIs."""
    return {name: iri for one in operations_of(change) for name, iri in one.existing(state.concepts).items()}


def _plan_one(operation: Operation, state: State, axioms: Axioms, provenance: Provenance | None) -> Plan:
    change, patch = Change(operation), Patch(state, axioms, provenance, is_additive=operation.is_additive)
    if stated := operation.stated(state.concepts):
        return Plan(change, verdict=stated, is_stated=True)
    if (verdict := operation.check(state)).level is Level.CONFLICT:
        return Plan(change, verdict=verdict)
    try:
        operation.plan(patch)
        delta = patch.delta()
    except RefusedError as error:
        return Plan(change, verdict=Verdict.conflict(str(error)))
    return Plan(change, delta, verdict if delta else Verdict.warning("This changes nothing."), not delta)


def plan_revert(commit: Entry, change: Change, state: State, axioms: Axioms) -> Plan:
    """Takes back what the commit did for the change. Raises RefusedError if that has been built on or changed."""
    journal, patch = state.folder.journal, Patch(state, axioms, is_additive=change.is_additive)

    def in_the_way(statements: Iterable[Axiom]) -> str:
        """Names the later changes that have the last word on these statements, if any do."""
        last = dict.fromkeys((axiom.statement for axiom in statements), "")
        for later in journal.changes(commit.revision):
            named = f"{later.revision}, {later.summary}"
            last |= {a.statement: named for a in later.delta.added + later.delta.removed if a.statement in last}
        names = "; ".join(sorted(set(last.values()) - {""}, key=lambda name: int(name.partition(",")[0])))
        return names and f"Undo these revisions first: {names}."

    made = own_part(journal.renamed_delta(commit))
    # Then the file need not be read.
    is_unmerged = change.is_additive and set(made.added) <= set(axioms.delta.added)
    if is_unmerged:
        patch.remove(*made.added)
        patch.add(*made.removed)  # as that a concept was a top concept
    else:
        missing = [axiom for axiom in made.added if not axioms.like(axiom)]
        if missing and ((advice := in_the_way(missing)) or not change.is_additive):
            raise RefusedError(f"It has been changed since. {advice or 'The file no longer has it that way.'}")
        patch.bring_about(made.inverse)
        for operation in operations_of(change):
            operation.retract(patch)
    for new in (one for one in change.operations if one.kind is Kind.CONCEPT):
        near = axioms.delta.added if is_unmerged else axioms.own(new.subject)
        if uses := [a for a in near if not patch.removes(a) and new.subject in iris_in(a.subject, a.value)]:
            raise RefusedError(
                f"“{new.text}” is in use. {in_the_way(uses) or 'The file has since said more about it.'}"
            )
    delta = patch.delta()
    if not is_unmerged and not delta.is_exact:
        # A declaration that came along with a merged change goes with its last use.
        ours = [axiom for entry in journal.changes() if not entry.delta.is_exact for axiom in entry.delta.added]
        if used_iris(delta.removed) & instances(ours, *PROPERTY_TYPES):
            delta = replace(delta, removed=(*delta.removed, *unused_declarations(ours, axioms.after(delta).all())))
    return Plan(change, delta, is_stated=not delta)
