"""Where the hierarchies start, so that showing their roots need not read every concept."""

from collections import defaultdict
from collections.abc import Iterator

from kg.model.concept import IS_A, PART_OF, Facts


def root_rows(facts: Facts) -> Iterator[tuple[str, str, bool]]:
    """Relation, concept, and whether that stands for a cycle. Everything live lies below one of them."""
    live = facts.concepts.keys() - facts.retired.keys()
    for relation in (IS_A, PART_OF):
        children, parents = defaultdict(list), defaultdict(list)
        for subject, _, target in (edge for edge in facts.edges if edge.relation == relation):
            if subject in live and target in live:
                children[target].append(subject)
                parents[subject].append(target)
        roots = list((live if relation == IS_A else children.keys()) - parents.keys())
        yield from ((relation, iri, False) for iri in roots)
        adrift = parents.keys() - _reached(roots, children)
        while adrift:
            top = min(adrift)
            # Upwards until all that lies above also lies below.
            while higher := _reached([top], parents) - (below := _reached([top], children)):
                top = min(higher)
            yield relation, top, True
            adrift -= below


def possible_roots(facts: Facts) -> Iterator[tuple[str, str, bool]]:
    """Those that can have become roots when these facts came or went. A reader tells which are."""
    ends = {end for edge in facts.edges for end in edge.ends}
    return ((relation, iri, False) for iri in {*facts.concepts, *ends} for relation in (IS_A, PART_OF))


def _reached(starts: list[str], steps: dict[str, list[str]]) -> set[str]:
    found, waiting = set(starts), list(starts)
    for iri in waiting:
        more = [other for other in steps.get(iri, ()) if other not in found]
        found.update(more)
        waiting += more
    return found
