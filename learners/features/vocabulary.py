"""Names as arrays: their words, their letter trigrams and their embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg.lookup.annotation.words import TOKEN, stem
from learners.ml.arrays import Floats, Integers, Sparse, indicator, unit_rows
from learners.ml.encoder import Encoder
from learners.names import head_of, words_of

MAX_WORDS = 9  # that are compared one by one


def _trigrams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + 3] for start in range(len(word))]


@dataclass(frozen=True)
class EncodedTexts:
    """A batch of texts as arrays. It numbers its own words: word 0 is none, and pads the rows of `words`."""

    texts: Sequence[str]
    vectors: Floats
    bags: Sparse  # over the vocabulary
    weighted_bags: Sparse
    spellings: Sparse
    words: Integers
    heads: Integers
    lengths: Integers
    in_vocabulary: Integers  # for each own word. One past the last stands for all that it lacks.
    word_vectors: Floats
    word_spellings: Sparse


class Vocabulary:
    """The words and letter trigrams of an ontology's names, with their IDF."""

    def __init__(self, names: Sequence[str], encoder: Encoder) -> None:
        self._encoder = encoder
        self.words = ["", *sorted({word for name in names for word in words_of(name)})]
        self.numbers = {word: number for number, word in enumerate(self.words)}
        tokens = sorted({token for name in names for token in TOKEN.findall(name.lower())}, key=lambda t: (-len(t), t))
        self._spelt = {stem(token): token for token in tokens} | {"": "-"}  # a stem need not be a word
        self.size = len(self.words) + 1
        self._trigrams = {gram: n for n, gram in enumerate(sorted({g for w in self.words for g in _trigrams(w)}))}
        bags = self.bags(names)
        self.idf = np.log((len(names) + 1) / (bags.sum(0) + 1)).astype(np.float32)
        spellings = bags[:, :-1] @ self._spellings(self.words)
        self._trigram_idf = np.log((len(names) + 1) / ((spellings > 0).sum(0) + 1)).astype(np.float32) + 1

    def bags(self, texts: Sequence[str]) -> Sparse:
        numbers, unknown = self.numbers, self.size - 1
        return indicator([{numbers.get(word, unknown) for word in words_of(text)} for text in texts], self.size)

    def read(self, texts: Sequence[str]) -> EncodedTexts:
        own = {word: number for number, word in enumerate(["", *sorted({w for t in texts for w in words_of(t)})])}
        rows = [[own[word] for word in words_of(text)] for text in texts]
        words = np.array([(row + [0] * MAX_WORDS)[:MAX_WORDS] for row in rows])
        bags, word_spellings = self.bags(texts), self._spellings(list(own))
        return EncodedTexts(
            texts=texts,
            vectors=self._encoder.encode(texts, "Encoding names"),
            bags=bags,
            weighted_bags=unit_rows(Sparse(bags * self.idf)),
            spellings=unit_rows(Sparse(indicator(rows, len(own)) @ word_spellings * self._trigram_idf)),
            words=words,
            heads=np.array([own[head_of(text)] for text in texts]),
            lengths=(words > 0).sum(1),
            in_vocabulary=np.array([self.numbers.get(word, self.size - 1) for word in own]),
            word_vectors=self._encoder.encode([self._spelt.get(word, word) for word in own], "Encoding words"),
            word_spellings=unit_rows(word_spellings),
        )

    def _spellings(self, words: Sequence[str]) -> Sparse:
        known, unknown = self._trigrams, len(self._trigrams)
        return indicator([[known.get(gram, unknown) for gram in _trigrams(word)] for word in words], unknown + 1)
