"""The reasoner: formulas come and go, for good or on trial, and the saturation follows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.roles import Roles
from kg.reasoning.el.rules import ElRules
from kg.reasoning.el.saturation import Saturation
from kg.reasoning.formulas import Formula

# An atom's inclusions, joins and left-hand existentials, and the atoms that depend on it directly.
Row = tuple[Any, Any, Any, list[str]]


class Reasoner:
    """An incremental EL reasoner. A formula that is added twice must be removed twice."""

    def __init__(
        self,
        part_of: str,
        roles: Sequence[Formula] = (),
        stored: Callable[[str], Row | None] | None = None,
    ) -> None:
        """To go on from an earlier reasoner, give its role formulas and its `rows`, of which few will be read."""
        self.state = Saturation(Roles(roles), part_of, self._load if stored else None)
        self._stored = stored
        self._dependents: dict[str, list[str]] = {}  # as stored, for the atoms that have been loaded
        self._active: set[str] = set()  # atoms whose stored dependents are all open
        self.state.of(THING)

    def add(self, formulas: Iterable[Formula]) -> bool:
        """Returns whether they all lie within EL."""
        state, roles, subjects = self.state, [], []
        normalised = [(formula, ElRules(formula)) for formula in formulas]
        self._activate_for([rules for _, rules in normalised])
        for formula, rules in normalised:
            if rules.concern_roles:
                roles.append(formula)
            self._index(formula, rules, self._insert)
            for below, above in rules.inclusions:
                subjects.append(below)
                if below in state.subsumers:
                    state.step(below, above, (formula, "", ()))
            for one, other, result in rules.joins:
                subjects += one, other
                for atom in sorted(self._below_both(one, other)):
                    state.step(atom, result, (formula, atom, (one, other)))
            for _, filler in rules.lhs_existentials:
                state.apply_existentials(filler)
        state.run()
        if roles:
            subjects += self._change_roles([*state.roles.formulas, *roles])
        self._open(subjects)
        return not state.roles.inexact and all(rules.exact for _, rules in normalised)

    def remove(self, formulas: Iterable[Formula]) -> list[str]:
        """Returns the atoms that may have lost a subsumer."""
        self._open(region := self._retract(formulas))
        return region

    @contextmanager
    def supposing(self, formulas: Sequence[Formula]) -> Iterator[dict[str, set[str]]]:
        """Adds the formulas for a while. Yields the new subsumers of each atom that has any."""
        self._activate_for(list(map(ElRules, formulas)))  # outside the trial, so that this work is kept
        with self.state.trial():
            self.add(formulas)
            yield self.state.gains

    def entails(self, atom: str, above: str) -> bool:
        subsumers = self.state.of(atom)
        return above in subsumers or NOTHING in subsumers

    def entails_without(self, formula: Formula, atom: str, above: str) -> bool:
        """Without any of the formula's occurrences."""
        self.activate([atom])
        occurrences = sum(source == formula for _, source in self.state.inclusions.get(atom, ()))
        with self.state.trial():
            self._retract([formula] * occurrences)
            return self.entails(atom, above)

    def mentions(self, atom: str) -> bool:
        state = self.state
        is_in_memory = any(atom in table for table in (state.subsumers, state.inclusions, state.lhs_existentials))
        return is_in_memory or atom in state.joins or bool(self._stored and self._stored(atom))

    def reached_by(self, formulas: Iterable[Formula]) -> set[str]:
        """The atoms whose subsumers may differ since these formulas came or went.

        It is enough to ask afterwards: what depended on a removed formula still depends on the first one that was
        removed along the way.
        """
        return self.dependents([atom for formula in formulas for atom in ElRules(formula).starts])

    def kinds(self, atom: str) -> set[str]:
        """The named classes above the atom, itself included."""
        return atoms.classes_among(self.state.of(atom))

    def wholes(self, subsumers: Iterable[str]) -> set[str]:
        """The named classes that these subsumers make something a part of."""
        start = atoms.exists(self.state.part_of, "")
        return atoms.classes_among(a[len(start) :] for a in subsumers if a.startswith(start))

    def kinds_and_wholes(self, atom: str) -> set[str]:
        return self.kinds(atom) | self.wholes(self.state.of(atom))

    def is_stated_part_of_its_kind(self, iri: str) -> bool:
        """As in "every continuant is part of some continuant", which is no cycle and places none of its kinds."""
        whole = atoms.exists(self.state.part_of, iri)
        return whole in self.state.of(iri) and any(above == whole for above, _ in self.state.inclusions.get(iri, ()))

    def inner(self, among: Iterable[str]) -> list[str]:
        """The satisfiable classes that an open atom depends on. No other can come round to itself."""
        state = self.state
        needed = (a for a in among if (state.subsumees.get(a) or state.users.get(a)) and atoms.is_named(a))
        return sorted(iri for iri in needed if NOTHING not in state.subsumers[iri])

    def dependents(self, starts: Sequence[str]) -> set[str]:
        """All that a new superclass of one of these atoms could change."""
        self.activate(starts)
        return self.state.below(starts, through_fillers=True) | set(starts)

    def subsumees(self, atom: str) -> list[str]:
        """The atoms that step straight to this one, and some that merely depend on it. None is opened."""
        self._load(atom)
        return sorted({*self._dependents.get(atom, ()), *self.state.subsumees.get(atom, ())})

    def just_below(self, atom: str) -> list[str]:
        """Those of its `subsumees` that lie under it. Few are opened, since a closed atom is as it was stored."""
        state = self.state

        def lies_under(subsumee: str) -> bool:
            if subsumee not in state.subsumers:
                if subsumee[0] != atoms.EXISTS or state.roles.filler(subsumee) != atom:
                    return True
                if atom != THING and atoms.is_named(atom):  # only a rule leads from an existential to a class
                    self._load(subsumee)
                    return any(above == atom for above, _ in state.inclusions.get(subsumee, ()))
            return atom in state.of(subsumee)

        return list(filter(lies_under, self.subsumees(atom)))

    def empty(self) -> set[str]:
        """The atoms that can have no members."""
        self.activate([NOTHING])
        return self.state.below([NOTHING]) - {NOTHING}

    def is_consistent(self) -> bool:
        return not any(map(atoms.must_have_members, self.empty()))

    def classify(self) -> list[str]:
        """Opens every named class that a rule starts from, and returns them."""
        self.activate([THING])
        return sorted(atoms.classes_among(self.state.subsumers) - {NOTHING})

    def rows(self) -> Iterator[tuple[str, Row]]:
        """All that a later reasoner needs. This one must not be going on from another."""
        state = self.state
        for atom in {*state.subsumers, *state.inclusions, *state.joins, *state.lhs_existentials}:
            dependents = sorted([*state.subsumees.get(atom, ()), *state.users.get(atom, ())])
            yield (
                atom,
                (state.inclusions.get(atom), state.joins.get(atom), state.lhs_existentials.get(atom), dependents),
            )

    def activate(self, starts: Iterable[str]) -> None:
        """Opens all that depends on these atoms. An atom that stays closed is as it was stored."""
        waiting = list(starts) if self._stored else []
        for atom in waiting:
            if atom not in self._active:
                self._load(atom)
                self._active.add(atom)
                self.state.on_undo(self._active.remove, atom)
                for dependent in self._dependents[atom]:
                    self.state.of(dependent)
                waiting += self._dependents[atom]
                if self._dependents[atom] or atom in self.state.inclusions or atom in self.state.joins:
                    self.state.of(atom)

    def _activate_for(self, changes: Sequence[ElRules]) -> None:
        for rules in changes if self._stored else ():
            for one, _, _ in rules.joins:
                self._load(one)
            self.activate(rules.starts)

    def _load(self, atom: str) -> None:
        if atom not in self._dependents and self._stored:
            *entries, self._dependents[atom] = self._stored(atom) or (None, None, None, [])
            state = self.state
            tables: list[dict[str, Any]] = [state.inclusions, state.joins, state.lhs_existentials]
            for table, entry in zip(tables, entries, strict=True):
                if entry:
                    table[atom] = entry

    def _retract(self, formulas: Iterable[Formula]) -> list[str]:
        """Closes all that may rest on the formulas, and returns it."""
        state, roles = self.state, list(self.state.roles.formulas)
        normalised = [(formula, ElRules(formula)) for formula in formulas]
        self._activate_for([rules for _, rules in normalised])
        starts: list[str] = []
        for formula, rules in normalised:
            if rules.concern_roles:
                roles.remove(formula)
            self._index(formula, rules, self._delete)
            starts += [below for below, _ in rules.inclusions]
            starts += [atom for one, other, _ in rules.joins for atom in self._below_both(one, other)]
            starts += [
                user
                for _, f in rules.lhs_existentials
                for atom in state.below([f])
                for user in state.users.get(atom, ())
            ]
        if len(roles) < len(state.roles.formulas):
            return self._change_roles(roles)
        state.forget(region := state.below(starts, through_fillers=True))
        return sorted(region)

    def _change_roles(self, formulas: Sequence[Formula]) -> list[str]:
        """Axioms on properties bear on every existential, so all atoms are closed. Returns them."""
        state = self.state
        state.forget(region := set(state.subsumers))
        state.on_undo(setattr, state, "roles", state.roles)
        state.roles = Roles(formulas)
        return sorted(region)

    def _open(self, subjects: Iterable[str]) -> None:
        for atom in subjects:
            if atoms.is_entity(atom):
                self.state.of(atom)

    def _below_both(self, one: str, other: str) -> list[str]:
        subsumers = self.state.subsumers
        return [atom for atom in self.state.below([other]) if one in subsumers[atom]] if one in subsumers else []

    def _index(self, formula: Formula, rules: ElRules, edit: Callable[[dict[str, Any], str, object], None]) -> None:
        state = self.state
        for below, above in rules.inclusions:
            edit(state.inclusions, below, (above, formula))
        for one, other, result in rules.joins:
            edit(state.joins.setdefault(one, {}), other, (result, formula))
            edit(state.joins.setdefault(other, {}), one, (result, formula))
        for role, filler in rules.lhs_existentials:
            edit(state.lhs_existentials, filler, role)

    def _insert(self, table: dict[str, Any], key: str, entry: object) -> None:
        if key not in table:
            table[key] = []
            self.state.on_undo(table.pop, key)
        table[key].append(entry)
        self.state.on_undo(table[key].pop)

    def _delete(self, table: dict[str, Any], key: str, entry: object) -> None:
        rest = list(table[key])
        rest.remove(entry)
        self.state.on_undo(table.__setitem__, key, table.pop(key))
        if rest:
            table[key] = rest
