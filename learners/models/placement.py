"""Combining Re-DDBN's and ABI's predictions for a term."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from kg.model.concept import EXACT, IS_A, SYNONYM
from learners.features.pairs import CandidatePairs
from learners.ml.arrays import Floats, logit
from learners.ontology import RELATIONS
from learners.relations.learner import RelationLearner, RelationScores
from learners.synonyms.learner import SynonymLearner, SynonymScores

Probabilities = dict[str, float]  # by concept
_OF_SYNONYM = ("frozen cosine", "same head", "share extra", "share lacking", "same share, of term", "defining words")
_OF_PARENT = (
    "frozen cosine",
    "same head",
    "none lacking",
    "is-a peers' head",
    "is-a peer spelling",
    "children's words",
)
FIT_FEATURES = 5 + len(_OF_SYNONYM) + len(_OF_PARENT)
_MIN_KEPT = 0.002


@dataclass(frozen=True)
class Placement:
    """A term's probable synonyms, and its probable parents, wholes and associates if it is a new concept."""

    probabilities: dict[str, Probabilities]  # for SYNONYM and each of RELATIONS
    known: float = 0.0  # that it names a concept that exists
    scopes: Mapping[str, str] | None = None
    nearest: str = ""  # by embedding
    # How well its best attachment fits, for termhood.
    fit_features: Floats = field(default_factory=lambda: np.zeros(FIT_FEATURES, np.float32))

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
    fit_features = _fit_features(synonym_pairs, same, related)
    for row, candidates in enumerate(synonym_pairs.concepts):
        probabilities = {
            relation: _kept(related.pairs.concepts[row], related.probabilities[row, :, column]) if related else {}
            for column, relation in enumerate(RELATIONS)
        }
        probabilities[SYNONYM] = _kept(candidates, same.probabilities[row]) if same else {}
        scopes = dict(zip(candidates, same.scopes[row].tolist(), strict=True)) if same else None
        yield Placement(
            probabilities, float(same.known[row]) if same else 0.0, scopes, candidates[0], fit_features[row]
        )


def _fit_features(synonym_pairs: CandidatePairs, same: SynonymScores | None, related: RelationScores | None) -> Floats:
    """The first is the similarity of the nearest concept, the second the probability of the best attachment."""
    rows, nothing = np.arange(len(synonym_pairs)), np.zeros((len(synonym_pairs), 1), np.float32)
    known = same.known if same else nothing[:, 0]
    as_synonym = same.probabilities if same else nothing
    as_child = related.probabilities[..., RELATIONS.index(IS_A)] * (1 - known[:, None]) if related else nothing
    is_synonym, probability = as_synonym.max(1) > as_child.max(1), np.maximum(as_synonym.max(1), as_child.max(1))
    fit_features = [
        synonym_pairs.feature("cosine").max(1) - 0.7,
        probability,
        logit(probability, 0.01),
        logit(known, 0.01),
        is_synonym,
    ]
    fit_features += [synonym_pairs.feature(name)[rows, as_synonym.argmax(1)] * is_synonym for name in _OF_SYNONYM]
    fit_features += [
        related.pairs.feature(name)[rows, as_child.argmax(1)] * ~is_synonym if related else nothing[:, 0]
        for name in _OF_PARENT
    ]
    return np.column_stack(fit_features).astype(np.float32)


def _kept(concepts: np.ndarray, probabilities: np.ndarray) -> Probabilities:
    return {
        iri: probability
        for iri, probability in zip(concepts, probabilities.tolist(), strict=True)
        if probability >= _MIN_KEPT
    }
