"""Each concept's context: how far a word, or a mention of another concept, belongs to it."""

from collections import defaultdict
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from consumers.classification.texts import terms_in
from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, PART_OF

# Memberships, beside the 1 of the concept's own names.
_KIND_OR_PART = 0.9
_NEIGHBOUR = 0.3  # a parent, a whole, or either end of an association
_WORD_OF_A_NAME = 0.5
_WORD_OF_A_DEFINITION = 0.25


class Contexts:
    """The words and concepts that count towards each concept, which is numbered by its place in `iris`."""

    def __init__(self, concepts: Concepts, iris: list[str]) -> None:
        self._hierarchy = concepts.hierarchy
        self.numbers = {iri: number for number, iri in enumerate(iris)}
        self.reached = cache(self._reached)
        memberships: dict[str, dict[int, float]] = defaultdict(dict)
        for texts, membership in (
            (concepts.all_definitions(), _WORD_OF_A_DEFINITION),
            (concepts.live_names(), _WORD_OF_A_NAME),
        ):
            for one in (one for one in texts if one.concept in self.numbers):
                for word in terms_in(one.text, concepts.profile.language):
                    memberships[word][self.numbers[one.concept]] = membership
        self.words = {word: row for row, word in enumerate(memberships)}
        sizes = np.array([len(row) for row in memberships.values()], np.int64)
        values = np.array([value for row in memberships.values() for value in row.values()], np.float32)
        columns = np.array([column for row in memberships.values() for column in row], np.int64)
        self.of_words = csr_array((values, columns, np.r_[0, sizes.cumsum()]), shape=(len(sizes), len(iris)))
        # Over the contexts, and not the collection, so that no document's index depends on the other documents.
        self.idf = np.log1p(len(iris) / sizes) / np.log1p(len(iris))

    def _reached(self, iri: str) -> tuple[dict[int, float], list[int]]:
        """The contexts that a mention of the concept belongs to, and the concepts that occur with it."""
        above = [other for other in self._hierarchy.above(iri, (IS_A, PART_OF)) if other in self.numbers]
        ends = (edge.object if edge.subject == iri else edge.subject for edge in self._hierarchy.edges_around([iri]))
        memberships = {self.numbers[other]: _NEIGHBOUR for other in ends if other in self.numbers}
        memberships |= {self.numbers[other]: _KIND_OR_PART for other in above} | {self.numbers[iri]: 1.0}
        return memberships, [self.numbers[other] for other in (iri, *above)]
