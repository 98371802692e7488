"""A table, whatever the file that it came from."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from kg.errors import ContentError, Hint, MissingColumnError
from kg.model.names import normalise

ROWS_BEFORE_HEADER = 20
SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"}
# "Na" is sodium.
_PLACEHOLDER = re.compile(
    r"NA|NaN|[无無]|なし|[-–—?./]+|(?i:n/[ad]|[nk]\.\s?a\.?|s/o|н/д|none|null|nil|tbd|\((?:none|blank|empty)\))"
)
_TOTAL = r"(?i:(?:grand |sub-?)?total(?:e|es)?|gesamt(?:ergebnis)?|insgesamt|totaal|razem|итого|всего|[合总]计|合計)"
_COUNT = r"(?:\s*[:=]?\s*\(?\d[\d.,% ]*\)?)"
_SUMMING_UP = re.compile(rf"(?![a-z]){_TOTAL}:?|(?:{_TOTAL}(?: \w+ ?:)?|Sum(?:me)?|Count){_COUNT}+(?: [a-z]+)?")
Row = list[str]
Score = Callable[[Row], int]  # how well a row suits as the header; 0 for not at all
RowEdits = Mapping[int, Row | None]  # by row number; None drops the row
Reading = TypeVar("Reading")


@dataclass
class Table:
    """A header and the rows below it, with a way to write changes back into the file."""

    header_row: int  # rows are numbered as a spreadsheet shows them
    header: Row
    rows: dict[int, Row]  # the filled ones below the header, each as wide as that
    last_row: int
    above: dict[int, Row]  # the filled rows above the header
    # Of the file, its encoding, and the row that each new one should follow: the file with only these changed.
    edited: Callable[[RowEdits, bytes, str, Mapping[int, int]], bytes]
    cell_problems: dict[tuple[int, int], str] = field(
        default_factory=dict
    )  # what is wrong with a cell, by row and position
    warnings: list[str] = field(default_factory=list)
    reserved: str = ""  # the characters that end a cell or a row, in a file that has no way to quote them

    def position(self, *headings: str) -> int | None:
        """Of the first of these headings that the table has."""
        return next((position for heading in headings if (position := self._position(heading)) is not None), None)

    def _position(self, heading: str) -> int | None:
        positions = [position for position, cell in enumerate(self.header) if normalise(cell) == heading]
        if len(positions) > 1:
            raise ContentError(f"two columns are called {self.header[positions[0]]!r}. Rename one.", self.header_row)
        return positions[0] if positions else None


def find_header(
    readings: Mapping[Reading, Iterable[Row]], score: Score, missing_message: str
) -> tuple[Reading, int, Row]:
    """The best of the first rows, among the ways to read a file: by each separator, or each sheet."""
    rows = [
        (reading, number, [cell.strip() for cell in row])
        for reading, start in readings.items()
        for number, row in enumerate(start, 1)
        if any(cell.strip() for cell in row)
    ]
    rows.sort(key=lambda entry: (-score(entry[2]), entry[1], -len(entry[2])))
    if rows and score(rows[0][2]):
        return rows[0]
    header = next((cells for _, _, cells in rows if sum(map(bool, cells)) > 1), rows[0][2] if rows else [])
    raise missing_column(missing_message, header)


def is_placeholder(cell: str) -> bool:
    """What people and programs write where they have no value."""
    return bool(_PLACEHOLDER.fullmatch(cell))


def is_total(row: Row) -> bool:
    """A word such as "Total" with nothing but numbers beside it."""
    text = " ".join(filter(None, row))
    return len(text) < 60 and bool(_SUMMING_UP.fullmatch(re.sub(r"(?<=\d)[\d., %]*\d", "", text)))


def follows_data(above: Mapping[int, Row], number: int, header: Row) -> bool:
    """Whether the rows above a supposed header look like more of the table, and not like its title."""
    width = sum(map(bool, header))
    as_wide = [n for n, row in above.items() if sum(map(bool, row)) >= width and not row[0].startswith(("#", "sep="))]
    if width == 1:  # a title has several words
        as_wide = [n for n in as_wide if len(as_wide) > 2 or len("".join(above[n]).split()) == 1]
    return len(as_wide) > 2 or number - 1 in as_wide


def ambiguous_header(number: int, header: Row, advice: str, hint: Hint | None = None) -> ContentError:
    cells = ", ".join(cell[:40] for cell in header[:20] if cell)
    problem = f"row {number} ({cells}) reads as a header, but the rows above it look like data."
    return ContentError(f"{problem} {advice}", hint=hint)


def rows_left_out(rows: Mapping[int, Row], why: str) -> list[str]:
    """A sentence on them, if there are any."""
    shown = "; ".join(f"{n} (“{' '.join(filter(None, row))[:40]}”)" for n, row in list(rows.items())[:3])
    more = f" and {len(rows) - 3:,} more" * (len(rows) > 3)
    return [f"left out as {why}: row{'s' * (len(rows) > 1)} {shown}{more}."] if rows else []


def missing_column(missing_message: str, header: Row, hint: Hint | None = None) -> MissingColumnError:
    columns = ", ".join(cell[:40] for cell in header[:20] if cell)
    return MissingColumnError(f"{missing_message}. The columns are: {columns}.", hint=hint)


def padded(row: Row, width: int) -> Row:
    return [*row, *[""] * (width - len(row))]
