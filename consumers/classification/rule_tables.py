"""Rules as a table of class, concept and level."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from consumers.classification.index import DegreeLevel
from consumers.classification.rules import live
from kg.documents.sheet import read_table
from kg.encodings import sheet_of
from kg.errors import ContentError, InputError, naming
from kg.files import extension, read_bytes, unpack
from kg.lookup.concepts import Concepts
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.storage.journal.schemes import Rule
from kg.tables.table import Row

_COLUMNS = (("class", "category"), ("concept", "id", "iri", "curie", "term"), ("level", "degree", "levels"))
_LEVELS = {level.lower(): level for level in DegreeLevel} | {"medium": DegreeLevel.MIDDLE, "mid": DegreeLevel.MIDDLE}
_MOST_BYTES = 2**24


def read_rules(
    file: Path, concepts: Concepts, progress: Progress = SILENT, encoding: str | None = None
) -> tuple[Rule, ...]:
    with naming(file):
        data, kind = unpack(read_bytes(file), file, _MOST_BYTES), extension(file)
        return rules_in(sheet_of(data, file.name, kind, encoding, progress), kind, concepts)


def rules_in(content: bytes | str, kind: str, concepts: Concepts) -> tuple[Rule, ...]:
    """A table with the columns class, concept and level. An empty class is that of the row above."""

    def suitability(row: Row) -> int:
        return all(any(normalise(cell[:40]) in headings for cell in row) for headings in _COLUMNS)

    levels: dict[tuple[str, str], set[DegreeLevel]] = defaultdict(set)
    table = read_table(content, kind, suitability, "rules are a table of class, concept and level")
    positions, label, spellings = [table.position(*headings) or 0 for headings in _COLUMNS], "", dict[str, str]()
    for number, row in table.rows.items():
        named, concept, level = (" ".join(row[position].split()) for position in positions)
        label = spellings.setdefault(named.casefold(), named) if named else label
        if not (label and concept):
            raise ContentError("a rule needs a class and a concept.", number)
        try:
            levels[label, live(concepts.resolve(concept), concepts)] |= _levels(level)
        except InputError as error:
            raise ContentError(str(error), number) from error
    if not levels:
        raise ContentError("it holds no rule.")
    return tuple(Rule(*key, " ".join(level for level in DegreeLevel if level in own)) for key, own in levels.items())


def as_rows(rules: Sequence[Rule], concepts: Concepts) -> list[Row]:
    rows = [
        [one.label, concepts.prefixes.shorten(one.concept), concepts.label(one.concept), one.levels] for one in rules
    ]
    return [["class", "concept", "name", "level"], *rows]


def _levels(cell: str) -> set[DegreeLevel]:
    words = [word for word in re.findall(r"\w+", cell.lower()) if word != "or"]
    if words == ["any"]:
        return set(DegreeLevel)
    if not words or not all(word in _LEVELS for word in words):
        raise InputError(f"“{cell}” is no level. Write High, Middle or Low, several of them, or Any.")
    return {_LEVELS[word] for word in words}
