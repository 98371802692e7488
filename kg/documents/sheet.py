"""Users' tables, which may have one column only, or no header."""

import csv
import io
from itertools import islice
from zipfile import BadZipFile

from kg.documents.limits import check_archive
from kg.errors import ContentError
from kg.tables.delimited import read_delimited
from kg.tables.table import ROWS_BEFORE_HEADER, Row, Score, Table
from kg.tables.workbook import DAMAGED, read_workbook

_NO_SEPARATOR = "\0"  # which no text holds
_SAMPLE_ROWS = 200


def read_table(content: bytes | str, kind: str, score: Score, lack: str) -> Table:
    """`content` is a workbook, or the text of any other table."""
    if isinstance(content, str):
        return read_delimited(content, kind, score, lack)
    try:
        check_archive(content)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise ContentError(DAMAGED) from error
    return read_workbook(content, score, lack)


def filled_rows(content: bytes | str, kind: str, score: Score) -> tuple[dict[int, Row], list[str]]:
    """By number, and sentences on what is not read. `score` tells the separator or the sheet by a header, if any."""
    if isinstance(content, bytes):
        table = read_table(content, kind, lambda row: 1 + score(row), "the workbook is empty")
        return {**table.above, table.header_row: table.header, **table.rows}, table.warnings
    lines = io.StringIO(content, newline="").readlines()
    if lines and lines[0].rstrip("\r\n")[:-1] == "sep=":  # Excel's hint
        lines[0] = "\n"
    separator = _separator(lines, "\t" if kind in (".txt", "") else "\t;,|", score)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line = {}, 0
    for number, cells in enumerate(reader, 1):
        record = "".join(lines[line : reader.line_num])
        if record.count('"') % 2 and (reader.line_num > line + 1 or record.startswith('"')):
            raise ContentError("the table is cut off or its quotes do not match.", line + 1)
        if separator == _NO_SEPARATOR and not record.rstrip().endswith('"'):
            cells = [record]  # a quotation mark at its start is only text
        if any(cell.strip(" \t\r\n,;") for cell in cells):
            rows[number] = [cell.strip() for cell in cells]
        line = reader.line_num
    return rows, []


def _separator(lines: list[str], candidates: str, score: Score) -> str:
    """Where commas divide numbers, a spreadsheet saves "carcinoma, renal" in a single column without quotes."""
    readings = {
        separator: [row for row in islice(csv.reader(lines, delimiter=separator), _SAMPLE_ROWS) if row]
        for separator in candidates
    }
    for separator, rows in readings.items():
        if any(len(row) > 1 and score([cell.strip() for cell in row]) for row in rows[:ROWS_BEFORE_HEADER]):
            return separator
    for separator, rows in readings.items():
        divided = sum(len(row) > 1 and (separator == "\t" or not row[1].startswith(" ")) for row in rows)
        if divided > (0 if separator == "\t" else len(rows) / 2):
            return separator
    return _NO_SEPARATOR
