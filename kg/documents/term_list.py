"""Lists of terms: one a line, or a column of a table."""

import re
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from kg.documents.limits import MAX_UNPACKED_BYTES
from kg.documents.prose import one_line
from kg.documents.sheet import filled_rows
from kg.errors import ContentError, FileError, naming
from kg.files import decode_text, extension, read_bytes, unpack
from kg.model.names import normalise
from kg.tables.table import ROWS_BEFORE_HEADER, SPREADSHEET_ERRORS, Row, lacking
from kg.tables.workbook import is_workbook

MAX_TERM_CHARACTERS = 500
_SURE_HEADINGS = ["term", "terms", "new term", "new terms", "candidate term", "preferred term", "term name"]
# In the midst of a list these are terms.
_HEADINGS = [*_SURE_HEADINGS, *"label,labels,preferred label,preflabel,name,names,concept,keyword,keywords".split(",")]
_BESIDE = set("id,iri,uri,no,code,count,frequency,definition,description,note,notes,comment,comments,source".split(","))
_NO_TERM = re.compile(r"[\W\d]*|[A-Za-z]+[:_-]?\d+|https?://\S+")  # a number, date or ID
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class ListedTerm:
    text: str
    line: int  # or the row, as a spreadsheet numbers it


def read_terms(path: Path, column: str | None = None) -> list[ListedTerm]:
    """In the order of the file. Of terms that differ only in case, the first is kept."""
    kind = extension(path)
    data = unpack(read_bytes(path), path, MAX_UNPACKED_BYTES)
    terms: dict[str, ListedTerm] = {}
    with naming(path):
        is_table = column or is_workbook(data, kind) or kind in (".csv", ".tsv")
        cells = _column(data, kind, column) if is_table else _lines(data)
        for line, cell in cells.items():
            if any(map(str.isalnum, text := _checked(cell, line))):
                terms.setdefault(text.casefold(), ListedTerm(text, line))
    if not terms:
        raise FileError(path, "it holds no terms.")
    return list(terms.values())


def _lines(data: bytes) -> dict[int, str]:
    lines = enumerate(StringIO(decode_text(data)[0].removesuffix("\x1a"), newline=None), 1)
    filled = {number: line.strip(" \t\n") for number, line in lines if line.strip()}
    if any("\t" in line for line in filled.values()):  # a spreadsheet's "text" format
        return _column(data, ".txt", None)
    texts = {
        n: line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line for n, line in filled.items()
    }
    header = next((number for number in list(texts)[:2] if normalise(texts[number]) in ("term", "terms")), 0)
    return {number: text for number, text in texts.items() if number > header}


def _column(data: bytes, kind: str, column: str | None) -> dict[int, str]:
    headings = [normalise(column)] if column else _HEADINGS

    def position(row: Row) -> int | None:
        cells = [normalise(cell[:200]) for cell in row]
        return next((cells.index(heading) for heading in headings if heading in cells), None)

    def is_sure_header(row: Row) -> bool:
        place = position(row)
        return place is not None and bool(column or sum(map(bool, row)) > 1 or normalise(row[place]) in _SURE_HEADINGS)

    rows = filled_rows(data, kind, is_sure_header)
    if not rows:
        return {}
    numbers = list(rows)
    start = numbers[1] if _has_title(rows) else numbers[0]
    header = next((number for number in numbers[:ROWS_BEFORE_HEADER] if is_sure_header(rows[number])), start)
    place = position(rows[header])
    if place is None and column:
        raise lacking(f"there is no column {column!r}", rows[start])
    if place is None:
        place, has_header = _unnamed_column([rows[number] for number in numbers if number >= start])
        header -= not has_header
    cells = {number: row[place] for number, row in rows.items() if number > header and place < len(row)}
    return {number: cell for number, cell in cells.items() if rows[number] != rows.get(header)}


def _has_title(rows: dict[int, Row]) -> bool:
    """A lone cell above the only empty row, or above a header."""
    numbers = list(rows)
    if len(numbers) < 3 or sum(map(bool, rows[numbers[0]])) > 1:
        return False
    below = {normalise(cell) for cell in rows[numbers[1]] if cell}
    is_set_apart = numbers[1] > numbers[0] + 1 and numbers[-1] - numbers[1] == len(numbers) - 2
    is_phrase = len("".join(rows[numbers[0]]).split()) > 1
    is_above_header = not below.isdisjoint(_BESIDE) if len(below) > 1 else not below.isdisjoint(_HEADINGS)
    return (is_above_header and (is_phrase or len(below) > 1 or is_set_apart)) or (is_set_apart and is_phrase)


def _unnamed_column(rows: list[Row]) -> tuple[int, bool]:
    """The first column of words, and whether the first row is a header, as its other headings tell."""
    worded = [
        place
        for place in range(max(map(len, rows)))
        if (cells := [row[place] for row in rows if place < len(row) and row[place]])
        and sum(not _NO_TERM.fullmatch(cell) for cell in cells) > len(cells) / 2
    ]
    below = {cell for row in rows[1:] for cell in row}
    beside = {place for place, cell in enumerate(rows[0]) if normalise(cell) in _BESIDE and cell not in below}
    if not beside or sum(map(bool, rows[0])) == 1:
        return next(iter(worded), 0), False
    if len(others := set(worded) - beside) != 1:
        raise lacking("call the column of terms 'term'", rows[0])
    return others.pop(), True


def _checked(cell: str, line: int) -> str:
    if control := _CONTROL.search(cell):
        raise ContentError(f"{cell[:40]!r} holds the control character U+{ord(control[0]):04X}. Remove it.", line)
    if len(cell) > MAX_TERM_CHARACTERS:
        problem = f"the term {cell[:40]!r}… is longer than the limit of {MAX_TERM_CHARACTERS} characters."
        raise ContentError(f"{problem} Put one term on each line.", line)
    if cell in SPREADSHEET_ERRORS:
        raise ContentError(f"{cell} is a spreadsheet's error, and no term. Correct the cell.", line)
    return one_line(cell).rstrip(",; ")
