"""The reading order of a page, from where its text lies and not from the order of drawing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from kg.documents.pdf.glyphs import Run

Row = list[Run]  # side by side, from the left
Column = list[Row]

_NARROWEST = 9  # ems. Narrower text is a table's cell or a list's label.
_MOST_GUTTERS = 8  # that are tried
_DEEPEST = 6


def rows_of(runs: Iterable[Run]) -> list[Row]:
    rows: list[Row] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and run.y - rows[-1][0].y < 0.5 * min(run.size, rows[-1][0].size) + 1:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def columns_of(runs: list[Run], depth: int = 0) -> Iterator[Column]:
    """Text that spans the columns, such as a title or a wide caption, is a column too."""
    rows = rows_of(runs)
    starts = Counter(round(run.left) for run in runs if _is_wide(run))
    gutters = [start - 2.5 for start, _ in starts.most_common(_MOST_GUTTERS)] if depth < _DEEPEST else []
    bands = {gutter: list(_bands(rows, gutter)) for gutter in sorted(gutters)}
    gutter = max(bands, key=lambda gutter: sum(map(len, bands[gutter])), default=0)
    if not bands.get(gutter):
        yield from [rows] if rows else []
        return
    done = 0
    for band in bands[gutter]:
        yield from columns_of(_flat(rows[done : band.start]), depth + 1)
        inside = _flat(rows[band.start : band.stop])
        yield from columns_of([run for run in inside if run.left < gutter], depth + 1)
        yield from columns_of([run for run in inside if run.left >= gutter], depth + 1)
        done = band.stop
    yield from columns_of(_flat(rows[done:]), depth + 1)


def _bands(rows: list[Row], gutter: float) -> Iterator[range]:
    """The stretches of rows with a column on each side of the gutter."""
    stretches = groupby(range(len(rows)), lambda n: _is_crossed(rows[n], gutter))
    for numbers in (list(numbers) for is_crossed, numbers in stretches if not is_crossed):
        band = _trimmed(rows, range(numbers[0], numbers[-1] + 1), gutter)
        wide = [run for run in _flat(rows[band.start : band.stop]) if _is_wide(run)]
        left = sum(run.left < gutter for run in wide)
        right = len(wide) - left
        if min(left, right) >= 2 or (right and left >= 3):
            yield band


def _is_crossed(row: Row, gutter: float) -> bool:
    """A line that is too long for its column may reach into the gutter, or under the next column's line."""
    has_next_column = any(0 < run.left - gutter < 5 and _is_wide(run) for run in row)
    return not has_next_column and any(run.left < gutter < run.right - run.size * _is_wide(run) for run in row)


def _trimmed(rows: list[Row], band: range, gutter: float) -> range:
    """Authors above the columns, and a heading below them, may leave the gutter free too."""
    start, stop = band.start, band.stop
    gaps = [n for n in band[1:] if rows[n][0].y - rows[n - 1][0].y > 1.9 * min(rows[n][0].size, rows[n - 1][0].size)]
    for gap in (gap for gap in gaps if gap - band.start <= 8):
        if not any(0 < run.left - gutter < 2 * run.size for run in _flat(rows[band.start : gap])):
            start = gap
    for gap in (gap for gap in reversed(gaps) if band.stop < len(rows) and band.stop - gap <= 2):
        if all(run.left < gutter for run in _flat(rows[gap : band.stop])):
            stop = gap
    return range(start, stop)


def _is_wide(run: Run) -> bool:
    return run.right - run.left >= _NARROWEST * run.size


def _flat(rows: list[Row]) -> list[Run]:
    return [run for row in rows for run in row]
