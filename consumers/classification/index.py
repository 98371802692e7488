"""The ontological index: for each concept, how much of a document's weight lies in its context."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from consumers.classification.contexts import Contexts
from consumers.classification.texts import terms_in
from kg.lookup.annotation.annotator import MAX_CHARACTERS
from kg.lookup.annotation.recogniser import Occurrence, Recogniser
from kg.model.concept import Name
from kg.workspace import Workspace

# `start` and `end` give the mention that counts most. They are 0 for a concept that does not occur.
ENTRY = np.dtype([("concept", "<i4"), ("degree", "<f4"), ("start", "<i4"), ("end", "<i4")])
Index = NDArray[np.void]
_VERSION = 1  # raise it when the degrees change, and stored indexes are made again
_MENTION, _UNKNOWN_WORD = 2.0, 0.5  # weights, beside the 1 of a word that only one concept has
_MOST_ABSENT, _LEAST_ABSENT = 30, 0.1  # of the concepts that only their contexts suggest; the others count as 0


class DegreeLevel(StrEnum):
    """The band of a degree that a rule can ask for."""

    HIGH = "High"
    MIDDLE = "Middle"
    LOW = "Low"

    @property
    def least(self) -> float:
        return {DegreeLevel.HIGH: 0.7, DegreeLevel.MIDDLE: 0.5, DegreeLevel.LOW: 0.0}[self]

    @classmethod
    def of(cls, degree: float) -> "DegreeLevel":
        return next(level for level in cls if round(degree, 3) >= level.least)


class Indexer:
    """Computes documents' ontological indexes, for the revision at which it is made."""

    def __init__(self, workspace: Workspace, synonyms: Sequence[Name] = (), merged: Mapping[str, str] = {}) -> None:
        """`synonyms` count beside the ontology's, and a concept in `merged` counts as the one it leads to."""
        revision, self.concepts = workspace.revision, workspace.concepts
        self.language = self.concepts.profile.language
        self._workspace, self._merged = workspace, merged
        self._further = Recogniser(synonyms, self.language) if synonyms else None
        basis = (_VERSION, revision, self.concepts.profile, sorted(synonyms), sorted(merged.items()))
        self.version = hashlib.sha256(ascii(basis).encode()).hexdigest()[:16]

    @cached_property
    def iris(self) -> list[str]:
        return self.concepts.iris(retired=False)

    @cached_property
    def _contexts(self) -> Contexts:
        return Contexts(self.concepts, self.iris)

    def index(self, text: str) -> Index:
        """The degree is the length of the document's unit vector, with each term shrunk by its membership."""
        contexts, mentions = self._contexts, defaultdict[str, list[Occurrence]](list)
        found = [one for one in self.mentions(text) if one.iri in contexts.numbers]
        for one in found:
            mentions[one.iri].append(one)
        counts = Counter(terms_in("\n".join(_between(text, found)), self.language))
        rows = np.array([contexts.words[word] for word in counts if word in contexts.words], np.int64)
        squares = (np.array([n for word, n in counts.items() if word in contexts.words]) * contexts.idf[rows]) ** 2
        total = squares.sum() + sum(
            (n * _UNKNOWN_WORD) ** 2 for word, n in counts.items() if word not in contexts.words
        )
        of_words = csr_array(squares[None]) @ contexts.of_words[rows]
        shares = np.zeros(len(self.iris))
        shares[of_words.indices] = of_words.data
        places: dict[int, Occurrence] = {}
        for iri, own in sorted(mentions.items(), key=lambda item: (len(item[1]), -item[1][0].start)):
            memberships, occurring = contexts.reached(iri)
            total += (square := (len(own) * _MENTION) ** 2)
            shares[list(memberships)] += square * np.fromiter(memberships.values(), float)
            places |= dict.fromkeys(occurring, own[0])
        degrees = np.sqrt(shares / (total or 1)).round(3)
        likely = np.flatnonzero(degrees >= _LEAST_ABSENT)
        absent = [one for one in likely[np.argsort(-degrees[likely], kind="stable")].tolist() if one not in places]
        entries = [(one, degrees[one], place.start, place.end) for one, place in places.items()]
        return np.array(sorted([*entries, *((one, degrees[one], 0, 0) for one in absent[:_MOST_ABSENT])]), ENTRY)

    def mentions(self, text: str) -> list[Occurrence]:
        """In order, and apart. A mention is one term, so a concept weighs the same by any of its names."""
        found = [
            Occurrence(start + one.start, start + one.end, one.text, one.iri)
            for start in range(0, len(text), MAX_CHARACTERS)
            for one in self._workspace.annotate(text[start : start + MAX_CHARACTERS], longest=True)
        ]
        if self._further:
            taken = {at for one in found for at in range(one.start, one.end)}
            found += (one for one in self._further.find(text) if taken.isdisjoint(range(one.start, one.end)))
        return sorted(one._replace(iri=self._merged.get(one.iri, one.iri)) for one in found)


def _between(text: str, mentions: Sequence[Occurrence]) -> Iterator[str]:
    for start, end in zip([0, *(one.end for one in mentions)], [*(one.start for one in mentions), None], strict=True):
        yield text[start:end]


class Indexes:
    """The ontological indexes of many documents, each a row."""

    def __init__(self, packed: Sequence[bytes], concepts: int) -> None:
        self._entries = np.frombuffer(b"".join(packed), ENTRY)
        self._edges = np.r_[0, np.cumsum(np.fromiter(map(len, packed), np.int64)) // ENTRY.itemsize]
        self._shape = len(packed), concepts

    def __getitem__(self, row: int) -> Index:
        return self._entries[self._edges[row] : self._edges[row + 1]]

    @property
    def degrees(self) -> csr_array:
        return csr_array((self._entries["degree"].copy(), self._entries["concept"].copy(), self._edges), self._shape)

    @property
    def occurring(self) -> csr_array:
        """The degrees of the concepts that are mentioned, themselves or by a kind or a part."""
        values = np.maximum(self._entries["degree"], 1e-3) * (self._entries["end"] > 0)
        matrix = csr_array((values, self._entries["concept"].copy(), self._edges.copy()), self._shape)
        matrix.eliminate_zeros()
        return matrix
