"""Which unsatisfiable classes are to blame for the others."""

from collections.abc import Iterator, Set

import networkx as nx

from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner


def root_causes(reasoner: Reasoner, unsatisfiable: Set[str]) -> dict[str, list[str]]:
    """Each class that needs no other of them to have members, with those that need it. The worst come first."""
    if len(unsatisfiable) < 2:
        return {iri: [] for iri in unsatisfiable}
    needs: nx.DiGraph[str] = nx.DiGraph()
    needs.add_nodes_from(ordered := sorted(unsatisfiable))
    needs.add_edges_from((iri, other) for iri in ordered for other in needed(reasoner, iri) if other in unsatisfiable)
    roots = sorted(map(min, nx.attracting_components(needs)))
    causes: dict[str, list[str]] = {root: [] for root in roots}
    root_of = {root: root for root in roots}
    for cause in (waiting := list(roots)):
        for iri in needs.predecessors(cause):
            if iri not in root_of:
                root_of[iri] = root_of[cause]
                causes[root_of[iri]].append(iri)
                waiting.append(iri)
    return dict(sorted(causes.items(), key=lambda cause: -len(cause[1])))


def needed(reasoner: Reasoner, iri: str) -> Iterator[str]:
    """The nearest named classes and individuals that must have members if this one has."""
    state, waiting = reasoner.state, [iri]
    state.of(iri)
    seen = {iri}
    for atom in waiting:
        for other in state.needs(atom):
            if other not in seen:
                seen.add(other)
                if atoms.is_entity(other):
                    yield other
                else:
                    waiting.append(other)
