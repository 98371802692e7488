"""The edges that lead from one concept to another. None stands for no path."""

from collections.abc import Iterator

from kg.lookup.hierarchy import Hierarchy
from kg.model.concept import IS_A, PART_OF, Edge, hierarchy_first
from kg.navigation.relatives import Relatives

Paths = dict[str, list[Edge]]  # from one concept to each that has been reached


def through_hierarchy(relatives: Relatives, start: str, end: str) -> list[Edge] | None:
    """Up to one of the lowest concepts above both, which may be one of the two, and down again."""
    up, down = _paths_up(relatives, start), _paths_up(relatives, end)
    shared = up.keys() & down.keys()
    higher = {edge.object for top in shared for edge in _steps_up(relatives, top)} - {start, end}
    top = min(shared, key=lambda top: (top in higher, len(up[top]) + len(down[top]), top), default=None)
    return up[top] + down[top][::-1] if top else None


def shortest(hierarchy: Hierarchy, start: str, end: str) -> list[Edge] | None:
    """By stated edges of any relation, in either direction. It spreads from both ends, the narrower front first."""
    paths: list[Paths] = [{start: []}, {end: []}]
    frontiers = [{start}, {end}]
    while not (met := frontiers[0] & frontiers[1]):
        side = int(len(frontiers[1]) < len(frontiers[0]))
        if not (frontier := frontiers[side]):
            return None
        reached, frontiers[side] = paths[side], set()
        for edge in hierarchy_first(hierarchy.edges_around(frontier)):
            near, far = (edge.subject, edge.object) if edge.subject in frontier else (edge.object, edge.subject)
            if far not in reached:
                reached[far] = [*reached[near], edge]
                frontiers[side].add(far)
    return paths[0][min(met)] + paths[1][min(met)][::-1]


def _paths_up(relatives: Relatives, start: str) -> Paths:
    paths: Paths = {start: []}
    waiting = [start]
    for low in waiting:
        for edge in _steps_up(relatives, low):
            if edge.object not in paths:
                paths[edge.object] = [*paths[low], edge]
                waiting.append(edge.object)
    return paths


def _steps_up(relatives: Relatives, low: str) -> Iterator[Edge]:
    """Stated ones first, and is-a before part-of."""
    for asserted in (True, False):
        for relation in (IS_A, PART_OF):
            yield from (
                Edge(low, relation, up) for up in relatives.above(low, relation, direct=True, asserted=asserted)
            )
    yield from (Edge(low, IS_A, equivalent) for equivalent in relatives.equivalents(low))
