"""The asserted is-a and part-of edges as a graph: its paths and cycles."""

from collections.abc import Iterable
from itertools import pairwise

import networkx as nx

from kg.model.concept import IS_A, PART_OF, Edge


class HierarchyGraph:
    """Asserted edges in memory, for finding paths and cycles."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        edges = list(edges)
        self.is_a: nx.DiGraph[str] = nx.DiGraph()
        self.above: nx.DiGraph[str] = nx.DiGraph()  # is-a and part-of together
        self.is_a.add_edges_from((edge.subject, edge.object) for edge in edges if edge.relation == IS_A)
        self.above.add_edges_from(self.is_a.edges)
        self.above.add_edges_from((edge.subject, edge.object) for edge in edges if edge.relation == PART_OF)

    def kinds_above(self, *concepts: str) -> set[str]:
        """The concepts and all their is-a ancestors."""
        return set(concepts).union(*nx.bfs_layers(self.is_a, [iri for iri in set(concepts) if iri in self.is_a]))

    def leads_up(self, start: str, end: str) -> bool:
        """By is-a and part-of edges."""
        return start == end or (start in self.above and end in self.above and nx.has_path(self.above, start, end))

    def edges_along(self, concepts: Iterable[str]) -> list[Edge]:
        return [Edge(low, IS_A if self.is_a.has_edge(low, high) else PART_OF, high) for low, high in pairwise(concepts)]

    def cycles(self) -> list[list[Edge]]:
        """One cycle from each strongly connected component of is-a and part-of edges."""
        components = [component for component in nx.strongly_connected_components(self.above) if len(component) > 1]
        cycles = [nx.find_cycle(self.above.subgraph(component), min(component)) for component in components]
        cycles += [[loop] for loop in nx.selfloop_edges(self.above)]
        return sorted(self.edges_along([*(step[0] for step in cycle), cycle[0][0]]) for cycle in cycles)
