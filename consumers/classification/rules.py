"""Classes by rules."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from consumers.classification.index import DegreeLevel, Index, Indexer
from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.storage.journal.schemes import Rule


def live(iri: str, concepts: Concepts) -> str:
    """The concept, or what has replaced it."""
    seen = set()
    while concepts.is_retired(iri) and iri not in seen and (replacement := concepts.get(iri).replaced_by):
        seen.add(iri)
        iri = replacement
    if concepts.is_retired(iri) is not False:
        raise InputError(f"A rule names “{concepts.label(iri)}”, which is retired or gone. Name another concept.")
    return iri


class RuleClassifier:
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
                places[label] += [place] * (DegreeLevel.of(float(index["degree"][place])) in levels)
        held = {label: index[own] for label, own in places.items()}
        return dict(sorted(held.items(), key=lambda item: (-len(item[1]), -item[1]["degree"].sum())))
