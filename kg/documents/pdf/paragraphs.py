"""Lines in reading order to paragraphs, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kg.documents.pdf.columns import Column, Row
from kg.documents.pdf.hyphens import Dehyphenator
from kg.documents.prose import CAPTION, Paragraph, one_line
from kg.documents.references import BACK_MATTER, REFERENCES

_SENTENCE_END = re.compile(r"[.?!:。][\"'”’)\]]*$")
_BULLET = re.compile(r"[•◦▪■●‣\uf0b7\uf0a7] ?")
_LABEL = re.compile(rf"{_BULLET.pattern}|[-–*] |\[\w{{1,8}}] |\d{{1,3}}[.)] ")
_LEADER = re.compile(r"(?:\. ?){8}")  # in a table of contents
_LONGEST_HEADING = 200
_LONGEST_ASIDE = 200  # paragraphs, such as a table's cells, between the two halves of one


@dataclass(frozen=True)
class TextLine:
    """A line of a column, with the measures that tell where a paragraph ends."""

    text: str
    page: int
    column: int  # counted through the document
    y: float
    size: float
    is_bold: bool
    indent: float  # in ems, like the two below
    room: float  # left at its end
    width: float  # of its column
    is_cell: bool
    emphasised: tuple[str, ...] = ()


def lines_of(columns: list[tuple[int, Column]]) -> Iterator[TextLine]:
    """From each column with its page."""
    for number, (page, rows) in enumerate(columns):
        for position, row in enumerate(rows):
            if any(_LEADER.search(run.text) for run in row):
                continue
            main = max(row, key=lambda run: len(run.text))
            # An abstract or a quotation has margins of its own.
            near = [r for r in rows[max(0, position - 6) : position + 7] if r is row or _alike(r[0].size, main.size)]
            left, right = min(r[0].left for r in near), max(r[-1].right for r in near)
            cells = _cells(row)
            for cell in cells:
                indent, room, width = (d / main.size for d in (row[0].left - left, right - row[-1].right, right - left))
                is_bold = all(run.is_bold for run in row)
                measures = main.y, main.size, is_bold, indent, room, width
                marked = tuple(one_line(words) for run in row for words in run.emphasised)
                yield TextLine(cell, page, number, *measures, len(cells) > 1, marked)


def _cells(row: Row) -> list[str]:
    """Wide gaps part the cells of a table, unless they are the even spaces of a justified line."""
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(row)]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < 0.2 and all(" " not in run.text for run in row)
    cells = [row[0].text]
    for gap, run in zip(gaps, row[1:], strict=True):
        is_labelled = len(row) == 2 and re.fullmatch(r"[\d.]+|[A-Z][\d.]*|\W|\[\w+]", cells[-1])
        if gap > 1.5 and not is_justified and not is_labelled:
            cells.append(run.text)
        else:
            cells[-1] += " " * (not -0.5 < gap <= 0.15) + run.text  # runs that overlap are no one word
    return cells


def grouped(lines: list[TextLine], body_size: float) -> list[list[TextLine]]:
    """The lines of each paragraph."""
    leading = _leading(lines)
    groups: list[list[TextLine]] = []
    current: list[TextLine] = []
    for line in lines:
        is_below = bool(current) and current[-1].column == line.column
        if not (is_below and _follows(current, line, leading[line.size])):
            current = _interrupted(groups, line, is_below, body_size) or []
            if not current:
                groups.append(current)
        current.append(line)
    return groups


def _leading(lines: list[TextLine]) -> dict[float, float]:
    """The usual step from line to line for each size, where a sentence runs on."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        runs_on = line.text[0].islower() and not _SENTENCE_END.search(above.text)
        if runs_on and above.column == line.column and above.size == line.size and line.y > above.y:
            steps[line.size][round(line.y - above.y, 1)] += 1
    return {
        line.size: steps[line.size].most_common(1)[0][0] if steps[line.size] else 1.25 * line.size for line in lines
    }


