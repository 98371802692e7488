"""The changes that the imported file lacks, as a template for ROBOT."""

from pathlib import Path

from kg.exporting.sheets import write_sheet
from kg.formats.manchester.writer import ManchesterWriter
from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, Value
from kg.model.declarations import own_part
from kg.model.prefixes import Prefixes
from kg.model.reading import is_logical_definition
from kg.reasoning.state import State

# A column's heading and template string, with those of the annotations on its axiom.
_Group = tuple[tuple[str, str], ...]
_TYPE: _Group = (("type", "TYPE"),)
_PREFIXES = Prefixes({})


def write(state: State, target: Path) -> Written:
    """One row for each concept of each change. A template cannot remove anything."""
    folder, concepts = state.folder, state.concepts
    rows: list[tuple[str, dict[_Group, list[str]]]] = []
    unheld: list[Axiom] = []
    net = set(folder.journal.delta().added)  # an edit may have taken part of a change back
    for change in folder.journal.unmerged():
        unheld += change.delta.removed
        start = len(rows)
        for axiom in own_part(change.delta).added:
            # An update may be about anything, and a row would make a class of it.
            if not _has_a_column(axiom) or (change.delta.is_exact and axiom.subject not in concepts):
                unheld.append(axiom)
            if axiom in unheld or axiom not in net:
                continue
            columns, cells = zip(_cell(axiom.predicate, axiom.value, concepts), *_notes(axiom, concepts), strict=True)
            identifier = _name(str(axiom.subject))
            row = next((r for subject, r in rows[start:] if subject == identifier and columns not in r), None)
            if row is None:
                rows.append((identifier, row := {}))
            row[columns] = list(cells)
    groups = list(dict.fromkeys(group for _, row in rows for group in row))
    kind = "owl:NamedIndividual" if concepts.profile.concept_type == v.SKOS_CONCEPT else "owl:Class"
    header = [("ID", "ID"), ("type", "TYPE"), *(column for group in groups if group != _TYPE for column in group)]
    table = [list(line) for line in zip(*header, strict=True)]
    for identifier, row in rows:
        values = (cell for group in groups if group != _TYPE for cell in row.get(group, [""] * len(group)))
        table.append([identifier, row.get(_TYPE, [kind])[0], *values])
    written = write_sheet(table, target, default="\t", for_program="ROBOT")
    written.inexpressible = unheld
    return written


def _has_a_column(axiom: Axiom) -> bool:
    if is_logical_definition(axiom):
        return True
    if isinstance(axiom.value, Some):
        return axiom.predicate == v.SUBCLASS_OF and isinstance(axiom.value.filler, str)
    return isinstance(axiom.value, str | Text) and axiom.predicate not in (v.EQUIVALENT_CLASS, v.DISJOINT_WITH)


def _notes(axiom: Axiom, concepts: Concepts) -> list[tuple[tuple[str, str], str]]:
    cells = (_cell(predicate, value, concepts) for predicate, value in axiom.annotations)
    return [((heading, f">{template}"), cell) for (heading, template), cell in cells]


def _cell(predicate: str, value: Value, concepts: Concepts) -> tuple[tuple[str, str], str]:
    heading, name = v.local_name(predicate), _name(predicate)
    if isinstance(value, Text):
        marked = f"AL {name}@{value.language}" if value.language else f"AT {name}^^{_name(value.datatype)}"
        return (heading, marked if value.language or value.datatype else f"A {name}"), value.value

    def in_expression(iri: str) -> str:
        """ROBOT finds a relation by its label."""
        label = concepts.property_label(iri)
        return f"'{label}'" if label and "'" not in label else _name(iri) if _name(iri) != iri else f"<{iri}>"

    if predicate == v.EQUIVALENT_CLASS:
        return ("logical definition", "EC %"), ManchesterWriter(in_expression).text(value)
    if isinstance(value, Some):
        heading = concepts.property_label(value.property) or heading
        return (heading, f"SC {in_expression(value.property)} some %"), _name(str(value.filler))
    if predicate == v.TYPE:
        return _TYPE[0], "owl:Class" if value != v.SKOS_CONCEPT else _name(v.SKOS_CONCEPT)
    return ("parent", "SC %") if predicate == v.SUBCLASS_OF else (heading, f"AI {name}"), _name(str(value))


def _name(iri: str) -> str:
    """ROBOT knows OBO's CURIEs and W3C's prefixes. Its dc: is not the usual one."""
    curie = _PREFIXES.shorten(iri)
    return iri if curie.startswith(("dc:", "dcterms:")) else curie
