"""The ontology's edges in memory, with what follows from them by paths alone."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import networkx as nx

from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge


class Hierarchy:
    def __init__(self, edges: Iterable[Edge], disjoint: Iterable[tuple[str, str]] = ()) -> None:
        self.edges = dict.fromkeys(edges)
        self.is_a: nx.DiGraph[str] = nx.DiGraph()
        self.above: nx.DiGraph[str] = nx.DiGraph()  # is-a and part-of together
        self.disjoint: dict[str, list[str]] = defaultdict(list)
        self.is_a.add_edges_from((edge.subject, edge.object) for edge in self.edges if edge.relation == IS_A)
        self.above.add_edges_from(self.is_a.edges)
        self.above.add_edges_from((edge.subject, edge.object) for edge in self.edges if edge.relation == PART_OF)
        for one, other in disjoint:
            self.disjoint[one].append(other)

    def kinds_above(self, *concepts: str) -> set[str]:
        """The concepts and all their is-a ancestors."""
        return _reach(self.is_a, concepts)

    def kinds_below(self, *concepts: str) -> set[str]:
        return _reach(self.is_a.reverse(copy=False), concepts)

    def wholes(self, concept: str) -> set[str]:
        """All that the concept is part of, through inheritance and at any depth."""
        direct = [
            whole
            for kind, whole in self.above.out_edges(self.kinds_above(concept))
            if Edge(kind, PART_OF, whole) in self.edges
        ]
        return _reach(self.above, direct)

    def entails(self, edge: Edge) -> bool:
        subject, relation, target = edge
        if relation == IS_A:
            return target in self.kinds_above(subject)
        if relation == PART_OF:
            return target in self.wholes(subject)
        if relation == RELATED_TO:
            return self.states(edge)
        return any(Edge(kind, relation, target) in self.edges for kind in self.kinds_above(subject))

    def states(self, edge: Edge) -> bool:
        return edge in self.edges or (edge.relation == RELATED_TO and Edge(*edge[::-1]) in self.edges)

    def path(self, start: str, end: str, *, parts: bool = False) -> list[Edge] | None:
        """The shortest way up by is-a edges, or by part-of edges too."""
        if start == end:
            return []
        try:
            return self.edges_along(nx.shortest_path(self.above if parts else self.is_a, start, end))
        except (nx.NetworkXNoPath, nx.NodeNotFound):
            return None

    def edges_along(self, concepts: Iterable[str]) -> list[Edge]:
        return [Edge(low, IS_A if self.is_a.has_edge(low, high) else PART_OF, high) for low, high in pairwise(concepts)]

    def cycles(self) -> list[list[Edge]]:
        """One cycle from each knot of is-a and part-of edges."""
        knots = [knot for knot in nx.strongly_connected_components(self.above) if len(knot) > 1]
        cycles = [nx.find_cycle(self.above.subgraph(knot), min(knot)) for knot in knots]
        cycles += [[loop] for loop in nx.selfloop_edges(self.above)]
        return sorted(self.edges_along([*(step[0] for step in cycle), cycle[0][0]]) for cycle in cycles)

    def clash(self, concept: str) -> tuple[str, str] | None:
        """Two disjoint classes that the concept lies under."""
        above = self.kinds_above(concept)
        pairs = ((one, other) for one in sorted(above) for other in self.disjoint.get(one, ()))
        return next((pair for pair in pairs if pair[1] in above), None)

    @cached_property
    def needed_by(self) -> "nx.DiGraph[str]":
        """From a class to those that can have no members unless it has some."""
        return nx.DiGraph((edge.object, edge.subject) for edge in self.edges if edge.relation != RELATED_TO)

    @cached_property
    def unsatisfiable(self) -> set[str]:
        below = {concept: self.kinds_below(concept) for concept in self.disjoint}
        clashing = {c for one, others in self.disjoint.items() for other in others for c in below[one] & below[other]}
        return _reach(self.needed_by, clashing) if clashing else set()

    def unsatisfiable_with(self, edge: Edge) -> set[str]:
        pairs = [(one, other) for one, others in self.disjoint.items() for other in others]
        return Hierarchy([*self.edges, edge], pairs).unsatisfiable


def _reach(graph: "nx.DiGraph[str]", starts: Iterable[str]) -> set[str]:
    starts = set(starts)
    return starts.union(*nx.bfs_layers(graph, [start for start in starts if start in graph]))