def _follows(group: list[TextLine], line: TextLine, leading: float) -> bool:
    """Whether a line goes on with the one right above it."""
    above = group[-1]
    has_ended, steps = bool(_SENTENCE_END.search(above.text)), (line.y - above.y) / leading
    # A heading that runs into its paragraph looks like a table's cell, and a last cell may wrap.
    if re.search(r"[a-z]-$", above.text) and line.text[0].islower() and not line.is_cell and steps < 1.6:
        return True
    if not _same_kind(above, line):
        return False
    # A superscript or a formula may push a line down.
    if (
        not has_ended
        and steps < 1.6
        and not _LABEL.match(line.text)
        and (line.text[0].islower() or (len(group) > 1 and above.room < 0.1))
    ):
        return True
    if steps > 1.22:
        return False
    if _BULLET.match(line.text) or (_LABEL.match(line.text) and (has_ended or _LABEL.match(group[0].text))):
        return False
    if not has_ended:
        is_centred = abs(above.indent - above.room) < 1 < above.indent
        return is_centred or above.is_bold or above.room < max(0.4 * above.width, _first_word(line))
    is_hanging = len(group) == 1 and bool(_LABEL.match(above.text))
    return above.room < _first_word(line) and (line.indent - above.indent < 0.7 or is_hanging)


def _interrupted(
    groups: list[list[TextLine]], line: TextLine, is_below: bool, body_size: float
) -> list[TextLine] | None:
    """The paragraph that a line goes on with, past a column's end, footnotes, figures and tables."""
    if CAPTION.match(line.text) or _LABEL.match(line.text) or line.size > 1.1 * body_size:
        return None
    for group in reversed(groups[-_LONGEST_ASIDE:]):
        last = group[-1]
        if last.is_cell or last.size < 0.93 * line.size or (CAPTION.match(group[0].text) and line.size >= body_size):
            continue
        if not _same_kind(last, line) or last.is_bold or last.page < line.page - 2:
            return None
        if is_below and last.column == line.column and group is groups[-1]:
            return None
        if _SENTENCE_END.search(last.text):
            return None
        is_full = last.room < max(0.25 * last.width, _first_word(line)) and len(last.text) > 25
        is_new_column = last.column != line.column and line.indent < 0.7
        signs = (line.text[0].islower(), is_full, is_new_column)
        return group if sum(signs) >= 2 else None
    return None


def _same_kind(above: TextLine, line: TextLine) -> bool:
    if above.is_cell or line.is_cell or not _alike(above.size, line.size):
        return False
    if any(REFERENCES.fullmatch(each.text) and each.text[0].isupper() for each in (above, line)):
        return False
    if line.text[0].isupper() and BACK_MATTER.match(line.text) and _SENTENCE_END.search(above.text):
        return False
    return above.is_bold == line.is_bold or line.text[0].islower()


def _alike(size: float, other: float) -> bool:
    return abs(size - other) < 0.07 * size


def _first_word(line: TextLine) -> float:
    """Its width in ems, generously."""
    return 0.6 * len(line.text.split()[0]) + 2


def paragraph_of(lines: list[TextLine], dehyphenator: Dehyphenator, body_size: float) -> Paragraph:
    bullet = _BULLET.match(lines[0].text)
    pieces, pages = [lines[0].text[bullet.end() if bullet else 0 :]], [(0, lines[0].page)]
    length = len(pieces[0])
    for above, line in pairwise(lines):
        joint = dehyphenator.joint(above.text, line.text) if pieces[-1] else ""
        pieces[-1] = pieces[-1][:-1] if joint is None else pieces[-1] + joint
        length += -1 if joint is None else len(joint)
        if line.page != above.page:
            pages.append((length, line.page))
        pieces.append(line.text)
        length += len(line.text)
    stands_out = lines[0].size > 1.1 * body_size or all(line.is_bold and line.size >= body_size for line in lines)
    text = "".join(pieces)
    return Paragraph(text, int(stands_out and length < _LONGEST_HEADING), tuple(pages), _emphasised(lines, text))


def _emphasised(lines: list[TextLine], text: str) -> tuple[str, ...]:
    """A phrase may run on from one line to the next."""
    found: list[str] = []
    for above, line in pairwise([None, *lines]):
        own = list(line.emphasised) if line else []
        if above and line and own and found and above.text.endswith(found[-1]) and line.text.startswith(own[0]):
            start = found.pop()
            own[0] = (
                f"{start} {own[0]}" if not start.endswith("-") else start[:-1] + "-" * (start + own[0] in text) + own[0]
            )
        found += own
    return tuple(found)
