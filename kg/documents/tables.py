"""One column of a CSV or TSV file, however a spreadsheet saved it."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from kg.errors import FileError
from kg.files import MAX_BYTES
from kg.model.names import normalise

_SEPARATORS = ",;\t|"
_USUAL_COLUMNS = ("text", "abstract")
_ROWS_BEFORE_HEADER = 20

csv.field_size_limit(MAX_BYTES - 1)


def read_column(text: str, path: Path, column: str | None) -> Iterator[tuple[int, str]]:
    """The filled cells under the column, with the row numbers that a spreadsheet shows."""
    separator, header_row, header, position = _find_header(text, path, column)
    # TSV is often written without any quoting, and then a quotation mark is only text.
    quoting: Any = csv.QUOTE_NONE if separator == "\t" and not _is_quoted_tsv(text) else csv.QUOTE_MINIMAL
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for number, row in enumerate(reader, 1):
            if number > header_row and any(cell.strip() for cell in row[len(header) :]):
                problem = (
                    f"the row has {len(row)} cells and the header {len(header)}. Quote cells that hold {separator!r}."
                )
                raise FileError(path, problem, line)
            if number > header_row and position < len(row) and row[position].strip() not in ("", header[position]):
                yield number, row[position].strip()
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(path, f"the table is cut off or its quotes do not match ({error}).", line) from error


def _is_quoted_tsv(text: str) -> bool:
    try:
        for _ in csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "end of data" in str(error) and not text.endswith("\n")  # cut off inside a quoted cell
    return True


def _find_header(text: str, path: Path, column: str | None) -> tuple[str, int, list[str], int]:
    """The first row that holds the column, split by the separator that gives it most cells."""
    wanted = [normalise(column)] if column else _USUAL_COLUMNS
    rows = [
        (number, separator, [cell.strip() for cell in row])
        for separator in ("\t" + _SEPARATORS if ".tsv" in path.name.lower() else _SEPARATORS)
        for number, row in enumerate(
            islice(
                csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True),
                _ROWS_BEFORE_HEADER,
            ),
            1,
        )
        if any(cell.strip() for cell in row)
    ]
    rows.sort(key=lambda entry: (entry[0], -len(entry[2])))
    for number, separator, cells in rows:
        for name in wanted:
            positions = [position for position, cell in enumerate(cells) if normalise(cell) == name]
            if len(positions) > 1:
                raise FileError(path, f"two columns are called {cells[positions[0]]!r}. Rename one.", number)
            if positions:
                return separator, number, cells, positions[0]
    header = next((cells for _, _, cells in rows if sum(map(bool, cells)) > 1), rows[0][2] if rows else [])
    columns = ", ".join(cell[:40] for cell in header[:20] if cell)
    problem = f"there is no column {column!r}" if column else "say which column holds the text with --text-column"
    raise FileError(path, f"{problem}. The columns are: {columns}.")
