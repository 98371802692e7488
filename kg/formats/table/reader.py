"""A term table as axioms."""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import process

from kg.errors import ContentError
from kg.formats.parsed import Parsed
from kg.formats.repairs import at_most
from kg.formats.table import columns
from kg.formats.table.columns import HEADINGS, REFERENCES, SINGLE, Lists
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, instances
from kg.model.declarations import missing_declarations
from kg.model.names import identifier_from, normalise
from kg.tables.delimited import read_delimited
from kg.tables.table import Row
from kg.tables.workbook import ZIP_MAGIC, read_workbook


class TermTable:
    def __init__(self, content: bytes, extension: str) -> None:
        if content.startswith(ZIP_MAGIC) or extension == ".xlsx":
            self.table = read_workbook(content, columns.suits_as_header, columns.LACK)
        else:
            self.table = read_delimited(content, extension, columns.suits_as_header, columns.LACK)
        found = {column: self.table.position(*headings) for column, headings in HEADINGS.items()}
        self.positions = {column: position for column, position in found.items() if position is not None}
        self.lists = {
            column: Lists.of(self.cell(row, column) for row in self.table.rows.values()) for column in HEADINGS
        }
        self.subjects: dict[int, str] = {}  # by row number
        self.labels: dict[str, str] = {}
        self._identified: dict[str, set[str]] = defaultdict(set)
        self._labelled: dict[str, set[str]] = defaultdict(set)
        self._warnings: list[str] = []
        for number, row in self.table.rows.items():
            if sum(map(bool, row)) == 1 and not self.cell(row, "label"):
                self._warnings.append(f"row {number} has one cell and no label, so it is taken for a remark.")
            elif any(self.cell(row, key) != self.cell(self.table.header, key) for key in SINGLE):  # no second header
                self._add(number, self.cell(row, "id"), " ".join(self.cell(row, "label").split()))

    def cell(self, row: Row, column: str) -> str:
        return row[self.positions[column]].replace("\r\n", "\n") if column in self.positions else ""

    def parsed(self) -> Parsed:
        axioms = [Axiom(iri, v.TYPE, v.CLASS) for iri in self.subjects.values()]
        for number, iri in self.subjects.items():
            for column in [column for column in self.positions if column != "id"]:
                axioms += [columns.axiom_of(iri, column, value) for _, value in self.values(number, column)]
        used = {p for row in self.table.rows.values() for p, cell in enumerate(row) if cell} - {
            *self.positions.values()
        }
        if unread := ", ".join(repr(self.table.header[position]) for position in sorted(used)):
            self._warnings.insert(0, f"these columns are not read, and are kept for export: {unread}.")
        implied = missing_declarations(axioms, instances(axioms, v.CLASS), obo=False)
        warnings = at_most(self._warnings, "rows have such faults.")
        prefixes = {"": columns.NAMESPACE} if any(i.startswith(columns.NAMESPACE) for i in self.labels) else {}
        return Parsed(
            list(dict.fromkeys(axioms)),
            prefixes,
            warnings,
            implied=implied,
            complete=len(self.subjects) == len(self.table.rows) and not unread,
        )

    def values(self, number: int, column: str) -> Iterator[tuple[str, str]]:
        """Each value of a cell as it is written, and as it is meant."""
        cell = self.cell(self.table.rows[number], column)
        if column in SINGLE:
            yield from [(cell, " ".join(cell.split()) if column == "label" else cell)] if cell else []
            return
        for value in self.lists[column].split(cell):
            if column not in REFERENCES:
                yield value, value
            elif not self.candidates(value) and all(map(self.candidates, parts := value.split(","))):
                yield from ((part.strip(), self._resolve(part.strip(), number)) for part in parts)
            else:
                yield value, self._resolve(value, number)

    def candidates(self, reference: str) -> set[str]:
        """The concepts that have this ID or else this label, by preference in the same letter case."""
        keys = (reference.strip(), reference.strip().casefold())
        return next((names[key] for key in keys for names in (self._identified, self._labelled) if key in names), set())

    def _add(self, number: int, identifier: str, label: str) -> None:
        if not (identifier if "id" in self.positions else label):
            raise ContentError(f"row {number} has no {'id' if 'id' in self.positions else 'label'}.")
        try:
            iri = columns.iri_of(identifier or identifier_from(label, "UpperCamel"))
        except ValueError as error:
            raise ContentError(f"row {number}: “{identifier}” is no usable id.") from error
        known = self.labels.get(iri)
        if known and label and known != label:
            advice = "Give each an id of its own." if identifier else "Add a column “id”."
            raise ContentError(f"row {number}: “{label}” would have the same id as “{known}”. {advice}")
        self.subjects[number], self.labels[iri] = iri, known or label
        for names, name in ((self._identified, identifier), (self._identified, iri), (self._labelled, label)):
            for key in {name, name.casefold()} - {""}:
                names[key].add(iri)

    def _resolve(self, reference: str, number: int) -> str:
        found = self.candidates(reference)
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise ContentError(f"row {number}: “{reference}” is the label of {len(found)} rows. Give the id.")
        try:
            if " " not in reference and not (iri := columns.iri_of(reference)).startswith(columns.NAMESPACE):
                self._warnings += [f"row {number} refers to {reference}, which has no row."] * (iri != v.THING)
                return iri
        except ValueError:
            pass
        near = process.extractOne(reference, list(self.labels.values()), processor=normalise, score_cutoff=85)
        advice = f" Did you mean “{near[0]}”?" if near else ""
        raise ContentError(f"row {number}: no row has the id or label “{reference}”.{advice}")
