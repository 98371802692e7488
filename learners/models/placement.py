"""Both networks' opinion on a term."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from kg.model.concept import EXACT, IS_A, SYNONYM
from learners.features.pairs import Pairs
from learners.ml.arrays import Floats, logit
from learners.ontology import RELATIONS
from learners.relations.learner import Relatedness, RelationLearner
from learners.synonyms.learner import Sameness, SynonymLearner

Chances = dict[str, float]  # by concept
_OF_SYNONYM = ("frozen meaning", "same head", "share extra", "share lacking", "same share, of term", "defining words")
_OF_PARENT = (
    "frozen meaning",
    "same head",
    "none lacking",
    "is-a peers' head",
    "is-a peer spelling",
    "children's words",
)
SIGNS = 5 + len(_OF_SYNONYM) + len(_OF_PARENT)
_LEAST_KEPT = 0.002


@dataclass(frozen=True)
class Placement:
    """The chances of RELATIONS suppose that the term is a concept of its own."""

    chances: dict[str, Chances]  # for SYNONYM and each of RELATIONS
    known: float = 0.0  # that it names a concept that exists
    scopes: Mapping[str, str] | None = None
    nearest: str = ""  # in meaning
    signs: Floats = field(default_factory=lambda: np.zeros(SIGNS, np.float32))  # of how well its best reading fits

    def ranked(self, relation: str) -> list[tuple[str, float]]:
        return sorted(self.chances[relation].items(), key=lambda item: (-item[1], item[0]))

    def scope(self, concept: str) -> str:
        return (self.scopes or {}).get(concept, EXACT)


def placements(
    relation_pairs: Pairs, synonym_pairs: Pairs, relations: RelationLearner | None, synonyms: SynonymLearner | None
) -> Iterator[Placement]:
    related = relations.judge(relation_pairs) if relations else None
    same = synonyms.judge(synonym_pairs) if synonyms else None
    signs = _signs(synonym_pairs, same, related)
    for row, candidates in enumerate(synonym_pairs.concepts):
        chances = {
            relation: _kept(related.pairs.concepts[row], related.chances[row, :, column]) if related else {}
            for column, relation in enumerate(RELATIONS)
        }
        chances[SYNONYM] = _kept(candidates, same.chances[row]) if same else {}
        scopes = dict(zip(candidates, same.scopes[row].tolist(), strict=True)) if same else None
        yield Placement(chances, float(same.known[row]) if same else 0.0, scopes, candidates[0], signs[row])


def _signs(synonym_pairs: Pairs, same: Sameness | None, related: Relatedness | None) -> Floats:
    """The first is how near the nearest concept lies, the second the chance of the best reading."""
    rows, nothing = np.arange(len(synonym_pairs)), np.zeros((len(synonym_pairs), 1), np.float32)
    known = same.known if same else nothing[:, 0]
    as_synonym = same.chances if same else nothing
    as_child = related.chances[..., RELATIONS.index(IS_A)] * (1 - known[:, None]) if related else nothing
    is_synonym, chance = as_synonym.max(1) > as_child.max(1), np.maximum(as_synonym.max(1), as_child.max(1))
    signs = [synonym_pairs.feature("meaning").max(1) - 0.7, chance, logit(chance, 0.01), logit(known, 0.01), is_synonym]
    signs += [synonym_pairs.feature(name)[rows, as_synonym.argmax(1)] * is_synonym for name in _OF_SYNONYM]
    signs += [
        related.pairs.feature(name)[rows, as_child.argmax(1)] * ~is_synonym if related else nothing[:, 0]
        for name in _OF_PARENT
    ]
    return np.column_stack(signs).astype(np.float32)


def _kept(concepts: np.ndarray, chances: np.ndarray) -> Chances:
    return {iri: chance for iri, chance in zip(concepts, chances.tolist(), strict=True) if chance >= _LEAST_KEPT}
