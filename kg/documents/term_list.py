"""Lists of terms: one a line, or a column of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import StringIO
from pathlib import Path

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.limits import MAX_UNPACKED_BYTES
from kg.documents.prose import one_line
from kg.documents.sheet import filled_rows
from kg.encodings import sheet_of
from kg.errors import ContentError, FileError, naming
from kg.files import extension, read_bytes, unpack
from kg.model.names import normalise
from kg.model.proposal import Evidence
from kg.progress import SILENT, Progress
from kg.tables.table import (
    ROWS_BEFORE_HEADER,
    SPREADSHEET_ERRORS,
    Row,
    follows_data,
    is_total,
    missing_column,
    rows_left_out,
)

MAX_TERM_CHARACTERS, MAX_DEFINITION_CHARACTERS = 500, 10_000
_SURE_HEADINGS = ["term", "terms", "new term", "new terms", "candidate term", "preferred term", "term name"]
# In the midst of a list these are terms.
_HEADINGS = [*_SURE_HEADINGS, *"label,labels,preferred label,preflabel,name,names,concept,keyword,keywords".split(",")]
_BESIDE = set("id,iri,uri,no,code,count,frequency,definition,description,note,notes,comment,comments,source".split(","))
_DEFINITIONS = ["definition", "definitions", "def", "text definition", "meaning", "description"]
_REFERENCES = {"reference", "references", "ref", "refs", "citation", "citations", "definition source", "pmid", "doi"}
_REFERENCES |= {"source", "sources", "xref", "xrefs", "pmids", "dois", "definition reference", "definition references"}
_BESIDE |= {*_DEFINITIONS, *_REFERENCES}
_Cells = tuple[str, str, list[str]]  # of a term, of its definition, and of its references
_IDENTIFIER = re.compile(r"[A-Za-z][\w.-]*:\S+|\d{5,9}|10\.\d+/\S+")
_REMARK = re.compile(r"\s*(?:\([^()]*\)|\[[^][]*\]|@[\w-]+|[*:])\s*$")
_NO_TERM = re.compile(r"[\W\d]*|[A-Za-z]+[:_-]?\d+|https?://\S+")  # a number, date or ID
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class ListedTerm:
    """A term from a user's list, with its place in the file."""

    text: str
    line: int  # or the row, as a spreadsheet numbers it
    definition: str = ""
    references: tuple[str, ...] = ()  # of the definition

    @property
    def quote(self) -> str:
        return f"{self.text}: {self.definition}" if self.definition else self.text

    def evidence_in(self, document: Document) -> Evidence:
        """`document` is its list."""
        return Evidence(document.name, document.digest, self.quote, ((0, len(self.text)),))


def read_terms(
    path: Path, column: str | None = None, progress: Progress = SILENT, encoding: str | None = None
) -> list[ListedTerm]:
    """In the order of the file. Of terms that differ only in case, the first is kept, with the first definition."""
    kind = extension(path)
    terms: dict[str, ListedTerm] = {}
    with naming(path):
        content = sheet_of(unpack(read_bytes(path), path, MAX_UNPACKED_BYTES), path.name, kind, encoding, progress)
        is_table = column or kind in (".csv", ".tsv")
        # A spreadsheet's "text" format has tabs.
        if isinstance(content, bytes) or is_table or re.search(r"\S *\t[ \t]*\S", content):
            cells, warnings = _column(content, kind if is_table else ".txt", column)
        else:
            cells, warnings = _terms_in(_lines(content), ["term", "terms"], None)
        for line, (cell, definition, cited) in cells.items():
            if _is_filled(text := _checked(cell, line)):
                term = ListedTerm(text, line, _definition(definition, line), _references(cited, line))
                first = terms.setdefault(text.casefold(), term)
                terms[text.casefold()] = first if first.definition else replace(term, text=first.text, line=first.line)
        if undefined := sum(bool(term.references and not term.definition) for term in terms.values()):
            warnings.append(
                f"A reference is the source of a definition. Terms that have only a reference: {undefined:,}."
            )
    if not terms:
        raise FileError(path, "it holds no terms.")
    for warning in warnings:
        progress.warn(f"{path.name}: {warning}")
    return list(terms.values())


def as_document(name: str, terms: Sequence[ListedTerm]) -> Document:
    """The list as the proposals cite it."""
    return Document(name, "\n".join(term.quote for term in terms))


def _lines(text: str) -> dict[int, Row]:
    lines = enumerate(StringIO(text.removesuffix("\x1a"), newline=None), 1)
    filled = {number: line.strip(" \t\n") for number, line in lines if line.strip()}
    return {
        number: [line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line]
        for number, line in filled.items()
    }


def _column(content: bytes | str, kind: str, column: str | None) -> tuple[dict[int, _Cells], list[str]]:
    headings = [normalise(column)] if column else _HEADINGS
    rows, unread = filled_rows(content, kind, partial(_is_sure_header, headings=headings, column=column))
    cells, warnings = _terms_in(rows, headings, column)
    return cells, unread + warnings


def _position(row: Row, headings: list[str]) -> int | None:
    cells = [normalise(cell[:200]) for cell in row]
    return next((cells.index(heading) for heading in headings if heading in cells), None)


