"""A table, whatever the file that it came from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from kg.errors import ContentError
from kg.model.names import normalise

ROWS_BEFORE_HEADER = 20
SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"}
Row = list[str]
Score = Callable[[Row], int]  # how well a row suits as the header; 0 for not at all
RowEdits = Mapping[int, Row | None]  # by row number; None drops the row
Reading = TypeVar("Reading")


@dataclass
class Table:
    header_row: int  # rows are numbered as a spreadsheet shows them
    header: Row
    rows: dict[int, Row]  # the filled ones below the header, each as wide as that
    last_row: int
    edited: Callable[[RowEdits], bytes]  # the file with these rows changed, and all else as it was
    doubts: dict[tuple[int, int], str] = field(default_factory=dict)  # what is wrong with a cell, by row and position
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


def find_header(readings: Mapping[Reading, Iterable[Row]], score: Score, lack: str) -> tuple[Reading, int, Row]:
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
    raise lacking(lack, header)


def lacking(lack: str, header: Row) -> ContentError:
    return ContentError(f"{lack}. The columns are: {', '.join(cell[:40] for cell in header[:20] if cell)}.")


def padded(row: Row, width: int) -> Row:
    return [*row, *[""] * (width - len(row))]
