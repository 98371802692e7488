"""Whether an ID in a newer file still means the concept that this workspace's changes are about.

Two workspaces give out the same next ID, so an ID proves nothing on its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz import fuzz

from kg.curation.rebase.steps import Step, axioms_like, history_steps
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Value, instances
from kg.model.change import former_iri, placeholder
from kg.model.concept import IS_A, Facts, Name
from kg.model.names import normalise
from kg.model.reading import name_scopes, read_facts
from kg.reasoning.state import State
from kg.storage.journal.revisions import EntryKind

_DATING = {*v.DATING, v.CHANGE_NOTE}
_SIMILAR = 70  # of 100


@dataclass
class _Traits:
    """What tells one concept from another, whatever its ID."""

    labels: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)  # their labels
    dates: set[Value] = field(default_factory=set)
    authors: set[Value] = field(default_factory=set)
    is_retired: bool = False


class Identities:
    """Compares the state before an import with the new file."""

    def __init__(self, old: State, axioms: Sequence[Axiom], facts: Facts) -> None:
        self._old = old
        self._axioms = axioms
        self._facts = facts
        self._journal = old.folder.journal
        self._unmerged = instances(old.axioms.delta.added, old.profile.concept_type)
        commits = [one for one in self._journal.changes() if one.kind is EntryKind.COMMIT]
        # The IDs that this workspace has given out, each with the revision that first did.
        self.created = {
            iri: entry.revision
            for entry in reversed(commits)
            if entry.concept or entry.delta.is_exact
            for iri in instances(entry.delta.added, old.profile.concept_type)
        }

    def renames(self) -> list[tuple[str, str]]:
        """In order. A concept gets the IRI that it has in the file, or else a placeholder."""
        concepts = self._old.concepts
        named = {iri for claim in self._old.folder.proposals.curated().values() for iri in claim.iris}
        # An update may have deleted one. Then the history alone knows what it was.
        updates = (entry.delta for entry in self._journal.changes() if entry.delta.is_exact)
        deleted = read_facts([axiom for delta in updates for axiom in delta.removed], self._old.profile).concepts
        deleted = {iri: label for iri, label in deleted.items() if iri in self._facts.concepts and iri in named}
        known = {name for name in named if former_iri(name) or name in concepts or name in deleted}
        found = self._in_the_file({name for name in known if not self._is_unchanged(name)})
        # An ID may pass from one concept to another, so all give theirs up first. A retired one may come to life again.
        taken = {
            iri for name, iri in found.items() if iri and not (iri == former_iri(name) and concepts.is_retired(iri))
        }
        labels = {iri: concepts.label(iri) if iri in concepts else deleted.get(iri) for iri in found.keys() | taken}
        aside = {iri: placeholder(label, iri) for iri, label in sorted(labels.items()) if label}
        return [*aside.items(), *((aside.get(name, name), iri) for name, iri in found.items() if iri)]

    def _is_unchanged(self, name: str) -> bool:
        concepts, facts = self._old.concepts, self._facts
        is_alike = (facts.concepts.get(name), name in facts.retired) == (
            concepts.label(name),
            concepts.is_retired(name),
        )
        return is_alike and name not in self._unmerged

    def _in_the_file(self, names: Set[str]) -> dict[str, str | None]:
        """Those that the file does not have under their IRI, with the one that it has them under, if any."""
        if not names:
            return {}
        facts, rows = self._facts, self._old.folder.index.db.execute("SELECT iri, label, retired FROM concepts")
        changed = {(iri, label, iri in facts.retired) for iri, label in facts.concepts.items()} - set(map(tuple, rows))
        candidates = {iri for iri, *_ in changed} | (names & facts.concepts.keys())
        ours, theirs = self._our_traits(names), _traits(candidates, facts, self._axioms, facts.concepts.get)
        staying = {iri for iri in names & candidates if self._is_same(iri, iri, ours[iri], theirs[iri])}
        by_label, found = defaultdict(list), {}
        for iri in sorted(candidates := candidates - staying):
            for label in theirs[iri].labels:
                by_label[label].append(iri)
        for name in sorted(names - staying):
            our, former = ours[name], former_iri(name) or ""
            same = [former] * (former in candidates and self._is_same(name, former, our, theirs[former]))
            same += [iri for label in sorted(our.labels) for iri in by_label[label] if _is_twin(our, theirs[iri])]
            found[name] = next((iri for iri in same if iri != name), None)
        return found

    def _is_same(self, name: str, iri: str, ours: _Traits, theirs: _Traits) -> bool:
        """Whether the file's concept with this IRI is the one that had it here, and goes by `name` now."""
        is_ours, is_named = iri in self.created, bool(ours.names & theirs.names)
        was_in_file = name == iri and iri in self._old.concepts and iri not in self._unmerged
        if is_ours and theirs.is_retired and not ours.is_retired:
            return False  # reviewers have taken it out
        if is_named and (was_in_file or not is_ours):
            return True
        if was_in_file:  # reviewers may have changed the credit that we gave it
            last = _traits({iri}, Facts(), self._old.axioms.own(iri), str)[iri]
            ours = replace(ours, dates=last.dates, authors=last.authors)
        is_dated = bool(ours.dates & theirs.dates) and bool(ours.authors & theirs.authors or not ours.authors)
        is_placed_alike = bool(ours.parents & theirs.parents)
        is_dated_otherwise = bool(ours.dates or theirs.dates) and not is_dated
        if not is_ours:
            return was_in_file and not is_dated_otherwise
        if is_named:  # a homonym gets the same IRI where IRIs are made of labels
            return is_dated or is_placed_alike or self._has_other_work(iri)
        # It was renamed there. Two concepts may be made in the same second, so one sign is not enough.
        is_similar = any(fuzz.WRatio(one, other) >= _SIMILAR for one in ours.labels for other in theirs.labels)
        is_exported = was_in_file or any(revision >= self.created[iri] for revision in self._journal.exports())
        has_signs = is_dated + is_similar + (was_in_file and is_placed_alike) > 1 or self._has_other_work(iri)
        return is_exported and not is_dated_otherwise and has_signs

    def _has_other_work(self, iri: str) -> bool:
        """Whether the file has a name or definition that was never exported without this concept."""
        start = max((revision for revision in self._journal.exports() if revision < self.created[iri]), default=0)
        return any(start < revision != self.created[iri] for revision in self._texts_in_the_file)

    @cached_property
    def _texts_in_the_file(self) -> list[int]:
        like, profile = axioms_like(self._axioms, self._steps), self._old.profile
        texts = {*name_scopes(profile), *profile.definitions}
        commits = (step for step in self._steps if not step.is_revert and step.may_be_in_file)
        return [s.entry.first_revision for s in commits if any(a[1] in texts and like(a) for a in s.delta.added)]

    @cached_property
    def _steps(self) -> list[Step]:
        return history_steps(self._journal)

    def _our_traits(self, names: Set[str]) -> dict[str, _Traits]:
        """All that the concepts have now, and all that the history has ever said of them."""
        concepts = self._old.concepts
        axioms = [axiom for step in self._steps for axiom in step.delta.added + step.delta.removed]
        facts = read_facts([axiom for axiom in axioms if axiom.predicate != v.TYPE], self._old.profile, names)
        for name in names:
            facts.names += [Name(name, concepts.label(name), "", "label"), *concepts.names_of(name)]
            facts.edges += concepts.edges_from(name)
            facts.retired |= {name: None} if concepts.is_retired(name) else {}
        return _traits(names, facts, axioms, concepts.label)


def _traits(
    iris: Set[str], facts: Facts, axioms: Iterable[Axiom], label: Callable[[str], str | None]
) -> dict[str, _Traits]:
    traits = {iri: _Traits(is_retired=iri in facts.retired) for iri in iris}
    for name in (name for name in facts.names if name.concept in iris):
        traits[name.concept].names.add(text := normalise(name.text).removeprefix("obsolete "))
        traits[name.concept].labels.update([text] * (name.scope == "label"))
    for child, _, parent in (edge for edge in facts.edges if edge.subject in iris and edge.relation == IS_A):
        traits[child].parents.add(normalise(label(parent) or parent))
    for subject, predicate, value, _ in (axiom for axiom in axioms if axiom.subject in iris):
        traits[str(subject)].dates.update([value] * (predicate in _DATING))
        traits[str(subject)].authors.update([value] * (predicate in v.CREDITING))
    return traits


def _is_twin(ours: _Traits, theirs: _Traits) -> bool:
    """They have the same label under different IDs."""
    is_placed_alike = ours.dates & theirs.dates or ours.parents & theirs.parents or not ours.parents
    return bool(is_placed_alike) and (ours.is_retired or not theirs.is_retired)
