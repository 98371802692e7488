"""What the axioms on object properties imply, all of them together."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from kg.reasoning.el import atoms
from kg.reasoning.el.rules import ElRules
from kg.reasoning.formulas import Formula


class Roles:
    """The hierarchy, chains and ranges of the object properties."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.formulas = list(formulas)
        self._parents: dict[str, list[tuple[str, Formula]]] = defaultdict(list)
        self._chains: dict[str, list[tuple[str, str, Formula]]] = defaultdict(list)  # by their first role
        self._ranges: dict[str, list[tuple[str, Formula]]] = defaultdict(list)
        for formula in formulas:
            rules = ElRules(formula)
            for below, above in rules.subroles:
                self._parents[below].append((above, formula))
            for first, second, result in rules.chains:
                self._chains[first].append((second, result, formula))
            for role, kind in rules.ranges:
                self._ranges[role].append((kind, formula))
        self.above = cache(self._above)
        self.starts_chain = cache(self._starts_chain)
        self.compose = cache(self._compose)
        self._ranged = cache(self._ranged_above)

    def filler(self, existential: str) -> str:
        """The existential's filler, narrowed to its role's ranges."""
        role, filler = atoms.split_exists(existential)
        if not (ranged := self._ranged(role)):
            return filler
        core, more = atoms.split_narrowed(filler)
        return atoms.narrowed(core, ranged | more)

    def composed(self, role: str, last: str) -> str:
        """The existential that a chain into `role` gives, when it ends with the existential `last`."""
        if not self._ranges:
            return atoms.exists(role, atoms.split_exists(last)[1])
        core, ranged = atoms.split_narrowed(self.filler(last))
        return atoms.exists(role, atoms.narrowed(core, ranged - self._ranged(role)))

    def support(self, role: str) -> list[Formula]:
        """The formulas that give the role its superproperties and ranges."""
        tables = (self._parents, self._ranges)
        return [formula for above in sorted(self.above(role)) for t in tables for _, formula in t.get(above, ())]

    @cached_property
    def inexact(self) -> set[Formula]:
        """EL allows a chain only if its last property has the ranges of the chain's result."""

        def ranges(role: str) -> set[str]:
            return {kind for above in self.above(role) for kind, _ in self._ranges.get(above, ())}

        chains = (chain for chains in self._chains.values() for chain in chains)
        return {formula for last, result, formula in chains if not ranges(result) <= ranges(last)}

    def _above(self, role: str) -> frozenset[str]:
        found, waiting = {role}, [role]
        while waiting:
            parents = {parent for parent, _ in self._parents.get(waiting.pop(), ())} - found
            found |= parents
            waiting += parents
        return frozenset(found)

    def _ranged_above(self, role: str) -> frozenset[str]:
        return frozenset(self.above(role) & self._ranges.keys())

    def _starts_chain(self, role: str) -> bool:
        return not self.above(role).isdisjoint(self._chains)

    def _compose(self, first: str, second: str) -> list[tuple[str, Formula]]:
        chains = (chain for above in sorted(self.above(first)) for chain in self._chains.get(above, ()))
        return [(result, formula) for last, result, formula in chains if last in self.above(second)]
