"""Small drawings of concepts, with the broader ones above."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from kg.lookup.concepts import Concepts
from kg.model.change import Change, Kind
from kg.model.concept import IS_A, RELATED_TO, Edge, hierarchy_first
from web.rendering.layout import Box, Connector, Drawing

_ACROSS_A_PROPOSAL, _ACROSS_A_CONCEPT = 3, 5


def attachment(claim: Change, concepts: Concepts, awaited: Collection[Change] = ()) -> Drawing | None:
    """Where a proposal would attach. `awaited` are the new concepts above it, from the top down."""
    if claim.kind is Kind.CONCEPT and (awaited or not claim.object):
        line = [*awaited, claim]
        boxes = [_box(line[0].object, concepts, "focus")] * bool(line[0].object) + [
            Box(one.text or "", style="new") for one in line
        ]
        connectors = [Connector(below, above, "new") for above, below in pairwise(boxes)]
        return Drawing([[box] for box in boxes], connectors) if connectors else None
    hierarchy = concepts.hierarchy
    anchor = _box(claim.object if claim.kind in (Kind.CONCEPT, Kind.RELATION) else claim.subject, concepts, "focus")
    iri = anchor.iri or ""
    above = _some([_box(parent, concepts) for parent in hierarchy.parents(iri)], _ACROSS_A_PROPOSAL)
    lines = [Connector(anchor, parent) for parent in above]
    if claim.kind is Kind.RELATION:
        subject = _box(
            claim.subject, concepts, "focus", "" if claim.relation == IS_A else concepts.phrase(claim.relation)
        )
        present = [parent for parent in hierarchy.parents(claim.subject or "") if parent != iri]
        others = _some([_box(parent, concepts) for parent in present], _ACROSS_A_PROPOSAL - 1)
        lines += [Connector(subject, anchor, "new"), *(Connector(subject, other) for other in others)]
        return Drawing([above, _around(anchor, others), [subject]], lines)
    if claim.kind is Kind.CONCEPT:
        new = Box(claim.text or "", style="new")
        children = [child for child in hierarchy.children(iri, limit=_ACROSS_A_PROPOSAL) if child != claim.subject]
        total = hierarchy.size(iri) - concepts.states(Edge(claim.subject or "", IS_A, iri))
        siblings = _some([_box(child, concepts) for child in children], _ACROSS_A_PROPOSAL - 1, total)
        lines += [Connector(new, anchor, "new"), *(Connector(sibling, anchor) for sibling in siblings)]
        return Drawing([above, [anchor], _around(new, siblings)], lines)
    is_name = claim.kind is Kind.SYNONYM
    label = claim.text or claim.object_label or concepts.label(claim.object or "")
    role = "label" if claim.scope == "label" else f"{claim.scope} synonym"
    new = Box(label, style="new", caption=role if is_name else "exact match")
    return Drawing([above, [anchor], [new]], [*lines, Connector(new, anchor, "new", upwards=False)])


def neighbourhood(
    iri: str, outgoing: Sequence[Edge], incoming: Sequence[Edge], inferred: Sequence[Edge], concepts: Concepts
) -> Drawing | None:
    """What a concept leads to lies above it, and what leads to it below."""
    centre, lines = _box(iri, concepts, "focus"), []
    rows: list[list[Box]] = []
    for edges, is_above in (([*outgoing, *inferred], True), (incoming, False)):
        edges = hierarchy_first(edges)
        shown = edges if len(edges) <= _ACROSS_A_CONCEPT else edges[: _ACROSS_A_CONCEPT - 1]
        rows.append(row := [])
        for edge in shown:
            row.append(
                box := _box(edge.object if is_above else edge.subject, concepts, caption=_caption(edge, concepts))
            )
            style = "inferred" if edge in inferred else "" if edge.relation == IS_A else "aside"
            lines.append(Connector(*((centre, box) if is_above else (box, centre)), style, edge.relation != RELATED_TO))
        if more := len(edges) - len(shown):
            row.append(box := Box(f"{more:,} more", style="more"))
            lines.append(Connector(*((centre, box) if is_above else (box, centre)), "aside", upwards=False))
    return Drawing([rows[0], [centre], rows[1]], lines) if lines else None


def _caption(edge: Edge, concepts: Concepts) -> str:
    return "" if edge.relation == IS_A else concepts.phrase(edge.relation).removeprefix("is ")


def _box(iri: str | None, concepts: Concepts, style: str = "", caption: str = "") -> Box:
    return Box(concepts.label(iri or ""), iri if iri in concepts else None, style, caption)


def _some(boxes: list[Box], room: int, total: int | None = None) -> list[Box]:
    total = len(boxes) if total is None else total
    return boxes if total <= room else [*boxes[: room - 1], Box(f"{total - room + 1:,} more", style="more")]


def _around(middle: Box, others: list[Box]) -> list[Box]:
    return [*others[: len(others) // 2], middle, *others[len(others) // 2 :]]
