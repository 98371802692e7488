"""What to hold out. Half of the concepts are kept for choosing settings, and the figures come from the other half."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from kg.lookup.annotation.recogniser import Recogniser
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO
from learners.models.holdout import Holdout
from learners.names import key_of
from learners.ontology import OntologyView, relation_type

T = TypeVar("T")
MAX_LEAVES, MAX_SYNONYMS, MAX_PARTS, MAX_ASSOCIATIONS, MAX_IN_USE = 500, 500, 200, 200, 200


@dataclass(frozen=True)
class HoldoutSampler:
    """Draws what to hold out for each task, from the test half or the development half of the concepts."""

    ontology: OntologyView
    seed: int = 0
    development: bool = False

    def leaves_synonyms_and_associations(self) -> Holdout:
        ontology, edges = self.ontology, []
        for relation in sorted({e.relation for e in ontology.edges if relation_type(e.relation) == RELATED_TO}):
            own = [edge for edge in ontology.edges if edge.relation == relation]
            edges += self._sample([e for e in own if self.is_in_half(e.subject)], min(MAX_ASSOCIATIONS, len(own) // 3))
        ends = {end for edge in edges for end in (edge.subject, edge.object)}
        leaves = [iri for iri in self._leaves(IS_A) if iri not in ends]
        leaves = self._sample(leaves, min(MAX_LEAVES, len(ontology.leaves) // 4))
        exact = [name for name in ontology.synonyms if name.scope == EXACT] or ontology.synonyms
        gone = set(leaves)
        synonyms = [name for name in exact if self.is_in_half(name.concept) and name.concept not in gone]
        return Holdout(leaves, self._sample(synonyms, min(MAX_SYNONYMS, len(exact) // 4)), edges)

    def parts(self) -> Holdout:
        return Holdout(self._sample(self._leaves(PART_OF), MAX_PARTS))

    def in_use(self, texts: Iterable[str], recogniser: Recogniser) -> Holdout:
        """Leaves whose labels, and exact synonyms that, occur in two or more of the texts.

        They are few, so the other half makes up what this one lacks.
        """
        ontology = self.ontology
        frequencies = Counter(
            found for text in texts for found in {(m.iri, key_of(m.text)) for m in recogniser.find(text)}
        )
        leaves = [iri for iri in ontology.leaves if frequencies[iri, key_of(ontology.label(iri))] >= 2]
        leaves = self._own_half_first([iri for iri in leaves if ontology.targets(iri, IS_A)], lambda iri: iri)
        synonyms = [n for n in ontology.synonyms if n.scope == EXACT and frequencies[n.concept, key_of(n.text)] >= 2]
        return Holdout(
            leaves, self._own_half_first([n for n in synonyms if n.concept not in leaves], lambda n: n.concept)
        )

    def is_in_half(self, iri: str) -> bool:
        return zlib.crc32(iri.encode()) % 2 == self.development

    def _own_half_first(self, items: Sequence[T], concept: Callable[[T], str]) -> list[T]:
        chosen = sorted(self._sample(items, len(items)), key=lambda item: not self.is_in_half(concept(item)))[
            :MAX_IN_USE
        ]
        return [item for item in chosen if self.is_in_half(concept(item)) or not self.development]

    def _leaves(self, relation: str) -> list[str]:
        return [iri for iri in self.ontology.leaves if self.is_in_half(iri) and self.ontology.targets(iri, relation)]

    def _sample(self, items: Sequence[T], count: int) -> list[T]:
        return Random(self.seed).sample(items, min(count, len(items)))
