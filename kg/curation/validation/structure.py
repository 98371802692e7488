"""What a change that removes or replaces axioms would leave amiss, logic aside."""

from collections import Counter
from collections.abc import Iterator

from kg.curation.changes.additions import namesakes
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Node, instances
from kg.model.concept import Facts
from kg.model.declarations import own_part
from kg.model.profile import Dialect
from kg.model.proposal import Verdict
from kg.model.reading import concepts_changed, edges_in, read_concepts
from kg.reasoning.state import State


def restores(delta: Delta, state: State) -> bool:
    """Whether it adds only what the imported file has."""
    return {*delta.added} <= {*state.axioms.delta.removed}


class StructuralChecks:
    """Dangling references, edges of retired concepts, and second labels or definitions."""

    def __init__(self, delta: Delta, state: State) -> None:
        self._delta = delta
        self._state = state
        self._axioms = state.axioms
        self._concepts = state.concepts
        self._profile = state.profile
        self._restores = restores(delta, state)

    def verdicts(self) -> Iterator[Verdict]:
        changed = concepts_changed(self._delta, self._profile, self._concepts, self._axioms.own)
        changed |= instances(self._delta.added, self._profile.concept_type)
        around = self._axioms.around(changed, self._profile)
        before, after = (
            read_concepts(changed, axioms, self._profile, self._concepts)
            for axioms in (around, self._delta.apply(around))
        )
        yield from self._unknown_subjects()
        yield from self._left_dangling()
        yield from self._edges_of_retired(before, after)
        yield from self._doubled_texts(before, after)

    def _unknown_subjects(self) -> Iterator[Verdict]:
        added = own_part(self._delta).added
        ends = {edge.object for axiom in added for edge in edges_in(axiom, self._profile)}
        needed = {str(axiom.subject) for axiom in added if not isinstance(axiom.subject, Node)} | {
            iri for iri in ends if iri.startswith(self._profile.id_prefix)
        }
        for iri in sorted(needed - instances(added, *{str(a.value) for a in added if a.predicate == v.TYPE})):
            if iri not in self._concepts and not self._axioms.own(iri) and not self._is_known(iri):
                advice = " To add it, give it a type." * self._delta.is_exact
                yield Verdict.conflict(f"{self._state.say.name(iri)} is not in the ontology.{advice}")

    def _is_known(self, iri: str) -> bool:
        """An update may also speak of what only an import declares, and an undo of what only the file spoke of."""
        return self._delta.is_exact and bool(self._restores or self._axioms.imported(iri) or self._axioms.implied(iri))

    def _left_dangling(self) -> Iterator[Verdict]:
        """What loses its last type must take along all that mentions it."""
        removed, since_import = {axiom.statement for axiom in self._delta.removed}, set(self._axioms.delta.added)
        typed = {axiom.subject for axiom in self._delta.added if axiom.predicate == v.TYPE}
        for axiom in own_part(self._delta).removed:
            if axiom.predicate != v.TYPE or (iri := str(axiom.subject)) in typed:
                continue
            left = [other for other in self._axioms.own(iri) if other.statement not in removed]
            if any(other[:2] == axiom[:2] for other in (*left, *self._axioms.imported(iri))):
                continue
            # The file did without a declaration that was added later.
            if uses := [other for other in left if other in since_import or axiom not in since_import]:
                name, use = self._state.say.name(iri), self._state.wording(uses[0]).rstrip(".")
                yield Verdict.conflict(f"{name} would be gone, though {use}. Remove that too, or retire it.")

    def _edges_of_retired(self, before: Facts, after: Facts) -> Iterator[Verdict]:
        def is_retired(iri: str) -> bool:
            return iri in after.retired if iri in after.concepts else bool(self._concepts.is_retired(iri))

        say, earlier = self._state.say, set(before.edges)
        gone, edges = earlier - set(after.edges), [edge for edge in after.edges if edge not in earlier]
        for iri in after.retired.keys() - before.retired.keys():
            edges += [
                edge for edge in self._concepts.edges_to(iri) if edge not in gone and not is_retired(edge.subject)
            ]
        retired_here = {axiom.subject for axiom in self._axioms.delta.added if self._profile.retires(axiom)}
        for edge in edges:
            if retired := [end for end in edge.ends if is_retired(end) and (end in retired_here or not self._restores)]:
                yield Verdict.conflict(
                    f"{say.edge(edge)}, so {say.name(retired[0])} cannot be retired at the same time."
                )

    def _doubled_texts(self, before: Facts, after: Facts) -> Iterator[Verdict]:
        def counts(facts: Facts) -> Counter[tuple[str, str, str]]:
            texts = {("label", *name[:3]) for name in facts.names if name.scope == "label"}
            texts |= {("definition", *definition) for definition in facts.definitions}
            return Counter((kind, iri, language or self._profile.language) for kind, iri, _, language in texts)

        name, earlier = self._state.say.name, counts(before)
        for (kind, iri, language), count in sorted(counts(after).items()):
            if count > max(1, earlier[kind, iri, language]):
                yield Verdict.conflict(f"{name(iri)} has a {kind} in “{language}” already.")
        old, spellings = set(before.names), Counter(one[:3] for one in set(after.names))
        for new in (one for one in after.names if one not in old and one.concept not in after.retired):
            if spellings[new[:3]] > 1 and self._profile.dialect is Dialect.SKOS:
                yield Verdict.conflict(f"{name(new.concept)} would have “{new.text}” as two kinds of label (S13).")
            language = self._profile.language_of(new.language)
            yield namesakes(new.text, language, self._state, besides=after.concepts)
