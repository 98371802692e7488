"""For each object property, the finite automaton that accepts the paths which imply it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise, permutations
from typing import NamedTuple

import networkx as nx

from kg.model.vocabulary import local_name
from kg.reasoning.formulas import TOP_ROLE, Expression, Formula

INVERSE = "ObjectInverseOf"
MOST_STATES = 5000
Transition = tuple[int, Expression | None, int]  # without a property, it follows no link


class NotInDlError(Exception):
    """The axioms break a global restriction of OWL 2 DL. The message says which."""


class Automaton(NamedTuple):
    """It starts in state 0."""

    transitions: list[Transition]
    finals: frozenset[int]


def inverse(role: Expression) -> Expression:
    return (INVERSE, role) if isinstance(role, str) else role[1]


def name_of(role: Expression) -> str:
    return f"“{local_name(role if isinstance(role, str) else role[1])}”"


def inclusions_in(formula: Formula) -> list[tuple[Sequence[Expression], Expression]]:
    """Each is a path, and the property that it implies."""
    match formula:
        case "SubObjectPropertyOf", ("ObjectPropertyChain", *path), role:
            return [(path, role)]
        case "SubObjectPropertyOf", below, role:
            return [([below], role)]
        case "TransitiveObjectProperty", role:
            return [([role, role], role)]
        case "SymmetricObjectProperty", role:
            return [([inverse(role)], role)]
        case "InverseObjectProperties", one, other:
            return [([inverse(one)], other), ([other], inverse(one))]
        case "EquivalentObjectProperties", *roles:
            return [([one], other) for one, other in permutations(roles, 2)]
    return []


class RoleAutomata:
    """The construction of Horrocks and Sattler, with each automaton made deterministic and minimal."""

    def __init__(self, formulas: Iterable[Formula]) -> None:
        inclusions = [one for formula in formulas for one in inclusions_in(formula) if one[1] != TOP_ROLE]
        inclusions += [([inverse(link) for link in reversed(path)], inverse(role)) for path, role in inclusions]
        self._below: nx.DiGraph[Expression] = nx.DiGraph()
        self._below.add_nodes_from(link for path, role in inclusions for link in (*path, role))
        self._below.add_edges_from((role, path[0]) for path, role in inclusions if len(path) == 1)
        # Equivalent properties go by one name.
        groups = nx.strongly_connected_components(self._below)
        self._named = {role: min(group, key=_order) for group in groups for role in group}
        self._paths: dict[Expression, list[list[Expression]]] = defaultdict(list)
        for path, role in inclusions:
            self._paths[self._named[role]].append([self._named[link] for link in path])
        composite = {role for path, role in inclusions if len(path) > 1}
        self.non_simple = composite.union(*(nx.ancestors(self._below, role) for role in composite))
        self._subroles: dict[Expression, frozenset[Expression]] = {}
        self._minimal: dict[Expression, Automaton | None] = {}

    def subroles(self, role: Expression) -> frozenset[Expression]:
        """With itself, each by the name that automata use."""
        if role not in self._subroles:
            self._subroles[role] = frozenset(self._named[one] for one in (role, *nx.descendants(self._below, role)))
        return self._subroles[role]

    def of(self, role: Expression) -> Automaton:
        """A transition stands for those by its property's subproperties too."""
        automaton, between = self._automaton(self._named[role]), defaultdict(set)
        for start, link, end in automaton.transitions:
            between[start, end].add(link)
        transitions: list[Transition] = []
        for (start, end), links in between.items():
            implied = {below for link in links if link for below in self.subroles(link) - {link}}
            transitions += [(start, link, end) for link in sorted(links - implied, key=_order)]
        return Automaton(transitions, automaton.finals)

    def _automaton(self, role: Expression) -> Automaton:
        if role not in self._minimal:
            self._minimal[role] = None
            self._minimal[role] = _minimal(Automaton(list(self._transitions(role)), frozenset([1])), role)
        if (automaton := self._minimal[role]) is None:
            raise NotInDlError(f"the property chains are not regular, as {name_of(role)} depends on itself")
        return automaton

    def _transitions(self, role: Expression) -> Iterator[Transition]:
        states = count(2)
        yield from ((0, below, 1) for below in self.subroles(role))
        for path in self._paths[role]:
            if path == [role, role]:
                yield 1, None, 0
            elif len(path) > 1 or (path != [role] and path[0] in self.non_simple):
                start, end = (1, 1) if path[0] == role else (0, 0) if path[-1] == role else (0, 1)
                links = path[1:] if start else path if end else path[:-1]
                stops = [start, *(next(states) for _ in links[1:]), end]
                for link, (here, there) in zip(links, pairwise(stops), strict=True):
                    inner, renamed = self._automaton(link), defaultdict[int, int](states.__next__)
                    yield here, None, renamed[0]
                    yield from ((renamed[one], label, renamed[other]) for one, label, other in inner.transitions)
                    yield from ((renamed[final], None, there) for final in inner.finals)


def _order(role: Expression | None) -> tuple[bool, str]:
    return not isinstance(role, str), str(role)


def _minimal(automaton: Automaton, role: Expression) -> Automaton:
    """By Brzozowski's method."""
    return _deterministic_reverse(_deterministic_reverse(automaton, role), role)


def _deterministic_reverse(automaton: Automaton, role: Expression) -> Automaton:
    leading: dict[int, dict[Expression | None, set[int]]] = defaultdict(lambda: defaultdict(set))
    for start, link, end in automaton.transitions:
        leading[end][link].add(start)

    def closed(states: Iterable[int]) -> frozenset[int]:
        found = set(waiting := list(states))
        for state in waiting:
            waiting += (more := leading[state][None] - found)
            found |= more
        return frozenset(found)

    numbers = {closed(automaton.finals): 0}
    transitions: list[Transition] = []
    for number, states in enumerate(waiting := list(numbers)):
        reached: dict[Expression | None, set[int]] = defaultdict(set)
        for link, starts in (step for state in states for step in leading[state].items() if step[0]):
            reached[link] |= starts
        for link in sorted(reached, key=_order):
            if (following := closed(reached[link])) not in numbers:
                numbers[following] = len(numbers)
                waiting.append(following)
            transitions.append((number, link, numbers[following]))
        if len(numbers) > MOST_STATES:
            raise NotInDlError(f"the property chains of {name_of(role)} take more than {MOST_STATES:,} states")
    return Automaton(transitions, frozenset(number for states, number in numbers.items() if 0 in states))
