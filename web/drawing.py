"""Small drawings of concepts, laid out in rows with the broader ones above. A template turns them into SVG."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, RELATED_TO, Edge, hierarchy_first
from kg.model.proposal import Claim, Kind

BOX_WIDTH, LINE_HEIGHT = 136, 15
_GAP, _ROW_GAP, _PADDING, _MARGIN = 10, 36, 7, 3
_LINE_CHARACTERS, _MOST_LINES = 18, 3
_ACROSS_A_PROPOSAL, _ACROSS_A_CONCEPT = 3, 5


@dataclass
class Box:
    label: str
    iri: str | None = None  # of a concept that has a page
    style: str = ""  # focus, new or more
    caption: str = ""  # how it is linked, unless by is-a
    x: float = 0
    y: float = 0
    width: float = BOX_WIDTH
    height: float = 0

    @cached_property
    def lines(self) -> list[str]:
        return _wrapped(self.label, _MOST_LINES)

    @property
    def heading(self) -> str:
        return _wrapped(self.caption, 1)[0] if self.caption else ""


@dataclass
class Line:
    low: Box
    high: Box
    style: str = ""  # new, inferred or aside
    upwards: bool = True

    @property
    def path(self) -> str:
        ends = [(self.low.x + BOX_WIDTH / 2, self.low.y), (self.high.x + BOX_WIDTH / 2, self.high.y + self.high.height)]
        # Lines fan out along the wider side, so that their arrowheads do not cover each other.
        spread = max(-BOX_WIDTH / 3, min(BOX_WIDTH / 3, (ends[0][0] - ends[1][0]) / 7))
        (x1, y1), (x2, y2) = (ends[0][0] - spread, ends[0][1]), (ends[1][0] + spread, ends[1][1] + 1)
        middle = (y1 + y2) / 2
        return f"M{x1:.0f} {y1:.0f}C{x1:.0f} {middle:.0f} {x2:.0f} {middle + 8:.0f} {x2:.0f} {y2:.0f}"


@dataclass
class Drawing:
    rows: list[list[Box]]
    lines: list[Line] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows = [row for row in self.rows if row]
        self.width = max(map(len, self.rows)) * (BOX_WIDTH + _GAP) - _GAP + 2 * _MARGIN
        top = _MARGIN
        for row in self.rows:
            height = max(len(box.lines) + bool(box.caption) for box in row) * LINE_HEIGHT + 2 * _PADDING
            left = (self.width - len(row) * (BOX_WIDTH + _GAP) + _GAP) / 2
            for place, box in enumerate(row):
                box.x, box.y, box.height = left + place * (BOX_WIDTH + _GAP), top, height
            top += height + _ROW_GAP
        self.height = top - _ROW_GAP + _MARGIN
        self._align_top_row()

    def _align_top_row(self) -> None:
        """Over the box that leads to it, as far as there is room."""
        row = self.rows[0]
        if lows := [line.low.x for line in self.lines if line.high is row[0]]:
            room = row[0].x - _MARGIN
            shift = max(-room, min(room, lows[0] - (row[0].x + row[-1].x) / 2))
            for box in row if len(self.rows) > 2 else ():
                box.x += shift


def attachment(claim: Claim, concepts: Concepts) -> Drawing:
    """Where a proposal would attach."""
    hierarchy = concepts.hierarchy
    anchor = _box(claim.object if claim.kind in (Kind.CONCEPT, Kind.RELATION) else claim.subject, concepts, "focus")
    iri = anchor.iri or ""
    above = _some([_box(parent, concepts) for parent in hierarchy.parents(iri)], _ACROSS_A_PROPOSAL)
    lines = [Line(anchor, parent) for parent in above]
    if claim.kind is Kind.RELATION:
        subject = _box(
            claim.subject, concepts, "focus", "" if claim.relation == IS_A else concepts.phrase(claim.relation)
        )
        present = [parent for parent in hierarchy.parents(claim.subject or "") if parent != iri]
        others = _some([_box(parent, concepts) for parent in present], _ACROSS_A_PROPOSAL - 1)
        lines += [Line(subject, anchor, "new"), *(Line(subject, other) for other in others)]
        return Drawing([above, _around(anchor, others), [subject]], lines)
    if claim.kind is Kind.CONCEPT:
        new = Box(claim.text or "", style="new")
        kin = [child for child in hierarchy.children(iri, limit=_ACROSS_A_PROPOSAL) if child != claim.subject]
        total = hierarchy.size(iri) - concepts.states(Edge(claim.subject or "", IS_A, iri))
        siblings = _some([_box(child, concepts) for child in kin], _ACROSS_A_PROPOSAL - 1, total)
        lines += [Line(new, anchor, "new"), *(Line(sibling, anchor) for sibling in siblings)]
        return Drawing([above, [anchor], _around(new, siblings)], lines)
    is_name = claim.kind is Kind.SYNONYM
    label = claim.text or claim.object_label or concepts.label(claim.object or "")
    role = "label" if claim.scope == "label" else f"{claim.scope} synonym"
    new = Box(label, style="new", caption=role if is_name else "exact match")
    return Drawing([above, [anchor], [new]], [*lines, Line(new, anchor, "new", upwards=False)])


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
            lines.append(Line(*((centre, box) if is_above else (box, centre)), style, edge.relation != RELATED_TO))
        if more := len(edges) - len(shown):
            row.append(box := Box(f"{more:,} more", style="more"))
            lines.append(Line(*((centre, box) if is_above else (box, centre)), "aside", upwards=False))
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


def _wrapped(label: str, most: int) -> list[str]:
    lines = [""]
    for word in label[: 2 * most * _LINE_CHARACTERS].split():
        if lines[-1] and _width(f"{lines[-1]} {word}") > _LINE_CHARACTERS:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
        while _width(long := lines[-1]) > _LINE_CHARACTERS + 1:
            cut = max(end for end in range(1, _LINE_CHARACTERS + 1) if _width(long[:end]) <= _LINE_CHARACTERS)
            lines[-1:] = long[:cut], long[cut:]
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1][: _LINE_CHARACTERS - 1] + "…"]


def _width(text: str) -> float:
    """In letters. Chinese and Japanese signs are twice as wide, and capitals a third wider."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)
    return len(text) + wide + 0.3 * sum(map(str.isupper, text))