def _is_sure_header(row: Row, headings: list[str], column: str | None) -> bool:
    place = _position(row, headings)
    return place is not None and bool(column or sum(map(bool, row)) > 1 or normalise(row[place]) in _SURE_HEADINGS)


def _terms_in(rows: dict[int, Row], headings: list[str], column: str | None) -> tuple[dict[int, _Cells], list[str]]:
    """The cells, and sentences on the rows that are left out."""
    if not (numbers := list(rows)):
        return {}, []

    def above(number: int) -> dict[int, Row]:
        return {other: rows[other] for other in numbers[:ROWS_BEFORE_HEADER] if other < number}

    def is_header(number: int) -> bool:
        row = rows[number]
        is_beyond_doubt = column or not _BESIDE.isdisjoint(map(normalise, row))
        return _is_sure_header(row, headings, column) and bool(
            is_beyond_doubt or not follows_data(above(number), number, row)
        )

    # A title such as "New terms" could be a header too, but has no definitions beside it.
    headers = list(filter(is_header, numbers[:ROWS_BEFORE_HEADER]))
    header = max(headers, key=lambda number: _position(rows[number], _DEFINITIONS) is not None, default=None)
    start = header or (numbers[1] if headings is _HEADINGS and _has_title(rows) else numbers[0])
    place, has_header = _position(rows[start], headings), True
    if place is None and column:
        raise missing_column(f"there is no column {column!r}", rows[numbers[_has_title(rows)]])
    if place is None:
        place, has_header = _unnamed_column([rows[number] for number in numbers if number >= start])
    body = {number: row for number, row in rows.items() if number >= start + has_header and place < len(row)}
    repeats = {number: row for number, row in body.items() if has_header and row == rows[start]}
    totals = {number: row for number, row in body.items() if is_total(row) and number == numbers[-1]}
    warnings = (
        rows_left_out(above(start), "a title") + rows_left_out(repeats, "a header") + rows_left_out(totals, "a total")
    )
    # "Definition (EN)" and "Source(s)" are such headings too.
    header_row = [_REMARK.sub("", cell[:200]) * (has_header and at != place) for at, cell in enumerate(rows[start])]
    defining = _position(header_row, _DEFINITIONS)
    citing = [at for at, cell in enumerate(header_row) if normalise(cell[:200]) in _REFERENCES]
    width = max(at + 1 for at, cell in enumerate(rows[start]) if cell)
    if defining is not None and (wide := next((number for number, row in body.items() if any(row[width:])), None)):
        problem = "this row has more cells than the header. Put quotation marks around a text that has the separator."
        raise ContentError(problem, wide)
    return {
        number: (
            row[place],
            "".join(row[defining : defining + 1]) if defining is not None else "",
            [row[at] for at in citing if at < len(row)],
        )
        for number, row in body.items()
        if number not in repeats and number not in totals
    }, warnings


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
        raise missing_column("call the column of terms 'term'", rows[0])
    return others.pop(), True


def _is_filled(text: str) -> bool:
    return any(map(str.isalnum, text)) and text.upper() != "N/A"


def _definition(cell: str, line: int) -> str:
    text = _checked(cell, line, "definition", MAX_DEFINITION_CHARACTERS)
    return text if _is_filled(text) else ""


def _references(cells: list[str], line: int) -> tuple[str, ...]:
    """PMIDs and DOIs get one spelling. A comma or a space divides identifiers, but not an author's name and year."""
    found: list[str] = []
    for part in (part for cell in cells for part in re.split(r"[|\n]|;(?:\s|(?=[A-Za-z]+:|\d{5,9}\b))", cell)):
        text = _checked(part, line, "reference")
        pieces = re.split(r",\s*|\s+", re.sub(r"(?i)(?<![/.])\b(PMID|DOI)\b ?:? ?(?=\d)", r"\1:", text))
        is_one = _spelt(text) != text or not all(map(_IDENTIFIER.fullmatch, pieces))
        found += [text] if is_one else pieces
    return tuple(dict.fromkeys(map(_spelt, filter(_is_filled, found))))


def _spelt(reference: str) -> str:
    pubmed = re.fullmatch(r"https?://(?:pubmed\.|www\.)?ncbi\.nlm\.nih\.gov/(?:pubmed/)?(\d+)/?", reference)
    is_year = len(reference) <= 4
    pmid = "" if is_year else citation_of("pmid", pubmed[1] if pubmed else reference)
    return pmid or citation_of("doi", reference) or reference


def _checked(cell: str, line: int, what: str = "term", limit: int = MAX_TERM_CHARACTERS) -> str:
    if control := _CONTROL.search(cell):
        raise ContentError(f"{cell[:40]!r} holds the control character U+{ord(control[0]):04X}. Remove it.", line)
    if len(cell) > limit:
        problem = f"the {what} {cell[:40]!r}… is longer than the limit of {limit:,} characters."
        raise ContentError(problem + " Put one term on each line." * (what == "term"), line)
    if cell in SPREADSHEET_ERRORS:
        raise ContentError(f"{cell} is a spreadsheet's error, and no {what}. Correct the cell.", line)
    return one_line(cell).rstrip(",; ")
