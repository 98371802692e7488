"""The ontology's names and edges as the learners see them, and the concepts that lie near a term."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from kg.lookup.words import FUNCTION_WORDS, stems
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge, Name
from kg.model.names import unqualified
from learners.encoder import Encoder, Floats

RELATIONS = (IS_A, PART_OF, RELATED_TO)  # the last stands for every association
SAME_MEANING = ("label", "exact")  # what is said of a broad or related synonym need not hold for the concept
Bag = frozenset[str]
_SKIPPED_WORDS = {"a", "an", "the", "of", "in", "to"}
_NEAREST = 20
_BATCH = 256
_MOST_WORDS_COMBINED = 8


def bag_of(text: str) -> Bag:
    return frozenset(stems(text)) - _SKIPPED_WORDS


@dataclass(frozen=True)
class Query:
    """A term to place. In training it is one of the ontology's names, and what would give it away is hidden."""

    text: str
    hidden_concepts: frozenset[int] = frozenset()
    hidden_name: int = -1


@dataclass(frozen=True)
class Neighbourhood:
    query: Query
    words: tuple[str, ...]
    bag: Bag
    name_meaning: Floats  # cosine of embeddings with each name; -1 when hidden
    name_spelling: Floats  # cosine of character trigrams with each name
    meaning: Floats  # each concept's best name
    nearest: list[int]  # concepts, best first
    contained: dict[int, int]  # concepts with a name made of the term's words, and how many words that takes


class Lexicon:
    """Concepts and names are numbered. A concept's names lie together, its label first."""

    def __init__(self, names: Iterable[Name], edges: Iterable[Edge], encoder: Encoder) -> None:
        self._encoder = encoder
        texts: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for name in names:
            if name.scope in SAME_MEANING and bag_of(text := unqualified(name.text)):
                texts[name.concept].setdefault(stems(text), text)
        self.iris = list(texts)
        self.numbers = {iri: number for number, iri in enumerate(self.iris)}
        self.texts = [text for own in texts.values() for text in own.values()]
        self.words = [words for own in texts.values() for words in own]
        self.bags = [bag_of(text) for text in self.texts]
        self.owners = [number for number, own in enumerate(texts.values()) for _ in own]
        self.starts: list[int] = np.searchsorted(self.owners, range(len(self.iris) + 1)).tolist()
        self.names_by_bag: dict[Bag, list[int]] = defaultdict(list)
        for number, bag in enumerate(self.bags):
            self.names_by_bag[bag].append(number)

        self.targets: dict[str, list[list[int]]] = {relation: [[] for _ in self.iris] for relation in RELATIONS}
        self.sources: dict[str, list[list[int]]] = {relation: [[] for _ in self.iris] for relation in RELATIONS}
        for subject, relation, target in edges:
            if subject in self.numbers and target in self.numbers:
                self._link(
                    self.numbers[subject], relation if relation in RELATIONS else RELATED_TO, self.numbers[target]
                )
                if relation == RELATED_TO:
                    self._link(self.numbers[target], relation, self.numbers[subject])

        self._vectors = encoder.encode(self.texts, "Encoding the ontology's names")
        self._trigrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
        self._spellings = self._trigrams.fit_transform(self.texts).T.tocsr()

    def _link(self, subject: int, relation: str, target: int) -> None:
        if target != subject and target not in self.targets[relation][subject]:
            self.targets[relation][subject].append(target)
            self.sources[relation][target].append(subject)

    def names_of(self, concept: int) -> range:
        return range(self.starts[concept], self.starts[concept + 1])

    def label(self, concept: int) -> str:
        return self.texts[self.starts[concept]]

    def as_if_new(self, concept: int, most_hidden: int) -> Query | None:
        """The concept's label, with the concept and all below it hidden. None if that hides too many."""
        hidden = [concept]
        for member in hidden:
            hidden += [child for child in self.sources[IS_A][member] if child not in hidden]
            if len(hidden) > most_hidden:
                return None
        return Query(self.label(concept), frozenset(hidden))

    def fragments(self, count: int, rng: random.Random) -> list[Query]:
        """Parts of names that name nothing themselves: "heart" of "enlarged heart". They belong nowhere."""
        found = []
        for text in rng.sample(self.texts, min(len(self.texts), 2 * count)):
            words = text.split()
            first = rng.randrange(len(words))
            part = words[first : first + rng.randint(1, 2)]
            bag = bag_of(" ".join(part))
            if bag and bag not in self.names_by_bag and FUNCTION_WORDS.isdisjoint(word.lower() for word in part):
                found.append(" ".join(part))
        return [Query(text) for text in dict.fromkeys(found)][:count]

    def neighbourhoods(self, queries: Sequence[Query]) -> Iterator[Neighbourhood]:
        if not queries:
            return
        texts = [query.text for query in queries]
        vectors, trigrams = self._encoder.encode(texts, "Encoding terms"), self._trigrams.transform(texts)
        starts = np.array(self.starts[:-1])
        for first in range(0, len(queries), _BATCH):
            batch = slice(first, first + _BATCH)
            meanings, spellings = (vectors[batch] @ self._vectors.T, (trigrams[batch] @ self._spellings).toarray())
            for query, meaning, spelling in zip(queries[batch], meanings, spellings, strict=True):
                hidden = {name for concept in query.hidden_concepts for name in self.names_of(concept)}
                hidden |= {query.hidden_name} - {-1}
                meaning[list(hidden)], spelling[list(hidden)] = -1, 0
                by_concept = np.maximum.reduceat(meaning, starts)
                nearest = [concept for concept in top(by_concept, _NEAREST) if concept not in query.hidden_concepts]
                bag = bag_of(query.text)
                yield Neighbourhood(
                    query, stems(query.text), bag, meaning, spelling, by_concept, nearest, self._contained(bag, hidden)
                )

    def _contained(self, bag: Bag, hidden: set[int]) -> dict[int, int]:
        sizes = range(1, len(bag) + 1) if len(bag) <= _MOST_WORDS_COMBINED else (1, 2, len(bag) - 1)
        return {
            self.owners[name]: size
            for size in sizes
            for words in combinations(sorted(bag), size)
            for name in self.names_by_bag.get(frozenset(words), ())
            if name not in hidden
        }


def top(values: Floats, count: int) -> list[int]:
    """The positions of the largest values, largest first."""
    best = np.argpartition(-values, min(count, len(values) - 1))[:count]
    return list(best[np.argsort(-values[best], kind="stable")].tolist())
