"""The subsumers of each atom, worked out on demand and kept up to date as rules come and go.

An open atom has its set of subsumers, and steps to some of them. It inherits all the subsumers of an atom that it
steps to, by one set operation, so no rule is applied again to what is inherited. The steps are also the proofs, and,
read backwards, they tell which atoms a change can reach.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from typing import Any

from kg.errors import LimitError
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.roles import Roles
from kg.reasoning.formulas import Formula

MAX_SUBSUMPTIONS = 100_000_000  # about 6 GB
# The formula that a step applies, if any, and the subsumers that it needs an atom to have, if any.
Reason = tuple[Formula | None, str, tuple[str, ...]]
_GIVEN: Reason = (None, "", ())
_UNLESS_INHERITED: Reason = (None, THING, ())


class Saturation:
    """The subsumers that have been derived so far, with the steps that prove them."""

    def __init__(self, roles: Roles, part_of: str, load: Callable[[str], object] | None = None) -> None:
        """`load` brings an atom's rules into the tables."""
        self.roles = roles
        self.part_of = part_of
        self.inclusions: dict[str, list[tuple[str, Formula]]] = {}
        self.joins: dict[str, dict[str, list[tuple[str, Formula]]]] = {}
        self.lhs_existentials: dict[str, list[str]] = {}  # roles, by filler
        self.subsumers: dict[str, set[str]] = {}
        self.steps: dict[str, dict[str, tuple[int, Reason]]] = {}  # each with the time at which it was found
        self.subsumees: dict[str, set[str]] = defaultdict(set)  # the steps, backwards
        self.users: dict[str, set[str]] = defaultdict(set)  # existentials, by filler
        self.gains: dict[str, set[str]] = {}  # during a trial: the new subsumers of atoms that were open before
        self._load = load
        self._waiting: list[tuple[str, str, Reason | None]] = []  # steps to take; without a reason, to a filler
        self._undo: list[tuple[Any, ...]] | None = None
        self._fresh: set[str] = set()
        self._clock = self._size = 0

    def of(self, atom: str) -> set[str]:
        if atom not in self.subsumers:
            self._open(atom)
            self.run()
        return self.subsumers[atom]

    def needs(self, atom: str) -> list[str]:
        """The nearest atoms that have members if this open one has: its steps, and an existential's filler."""
        return [*self.steps[atom], self.roles.filler(atom)] if atom[0] == atoms.EXISTS else list(self.steps[atom])

    def below(self, starts: Iterable[str], *, through_fillers: bool = False) -> set[str]:
        """The open atoms that have one of these as a subsumer, or that depend on one in any way."""
        waiting = [atom for atom in starts if atom in self.subsumers]
        found, tables = set(waiting), (self.subsumees, self.users) if through_fillers else (self.subsumees,)
        for atom in waiting:
            for table in tables:
                if atom in table:
                    more = table[atom] - found
                    found |= more
                    waiting += more
        return found

    def step(self, atom: str, above: str, reason: Reason) -> None:
        """Takes effect with `run`."""
        self._waiting.append((atom, above, reason))

    def apply_existentials(self, filler: str) -> None:
        """Applies the left-hand existentials with this filler to the open atoms."""
        for atom in sorted(self.below([filler])):
            for user in sorted(self.users.get(atom, ())):
                self._follow(user, atom, {filler})

    def forget(self, region: Set[str]) -> None:
        """Closes these atoms. All that depends on one of them must be among them."""
        for atom in region:
            self._size -= len(self.subsumers[atom])
            links = [self.subsumees[above] for above in self.steps[atom]]
            for link in [*links, self.users[self.roles.filler(atom)]] if atom[0] == atoms.EXISTS else links:
                link.remove(atom)
                self.on_undo(link.add, atom)
            for table in (self.subsumers, self.steps):
                self.on_undo(table.__setitem__, atom, table.pop(atom))

    def on_undo(self, action: Callable[..., object], *arguments: object) -> None:
        if self._undo is not None:
            self._undo.append((action, *arguments))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever changes inside is taken back. Trials nest."""
        outer = self._undo, self.gains, self._fresh, self._size
        undo: list[tuple[Any, ...]] = []
        self._undo, self.gains, self._fresh = undo, {}, set()
        try:
            yield
        finally:
            self._waiting.clear()
            for action, *arguments in reversed(undo):
                action(*arguments)
            self._undo, self.gains, self._fresh, self._size = outer

    def run(self) -> None:
        """Depth first, so that an atom is mostly complete before another inherits from it."""
        waiting, subsumers, undo = self._waiting, self.subsumers, self._undo
        while waiting:
            atom, above, reason = waiting[-1]
            if above not in subsumers:
                self._open(above)
                continue
            waiting.pop()
            if reason is None:
                self.users[above].add(atom)
                self.on_undo(self.users[above].remove, atom)
                self._follow(atom, above, subsumers[above])
            elif above not in (subsumers[atom] if reason[1] else self.steps[atom]):
                self._clock += 1
                self.steps[atom][above] = self._clock if reason[2] else 0, reason
                self.subsumees[above].add(atom)
                if undo is not None:
                    undo += (self.steps[atom].pop, above), (self.subsumees[above].remove, atom)
                self._spread(atom, subsumers[above])

    def _open(self, atom: str) -> None:
        if self._load:
            self._load(atom)
        self.subsumers[atom], self.steps[atom] = {atom}, {}
        self._size += 1
        if self._undo is not None:
            self._undo += (self.subsumers.pop, atom), (self.steps.pop, atom)
            self._fresh.add(atom)
        waiting = self._waiting
        waiting.append((atom, THING, _UNLESS_INHERITED))
        if atom in self.joins:
            self._join(atom, {atom}, {atom})
        if atom[0] == atoms.EXISTS:
            waiting.append((atom, self.roles.filler(atom), None))
        elif atom[0] == atoms.NARROWED:
            core, roles = atoms.split_narrowed(atom)
            waiting += [(atom, part, _GIVEN) for part in (core, *map(atoms.range_of, sorted(roles)))]
        for above, formula in reversed(self.inclusions.get(atom, ())):
            waiting.append((atom, above, (formula, "", ())))

    def _spread(self, atom: str, found: set[str]) -> None:
        work = [(atom, found)]
        for atom, found in work:
            known = self.subsumers[atom]
            if not (new := found - known):
                continue
            if self._size > MAX_SUBSUMPTIONS:
                raise LimitError(f"The ontology implies more than the limit of {MAX_SUBSUMPTIONS:,} subsumptions")
            # Two subsumers that come together have been joined where they come from.
            old = known - found if self.joins else None
            known |= new
            self._size += len(new)
            if self._undo is not None and atom not in self._fresh:
                self._undo.append((known.difference_update, new))
                self.gains.setdefault(atom, set()).update(new)
            if old:
                self._join(atom, *((old, new) if len(old) < len(new) else (new, old)))
            if atom in self.subsumees:
                work += [(subsumee, new) for subsumee in sorted(self.subsumees[atom])]
            if atom in self.users:
                for user in sorted(self.users[atom]):
                    self._follow(user, atom, new)

    def _join(self, atom: str, few: set[str], many: set[str]) -> None:
        known, joins = self.subsumers[atom], self.joins
        found: list[tuple[str, Reason]] = [
            (result, (formula, atom, (one, other)))
            for one in joins.keys() & few
            for other in joins[one].keys() & many
            for result, formula in joins[one][other]
            if result not in known
        ]
        if found:
            self._derive(atom, found)

    def existentials_through(self, role: str, subsumers: Set[str]) -> list[tuple[str, Formula | None, str]]:
        """What holds of anything that has the role to something with these subsumers.

        Each comes with the chain that it applies, if any, and the subsumer that it needs.
        """
        roles, above = self.roles, self.roles.above(role)
        found: list[tuple[str, Formula | None, str]] = [
            (atoms.exists(wanted, atom), None, atom)
            for atom in self.lhs_existentials.keys() & subsumers
            for wanted in above.intersection(self.lhs_existentials[atom])
        ]
        if roles.starts_chain(role):
            found += [
                (roles.composed(result, atom), formula, atom)
                for atom in subsumers
                if atom[0] == atoms.EXISTS
                for result, formula in roles.compose(role, atoms.split_exists(atom)[0])
            ]
        return found

    def _follow(self, existential: str, filler: str, new: set[str]) -> None:
        """What the existential lies under because its filler has these subsumers."""
        role = atoms.split_exists(existential)[0]
        found: list[tuple[str, Reason]] = [
            (above, (formula, filler, (atom,))) for above, formula, atom in self.existentials_through(role, new)
        ]
        # These are derived for every whole, so that part-of pairs are subsumptions like any other.
        if self.part_of in self.roles.above(role):
            found += [(atoms.exists(self.part_of, a), (None, filler, (a,))) for a in new if atoms.is_named(a)]
        if found:
            self._derive(existential, found)
        if NOTHING in new:
            self.step(existential, NOTHING, (None, filler, (NOTHING,)))

    def _derive(self, atom: str, found: list[tuple[str, Reason]]) -> None:
        """The most specific premise goes first, as its step brings most others along. Ties go by name."""
        found.sort(key=lambda step: (len(self.subsumers[step[1][2][-1]]), step[0], step[1][2]))
        self._waiting += [(atom, above, reason) for above, reason in found]
