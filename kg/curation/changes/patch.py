"""The axioms that one edit removes and adds, as they are gathered."""

from collections.abc import Callable

from kg.curation.validation.gate import Gate
from kg.errors import RefusedError
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Combination, Delta, Text, anchor, gist
from kg.model.concept import Edge, Name
from kg.model.declarations import own_part, unused_declarations, without_declarations
from kg.model.profile import Dialect
from kg.model.reading import edges_in, read_facts
from kg.model.reannotation import split
from kg.model.writing import write_name
from kg.storage.derived.axiom_index import Axioms


class Patch:
    def __init__(self, gate: Gate, axioms: Axioms) -> None:
        self.gate = gate
        self.axioms = axioms
        self._profile = gate.concepts.profile
        self._added: dict[object, Axiom] = {}
        self._removed: dict[Axiom, None] = {}
        self._is_exact = False

    def add(self, *axioms: Axiom) -> None:
        for axiom in without_declarations(axioms):
            self._added.setdefault((gist(axiom), axiom.annotations), axiom)

    def remove(self, *axioms: Axiom) -> None:
        self._removed |= dict.fromkeys(axioms)

    def removes(self, axiom: Axiom) -> bool:
        return axiom in self._removed

    def bring_about(self, delta: Delta) -> None:
        """A file may have the axioms in another order, or with other annotations."""
        (own, reannotations), self._is_exact = split(own_part(delta)), delta.is_exact
        removed = (axiom for axiom in own.removed if axiom not in self.axioms.implied(str(axiom.subject)))
        self.remove(*(present for axiom in removed for present in self.like(axiom)))
        self._added |= {axiom: axiom for axiom in own.added}
        for reannotation in reannotations:
            if not reannotation.is_made(present := self.like(reannotation.after[0])):
                self.remove(*present)
                self._added |= {axiom: axiom for axiom in reannotation.applied(present)}

    def holds(self, delta: Delta) -> bool:
        """Whether the ontology has all that the delta adds, and nothing that it removes."""
        own, reannotations = split(own_part(delta))
        are_made = all(one.is_made(self.like(one.after[0])) for one in reannotations)
        return are_made and all(map(self.like, own.added)) and not any(map(self.like, own.removed))

    def like(self, axiom: Axiom) -> list[Axiom]:
        wanted = gist(axiom)
        near = self.axioms.own(anchor(axiom))
        return [other for other in near if other.predicate == axiom.predicate and gist(other) == wanted]

    def stating(self, iri: str, states: Callable[[Axiom], bool]) -> list[Axiom]:
        """Each way in which the source states something about the concept."""
        if any(map(states, self.axioms.imported(iri))):
            raise RefusedError("An import states this, and imports are read-only here.")
        return list(filter(states, self.axioms.own(iri)))

    def remove_edge(self, edge: Edge) -> None:
        ways = set(edge.ways)
        for axiom in self.stating(edge.subject, lambda axiom: not ways.isdisjoint(edges_in(axiom, self._profile))):
            if not is_plain(axiom):
                definition = self.gate.wording(axiom)
                raise RefusedError(f"This comes from a logical definition: {definition}. Change that in your editor.")
            self.remove(axiom)

    def names_in(self, axiom: Axiom) -> list[Name]:
        parts = self.axioms.name_parts(axiom, self._profile)
        return read_facts([axiom, *parts], self._profile, {str(axiom.subject)}).names

    def remove_name(self, name: Name) -> None:
        for axiom in self._naming(name):
            self.remove(axiom)
            parts = self.axioms.name_parts(axiom, self._profile)
            if isinstance(axiom.value, str) and {*self.axioms.own(axiom.value)} <= {axiom, *parts}:
                self.remove(*parts)

    def rename(self, name: Name, text: str) -> bool:
        """False if no axiom states the name, as when it is read from the IRI."""
        stating = self._naming(name)
        for axiom in (part for one in stating for part in self.axioms.name_parts(one, self._profile) or [one]):
            if isinstance(axiom.value, Text) and axiom.value.value == name.text:
                self.remove(axiom)
                self.add(axiom._replace(value=axiom.value._replace(value=text)))
        return bool(stating)

    def add_label(self, iri: str, text: str, language: str) -> None:
        self.add(*write_name(iri, self._profile.label, text, language, self._profile))

    def delta(self) -> Delta:
        if not self._is_exact:
            self._keep_concepts()
        added = [axiom for axiom in self._added.values() if set(self.like(axiom)) <= self._removed.keys()]
        unchanged = self._removed.keys() & added
        added, removed = ([axiom for axiom in side if axiom not in unchanged] for side in (added, self._removed))
        if any(isinstance(part, Blank) for axiom in (*added, *removed) for part in axiom.statement):
            raise RefusedError("The file states this through a node without an IRI. Change that in your editor.")
        if self._is_exact:
            return Delta(tuple(added), tuple(removed), is_exact=True)
        since_import = self.axioms.delta
        # What merely returns to the file needs no more declared than the file had.
        new = [axiom for axiom in added if axiom not in since_import.removed]
        added = [axiom for axiom in self.gate.declaring(new) if axiom not in new] + added
        remaining = [*(axiom for axiom in since_import.added if axiom not in self._removed), *added]
        return Delta(tuple(added), (*removed, *unused_declarations(self.axioms.incidental, remaining)))

    def _naming(self, name: Name) -> list[Axiom]:
        return self.stating(name.concept, lambda axiom: axiom.subject == name.concept and name in self.names_in(axiom))

    def _keep_concepts(self) -> None:
        """In RDFS, a class that is not declared is one only for as long as it has an is-a edge."""
        if self._profile.dialect is Dialect.SKOS:
            return
        edges = (edge for axiom in self._removed for edge in edges_in(axiom, self._profile))
        for iri in sorted({end for edge in edges for end in edge.ends if end in self.gate.concepts}):
            about = (
                axiom for axiom in (*self.axioms.own(iri), *self.axioms.imported(iri)) if axiom not in self._removed
            )
            if not any(axiom.subject == iri and axiom.predicate in (v.TYPE, v.SUBCLASS_OF) for axiom in about):
                self.add(Axiom(iri, v.TYPE, self._profile.concept_type))


def is_plain(axiom: Axiom) -> bool:
    """Whether an axiom that states an edge states nothing else."""
    return axiom.predicate != v.EQUIVALENT_CLASS and not isinstance(axiom.value, Combination)
