"""What termhood sees of a phrase: its meaning, and how the documents use it."""

from collections.abc import Sequence
from math import log

import numpy as np

from kg.lookup.annotation.words import TOKEN
from learners.arrays import Floats, Sparse, row_of
from learners.encoder import Encoder
from learners.knowledge.lexicon import Lexicon
from learners.knowledge.ontology import key_of, words_of
from learners.knowledge.vocabulary import head_of
from learners.terms.candidates import Candidate
from learners.terms.corpus import Corpus
from learners.terms.english import PLAIN_ADJECTIVES
from learners.terms.phrases import Use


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


def _head_and_modifier(text: str) -> tuple[str, str]:
    tokens = [token for token in TOKEN.findall(text.lower()) if words_of(token)]
    head = next((token for token in tokens if words_of(token)[0] == head_of(text)), text)
    return head, next((token for token in tokens if token != head), "-")
