"""A term table as axioms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rapidfuzz import process

from kg.encodings import decode_text, is_workbook
from kg.errors import ContentError
from kg.formats.parsed import Parsed
from kg.formats.repairs import at_most
from kg.formats.table import columns
from kg.formats.table.columns import HEADINGS, NAMESPACE, REFERENCES, SINGLE, Lists
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, instances
from kg.model.declarations import missing_declarations
from kg.model.id_patterns import local_name_for
from kg.model.names import normalise
from kg.tables.delimited import read_delimited
from kg.tables.table import (
    SPREADSHEET_ERRORS,
    Row,
    ambiguous_header,
    follows_data,
    is_total,
    rows_left_out,
)
from kg.tables.workbook import read_workbook

_NO_CONCEPT = {"", "0", "none", "null", "n a", "na", "root", "top", "thing", "owl thing"}  # unless a row is called so
_TEXTS = ("definition", "synonyms", "change notes", columns.MATCHES)


class TermTable:
    """A spreadsheet with a row for each concept, read as axioms."""

    def __init__(self, content: bytes, extension: str, encoding: str | None = None) -> None:
        if is_workbook(content, extension):
            self.table, self.encoding = (
                read_workbook(content, columns.suits_as_header, columns.NO_LABEL_COLUMN),
                "utf-8",
            )
        else:
            text, self.encoding = decoded = decode_text(content, encoding)
            self.table = read_delimited(text, extension, columns.suits_as_header, columns.NO_LABEL_COLUMN)
        self.positions = {column: found for column in HEADINGS if (found := self._find(column))}
        self.lists = {column: Lists.of(self._cells(column)) for column in HEADINGS}
        self.subjects: dict[int, str] = {}  # by row number
        self.labels: dict[str, str] = {}
        self._identified: dict[str, set[str]] = defaultdict(set)
        self._labelled: dict[str, set[str]] = defaultdict(set)
        self._warnings = [*self.table.warnings, *rows_left_out(self.table.above, "a title")]
        self._warnings += (
            [decoded.warning("Import it again, and name its encoding.")] if self.encoding != "utf-8" else []
        )
        totals = self._totals()
        for number, row in self.table.rows.items():
            if number in totals:
                continue
            self._refuse_faulty_cells(number, row)
            identifier, label = self._single(row, "id"), " ".join(self._single(row, "label").split())
            if sum(map(bool, row)) == 1 and not label:
                self._warnings.append(f"row {number} has one cell and no label, so it is taken for a remark.")
            elif self._is_heading(row):
                self._warnings += rows_left_out({number: row}, "a header")
            else:
                self._add(number, identifier, label)
        self._warnings += rows_left_out(totals, "a total")

    def parsed(self) -> Parsed:
        axioms = [Axiom(iri, v.TYPE, v.CLASS) for iri in self.subjects.values()]
        for number, iri in self.subjects.items():
            row = self.table.rows[number]
            for column in (column for column in self.positions if column in columns.STATING):
                meant = (
                    value for place in self.positions[column] for _, value in self.values(row[place], column, number)
                )
                axioms += [columns.axiom_of(iri, column, value) for value in meant]
            if columns.truth_of(self._single(row, "obsolete")):
                axioms.append(Axiom(iri, v.DEPRECATED, TRUE))
        filled = {place for row in self.table.rows.values() for place, cell in enumerate(row) if cell}
        unread = sorted(filled.difference(*self.positions.values()))
        if listing := ", ".join(repr(self.table.header[place]) for place in unread):
            self._warnings.insert(0, f"these columns are not read, and are kept for export: {listing}.")
        if blank := sorted({cell for c in _TEXTS for cell in self._cells(c) if self.lists[c].is_blank(cell)}):
            self._warnings.append(f"these stand for no value, and are not read: {', '.join(map(repr, blank))}.")
        conventions = {"provenance": "notes" if "change notes" in self.positions else "none"}
        if "id" not in self.positions:
            conventions |= {"id_prefix": NAMESPACE, "id_style": "label"}
        return Parsed(
            list(dict.fromkeys(axioms)),
            {"": NAMESPACE} if any(iri.startswith(NAMESPACE) for iri in self.labels) else {},
            at_most(self._warnings, "rows have such faults."),
            implied=missing_declarations(axioms, instances(axioms, v.CLASS), obo=False),
            complete=len(self.subjects) == len(self.table.rows) and not unread and not self.table.warnings,
            conventions=conventions,
            encoding=self.encoding,
            ambiguity=next(self._ambiguities(), ""),
        )

    def values(self, cell: str, column: str, number: int) -> Iterator[tuple[str, str]]:
        """Each value of a cell as it is written, and as it is meant."""
        if column in _TEXTS and self.lists[column].is_blank(cell):
            return
        if column in SINGLE:
            if cell:
                yield cell, " ".join(cell.split()) if column == "label" else cell.replace("\r\n", "\n")
            return
        for value in self.lists[column].split(cell):
            if column == columns.MATCHES:
                yield value, self._foreign(value, number)
            elif column not in REFERENCES:
                yield value, value
            elif not self.candidates(value) and all(map(self.candidates, parts := value.split(","))):
                yield from ((part.strip(), self._resolve(part.strip(), number)) for part in parts)
            elif self.candidates(value) or normalise(value) not in _NO_CONCEPT:
                yield value, self._resolve(value, number)

    def candidates(self, reference: str) -> set[str]:
        """The concepts that have this ID or else this label, by preference in the same letter case."""
        keys = (reference.strip(), reference.strip().casefold())
        found = (names[key] for key in keys for names in (self._identified, self._labelled) if key in names)
        return next(found, set())

    def _find(self, column: str) -> list[int]:
        """A list may spread over several columns. Of two that could hold a single value, the plainer heading wins."""
        if column not in SINGLE:
            return [place for place, cell in enumerate(self.table.header) if columns.column_of(cell) == column]
        return [place for heading in HEADINGS[column] if (place := self.table.position(heading)) is not None][:1]

    def _cells(self, column: str) -> Iterator[str]:
        return (row[place] for row in self.table.rows.values() for place in self.positions.get(column, ()))

    def _single(self, row: Row, column: str) -> str:
        return row[self.positions[column][0]] if column in self.positions else ""

    def _is_heading(self, row: Row) -> bool:
        """The header again, or the second row of a ROBOT template."""
        is_template = self._single(row, "id") == "ID" and re.match(r"LABEL$|AL? \S+:", self._single(row, "label"))
        return row == self.table.header or bool(is_template)

    def _totals(self) -> dict[int, Row]:
        """A row that others refer to is a concept, whatever it is called."""
        found = {number: row for number, row in self.table.rows.items() if is_total(row)}
        cells = (self.lists[column].split(cell) for column in REFERENCES for cell in self._cells(column))
        referred = {value.casefold() for values in cells for value in values} if found else set()
        return {number: row for number, row in found.items() if next(filter(None, row)).casefold() not in referred}

    def _ambiguities(self) -> Iterator[str]:
        """Where the table could be meant in another way than it is read."""
        table, first_rows = self.table, dict[str, int]()
        is_sure = len(self.positions) > 2 or "id" in self.positions
        if not is_sure and follows_data(table.above, table.header_row, table.header):
            advice = "Put a header with a column “label” on top, and an empty row below any title."
            yield ambiguous_header(table.header_row, table.header, advice).problem
        for number, iri in self.subjects.items():
            row, first = table.rows[number], first_rows.setdefault(iri, number)
            label, mark = self._single(row, "label"), self._single(row, "obsolete")
            if "id" not in self.positions and table.rows[first] != row:
                advice = "If they are two concepts, add a column “id”. If they are one, join the rows"
                yield f"rows {first} and {number} are both called “{label}”. {advice}, as in “a; b”."
            if columns.truth_of(mark) is None:
                heading = self._single(table.header, "obsolete")
                yield f"row {number}: “{mark[:40]}” under {heading!r} is neither yes nor no. Write true or false."
            if re.search(r"[,;\t].*[\r\n].*[,;\t]", f"{self._single(row, 'id')} {label}"[:1000]):
                yield f"row {number} runs into the next, as a quotation mark is not closed: “{label[:40]}”."

    def _refuse_faulty_cells(self, number: int, row: Row) -> None:
        for place in (place for places in self.positions.values() for place in places):
            fault = f"holds the error {row[place]}" if row[place] in SPREADSHEET_ERRORS else None
            if fault := self.table.cell_problems.get((number, place), fault):
                raise ContentError(f"row {number}: the cell under {self.table.header[place]!r} {fault}.")

    def _add(self, number: int, identifier: str, label: str) -> None:
        if not (identifier if "id" in self.positions else label):
            raise ContentError(f"row {number} has no {'id' if 'id' in self.positions else 'label'}.")
        try:
            iri = columns.iri_of(identifier) if identifier else NAMESPACE + local_name_for(label, "label")
        except ValueError as error:
            raise ContentError(f"row {number}: “{identifier}” is no usable id.") from error
        known = self.labels.get(iri)
        if known and label and known != label:
            raise ContentError(f"row {number}: “{label}” would have the same id as “{known}”. Give each its own.")
        self.subjects[number], self.labels[iri] = iri, known or label
        for names, name in ((self._identified, identifier), (self._identified, iri), (self._labelled, label)):
            for key in {name, name.casefold()} - {""}:
                names[key].add(iri)

    def _foreign(self, reference: str, number: int) -> str:
        with suppress(ValueError):
            if columns.is_match(reference):
                return columns.iri_of(reference)
        raise ContentError(f"row {number}: the exact match “{reference}” is no IRI or CURIE.")

    def _resolve(self, reference: str, number: int) -> str:
        found = self.candidates(reference)
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise ContentError(f"row {number}: “{reference}” is the label of {len(found)} rows. Give the id.")
        with suppress(ValueError):
            if " " not in reference and not (iri := columns.iri_of(reference)).startswith(NAMESPACE):
                self._warnings.append(f"row {number} refers to {reference}, which has no row.")
                return iri
        near = process.extractOne(reference, list(self.labels.values()), processor=normalise, score_cutoff=85)
        advice = f" Did you mean “{near[0]}”?" if near else ""
        raise ContentError(f"row {number}: no row has the id or label “{reference}”.{advice}")
