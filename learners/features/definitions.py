"""What a term's definition says about each concept: whether it is the genus, or is defined alike."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from learners.genus import genus_of, names_in
from learners.ml.arrays import Floats, Sparse, from_cells, scaled_rows
from learners.names import key_of, words_of
from learners.ontology import OntologyView

_NO_WORD = "0x0"  # keeps the vocabulary of definitions from being empty
ROLES = ("genus", "opening name", "named")


def _wording(definition: str) -> list[str]:
    words = words_of(definition)
    return [*words, *map(" ".join, pairwise(words))]


class DefinitionIndex:
    """An ontology's definitions, as far as they can be compared with a term or with its definition."""

    def __init__(self, ontology: OntologyView) -> None:
        self._ontology, self._graph = ontology, ontology.graph
        texts = [ontology.definitions.get(iri, "") for iri in self._graph.iris]
        self._by_word, self._by_wording = (TfidfVectorizer(analyzer=a, dtype=np.float32) for a in (words_of, _wording))
        self._words, self._wordings = (
            vectoriser.fit_transform([*texts, _NO_WORD]).T.tocsr()[:, :-1]
            for vectoriser in (self._by_word, self._by_wording)
        )
        self._with_genus: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            self._with_genus[key_of(genus_of(text))].append(number)
        self._with_genus.pop("", None)

    def using(self, terms: Sequence[str]) -> Floats:
        """How much each concept's definition is about the terms' words."""
        return (self._by_word.transform(terms) @ self._words).toarray()

    def alike(self, definitions: Sequence[str]) -> Floats:
        return (self._by_wording.transform(definitions) @ self._wordings).toarray()

    def same_genus(self, definitions: Sequence[str]) -> Sparse:
        """The concepts whose definitions open in the same way, with weights that sum to nearly 1."""
        rows = (self._with_genus.get(key_of(genus_of(text)), ()) for text in definitions)
        found = from_cells({(row, n): 1.0 for row, own in enumerate(rows) for n in own}, self._shape(definitions))
        return scaled_rows(found, 1 / (found.sum(1) + 0.5))

    def naming(self, definitions: Sequence[str]) -> dict[str, Sparse]:
        """For each of ROLES, the concepts that the definitions name in it. An earlier or longer name counts more."""
        cells: dict[str, dict[tuple[int, int], float]] = {role: {} for role in ROLES}
        for row, text in enumerate(definitions):
            for name in names_in(text, self._ontology.owners):
                cell = row, self._graph.numbers[self._ontology.owners[name.key]]
                values = name.is_genus * name.standing, (not name.position) * name.standing, 2 / (2 + name.position)
                for role, value in zip(ROLES, values, strict=True):
                    cells[role][cell] = max(cells[role].get(cell, 0), value)
        return {role: from_cells(own, self._shape(definitions)) for role, own in cells.items()}

    def _shape(self, rows: Sequence[str]) -> tuple[int, int]:
        return len(rows), self._graph.size
