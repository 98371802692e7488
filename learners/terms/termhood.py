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

from kg.lookup.words import TOKEN
from kg.model.concept import IS_A, SYNONYM
from learners.arrays import Floats, logit
from learners.encoder import Encoder
from learners.knowledge.lexicon import Lexicon
from learners.knowledge.ontology import key_of, words_of
from learners.knowledge.vocabulary import head_of
from learners.linear import Logistic
from learners.placing import Placement
from learners.saving import State
from learners.terms.candidates import Candidate
from learners.terms.corpus import Corpus
from learners.terms.phrases import Use

_FOLDS = 3
_FEWEST_EXAMPLES, _ENOUGH_EXAMPLES = 15, 600
_USAGE_SIGNS, _PLACEMENT_SIGNS = 21, 6
_TYPICAL = 0.9  # the log-odds of an unknown phrase that scores like the median known name
_LET_GO = 0.04  # the share of known names that score as low as the phrases that are not even placed


class Termhood(nn.Module):
    """Untrained, it goes by spread and statements alone."""

    anchors: Tensor  # the shift of the plausibility, the least that is placed, and the shift of the worth

    def __init__(self, width: int) -> None:
        super().__init__()
        self.likeness = nn.ModuleList([Logistic(3 * width) for _ in range(_FOLDS)])
        self.usage = Logistic(_USAGE_SIGNS)
        self.fit = Logistic(_PLACEMENT_SIGNS)
        self.register_buffer("anchors", torch.tensor([0.0, -torch.inf, 0.0]))

    @classmethod
    def loaded(cls, state: State) -> "Termhood":
        termhood = cls(len(state["likeness.0.weights"]) // 3)
        termhood.load_state_dict(state)
        return termhood

    def learn_usage(self, known: Sequence[Candidate], unknown: Sequence[Candidate], sight: "Sight", seed: int) -> None:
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

    def learn_fit(self, known: Sequence[tuple[float, Placement]], unknown: Sequence[tuple[float, Placement]]) -> None:
        """Each comes with its plausibility. The known names were placed while they were hidden."""
        if min(len(known), len(unknown)) >= _FEWEST_EXAMPLES:
            scores = np.array([score for score, _ in (*known, *unknown)], np.float32)
            signs = _placement_signs([placement for _, placement in (*known, *unknown)])
            self.fit = Logistic.fitted(signs, np.arange(len(signs)) < len(known), penalty=15, offset=scores)
            self.anchors[2] = _TYPICAL - float(np.median((scores + self.fit.logits(signs)[:, 0])[: len(known)]))

    def plausibility(self, candidates: Sequence[Candidate], sight: "Sight") -> Floats:
        """Log-odds, from how a phrase looks and how it is used."""
        if not candidates:
            return np.zeros(0, np.float32)
        signs, guesses = self._usage_signs(candidates, sight)
        return guesses + self.usage.logits(signs)[:, 0] + float(self.anchors[0])

    def is_promising(self, candidate: Candidate, plausibility: float) -> bool:
        return plausibility >= float(self.anchors[1]) or candidate.stated > 0.5

    def worth(self, plausibility: float, placement: Placement) -> float:
        """Log-odds, now also from how well the ontology takes the term."""
        return plausibility + float(self.fit.logits(_placement_signs([placement]))[0, 0] + self.anchors[2])

    def _usage_signs(self, candidates: Sequence[Candidate], sight: "Sight") -> tuple[Floats, Floats]:
        """The signs, and the log-odds that one would guess from them with no examples."""
        texts = [candidate.text for candidate in candidates]
        looks, folds = sight.looks(texts), _folds(texts)
        # A phrase is judged by the model that has not seen it.
        likeness = np.choose(folds, [model.logits(looks)[:, 0] for model in self.likeness])  # type: ignore[operator]
        rows = [[own, *sight.usage(candidate)] for own, candidate in zip(likeness, candidates, strict=True)]
        signs = np.array(rows, np.float32)
        guesses = signs[:, :5] @ np.array([0.7, 0.5, 1.0, 2.5, 1.0], np.float32) - 1.5
        return signs, guesses


class Sight:
    """What termhood sees of a phrase."""

    def __init__(self, corpus: Corpus, lexicon: Lexicon, encoder: Encoder) -> None:
        self.lexicon, self._corpus, self._encoder = lexicon, corpus, encoder
        self._names = {key_of(name.text) for name in lexicon.ontology.names}
        # For each phrase, the most uses that any one longer phrase around it accounts for.
        self._inside: dict[str, int] = {}
        for term in corpus.terms.values():
            words = words_of(next(iter(term.spellings))[0])
            for part in (words[1:], words[:-1]):
                key = " ".join(sorted(part))
                self._inside[key] = max(self._inside.get(key, 0), term.count)

    def looks(self, texts: Sequence[str]) -> Floats:
        """The meanings of the whole, of its head and of its first other word."""
        heads, others = zip(*map(_head_and_modifier, texts), strict=True)
        return np.hstack([self._encoder.encode(part, "Encoding terms") for part in (texts, heads, others)])

    def usage(self, candidate: Candidate) -> list[float]:
        term, words = candidate.term, words_of(candidate.text)
        count, company = term.count, self._corpus.company_of(candidate.text)
        parts = [self._corpus.terms.get(" ".join(sorted(part))) for part in (words[1:], words[:1])]
        tail, first = (log(count / max(part.count, count)) if part and len(words) > 1 else 0 for part in parts)
        uses = (Use.NARROWED, Use.MODIFYING, Use.QUALIFIED, Use.WITH_OF, Use.PLURAL, Use.DEFINITE, Use.JOINED)
        return [
            log(term.support.documents),
            bool(term.abbreviated),
            candidate.stated,
            term.times(Use.WHOLE | Use.JOINED) / (count + 0.5),
            *(term.times(use) / (count + 1) for use in uses),
            log(count / term.support.documents),
            term.openings / (count + 1),
            min(sum(company["list"].values()) / (len(term.places) + 1), 2),
            min(self._inside.get(candidate.key, 0) / (count + 1), 1),
            tail,
            first,
            len(words) == 1,
            min(len(words), 5),
            any(" ".join(sorted(words[cut:])) in self._names for cut in range(1, len(words))),
        ]


def _head_and_modifier(text: str) -> tuple[str, str]:
    tokens = [token for token in TOKEN.findall(text.lower()) if words_of(token)]
    head = next((token for token in tokens if words_of(token)[0] == head_of(text)), text)
    return head, next((token for token in tokens if token != head), "-")


def _folds(texts: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(key_of(text).encode()) % _FOLDS for text in texts])


def _placement_signs(placements: Sequence[Placement]) -> Floats:
    same, parent = (np.array([p.best(relation) for p in placements]) for relation in (SYNONYM, IS_A))
    known, nearness = np.array([(p.known, p.nearness) for p in placements]).T
    signs = [logit(same, 0.01), logit(parent, 0.01), logit(known, 0.01), nearness, same, parent * (1 - known)]
    return np.column_stack(signs).astype(np.float32)
