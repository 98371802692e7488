"""The axioms that one operation removes and adds, as they are gathered."""

from collections.abc import Callable, Sequence

from kg.errors import RefusedError
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Combination, Delta, Text, gist, instances
from kg.model.concept import Edge, Name
from kg.model.declarations import own_part, unused_declarations
from kg.model.provenance import Provenance
from kg.model.reading import edges_in, read_facts
from kg.model.reannotation import split
from kg.model.writing import declarations_needed, with_provenance
from kg.reasoning.state import State
from kg.storage.derived.axiom_index import Axioms


class Patch:
    """An operation's means to change the ontology. It works out the declarations that come and go along."""

    def __init__(
        self, state: State, axioms: Axioms, provenance: Provenance | None = None, *, is_additive: bool
    ) -> None:
        self.state = state
        self.concepts = state.concepts
        self.profile = state.profile
        self.conventions = state.conventions
        self.axioms = axioms
        self._provenance = provenance
        self._is_additive = is_additive
        self._added: dict[object, Axiom] = {}
        self._removed: dict[Axiom, None] = {}
        self._is_exact = False

    def write(self, axioms: Sequence[Axiom], new_concept: Sequence[Axiom] = (), *, only_if_cited: bool = False) -> None:
        """Adds them with the change's provenance, in the properties that the file has for that."""
        provenance = (
            None if only_if_cited and not (self._provenance and self._provenance.citations) else self._provenance
        )
        axioms = with_provenance(axioms, provenance, self.profile, self.conventions, new_concept)
        self.add(*(a for a in axioms if a[0] == axioms[0][0] or not self.concepts.is_imported(str(a.subject))))

    def add(self, *axioms: Axiom) -> None:
        for axiom in axioms:
            self._added.setdefault((gist(axiom), axiom.annotations), axiom)

    def remove(self, *axioms: Axiom) -> None:
        self._removed |= dict.fromkeys(axioms)

    def removes(self, axiom: Axiom) -> bool:
        return axiom in self._removed

    def bring_about(self, delta: Delta) -> None:
        """A file may have the axioms in another order, or with other annotations."""
        (own, reannotations), self._is_exact = split(own_part(delta)), delta.is_exact
        removed = (axiom for axiom in own.removed if axiom not in self.axioms.implied(str(axiom.subject)))
        self.remove(*(present for axiom in removed for present in self.axioms.like(axiom)))
        self._added |= {axiom: axiom for axiom in own.added}
        for reannotation in reannotations:
            if not reannotation.is_made(present := self.axioms.like(reannotation.after[0])):
                self.remove(*present)
                self._added |= {axiom: axiom for axiom in reannotation.applied(present)}

    def about(self, iri: str) -> list[Axiom]:
        """What the source and its imports say of it."""
        return [axiom for axiom in (*self.axioms.own(iri), *self.axioms.imported(iri)) if axiom.subject == iri]

    def stating(self, iri: str, states: Callable[[Axiom], bool]) -> list[Axiom]:
        """Each way in which the source states something about the concept."""
        if any(map(states, self.axioms.imported(iri))):
            raise RefusedError(
                "An import or a component states this. Change it in that file, or in what that is made from."
            )
        return list(filter(states, self.axioms.own(iri)))

    def remove_edge(self, edge: Edge) -> None:
        ways = set(edge.ways)
        for axiom in self.stating(edge.subject, lambda axiom: not ways.isdisjoint(edges_in(axiom, self.profile))):
            if not is_plain(axiom):
                source = f"the logical definition of {self.concepts.quoted(edge.subject)}: {self.state.wording(axiom)}"
                raise RefusedError(f"This comes from {source}. Edit that instead.")
            self.remove(axiom)

    def names_in(self, axiom: Axiom) -> list[Name]:
        parts = self.axioms.name_parts(axiom, self.profile)
        return read_facts([axiom, *parts], self.profile, {str(axiom.subject)}).names

    def remove_name(self, name: Name) -> None:
        for axiom in self.naming(name):
            self.remove(axiom)
            parts = self.axioms.name_parts(axiom, self.profile)
            if isinstance(axiom.value, str) and {*self.axioms.own(axiom.value)} <= {axiom, *parts}:
                self.remove(*parts)

    def rename(self, name: Name, text: str) -> bool:
        """False if no axiom states the name, as when it is read from the IRI."""
        stating = self.naming(name)
        for axiom in (part for one in stating for part in self.axioms.name_parts(one, self.profile) or [one]):
            if isinstance(axiom.value, Text) and axiom.value.value == name.text:
                self.remove(axiom)
                self.add(axiom._replace(value=axiom.value._replace(value=text)))
        return bool(stating)

    def delta(self) -> Delta:
        if not self._is_additive:
            self._keep_concepts()
        added = [
            a for a in self._added.values() if self._is_additive or set(self.axioms.like(a)) <= self._removed.keys()
        ]
        unchanged = self._removed.keys() & added
        added, removed = ([axiom for axiom in side if axiom not in unchanged] for side in (added, self._removed))
        if any(isinstance(part, Blank) for axiom in (*added, *removed) for part in axiom.statement):
            raise RefusedError("The file states this through a node without an IRI. Change that in your editor.")
        if self._is_exact:
            return Delta(tuple(added), tuple(removed), is_exact=True)
        since_import = self.axioms.delta
        # What merely returns to the file needs no more declared than the file had.
        new = [axiom for axiom in added if axiom not in since_import.removed]
        added = (
            declarations_needed(new, self.axioms.declared(self.state.outline), self.profile, self.state.outline) + added
        )
        if removed:
            remaining = [*(axiom for axiom in since_import.added if axiom not in self._removed), *added]
            removed += unused_declarations(self.axioms.incidental, remaining)
        return Delta(tuple(added), tuple(removed))

    def naming(self, name: Name) -> list[Axiom]:
        return self.stating(name.concept, lambda axiom: axiom.subject == name.concept and name in self.names_in(axiom))

    def _keep_concepts(self) -> None:
        """A concept that is not declared is one only for as long as it has an is-a edge."""
        if self._is_exact:
            return
        edges = (edge for axiom in self._removed for edge in edges_in(axiom, self.profile))
        ends = {end for edge in edges for end in edge.ends if end in self.concepts}
        for iri in sorted(ends - instances(self._removed, self.profile.concept_type)):
            about = (
                axiom for axiom in (*self.axioms.own(iri), *self.axioms.imported(iri)) if axiom not in self._removed
            )
            if not any(axiom.subject == iri and axiom.predicate in (v.TYPE, v.SUBCLASS_OF) for axiom in about):
                self.add(Axiom(iri, v.TYPE, self.profile.concept_type))


def is_plain(axiom: Axiom) -> bool:
    """Whether an axiom that states an edge states nothing else."""
    return axiom.predicate != v.EQUIVALENT_CLASS and not isinstance(axiom.value, Combination)
