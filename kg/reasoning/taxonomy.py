"""The inferred is-a and part-of hierarchies, a level at a time. Only the classes on the way are worked out."""

from collections.abc import Iterator

from kg.model.concept import IS_A
from kg.model.vocabulary import NOTHING
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner


class Taxonomy:
    """The inferred direct parents and children by one relation, without unsatisfiable classes."""

    def __init__(self, reasoner: Reasoner, relation: str) -> None:
        self._reasoner = reasoner
        self._of = reasoner.state.of
        self._is_a = relation == IS_A

    def is_empty(self, atom: str) -> bool:
        return NOTHING in self._of(atom)

    def equivalents(self, iri: str) -> list[str]:
        kinds = () if self.is_empty(iri) else self._reasoner.kinds(iri)
        return sorted(other for other in kinds if other != iri and iri in self._of(other))

    def parents(self, atom: str) -> set[str]:
        """The most specific classes above it, or the most specific and nearest wholes."""
        if self.is_empty(atom):
            return set()
        if self._is_a:
            above = {kind: self._of(kind) for kind in self._reasoner.kinds(atom) if atom not in self._of(kind)}
        else:
            reasoner = self._reasoner
            wholes = (one for one in reasoner.wholes(self._of(atom)) if not self._is_trivial_part(atom, one))
            above = {whole: reasoner.kinds_and_wholes(whole) for whole in wholes}
        covered = {high for low, highs in above.items() for high in above.keys() & highs if low not in above[high]}
        return above.keys() - covered

    def _is_trivial_part(self, part: str, whole: str) -> bool:
        """Every continuant is part of some continuant, and so of whatever continuants are kinds of."""
        kinds = (kind for kind in self._reasoner.kinds(part) if whole in self._of(kind))
        return whole in self._of(part) and any(map(self._reasoner.is_stated_part_of_its_kind, kinds))

    def children(self, iri: str) -> Iterator[str]:
        top = iri if self._is_a else atoms.exists(self._reasoner.state.part_of, iri)
        waiting, seen = [top], {top}
        for atom in waiting:
            for subsumee in self._reasoner.subsumees(atom):
                if subsumee in seen or top not in self._of(subsumee) or self.is_empty(subsumee):
                    continue
                seen.add(subsumee)
                if not self._is_a:  # kinds of a part are parts too
                    if iri in self.parents(subsumee):
                        waiting.append(subsumee)
                        yield from [subsumee] * atoms.is_named(subsumee)
                elif not atoms.is_named(subsumee) or subsumee in self._of(iri):
                    waiting.append(subsumee)
                elif iri in self.parents(subsumee):
                    equivalents = [equivalent for equivalent in self.equivalents(subsumee) if equivalent not in seen]
                    seen.update(equivalents)
                    yield from (subsumee, *equivalents)
