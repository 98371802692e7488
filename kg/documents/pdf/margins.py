"""Running heads and feet, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from kg.documents.pdf.columns import Row, rows_of
from kg.documents.pdf.glyphs import Run

_PAGE_NUMBER = re.compile(r"(?i:page |p\. ?)?[-–—\[ ]*(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,5})?[-–—\] ]*")
_MOST_ROWS = 3
_Key = tuple[str, int, int]


def split_margins(pages: list[list[Run]], body_size: float) -> tuple[list[list[Run]], list[Run]]:
    """Each page's own text, and what its margins held."""
    pages = [_without_line_numbers(page) for page in pages]
    edges = [_edges(rows_of(page), body_size) for page in pages]
    seen = Counter(key for n, page in enumerate(edges) for key in {k for e in page for r in e for k in _keys(r, n)})
    least = 2 if len(pages) < 10 else 3

    def is_running(row: Row, number: int) -> bool:
        is_numbered = len(row) == 1 and bool(_PAGE_NUMBER.fullmatch(row[0].text))
        return is_numbered or any(seen[key] >= least for key in _keys(row, number))

    kept, margins = [], []
    for number, page in enumerate(pages):
        dropped = [run for edge in edges[number] for row in edge if is_running(row, number) for run in row]
        dropped += [run for edge in edges[number] if _is_imprint(edge, body_size) for row in edge for run in row]
        kept.append([run for run in page if run not in dropped])
        margins += dropped
    return kept, margins


def _edges(rows: list[Row], body_size: float) -> list[list[Row]]:
    """The few rows at the top, and at the bottom, that white space parts from the rest."""
    if len(rows) == 1:
        return [rows] * all(_PAGE_NUMBER.fullmatch(run.text) or run.size < body_size for run in rows[0])
    edges = []
    for inwards in (rows[: _MOST_ROWS + 1], rows[::-1][: _MOST_ROWS + 1]):
        gaps = [n for n in range(1, len(inwards)) if abs(inwards[n][0].y - inwards[n - 1][0].y) > 1.7 * body_size]
        edge = inwards[: gaps[0]] if gaps else []
        if not edge and inwards and inwards[0][0].size < 0.95 * body_size:  # a browser prints it close to the text
            edge = inwards[:1]
        # A page number may stand on a row of its own, outside the running foot.
        if len(gaps) > 1 and all(_PAGE_NUMBER.fullmatch(run.text) for row in edge for run in row):
            edges.append([row for row in inwards[gaps[0] : gaps[1]] if row[0].size < body_size])
        edges.append([row for row in edge if max(run.size for run in row) < 1.25 * body_size])
    return edges


def _keys(row: Row, page: int) -> set[_Key]:
    """What another page's margin may share with it: its words, or a number that keeps step with the pages."""
    place, size = round(row[0].y / 6), round(row[0].size)
    text = " ".join(run.text for run in row)
    # Sentences that differ in a number are no running head.
    words = text if re.search(r"[a-z\d]\.$", text) and not re.search(r"©|\b\d{4}\b", text) else re.sub(r"\d+", "", text)
    numbers = re.findall(r"^\d{1,5}\b(?![.)])|(?<=\s)\d{1,5}$", text)
    is_footnote = len(numbers) == 1 and text.startswith(numbers[0]) and text.endswith(".")
    steps = [] if is_footnote else [str(int(number) - page) for number in numbers]
    return {(key, place, size) for key in (" ".join(sorted(words.split())), *steps) if key}


def _is_imprint(edge: list[Row], body_size: float) -> bool:
    """A head or foot that no other page repeats, as on a short paper: small, and with a page number or a copyright."""
    runs = [run for row in edge for run in row]
    return (
        len(edge) == 1
        and all(run.size < 0.95 * body_size for run in runs)
        and (bool(_PAGE_NUMBER.fullmatch(runs[-1].text)) or any(re.search(r"©|\bPage \d", run.text) for run in runs))
    )


def _without_line_numbers(page: list[Run]) -> list[Run]:
    """Those of a manuscript, beside all its text: on every line, or in even steps, also between columns."""
    lines = [run for run in page if not run.text.isdigit() and len(run.text) > 30]
    margin = min((run.left for run in lines), default=0)
    digits = [run for run in page if run.text.isdecimal() and len(run.text) < 6]
    numbers = {run for run in digits if run.right < margin}
    numbers = numbers if len(numbers) >= max(8, len(page) / 4) else set()
    aligned = defaultdict(list)
    for run in sorted(digits, key=lambda run: run.y):
        aligned["left", round(run.left)].append(run)
        aligned["right", round(run.right)].append(run)
    for runs in (runs for runs in aligned.values() if len(runs) >= 3 and lines):
        steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(runs))
        middle = (runs[0].left + runs[0].right) / 2
        is_beside = 5 * sum(line.left < middle < line.right for line in lines) < len(lines)
        if is_beside and (steps[5] > len(runs) / 2 or steps[1] >= max(20, 0.8 * len(runs))):
            numbers.update(runs)
    return [run for run in page if run not in numbers]
