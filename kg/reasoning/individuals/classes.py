"""What the EL reasoner says about anything that lies under some atoms, and about whatever is linked to it."""

from collections.abc import Iterable
from functools import cache

from kg.model import vocabulary as v
from kg.reasoning.el import atoms
from kg.reasoning.el.causes import needed
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.individuals.properties import PropertyRules
from kg.storage.derived.individuals.facts import Premises


class ClassRules:
    """For as long as the reasoner stays as it is. Many individuals share their premises, so all is worked out once."""

    def __init__(self, reasoner: Reasoner, properties: PropertyRules) -> None:
        self._reasoner, self._state, self._properties = reasoner, reasoner.state, properties
        self.of_subjects, self.of_objects = cache(self._of_subjects), cache(self._of_objects)
        self.through = cache(self._through)
        self._completed, self._through_atom = cache(self._with_joins), cache(self._existentials)
        self._kinds, self._needed = cache(reasoner.kinds), cache(self._entities_needed)
        self._joinable = cache(lambda atom: self._state.of(atom) & self._state.joins.keys())

    def of_name(self, individual: str) -> list[str]:
        """Its own atom, if the ontology says anything about it."""
        atom = atoms.INDIVIDUAL + individual
        return [atom] * self._reasoner.mentions(atom)

    def classes(self, premises: Premises) -> set[str]:
        """The named ones, with owl:Nothing if they contradict each other."""
        return set().union(*map(self._kinds, self._completed(premises)))

    def described(self, premises: Premises) -> tuple[set[str], set[str]]:
        """Their classes, and more atoms. A change to the ontology that reaches none of either is nothing to them."""
        return self.classes(premises), set().union(*map(self._needed, self._completed(premises)))

    def _entities_needed(self, atom: str) -> Premises:
        if atoms.is_entity(atom):
            return frozenset([atom]) - {v.THING}
        return self.most_specific(set(needed(self._reasoner, atom)) - {v.THING})

    def _of_subjects(self, role: str) -> Premises:
        return self._through_atom(role, v.THING).union(self._properties.domains.get(role, ()))

    def _of_objects(self, role: str) -> Premises:
        # A range that the EL reasoner has may be any expression.
        ranged = [atoms.range_of(role)] * bool(role in self._properties.ranges)
        return frozenset([*ranged, *self._properties.ranges.get(role, ())])

    def _through(self, role: str, premises: Premises) -> Premises:
        """The premises of whatever has the role to something with these, beyond those of any of its subjects."""
        found = (self._through_atom(role, atom) for atom in self._completed(premises))
        return frozenset().union(*found) - self.of_subjects(role)

    def _existentials(self, role: str, atom: str) -> Premises:
        found = {above for above, _, _ in self._state.existentials_through(role, self._state.of(atom))}
        return self.most_specific(found)

    def most_specific(self, found: Iterable[str]) -> Premises:
        kept, covered = [], set[str]()
        for atom in sorted(found, key=lambda one: (-len(self._state.of(one)), one)):
            if atom not in covered:
                kept.append(atom)
                covered |= self._state.of(atom)
        return frozenset(kept)

    def _with_joins(self, premises: Premises) -> tuple[str, ...]:
        """With the intersections that they make together. Each subsumer is then a subsumer of one of these."""
        found, joins = [v.THING, *premises], self._state.joins
        # What the subsumers of one atom make together is among them already.
        *others, largest = sorted(map(self._joinable, found), key=len)
        known, new = set(largest), set[str]().union(*others)
        while new := new - known:
            known |= new
            results = {result for one in new for other in joins[one].keys() & known for result, _ in joins[one][other]}
            new = set()
            for result in results:
                if not any(result in self._state.of(atom) for atom in found):
                    found.append(result)
                    new |= self._joinable(result)
        return tuple(found)
