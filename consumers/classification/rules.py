"""Classes by rules: reading them, applying them, and deriving them from examples."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from consumers.classification.index import Index, Indexer, Indexes, Level
from kg.documents.sheet import read_table
from kg.errors import ContentError, InputError, naming
from kg.files import extension, read_bytes, unpack
from kg.lookup.concepts import Concepts
from kg.model.names import normalise
from kg.storage.schemes import Rule
from kg.tables.table import Row

CLASS_HEADINGS = ("class", "category", "label", "class label", "topic")
_COLUMNS = (CLASS_HEADINGS[:2], ("concept", "id", "iri", "curie", "term"), ("level", "degree", "levels"))
_LEVELS = {level.lower(): level for level in Level} | {"medium": Level.MIDDLE, "mid": Level.MIDDLE}
_MOST_BYTES = 2**24
_COSTS = (1, 0.6, 0.35)  # of covering an example of another class
_MOST_DERIVED = 10  # for a class


def read_rules(file: Path, concepts: Concepts) -> tuple[Rule, ...]:
    with naming(file):
        return rules_in(unpack(read_bytes(file), file, _MOST_BYTES), extension(file), concepts)


def rules_in(data: bytes, kind: str, concepts: Concepts) -> tuple[Rule, ...]:
    """A table with the columns class, concept and level. An empty class is that of the row above."""

    def suitability(row: Row) -> int:
        return all(any(normalise(cell[:40]) in headings for cell in row) for headings in _COLUMNS)

    levels: dict[tuple[str, str], set[Level]] = defaultdict(set)
    table = read_table(data, kind, suitability, "rules are a table of class, concept and level")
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
    return tuple(Rule(*key, " ".join(level for level in Level if level in own)) for key, own in levels.items())


def as_rows(rules: Sequence[Rule], concepts: Concepts) -> list[Row]:
    rows = [
        [one.label, concepts.prefixes.shorten(one.concept), concepts.label(one.concept), one.levels] for one in rules
    ]
    return [["class", "concept", "name", "level"], *rows]


def live(iri: str, concepts: Concepts) -> str:
    """The concept, or what has replaced it."""
    seen = set()
    while concepts.is_retired(iri) and iri not in seen and (heir := concepts.get(iri).replaced_by):
        seen.add(iri)
        iri = heir
    if concepts.is_retired(iri) is not False:
        raise InputError(f"A rule names “{concepts.label(iri)}”, which is retired or gone. Name another concept.")
    return iri


def _levels(cell: str) -> set[Level]:
    words = [word for word in re.findall(r"\w+", cell.lower()) if word != "or"]
    if words == ["any"]:
        return set(Level)
    if not words or not all(word in _LEVELS for word in words):
        raise InputError(f"“{cell}” is no level. Write High, Middle or Low, several of them, or Any.")
    return {_LEVELS[word] for word in words}


class Rules:
    """A pair of a concept and a level holds when the concept occurs in the document, to that degree."""

    def __init__(self, rules: Sequence[Rule], indexer: Indexer) -> None:
        numbers = {iri: number for number, iri in enumerate(indexer.iris)}
        self._labels = list(dict.fromkeys(rule.label for rule in rules))
        self._wanted: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for rule in rules:
            self._wanted[numbers[live(rule.concept, indexer.concepts)]][rule.label].update(rule.levels.split())
        self._is_named = np.isin(np.arange(len(numbers)), list(self._wanted))

    def holding(self, index: Index) -> dict[str, Index]:
        """For each class, the entries by which its pairs hold. The one with most is first, or else the stronger."""
        places: dict[str, list[int]] = {label: [] for label in self._labels}
        for place in np.flatnonzero(self._is_named[index["concept"]] & (index["end"] > 0)).tolist():
            for label, levels in self._wanted[int(index["concept"][place])].items():
                places[label] += [place] * (Level.of(float(index["degree"][place])) in levels)
        held = {label: index[own] for label, own in places.items()}
        return dict(sorted(held.items(), key=lambda item: (-len(item[1]), -item[1]["degree"].sum())))


def derived(indexes: Indexes, labels: Sequence[str], indexer: Indexer) -> tuple[Rule, ...]:
    """Strict rules leave documents unassigned, and lenient ones misplace them. The examples decide which do better."""

    def right(rules: Sequence[Rule]) -> int:
        applied = Rules(rules, indexer)
        firsts = (next(iter(applied.holding(indexes[row]).items()), ("", ())) for row in range(len(labels)))
        return sum(label == first and len(entries) > 0 for label, (first, entries) in zip(labels, firsts, strict=True))

    return max((_covering(indexes, labels, indexer.iris, cost) for cost in _COSTS), key=right)


def _covering(indexes: Indexes, labels: Sequence[str], iris: Sequence[str], cost: float) -> tuple[Rule, ...]:
    """For each class in turn, the pair that covers most of its examples that are left, less those of other classes."""
    occurring, rules = indexes.occurring, []
    floors = [(occurring > level.least - 5e-4 * bool(level.least)).astype(np.float32).T.tocsr() for level in Level]
    for label in dict.fromkeys(labels):
        worth: NDArray[np.float32] = np.where(np.array(labels) == label, 1, -cost).astype(np.float32)
        least, taken = max(1, (worth > 0).sum() / 100), list[int]()
        for _ in range(_MOST_DERIVED):
            gains = np.stack([floor @ worth for floor in floors[::-1]])  # of equals, the widest range
            gains[:, taken] = 0
            width, concept = map(int, np.unravel_index(gains.argmax(), gains.shape))
            if gains[width, concept] < least:
                break
            taken.append(concept)
            worth[floors[-1 - width][[concept]].indices] = 0
            rules.append(Rule(label, iris[concept], " ".join(list(Level)[: len(Level) - width])))
    return tuple(rules)
