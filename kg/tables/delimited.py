"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from kg.encodings import BOM
from kg.errors import ContentError
from kg.files import MAX_BYTES
from kg.tables.table import ROWS_BEFORE_HEADER, Row, RowEdits, Score, Table, find_header, padded

_SEPARATORS = ",;\t|"
# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe precedes it.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)'*\s*[=+\-@]")  # a negative number is none

csv.field_size_limit(MAX_BYTES - 1)


def is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell))


def _as_text(row: Row) -> Row:
    return [f"'{cell}" if is_formula(cell) else cell for cell in row]


def write_delimited(rows: Iterable[Row], separator: str, ending: str = "\n") -> str:
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator=ending)
    writer.writerows(map(_as_text, rows))
    return output.getvalue()


def read_delimited(text: str, extension: str, score: Score, missing_message: str, separator: str = "") -> Table:
    """`missing_message` is for when no row suits as the header. That row tells the separator, unless one is given."""
    lines = io.StringIO(text, newline="").readlines()
    readings = {
        separator: islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), ROWS_BEFORE_HEADER)
        for separator in separator or ("\t" + _SEPARATORS if extension == ".tsv" else _SEPARATORS)
    }
    separator, header_row, header = find_header(readings, score, missing_message)
    # TSV is often written without any quoting, and then a quotation mark is only text.
    quoting: Any = csv.QUOTE_NONE if separator == "\t" and not _is_quoted_tsv(lines) else csv.QUOTE_MINIMAL
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True)
    above, rows, records, line = {}, {}, {}, 0
    try:
        for number, row in enumerate(reader, 1):
            cells = [cell[1:] if cell[:1] == "'" and is_formula(cell) else cell for cell in map(str.strip, row)]
            header = cells if number == header_row else header  # now read with the right quoting
            if number > header_row and any(cells[len(header) :]):
                problem = f"the row has {len(row)} cells and the header {len(header)}."
                raise ContentError(f"{problem} Quote cells that hold {separator!r}.", line + 1)
            if number > header_row and any(cells):
                rows[number] = padded(cells[: len(header)], len(header))
            if number < header_row and any(cells) and not cells[0].startswith("sep="):  # that is Excel's hint
                above[number] = cells
            records[number], line = slice(line, reader.line_num), reader.line_num
    except csv.Error as error:
        raise ContentError(f"the table is cut off or its quotes do not match ({error}).", line + 1) from error

    def edited(edits: RowEdits, data: bytes, encoding: str, following: Mapping[int, int]) -> bytes:
        ending, (mark, saved) = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n", _saved_lines(data, lines, encoding)
        output, is_open = [mark], False
        for number in sorted(records.keys() | edits.keys(), key=lambda number: (following.get(number, number), number)):
            if number not in edits:
                output += saved[records[number]]
                is_open = not lines[records[number]][-1].endswith(("\n", "\r"))
            elif row := edits[number]:
                before = "".join(lines[records.get(number, slice(0))])
                read = header if number == header_row else rows.get(number, [])
                record = _respelt(before, read, row, separator, is_quoted=quoting != csv.QUOTE_NONE)
                output.append((ending * is_open + record + ending).encode(encoding))
                is_open = False
        return b"".join(output)

    reserved = "\t\r\n" if quoting == csv.QUOTE_NONE else ""
    return Table(header_row, header, rows, len(records), above, edited, reserved=reserved)


def _respelt(record: str, read: Row, row: Row, separator: str, *, is_quoted: bool) -> str:
    """The record with the cells of `row`. Those that are as they were `read` keep their quotes, spaces and formulas."""
    mark, quoted = re.escape(separator), ' *"(?:[^"]|"")*+"|' * is_quoted
    spelt = re.findall(rf"({quoted}[^{mark}]*){mark}", record.rstrip("\r\n") + separator)

    def new(cell: str) -> str:
        return write_delimited([[cell]], separator, "\r\n")[:-2] if is_quoted and cell else _as_text([cell])[0]

    known = min(len(spelt), len(read))
    return separator.join(spelt[at] if at < known and cell == read[at] else new(cell) for at, cell in enumerate(row))


def _saved_lines(data: bytes, lines: list[str], encoding: str) -> tuple[bytes, list[bytes]]:
    """The byte order mark, and each line's bytes. Shift-JIS, for one, has two ways to write some characters."""
    if not encoding.startswith("utf"):
        return b"", data.splitlines(keepends=True)
    mark = BOM.encode(encoding)
    return mark * data.startswith(mark), [line.encode(encoding) for line in lines]


def _is_quoted_tsv(lines: list[str]) -> bool:
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "end of data" in str(error) and not lines[-1].endswith("\n")  # cut off inside a quoted cell
    return True
