"""Combining Re-DDBN's and ABI's predictions for a term."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from kg.model.concept import EXACT, SYNONYM
from learners.features.pairs import CandidatePairs
from learners.ontology import RELATIONS
from learners.relations.learner import RelationLearner
from learners.synonyms.learner import SynonymLearner

Probabilities = dict[str, float]  # by concept
_MIN_KEPT = 0.002


@dataclass(frozen=True)
class Placement:
    """A term's probable synonyms, and its probable parents, wholes and associates if it is a new concept."""

    probabilities: dict[str, Probabilities]  # for SYNONYM and each of RELATIONS
    known: float = 0.0  # that it names a concept that exists
    scopes: Mapping[str, str] | None = None
    nearest: str = ""  # by embedding

    def ranked(self, relation: str) -> list[tuple[str, float]]:
        return sorted(self.probabilities[relation].items(), key=lambda item: (-item[1], item[0]))

    def scope(self, concept: str) -> str:
        return (self.scopes or {}).get(concept, EXACT)


def placements(
    relation_pairs: CandidatePairs,
    synonym_pairs: CandidatePairs,
    relations: RelationLearner | None,
    synonyms: SynonymLearner | None,
) -> Iterator[Placement]:
    related = relations.predict(relation_pairs) if relations else None
    same = synonyms.predict(synonym_pairs) if synonyms else None
    for row, candidates in enumerate(synonym_pairs.concepts):
        probabilities = {
            relation: _kept(related.pairs.concepts[row], related.probabilities[row, :, column]) if related else {}
            for column, relation in enumerate(RELATIONS)
        }
        probabilities[SYNONYM] = _kept(candidates, same.probabilities[row]) if same else {}
        scopes = dict(zip(candidates, same.scopes[row].tolist(), strict=True)) if same else None
        yield Placement(probabilities, float(same.known[row]) if same else 0.0, scopes, candidates[0])


def _kept(concepts: np.ndarray, probabilities: np.ndarray) -> Probabilities:
    return {
        iri: probability
        for iri, probability in zip(concepts, probabilities.tolist(), strict=True)
        if probability >= _MIN_KEPT
    }
