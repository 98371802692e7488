"""Whether an ID in a newer file still means the concept that this workspace's changes are about.

Two workspaces give out the same next ID, so an ID proves nothing on its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from kg.curation.rebase.replay import Step, axioms_like, history_steps
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Value, instances
from kg.model.change import former_iri, is_placeholder, placeholder
from kg.model.concept import IS_A, Facts, Name
from kg.model.names import normalise
from kg.model.reading import name_scopes, read_facts
from kg.reasoning.state import State
from kg.storage.journal.revisions import EntryKind

_DATING = {v.CREATION_DATE, v.CHANGE_NOTE, v.DC + "date", v.DCTERMS + "date", v.DCTERMS + "created"}
_SIMILAR = 70  # of 100


@dataclass
class _Traits:
    """What tells one concept from another, whatever its ID."""

    labels: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)  # their labels
    dates: set[Value] = field(default_factory=set)
    is_retired: bool = False


class Identities:
    """Compares the state before an import with the new file."""

    def __init__(self, old: State, axioms: Sequence[Axiom], facts: Facts) -> None:
        self._old = old
        self._axioms = axioms
        self._facts = facts
        self._journal = old.folder.journal
        self.created: dict[str, int] = {}  # the IDs that it has given out, each with its first revision
        for entry in reversed(self._journal.changes()):
            if entry.kind is EntryKind.COMMIT and (entry.concept or entry.delta.is_exact):
                self.created |= dict.fromkeys(instances(entry.delta.added, old.profile.concept_type), entry.revision)

    def renames(self) -> list[tuple[str, str]]:
        """In order. A concept gets the IRI that it has in the file, or else a placeholder."""
        concepts, facts = self._old.concepts, self._facts
        named = {iri for claim in self._old.folder.proposals.curated().values() for iri in claim.iris}
        named = {iri for iri in named if (former_iri(iri) if is_placeholder(iri) else iri in concepts)}
        doubted = {iri for iri in named if not self._is_unchanged(iri)}
        if not doubted:
            return []
        before = {
            row[0]: row[1:] for row in self._old.folder.index.db.execute("SELECT iri, label, retired FROM concepts")
        }
        changed = {iri for iri, label in facts.concepts.items() if before.get(iri) != (label, iri in facts.retired)}
        candidates = changed | (doubted & facts.concepts.keys())
        ours, theirs = self._our_traits(doubted), _traits(candidates, facts, self._axioms, facts.concepts.get)
        staying = {iri for iri in doubted & candidates if self._is_same(iri, iri, ours[iri], theirs[iri])}
        by_label, found = defaultdict(list), {}
        for iri in sorted(candidates - staying):
            for label in theirs[iri].labels:
                by_label[label].append(iri)
        for iri in sorted(doubted - staying):
            former, our = former_iri(iri) if is_placeholder(iri) else None, ours[iri]
            same = (
                [former] if former in candidates - staying and self._is_same(iri, former, our, theirs[former]) else []
            )
            same += [one for label in sorted(our.labels) for one in by_label[label] if _is_twin(our, theirs[one])]
            found[iri] = next((one for one in same if one != iri), None)
        # An ID may pass from one concept to another, so all give theirs up first.
        leaving = {iri for iri in (*found, *found.values()) if iri and iri in before} - {
            found[i] for i in found if is_placeholder(i) and found[i] and self._was_retired(i, found[i])
        }
        aside = {iri: placeholder(concepts.label(iri), iri) for iri in sorted(leaving)}
        return [*aside.items(), *((aside.get(iri, iri), new) for iri, new in found.items() if new)]

    def _was_retired(self, iri: str, new: str | None) -> bool:
        return new == former_iri(iri) and bool(self._old.concepts.is_retired(new or ""))

    def _is_unchanged(self, iri: str) -> bool:
        concepts = self._old.concepts
        is_alike = self._facts.concepts.get(iri) == concepts.label(iri)
        return is_alike and (iri in self._facts.retired) == concepts.is_retired(iri) and iri not in self._unmerged

    def _is_same(self, name: str, iri: str, ours: _Traits, theirs: _Traits) -> bool:
        """Whether the file's concept with this IRI is the one that had it here, and goes by `name` now."""
        is_named, is_dated = bool(ours.names & theirs.names), bool(ours.dates & theirs.dates)
        was_in_file = name == iri and iri not in self._unmerged
        if is_named and (iri not in self.created or was_in_file):
            return iri not in self.created or ours.is_retired or not theirs.is_retired
        if was_in_file:  # as the last file had them, since reviewers may have changed ours
            dates = {a.value for a in self._old.axioms.own(iri) if a.subject == iri and a.predicate in _DATING}
            ours, is_dated = (
                _Traits(ours.labels, ours.names, ours.parents, dates, ours.is_retired),
                bool(dates & theirs.dates),
            )
        is_dated_otherwise = bool(ours.dates or theirs.dates) and not is_dated
        if iri not in self.created:
            return name == iri and not is_dated_otherwise
        if theirs.is_retired and not ours.is_retired:
            return False
        if is_named:
            return is_dated or bool(ours.parents & theirs.parents) or self._has_later_work(iri)
        is_similar = any(fuzz.WRatio(one, other) >= _SIMILAR for one in ours.labels for other in theirs.labels)
        is_exported = was_in_file or any(revision >= self.created[iri] for revision in self._journal.exports())
        return (
            is_exported
            and not is_dated_otherwise
            and (is_dated + is_similar + was_in_file > 1 or self._has_later_work(iri))
        )

    def _has_later_work(self, iri: str) -> bool:
        """Whether the file has a name or text that was never exported without this concept, and so stems from here."""
        start = max((revision for revision in self._journal.exports() if revision < self.created[iri]), default=0)
        return any(revision > start and revision != self.created[iri] for revision in self._arrived)

    @cached_property
    def _arrived(self) -> list[int]:
        like, telling = (
            axioms_like(self._axioms, self._steps),
            {*name_scopes(self._old.profile), self._old.profile.definition},
        )
        return [
            step.entry.first_revision
            for step in self._steps
            if step.entry.kind is EntryKind.COMMIT
            and step.may_be_in_file
            and any(axiom.predicate in telling and like(axiom) for axiom in step.delta.added)
        ]

    @cached_property
    def _steps(self) -> list[Step]:
        return history_steps(self._journal)

    @cached_property
    def _unmerged(self) -> set[str]:
        return instances(self._old.axioms.delta.added, self._old.profile.concept_type)

    def _our_traits(self, iris: Set[str]) -> dict[str, _Traits]:
        """All that the concepts have now, and all that the history has ever said of them."""
        concepts = self._old.concepts
        axioms = [axiom for step in self._steps for axiom in step.delta.added + step.delta.removed]
        facts = read_facts([a for a in axioms if a.predicate != v.TYPE], self._old.profile, iris)
        for iri in iris:
            facts.names += [Name(iri, concepts.label(iri), "", "label"), *concepts.names_of(iri)]
            facts.edges += concepts.edges_from(iri)
            facts.retired |= {iri: None} if concepts.is_retired(iri) else {}
        return _traits(iris, facts, axioms, concepts.label)


def _traits(
    iris: Set[str], facts: Facts, axioms: Iterable[Axiom], label: Callable[[str], str | None]
) -> dict[str, _Traits]:
    traits = {iri: _Traits(is_retired=iri in facts.retired) for iri in iris}
    for name in (name for name in facts.names if name.concept in iris):
        traits[name.concept].names.add(text := normalise(name.text).removeprefix("obsolete "))
        traits[name.concept].labels.update([text] * (name.scope == "label"))
    for child, _, parent in (edge for edge in facts.edges if edge.subject in iris and edge.relation == IS_A):
        traits[child].parents.add(normalise(label(parent) or parent))
    for axiom in (axiom for axiom in axioms if axiom.predicate in _DATING and axiom.subject in iris):
        traits[str(axiom.subject)].dates.add(axiom.value)
    return traits


def _is_twin(ours: _Traits, theirs: _Traits) -> bool:
    """They have the same label under different IDs."""
    is_placed_alike = ours.dates & theirs.dates or ours.parents & theirs.parents or not ours.parents
    return bool(is_placed_alike) and (ours.is_retired or not theirs.is_retired)
