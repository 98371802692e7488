"""What to hide. Half of the concepts are kept for choosing settings, and the figures come from the other half."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from kg.lookup.annotation.recogniser import Recogniser
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO
from learners.models.holdout import Hidden
from learners.names import key_of
from learners.ontology import Ontology, broadly

T = TypeVar("T")
MOST_LEAVES, MOST_SYNONYMS, MOST_PARTS, MOST_ASSOCIATIONS, MOST_IN_USE = 500, 500, 200, 200, 200


@dataclass(frozen=True)
class Draw:
    ontology: Ontology
    seed: int = 0
    development: bool = False

    def leaves_synonyms_and_associations(self) -> Hidden:
        ontology, edges = self.ontology, []
        for relation in sorted({e.relation for e in ontology.edges if broadly(e.relation) == RELATED_TO}):
            own = [edge for edge in ontology.edges if edge.relation == relation]
            edges += self._some([e for e in own if self.is_ours(e.subject)], min(MOST_ASSOCIATIONS, len(own) // 3))
        ends = {end for edge in edges for end in (edge.subject, edge.object)}
        leaves = [iri for iri in self._leaves(IS_A) if iri not in ends]
        leaves = self._some(leaves, min(MOST_LEAVES, len(ontology.leaves) // 4))
        exact = [name for name in ontology.synonyms if name.scope == EXACT] or ontology.synonyms
        gone = set(leaves)
        synonyms = [name for name in exact if self.is_ours(name.concept) and name.concept not in gone]
        return Hidden(leaves, self._some(synonyms, min(MOST_SYNONYMS, len(exact) // 4)), edges)

    def parts(self) -> Hidden:
        return Hidden(self._some(self._leaves(PART_OF), MOST_PARTS))

    def in_use(self, texts: Iterable[str], recogniser: Recogniser) -> Hidden:
        """Leaves whose labels, and exact synonyms that, occur in two or more of the texts.

        They are few, so the other half makes up what this one lacks.
        """
        ontology = self.ontology
        spread = Counter(found for text in texts for found in {(m.iri, key_of(m.text)) for m in recogniser.find(text)})
        leaves = [iri for iri in ontology.leaves if spread[iri, key_of(ontology.label(iri))] >= 2]
        leaves = self._ours_first([iri for iri in leaves if ontology.targets(iri, IS_A)], lambda iri: iri)
        synonyms = [n for n in ontology.synonyms if n.scope == EXACT and spread[n.concept, key_of(n.text)] >= 2]
        return Hidden(leaves, self._ours_first([n for n in synonyms if n.concept not in leaves], lambda n: n.concept))

    def is_ours(self, iri: str) -> bool:
        return zlib.crc32(iri.encode()) % 2 == self.development

    def _ours_first(self, items: Sequence[T], concept: Callable[[T], str]) -> list[T]:
        chosen = sorted(self._some(items, len(items)), key=lambda item: not self.is_ours(concept(item)))[:MOST_IN_USE]
        return [item for item in chosen if self.is_ours(concept(item)) or not self.development]

    def _leaves(self, relation: str) -> list[str]:
        return [iri for iri in self.ontology.leaves if self.is_ours(iri) and self.ontology.targets(iri, relation)]

    def _some(self, items: Sequence[T], count: int) -> list[T]:
        return Random(self.seed).sample(items, min(count, len(items)))
