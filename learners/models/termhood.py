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
from learners.extraction.candidates import Candidate
from learners.extraction.corpus import Corpus
from learners.extraction.english import PLAIN_ADJECTIVES
from learners.extraction.phrases import Use
from learners.features.index import Lexicon
from learners.ml.arrays import Floats, Sparse, row_of
from learners.ml.encoder import Encoder
from learners.ml.logistic import Logistic
from learners.ml.saving import State
from learners.models.placement import SIGNS, Placement
from learners.names import head_of, key_of, words_of

Scored = tuple[float, Placement]  # a term's plausibility, and where the networks put it
_FOLDS = 3
_FEWEST_EXAMPLES, _ENOUGH_EXAMPLES = 15, 600
# Log-odds for each sign where there are no examples. Examples correct them.
_GUESSED_WEIGHTS = {
    **{"likeness": 0.7, "spread": 0.3, "abbreviated": 0.8, "stated": 1.5, "whole": 0.8, "narrowed": 0.3},
    **{"modifying": -1.0, "qualified": 0.5, "with_of": -1.0, "plural": 0.0, "definite": -0.8, "coordinated": -1.0},
    **{"nounless": -2.0, "joined": 0.0, "repeated": 0.5, "in openings": 0.5, "in lists": 1.5, "inside another": -1.0},
    **{"share of its tail": 0.1, "share of its first word": 0.15, "one word": -0.8, "words": -0.1},
    **{"ends in a name": 0.7, "inside names": -0.3},
}
_GUESSED_BIAS = -0.5
_TYPICAL, _TYPICAL_FIT = 0.9, 1.5  # the log-odds of an unknown phrase that scores like the median known name
_LET_GO = 0.04  # the share of known names that score as low as the phrases that are not even placed


class Sight:
    def __init__(self, corpus: Corpus, lexicon: Lexicon, encoder: Encoder) -> None:
        self.lexicon, self._corpus, self._encoder = lexicon, corpus, encoder
        self._names = {key_of(name.text) for name in lexicon.ontology.names}
        self._naming = Sparse(lexicon.own_words.T)  # for each word, the concepts that have it in a name

    def looks(self, texts: Sequence[str]) -> Floats:
        """The meanings of the whole, of its head and of its first other word."""
        heads, others = zip(*map(_head_and_modifier, texts), strict=True)
        return np.hstack([self._encoder.encode(part, "Encoding terms") for part in (texts, heads, others)])

    def usage(self, candidate: Candidate) -> dict[str, float]:
        term, words = candidate.term, words_of(candidate.text)
        count, company = term.count, self._corpus.company_of(candidate.text)
        parts = [self._corpus.terms.get(" ".join(sorted(part))) for part in (words[1:], words[:1])]
        tail, first = (log(count / max(part.count, count)) if part and len(words) > 1 else 0 for part in parts)
        return {
            "spread": log(term.support.documents),
            "abbreviated": bool(term.abbreviated),
            "stated": candidate.stated,
            **{str(use.name).lower(): term.times(use) / (count + 0.5) for use in Use},
            "repeated": log(count / term.support.documents),
            "in openings": term.openings / (count + 1),
            "in lists": min(len(company["list"]) / (len(term.places) + 1), 1),
            "inside another": self._corpus.share_inside(candidate.key),
            "share of its tail": tail,
            "share of its first word": first,
            "one word": len(words) == 1,
            "words": min(len(words), 5),
            "ends in a name": any(" ".join(sorted(words[cut:])) in self._names for cut in range(1, len(words))),
            "inside names": log(1 + max(0, self._concepts_with(words) - (candidate.key in self._names))),
        }

    def vagueness(self, candidate: Candidate) -> float:
        """Log-odds against adjectives, passing descriptions, parts of longer phrases, and words that many names use."""
        words, term = words_of(candidate.text), candidate.term
        common = max(0.0, log((1 + self._concepts_with(words)) / 3)) if len(words) == 1 else 0.0
        is_fragment = not (term.times(Use.WHOLE | Use.JOINED) or term.abbreviated)
        first = words[0] if len(words) > 1 else ""
        describes = first.endswith("ed") or not PLAIN_ADJECTIVES.isdisjoint((first, first[:-1], first[:-2]))
        in_passing = (0.5 + 2.5 * describes + max(0, len(words) - 3)) / term.count**2
        return 0.7 * common + 2 * term.times(Use.NOUNLESS) / term.count + 1.5 * is_fragment + in_passing

    def _concepts_with(self, words: Sequence[str]) -> int:
        numbers = self.lexicon.vocabulary.numbers
        return len(set.intersection(*(set(row_of(self._naming, numbers.get(word, 0))) for word in words)))


