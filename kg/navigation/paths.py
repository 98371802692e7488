"""The edges that lead from one concept to another. None stands for no path."""

from collections.abc import Iterator

from kg.lookup.hierarchy import Hierarchy
from kg.model.concept import IS_A, PART_OF, Edge, hierarchy_first
from kg.navigation.relatives import Relatives

Ways = dict[str, list[Edge]]  # from one concept to each that has been reached


def through_hierarchy(relatives: Relatives, start: str, end: str) -> list[Edge] | None:
    """Up to one of the lowest concepts above both, which may be one of the two, and down again."""
    up, down = _ways_up(relatives, start), _ways_up(relatives, end)
    shared = up.keys() & down.keys()
    higher = {edge.object for top in shared for edge in _steps_up(relatives, top)} - {start, end}
    top = min(shared, key=lambda top: (top in higher, len(up[top]) + len(down[top]), top), default=None)
    return up[top] + down[top][::-1] if top else None


def shortest(hierarchy: Hierarchy, start: str, end: str) -> list[Edge] | None:
    """By stated edges of any relation, in either direction. It spreads from both ends, the narrower front first."""
    ways: list[Ways] = [{start: []}, {end: []}]
    fronts = [{start}, {end}]
    while not (met := fronts[0] & fronts[1]):
        side = int(len(fronts[1]) < len(fronts[0]))
        if not (front := fronts[side]):
            return None
        reached, fronts[side] = ways[side], set()
        for edge in hierarchy_first(hierarchy.edges_around(front)):
            near, far = (edge.subject, edge.object) if edge.subject in front else (edge.object, edge.subject)
            if far not in reached:
                reached[far] = [*reached[near], edge]
                fronts[side].add(far)
    return ways[0][min(met)] + ways[1][min(met)][::-1]


def _ways_up(relatives: Relatives, start: str) -> Ways:
    ways: Ways = {start: []}
    waiting = [start]
    for low in waiting:
        for edge in _steps_up(relatives, low):
            if edge.object not in ways:
                ways[edge.object] = [*ways[low], edge]
                waiting.append(edge.object)
    return ways


def _steps_up(relatives: Relatives, low: str) -> Iterator[Edge]:
    """Stated ones first, and is-a before part-of."""
    for asserted in (True, False):
        for relation in (IS_A, PART_OF):
            yield from (
                Edge(low, relation, up) for up in relatives.above(low, relation, direct=True, asserted=asserted)
            )
    yield from (Edge(low, IS_A, twin) for twin in relatives.equivalents(low))
