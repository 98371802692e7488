"""Whether a phrase is a term that the ontology should hold.

The networks only choose among concepts, so alone they would file "bass" under "bass drum". The ontology's names that
the documents use are the positive examples here. Most other phrases do not belong, so they are the negative ones.
"""

import zlib
from collections.abc import Sequence
from math import log
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from kg.lookup.annotation.words import TOKEN
from learners.extraction.candidates import CandidateTerm
from learners.extraction.corpus import Corpus
from learners.extraction.english import PLAIN_ADJECTIVES
from learners.extraction.phrases import PhraseUsage
from learners.features.index import OntologyIndex
from learners.ml.arrays import Floats, Sparse, row_of
from learners.ml.encoder import Encoder
from learners.ml.logistic import LogisticModel
from learners.ml.saving import State
from learners.models.placement import FIT_FEATURES, Placement
from learners.names import head_of, key_of, words_of

Scored = tuple[float, Placement]  # a term's usage score, and its placement
_FOLDS = 3
_MIN_EXAMPLES, _ENOUGH_EXAMPLES = 15, 600
# The log-odds of each feature where there are no examples. Examples correct them.
_PRIOR_WEIGHTS = {
    **{"similarity": 0.7, "documents": 0.3, "abbreviated": 0.8, "stated": 1.5, "whole": 0.8, "narrowed": 0.3},
    **{"modifying": -1.0, "qualified": 0.5, "with_of": -1.0, "plural": 0.0, "definite": -0.8, "coordinated": -1.0},
    **{"nounless": -2.0, "joined": 0.0, "repeated": 0.5, "in openings": 0.5, "in lists": 1.5, "inside another": -1.0},
    **{"share of its tail": 0.1, "share of its first word": 0.15, "one word": -0.8, "words": -0.1},
    **{"ends in a name": 0.7, "inside names": -0.3},
}
_PRIOR_BIAS = -0.5
_TYPICAL, _TYPICAL_WITH_PLACEMENT = 0.9, 1.5  # the log-odds of an unknown phrase that scores like the median known name
_PRUNED_SHARE = 0.04  # the share of known names that score as low as the phrases that are not even placed


class TermhoodFeatures:
    """Describes a phrase by its embeddings and by how the documents use it."""

    def __init__(self, corpus: Corpus, index: OntologyIndex, encoder: Encoder) -> None:
        self._index, self._corpus, self._encoder = index, corpus, encoder
        self.names = index.ontology.names
        self._name_keys = {key_of(name.text) for name in index.ontology.names}
        self._naming = Sparse(index.own_words.T)  # for each word, the concepts that have it in a name

    def embeddings(self, texts: Sequence[str]) -> Floats:
        """The embeddings of the whole, of its head and of its first other word."""
        heads, others = zip(*map(_head_and_modifier, texts), strict=True)
        return np.hstack([self._encoder.encode(part, "Encoding terms") for part in (texts, heads, others)])

    def usage(self, candidate: CandidateTerm) -> dict[str, float]:
        term, words = candidate.term, words_of(candidate.text)
        count, cooccurrences = term.count, self._corpus.cooccurrences_of(candidate.text)
        parts = [self._corpus.terms.get(" ".join(sorted(part))) for part in (words[1:], words[:1])]
        tail, first = (log(count / max(part.count, count)) if part and len(words) > 1 else 0 for part in parts)
        return {
            "documents": log(term.support.documents),
            "abbreviated": bool(term.abbreviated),
            "stated": candidate.stated,
            **{str(use.name).lower(): term.times(use) / (count + 0.5) for use in PhraseUsage},
            "repeated": log(count / term.support.documents),
            "in openings": term.openings / (count + 1),
            "in lists": min(len(cooccurrences["list"]) / (len(term.locations) + 1), 1),
            "inside another": self._corpus.share_inside(candidate.key),
            "share of its tail": tail,
            "share of its first word": first,
            "one word": len(words) == 1,
            "words": min(len(words), 5),
            "ends in a name": any(" ".join(sorted(words[cut:])) in self._name_keys for cut in range(1, len(words))),
            "inside names": log(1 + max(0, self._concepts_with(words) - (candidate.key in self._name_keys))),
        }

    def vagueness(self, candidate: CandidateTerm) -> float:
        """Log-odds against adjectives, passing descriptions, parts of longer phrases, and words that many names use."""
        words, term = words_of(candidate.text), candidate.term
        common = max(0.0, log((1 + self._concepts_with(words)) / 3)) if len(words) == 1 else 0.0
        is_fragment = not (term.times(PhraseUsage.WHOLE | PhraseUsage.JOINED) or term.abbreviated)
        first = words[0] if len(words) > 1 else ""
        describes = first.endswith("ed") or not PLAIN_ADJECTIVES.isdisjoint((first, first[:-1], first[:-2]))
        in_passing = (0.5 + 2.5 * describes + max(0, len(words) - 3)) / term.count**2
        return 0.7 * common + 2 * term.times(PhraseUsage.NOUNLESS) / term.count + 1.5 * is_fragment + in_passing

    def _concepts_with(self, words: Sequence[str]) -> int:
        numbers = self._index.vocabulary.numbers
        return len(set.intersection(*(set(row_of(self._naming, numbers.get(word, 0))) for word in words)))


