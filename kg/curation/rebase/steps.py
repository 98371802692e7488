"""The history as steps, and which of them a file has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf

from kg.model.axioms import Axiom, Delta, gist
from kg.model.change import is_placeholder
from kg.model.declarations import own_part
from kg.model.reannotation import holds, split
from kg.storage.journal.revisions import Entry, EntryKind, Journal

Like = Callable[[Axiom], list[Axiom]]  # gives a file's axioms that state the same


@dataclass
class Step:
    """A commit or a revert, however often imports have made it again."""

    entry: Entry  # the latest
    delta: Delta  # with the IRIs that its concepts have now
    was_merged: bool = False  # an import has found no need to make it again
    may_be_in_file: bool = False  # it was merged or exported while it stood
    visible: Delta = field(default_factory=Delta)  # what later steps that the file has leave of it
    has_arrived: bool = False

    @property
    def proposal(self) -> int:
        return self.entry.proposal or 0

    @property
    def is_revert(self) -> bool:
        return self.entry.kind is EntryKind.REVERT

    @property
    def statements(self) -> set[object]:
        return set(map(gist, self.delta.added + self.delta.removed))


def history_steps(journal: Journal) -> list[Step]:
    """In the order in which they were first made."""
    latest = {entry.first_revision: entry for entry in journal.changes() if entry.proposal}
    exports, imports, steps, ends = journal.exports(), journal.rebased_imports(), [], dict[int | None, int]()
    for start, entry in sorted(latest.items(), reverse=True):
        end, ends[entry.proposal] = ends.get(entry.proposal, inf), start
        was_merged = any(entry.revision < revision < end for revision in imports)
        may_be_in_file = was_merged or any(start <= revision < end for revision in exports)
        steps.append(Step(entry, own_part(journal.renamed_delta(entry)), was_merged, may_be_in_file))
    return steps[::-1]


def axioms_like(axioms: Iterable[Axiom], steps: Sequence[Step]) -> Like:
    """Looks the steps' statements up among a file's axioms."""
    iris, found = {iri for step in steps for iri in step.delta.iris}, defaultdict(list)
    for axiom in axioms:
        if axiom.subject in iris or not isinstance(axiom.subject, str):
            found[gist(axiom)].append(axiom)
    return lambda axiom: found.get(gist(axiom), [])


def mark_arrivals(steps: Sequence[Step], like: Like) -> None:
    """Newest first, since a step that the file has hides the statements that it touched from those before it."""
    hidden: set[object] = set()
    for step in reversed(steps):
        # Two changes to the annotations of one statement hide each other only if they concern the same ones.
        marks = {axiom: gist(axiom) for axiom in step.delta.added + step.delta.removed}
        visible = {axiom for axiom, mark in marks.items() if mark not in hidden}
        for one in split(step.delta)[1]:
            marks |= dict.fromkeys((*one.before, *one.after), (gist(one.after[0]), one.changed))
        visible -= {axiom for axiom, mark in marks.items() if mark in hidden}
        added, removed = (tuple(filter(visible.__contains__, side)) for side in (step.delta.added, step.delta.removed))
        step.visible = Delta(added, removed)
        is_possible = step.is_revert or not any(map(is_placeholder, step.delta.iris))
        step.has_arrived = step.may_be_in_file and is_possible and has_most(step.visible, like)
        hidden.update(marks.values() if step.has_arrived else ())


def has_most(delta: Delta, like: Like) -> bool:
    """Reviewers may have touched it up. A change that adds nothing is judged by what it removes."""
    plain, reannotations = split(delta)
    found = [bool(like(axiom)) for axiom in plain.added]
    found += [holds(Delta(tuple(one.after), tuple(one.before)), like) for one in reannotations]
    return 2 * sum(found) > len(found) if found else not any(map(like, plain.removed))
