"""What follows about a class, as plain pairs of a predicate and a named class."""

from functools import cache

from kg.model import vocabulary as v
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import TOP_ROLE


class Entailments:
    """The inferred triples about each class, for as long as the reasoner stays as it is."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        self._state = reasoner.state
        self._filled = cache(self._roles_and_fillers)

    def of(self, iri: str) -> dict[str, set[str]]:
        """The classes above it, and for each property those that it has some of. Nothing if it is unsatisfiable."""
        subsumers = self._state.of(iri)
        if v.NOTHING in subsumers or iri == v.THING:
            return {}
        found = {v.SUBCLASS_OF: atoms.classes_among(subsumers) - {iri}}
        for existential in [atom for atom in subsumers if atom[0] == atoms.EXISTS]:
            roles, fillers = self._filled(existential)
            for role in roles:
                found.setdefault(role, set()).update(fillers)
        return found

    def _roles_and_fillers(self, existential: str) -> tuple[list[str], set[str]]:
        roles = self._state.roles
        above = roles.above(atoms.split_exists(existential)[0])
        named = [role for role in above if atoms.CHAINED not in role and role != TOP_ROLE]
        return named, self._reasoner.kinds(roles.filler(existential))