class TermhoodModel(nn.Module):
    """Logistic regressions on a phrase's usage and then on its placement. Untrained, it uses prior weights."""

    usage_shift: Tensor
    threshold: Tensor  # the lowest usage score with which a candidate is placed
    final_shift: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.similarity = nn.ModuleList([LogisticModel(3 * width) for _ in range(_FOLDS)])
        self.usage = LogisticModel(len(_PRIOR_WEIGHTS))
        self.placement = LogisticModel(FIT_FEATURES)
        for name, value in (("usage_shift", 0.0), ("threshold", -torch.inf), ("final_shift", 0.0)):
            self.register_buffer(name, torch.tensor(value))

    @classmethod
    def loaded(cls, state: State) -> "TermhoodModel":
        termhood = cls(len(state["similarity.0.weights"]) // 3)
        termhood.load_state_dict(state)
        return termhood

    def fit_usage(
        self, known: Sequence[CandidateTerm], unknown: Sequence[CandidateTerm], features: TermhoodFeatures, seed: int
    ) -> None:
        if len(unknown) < _MIN_EXAMPLES:
            return
        names = [candidate.text for candidate in known]
        others = sorted({name.text for name in features.names} - set(names))
        names += Random(seed).sample(others, min(max(0, _ENOUGH_EXAMPLES - len(names)), len(others)))
        texts = [*names, *(candidate.text for candidate in unknown)]
        embeddings, is_name, folds = features.embeddings(texts), np.arange(len(texts)) < len(names), _folds(texts)
        if len(names) >= _MIN_EXAMPLES:
            for fold in range(_FOLDS):
                model = LogisticModel.fitted(embeddings[folds != fold], is_name[folds != fold], penalty=300)
                unseen = embeddings[is_name & (folds == fold)]
                model.bias -= float(np.median(model.logits(unseen if len(unseen) else embeddings[is_name])))
                self.similarity[fold] = model
        if len(known) >= _MIN_EXAMPLES:
            rows, priors = self._usage_rows([*known, *unknown], features)
            is_known = np.arange(len(rows)) < len(known)
            self.usage = LogisticModel.fitted(rows, is_known, penalty=15, offset=priors)
            scores = self.usage_scores(known, features)
            shift = _TYPICAL - np.median(scores)
            self.usage_shift.fill_(float(shift))
            self.threshold.fill_(float(np.quantile(scores, _PRUNED_SHARE) + shift))

    def fit_placement(
        self, known: Sequence[Scored], unused: Sequence[Placement], unknown: Sequence[Scored], seed: int
    ) -> None:
        """The known names were placed while held out. If they are few, names that no document uses are added."""
        rng, scores = Random(seed), [score for score, _ in known] or [_TYPICAL]
        wanted = min(max(0, _ENOUGH_EXAMPLES // 2 - len(known)), len(unused))
        known = [*known, *((rng.choice(scores), placement) for placement in rng.sample(unused, wanted))]
        if min(len(known), len(unknown)) >= _MIN_EXAMPLES:
            offsets = np.array([score for score, _ in (*known, *unknown)], np.float32)
            rows = np.array([placement.fit_features for _, placement in (*known, *unknown)])
            self.placement = LogisticModel.fitted(rows, np.arange(len(rows)) < len(known), penalty=5, offset=offsets)
            log_odds = offsets + self.placement.logits(rows)[:, 0]
            self.final_shift.fill_(_TYPICAL_WITH_PLACEMENT - float(np.median(log_odds[: len(known)])))

    def usage_scores(self, candidates: Sequence[CandidateTerm], features: TermhoodFeatures) -> Floats:
        """Log-odds, from a phrase's embeddings and from how it is used."""
        if not candidates:
            return np.zeros(0, np.float32)
        rows, priors = self._usage_rows(candidates, features)
        return priors + self.usage.logits(rows)[:, 0] + float(self.usage_shift)

    def is_promising(self, candidate: CandidateTerm, usage_score: float) -> bool:
        return usage_score >= float(self.threshold) or candidate.stated > 0.5

    def log_odds(self, usage_score: float, placement: Placement, vagueness: float) -> float:
        """The final termhood, which also counts how well the term can be placed."""
        return usage_score + float(self.placement.logits(placement.fit_features)[0] + self.final_shift) - vagueness

    def _usage_rows(self, candidates: Sequence[CandidateTerm], features: TermhoodFeatures) -> tuple[Floats, Floats]:
        """The features, and the log-odds that the prior weights give them."""
        texts = [candidate.text for candidate in candidates]
        embeddings, folds = features.embeddings(texts), _folds(texts)
        # A phrase is scored by the model that has not seen it.
        similarity = np.choose(folds, [model.logits(embeddings)[:, 0] for model in self.similarity])  # type: ignore[operator]
        values = [{"similarity": own, **features.usage(one)} for own, one in zip(similarity, candidates, strict=True)]
        rows = np.array([[row[name] for name in _PRIOR_WEIGHTS] for row in values], np.float32)
        return rows, rows @ np.array(list(_PRIOR_WEIGHTS.values()), np.float32) + _PRIOR_BIAS


def _folds(texts: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(key_of(text).encode()) % _FOLDS for text in texts])


def _head_and_modifier(text: str) -> tuple[str, str]:
    tokens = [token for token in TOKEN.findall(text.lower()) if words_of(token)]
    head = next((token for token in tokens if words_of(token)[0] == head_of(text)), text)
    return head, next((token for token in tokens if token != head), "-")
