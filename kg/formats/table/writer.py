"""Changing a term table cell by cell, or writing a new one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from kg.formats import xml
from kg.formats.order import Ancestry, FileOrder
from kg.formats.parsed import Written
from kg.formats.table import columns
from kg.formats.table.columns import REFERENCES, SINGLE, Lists
from kg.formats.table.reader import TermTable
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text, instances, iris_in
from kg.model.concept import IS_A, PART_OF, RELATED_TO
from kg.model.declarations import PROPERTY_TYPES
from kg.model.names import primary_language
from kg.model.profile import Profile
from kg.model.reading import read_facts
from kg.tables.delimited import write_delimited
from kg.tables.table import Row, Table, is_placeholder, padded
from kg.tables.workbook import write_workbook


def patch(content: bytes, extension: str, encoding: str | None, delta: Delta) -> Written:
    editor = _Editor(TermTable(content, extension, encoding))
    removed, added = (
        [a for a in side if not (a.predicate == v.TYPE and a.value in PROPERTY_TYPES)]
        for side in (delta.removed, delta.added)
    )
    table, encoding = editor.terms.table, editor.terms.encoding
    texts = {axiom: axiom.value.value for axiom in added if isinstance(axiom.value, Text)}
    foreign = [axiom for axiom, text in texts.items() if not _is_in(encoding, text)]
    inexpressible = [axiom for axiom, text in texts.items() if axiom in foreign or not _fits(text, table)]
    removed, added, inexpressible = _without(inexpressible, removed, added)
    notes = [f"The table is in {encoding}, which lacks letters of a change. Save it as UTF-8, and import it again."]
    notes *= bool(foreign)
    inexpressible += [axiom for axiom in removed if not editor.remove(axiom)]
    editor.rename(
        {str(a.subject): a.value.value for a in added if a.predicate == v.LABEL and isinstance(a.value, Text)}
    )
    inexpressible += [axiom for axiom in added if not editor.add(axiom)]
    following = editor.following(Ancestry(added))
    if not (new := editor.header[len(table.header) :]):
        return Written(table.edited(editor.edits, content, encoding, following), inexpressible, notes)
    rows = {table.header_row: editor.header, **table.rows, **editor.edits}
    widened = {number: row and padded(row, len(editor.header)) for number, row in rows.items()}
    notes.append(f"Every row is longer by the new columns: {', '.join(new)}.")
    return Written(table.edited(widened, content, encoding, following), inexpressible, notes)


def _without(
    unfit: list[Axiom], removed: list[Axiom], added: list[Axiom]
) -> tuple[list[Axiom], list[Axiom], list[Axiom]]:
    """The removals, the additions, and what is left out: so is a new concept without its label, and a replacement."""
    nameless = {a.subject for a in unfit if a.predicate == v.LABEL} & instances(added, v.CLASS)
    replacing = {axiom[:2] for axiom in unfit if axiom.predicate in (v.LABEL, v.OBO_DEFINITION)}
    out = [a for a in added if a in unfit or not nameless.isdisjoint(iris_in(a.subject, a.value))]
    out += [axiom for axiom in removed if axiom[:2] in replacing]
    return [a for a in removed if a not in out], [a for a in added if a not in out], out


def _is_in(encoding: str, text: str) -> bool:
    return text.encode(encoding, "replace").decode(encoding) == text


def _fits(text: str, table: Table) -> bool:
    return not xml.ILLEGAL_CHARACTERS.search(text) and set(table.reserved).isdisjoint(text)


class _Editor:
    """`add` and `remove` return whether the table can hold the change."""

    def __init__(self, terms: TermTable) -> None:
        self.terms = terms
        self.header = list(terms.table.header)
        self.edits: dict[int, Row | None] = {}
        self._positions = dict(terms.positions)
        self._rows: dict[object, list[int]] = defaultdict(list)
        for number, iri in terms.subjects.items():
            self._rows[iri].append(number)
        as_labels = [
            text.casefold() == terms.labels.get(iri, "").casefold()
            for number in terms.subjects
            for column in REFERENCES
            for place in terms.positions.get(column, ())
            for text, iri in terms.values(terms.table.rows[number][place], column, number)
        ]
        self._by_label = "id" not in self._positions or 2 * sum(as_labels) > len(as_labels)

    def add(self, axiom: Axiom) -> bool:
        subject = str(axiom.subject)
        if axiom.statement[1:] == (v.TYPE, v.CLASS):
            self._rows[subject] = [number := max([self.terms.table.last_row, *self.edits]) + 1]
            self.edits[number] = row = self._row(number)
            for place in self._positions.get("id", ()):
                row[place] = columns.identifier_of(subject)
            return True
        if not (cell := columns.cell_of(axiom)) or not self._rows[subject]:
            return False
        (column, value), number = cell, self._rows[subject][0]
        if column == "label":
            self.terms.labels.setdefault(subject, value)
        elif column in REFERENCES:
            value = self._reference(value)
        elif column == columns.MATCHES:
            value = columns.match_of(value)
        places, row = self._places(column), self._row(number)
        place = min(places, key=lambda place: bool(row[place]) and not self.terms.lists[column].is_blank(row[place]))
        is_taken = column in SINGLE and column != "obsolete" and any(self.terms.values(row[place], column, number))
        if is_taken or (column == "definition" and is_placeholder(value)):
            return False
        row[place] = value if column in SINGLE else self.terms.lists[column].join([value], row[place])
        self.edits[number] = row
        return True

    def remove(self, axiom: Axiom) -> bool:
        if axiom.statement[1:] == (v.TYPE, v.CLASS):
            self.edits.update(dict.fromkeys(self._rows[axiom.subject]))
            return True
        if not (cell := columns.cell_of(axiom)):
            return False
        column, value = cell
        for number in (number for number in self._rows[axiom.subject] if self.edits.get(number, True)):
            row = self._row(number)
            for place in self._positions.get(column, ()):
                present = list(self.terms.values(row[place], column, number))
                rest = [text for text, meant in present if meant != value and column != "obsolete"]
                if len(rest) < len(present):
                    row[place], self.edits[number] = self.terms.lists[column].join(rest), row
        return True

    def following(self, ancestry: Ancestry) -> dict[int, int]:
        """From each new row to the one above it."""
        terms, found = self.terms, {}
        order = FileOrder(terms.subjects.values(), terms.labels)
        for iri, numbers in list(self._rows.items()):
            is_new = numbers and numbers[0] > terms.table.last_row
            if is_new and (neighbour := order.neighbour(str(iri), ancestry.above(str(iri)))):
                rows = self._rows[neighbour.iri]
                found[numbers[0]] = rows[0] - 1 if neighbour.is_next else rows[-1]
        return found

    def rename(self, labels: Mapping[str, str]) -> None:
        """Before any addition. Cells that name a row by its old label follow, and the row keeps its ID."""
        terms = self.terms
        if not (old := {iri: terms.labels[iri].casefold() for iri in labels if terms.labels.get(iri)}):
            return
        terms.labels |= {iri: labels[iri] for iri in old}
        lacks_ids = "id" not in self._positions
        for number, subject in terms.subjects.items():
            if self.edits.get(number, True) is None:
                continue
            if lacks_ids:
                place, row = self._places("id")[0], self._row(number)
                short = columns.identifier_of(subject)
                row[place], self.edits[number] = short if columns.iri_of(short) == subject else subject, row
            row = self._row(number)
            for column, place in ((c, place) for c in REFERENCES for place in terms.positions.get(c, ())):
                present = list(terms.values(row[place], column, number))
                if any(text.casefold() == old.get(iri) for text, iri in present):
                    texts = (self._reference(iri) if iri in old else text for text, iri in present)
                    row[place], self.edits[number] = terms.lists[column].join(texts), row

    def _reference(self, iri: str) -> str:
        label = self.terms.labels.get(iri, "")
        unique = self.terms.candidates(label) <= {iri} and list(self.terms.labels.values()).count(label) == 1
        return label if self._by_label and label and unique else columns.identifier_of(iri)

    def _places(self, column: str) -> list[int]:
        if column not in self._positions:
            self._positions[column] = [len(self.header)]
            self.header.append(column)
        return self._positions[column]

    def _row(self, number: int) -> Row:
        return padded(self.edits.get(number) or self.terms.table.rows.get(number, []), len(self.header))


def write(axioms: Sequence[Axiom], profile: Profile, extension: str) -> Written:
    """The live concepts in the ontology's main language."""
    facts = read_facts(axioms, profile)
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    languages = ("", primary_language(profile.language))
    for name in facts.names:
        if name.scope in ("label", "exact") and primary_language(name.language) in languages:
            values[name.concept, "synonyms"] += [name.text] * (name.text != facts.concepts[name.concept])
    for subject, relation, target in facts.edges:
        if column := {IS_A: "parent", PART_OF: "part of", RELATED_TO: "related to"}.get(relation):
            values[subject, column].append(columns.identifier_of(target))
    for axiom in axioms:
        if axiom.predicate == v.CHANGE_NOTE and isinstance(axiom.value, Text):
            values[str(axiom.subject), "change notes"].append(axiom.value.value)
    matches = [link for link in facts.links if link.predicate == v.EXACT_MATCH and columns.is_match(link.target)]
    for link in matches:
        values[link.concept, columns.MATCHES].append(columns.match_of(link.target))
    definitions = {d.concept: d.text for d in reversed(facts.definitions) if primary_language(d.language) in languages}
    rows = [[column for column in columns.HEADINGS if column != "obsolete" and (matches or column != columns.MATCHES)]]
    for iri in (iri for iri in facts.concepts if iri not in facts.retired):
        single = {
            "id": columns.identifier_of(iri),
            "label": facts.concepts[iri],
            "definition": definitions.get(iri, ""),
        }
        cells = (single[c] if c in single else Lists("|").join(dict.fromkeys(values[iri, c])) for c in rows[0])
        rows.append([xml.ILLEGAL_CHARACTERS.sub("", cell) for cell in cells])
    if extension == ".xlsx":
        return Written(write_workbook(rows))
    return Written(write_delimited(rows, "\t" if extension == ".tsv" else ",").encode("utf-8-sig"))
