"""Boxes and lines, laid out in rows. A template turns them into SVG."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

BOX_WIDTH, LINE_HEIGHT = 136, 15
_GAP, _ROW_GAP, _PADDING, _MARGIN = 10, 36, 7, 3
_LINE_CHARACTERS, _MOST_LINES = 18, 3


@dataclass
class Box:
    """A concept's label in a frame, with its place in a drawing."""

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
class Connector:
    """A curved arrow between two boxes."""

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
    """Rows of boxes and their connectors, positioned when it is made."""

    rows: list[list[Box]]
    lines: list[Connector] = field(default_factory=list)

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