class Termhood(nn.Module):
    """Untrained, it goes by spread and statements alone."""

    anchors: Tensor  # the shift of the plausibility, the least that is placed, and the shift of the worth

    def __init__(self, width: int) -> None:
        super().__init__()
        self.likeness = nn.ModuleList([Logistic(3 * width) for _ in range(_FOLDS)])
        self.usage = Logistic(len(_GUESSED_WEIGHTS))
        self.fit = Logistic(SIGNS)
        self.register_buffer("anchors", torch.tensor([0.0, -torch.inf, 0.0]))

    @classmethod
    def loaded(cls, state: State) -> "Termhood":
        termhood = cls(len(state["likeness.0.weights"]) // 3)
        termhood.load_state_dict(state)
        return termhood

    def learn_usage(self, known: Sequence[Candidate], unknown: Sequence[Candidate], sight: Sight, seed: int) -> None:
        if len(unknown) < _FEWEST_EXAMPLES:
            return
        names = [candidate.text for candidate in known]
        others = sorted({name.text for name in sight.lexicon.ontology.names} - set(names))
        names += Random(seed).sample(others, min(max(0, _ENOUGH_EXAMPLES - len(names)), len(others)))
        texts = [*names, *(candidate.text for candidate in unknown)]
        looks, is_name, folds = sight.looks(texts), np.arange(len(texts)) < len(names), _folds(texts)
        if len(names) >= _FEWEST_EXAMPLES:
            for fold in range(_FOLDS):
                model = Logistic.fitted(looks[folds != fold], is_name[folds != fold], penalty=300, steps=25)
                unseen = looks[is_name & (folds == fold)]
                model.bias -= float(np.median(model.logits(unseen if len(unseen) else looks[is_name])))
                self.likeness[fold] = model
        if len(known) >= _FEWEST_EXAMPLES:
            signs, guesses = self._usage_signs([*known, *unknown], sight)
            is_known = np.arange(len(signs)) < len(known)
            self.usage = Logistic.fitted(signs, is_known, penalty=15, offset=guesses)
            scores = self.plausibility(known, sight)
            shift = _TYPICAL - np.median(scores)
            self.anchors[:2] = torch.tensor([shift, np.quantile(scores, _LET_GO) + shift])

    def learn_fit(
        self, known: Sequence[Scored], unused: Sequence[Placement], unknown: Sequence[Scored], seed: int
    ) -> None:
        """The known names were placed while hidden. Where they are few, those that no document uses help out."""
        rng, scores = Random(seed), [score for score, _ in known] or [_TYPICAL]
        wanted = min(max(0, _ENOUGH_EXAMPLES // 2 - len(known)), len(unused))
        known = [*known, *((rng.choice(scores), placement) for placement in rng.sample(unused, wanted))]
        if min(len(known), len(unknown)) >= _FEWEST_EXAMPLES:
            offsets = np.array([score for score, _ in (*known, *unknown)], np.float32)
            signs = np.array([placement.signs for _, placement in (*known, *unknown)])
            self.fit = Logistic.fitted(signs, np.arange(len(signs)) < len(known), penalty=5, offset=offsets)
            self.anchors[2] = _TYPICAL_FIT - float(np.median((offsets + self.fit.logits(signs)[:, 0])[: len(known)]))

    def plausibility(self, candidates: Sequence[Candidate], sight: Sight) -> Floats:
        """Log-odds, from how a phrase looks and how it is used."""
        if not candidates:
            return np.zeros(0, np.float32)
        signs, guesses = self._usage_signs(candidates, sight)
        return guesses + self.usage.logits(signs)[:, 0] + float(self.anchors[0])

    def is_promising(self, candidate: Candidate, plausibility: float) -> bool:
        return plausibility >= float(self.anchors[1]) or candidate.stated > 0.5

    def worth(self, plausibility: float, placement: Placement, vagueness: float) -> float:
        """Log-odds, now also from how well the ontology takes the term."""
        return plausibility + float(self.fit.logits(placement.signs)[0] + self.anchors[2]) - vagueness

    def _usage_signs(self, candidates: Sequence[Candidate], sight: Sight) -> tuple[Floats, Floats]:
        """The signs, and the log-odds that one would guess from them with no examples."""
        texts = [candidate.text for candidate in candidates]
        looks, folds = sight.looks(texts), _folds(texts)
        # A phrase is judged by the model that has not seen it.
        likeness = np.choose(folds, [model.logits(looks)[:, 0] for model in self.likeness])  # type: ignore[operator]
        rows = [{"likeness": own, **sight.usage(one)} for own, one in zip(likeness, candidates, strict=True)]
        signs = np.array([[row[name] for name in _GUESSED_WEIGHTS] for row in rows], np.float32)
        return signs, signs @ np.array(list(_GUESSED_WEIGHTS.values()), np.float32) + _GUESSED_BIAS


def _folds(texts: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(key_of(text).encode()) % _FOLDS for text in texts])


def _head_and_modifier(text: str) -> tuple[str, str]:
    tokens = [token for token in TOKEN.findall(text.lower()) if words_of(token)]
    head = next((token for token in tokens if words_of(token)[0] == head_of(text)), text)
    return head, next((token for token in tokens if token != head), "-")
