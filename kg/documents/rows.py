"""Tables with a document in each row."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.prose import Paragraph, compose, legible
from kg.documents.sheet import filled_rows, read_table
from kg.errors import ContentError, Hint, MissingColumnError
from kg.model.names import normalise
from kg.progress import Progress
from kg.tables.table import Row, Score, ambiguous_header, follows_data, is_total, missing_column, rows_left_out

_USUAL_COLUMNS = ["text", "abstract", "abstract note", "full text"]
_TITLES = ("title", "article title", "document title")
_IDENTIFIERS = {"pmid": "pmid", "pubmed id": "pmid", "doi": "doi"}
_NO_TEXT_COLUMN = "it is not clear which column holds the text"
_NO_LABEL_COLUMN = "it is not clear which column holds the class"


def read_rows(content: bytes | str, kind: str, name: str, column: str | None, progress: Progress) -> Iterator[Document]:
    return (document for document, _ in labelled_rows(content, kind, name, column, (), progress))


def read_json_lines(text: str, name: str, column: str | None) -> Iterator[Document]:
    return (document for document, _ in labelled_json_lines(text, name, column, ()))


def labelled_rows(
    content: bytes | str, kind: str, name: str, column: str | None, label_headings: Sequence[str], progress: Progress
) -> Iterator[tuple[Document, str]]:
    """Each with its cell under the first of these headings that the table has. It must have one, if any is given."""
    wanted = _wanted(column)

    def score(row: Row) -> int:
        return any(len(cell) < 200 and normalise(cell) in wanted for cell in row)

    try:
        table = read_table(content, kind, score, f"there is no column {column!r}" if column else _NO_TEXT_COLUMN)
    except ContentError as error:
        if isinstance(error, MissingColumnError) and not column:
            error.hint = Hint.TEXT_COLUMN
        texts = _only_column(filled_rows(content, kind, score)[0], score, is_named=bool(column))
        if texts is None or label_headings:
            raise
        yield from ((_document(f"{name}, row {number}", text, {}), "") for number, text in texts.items())
        return
    position = next(found for heading in wanted if (found := table.position(heading)) is not None)
    beside = {h: p for h in (*_TITLES, *_IDENTIFIERS) if (p := table.position(h)) is not None}
    if (label := table.position(*label_headings)) is None and label_headings:
        raise missing_column(_NO_LABEL_COLUMN, table.header, Hint.LABEL_COLUMN)
    if not beside and label is None and follows_data(table.above, table.header_row, table.header):
        raise ambiguous_header(table.header_row, table.header, f"If it is none, {_NO_TEXT_COLUMN}.", Hint.TEXT_COLUMN)
    totals = {number: row for number, row in table.rows.items() if is_total(row) and row[position]}
    for warning in (*table.warnings, *rows_left_out(totals, "a total")):
        progress.warn(f"{name}: {warning}")
    for number, cells in table.rows.items():
        if cells[position] not in ("", table.header[position]) and number not in totals:
            fields = {heading: cells[place] for heading, place in beside.items()}
            yield _document(f"{name}, row {number}", cells[position], fields), "" if label is None else cells[label]


def labelled_json_lines(
    text: str, name: str, column: str | None, label_headings: Sequence[str]
) -> Iterator[tuple[Document, str]]:
    keys: dict[str, str] = {}
    wanted, has_text = _wanted(column), False
    for number, record in _records(text):
        keys |= {key: normalise(key) for key in record if key not in keys}
        fields = {keys[key]: value for key, value in record.items() if value not in (None, "")}
        heading = next((heading for heading in wanted if heading in fields), None)
        if not column and len(record) == len(keys) == 1:
            heading = next(iter(fields), None)
        if heading is None:
            continue
        if not isinstance(body := fields[heading], str):
            raise ContentError(
                f"the field {heading!r} is not a string, so another must hold the text.", number, hint=Hint.TEXT_COLUMN
            )
        has_text = True
        beside = {key: str(value) for key, value in fields.items() if isinstance(value, str | int | float)}
        yield (
            _document(f"{name}, line {number}", body, beside),
            next((beside[h] for h in label_headings if h in beside), ""),
        )
    if not has_text and set(wanted).isdisjoint(keys.values()):
        if column:
            raise missing_column(f"there is no column {column!r}", list(keys))
        raise missing_column(_NO_TEXT_COLUMN, list(keys), Hint.TEXT_COLUMN)
    if label_headings and set(label_headings).isdisjoint(keys.values()):
        raise missing_column(_NO_LABEL_COLUMN, list(keys), Hint.LABEL_COLUMN)


def _records(text: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(StringIO(text, newline=None), 1):
        try:
            record = json.loads(line, strict=False) if line.strip() else {}
        except RecursionError as error:
            raise ContentError("the JSON is nested too deeply.", number) from error
        except ValueError as error:
            raise ContentError("the JSON is cut off or malformed. Each line must hold one object.", number) from error
        if not isinstance(record, dict):
            raise ContentError('each line must hold one object, such as {"text": "…"}.', number)
        yield number, record


def _wanted(column: str | None) -> list[str]:
    return [normalise(column)] if column else _USUAL_COLUMNS


def _only_column(rows: dict[int, Row], score: Score, is_named: bool) -> dict[int, str] | None:
    """The texts of a table with one column. Its first cell is a heading unless it reads as a text."""
    if len({position for row in rows.values() for position, cell in enumerate(row) if cell}) != 1:
        return None
    texts = {number: "".join(row) for number, row in rows.items()}
    header = next((number for number, row in rows.items() if score(row)), None)
    if header is None and is_named:
        return None
    first = next(iter(texts))
    header = header or (first if re.fullmatch(r"\S+( \S+){0,2}(?<![.?!])", texts[first]) else 0)
    return {number: text for number, text in texts.items() if number > header}


def _document(name: str, text: str, fields: Mapping[str, str]) -> Document:
    title = next((fields[heading] for heading in _TITLES if fields.get(heading)), "")
    citations = [citation_of(kind, fields.get(heading, "")) for heading, kind in _IDENTIFIERS.items()]
    return compose(name, [Paragraph(legible(text).strip())], title, citations, is_row=True)
