"""ABI on any two texts, sentences included: whether they mean the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from random import Random

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from kg.errors import InputError
from kg.lookup.annotation.words import FUNCTION_WORDS, stems
from kg.model.concept import IS_A
from kg.progress import SILENT, Progress
from learners.features.word_overlap import NEGATIONS
from learners.ml.arrays import Floats
from learners.ml.encoder import Encoder
from learners.names import contradicts
from learners.ontology import SAME_MEANING, OntologyView
from learners.synonyms.network import ABI

TextPair = tuple[str, str]
MIN_OF_EACH = 10
_MAX_OF_EACH = 2000


@dataclass(frozen=True)
class TextMatcher:
    """A paraphrase classifier: ABI on the embeddings and the word overlap of two texts."""

    encoder: Encoder
    network: ABI

    @classmethod
    def trained(
        cls,
        pairs: Sequence[TextPair],
        same: Sequence[bool],
        encoder: Encoder,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "TextMatcher":
        counts = Counter(same)
        if min(counts[True], counts[False]) < MIN_OF_EACH:
            raise InputError(
                f"ABI needs {MIN_OF_EACH} pairs that mean the same and {MIN_OF_EACH} that do not, and has "
                f"{counts[True]} and {counts[False]}. Give more with --examples."
            )
        order = np.random.default_rng(seed).permutation(len(pairs))
        return cls(encoder, ABI.trained(text_features(pairs, encoder)[order], np.array(same)[order], seed, progress))

    def probabilities(self, pairs: Sequence[TextPair]) -> Floats:
        return self.network.scores(text_features(pairs, self.encoder)).clip(0, 1)


def examples_in(ontology: OntologyView, seed: int = 0) -> dict[TextPair, bool]:
    """A concept's names mean the same. Those of its parent and its siblings do not."""
    rng, children = Random(seed), dict[str, list[str]]()
    same = [(ontology.label(name.concept), name.text) for name in ontology.synonyms if name.scope in SAME_MEANING]
    for edge in ontology.edges:
        if edge.relation == IS_A:
            children.setdefault(edge.object, []).append(edge.subject)
    kin = [(child, rng.choice([parent, rng.choice(own)])) for parent, own in children.items() for child in own]
    others = [(ontology.label(one), ontology.label(other)) for one, other in kin if one != other]
    return {
        pair: answer
        for answer, pairs in ((True, same), (False, others))
        for pair in rng.sample(pairs, min(len(pairs), _MAX_OF_EACH))
    }


def text_features(pairs: Sequence[TextPair], encoder: Encoder) -> Floats:
    """The same for either order of a pair."""
    texts = [text for pair in pairs for text in pair]
    vectors = encoder.encode(texts, "Encoding texts").reshape(len(pairs), 2, -1)
    words = sorted({word for text in texts for word in stems(text)} | {"-"})
    embeddings = dict(zip(words, encoder.encode(words, "Encoding words"), strict=True))
    rows = [[float(own[0] @ own[1]), *_overlap(*pair, embeddings)] for pair, own in zip(pairs, vectors, strict=True)]
    return np.array(rows, np.float32)


def _overlap(one: str, other: str, embeddings: dict[str, Floats]) -> list[float]:
    sides = stems(one) or ("-",), stems(other) or ("-",)
    similarity = np.array([embeddings[word] for word in sides[0]]) @ np.array([embeddings[word] for word in sides[1]]).T
    measures = []
    for own, rest, best in ((*sides, similarity.max(1)), (*sides[::-1], similarity.max(0))):
        is_content = np.array([word not in FUNCTION_WORDS for word in own])
        grams = [
            [set(zip(*(words[n:] for n in range(size)), strict=False)) for words in (own, rest)] for size in (1, 2, 3)
        ]
        measures.append(
            [
                *(len(ours & theirs) / max(len(ours), 1) for ours, theirs in grams),
                LCSseq.similarity(own, rest) / len(own),
                (best * is_content).sum() / max(is_content.sum(), 1),
                log(1 + ((best < 0.6) & is_content).sum()),
                min(sum(word[0].isdigit() and word not in rest for word in own), 3),
                log(len(own)),
            ]
        )
    return [
        *np.min(measures, 0),
        *np.max(measures, 0),
        fuzz.token_sort_ratio(" ".join(sides[0]), " ".join(sides[1])) / 100,
        NEGATIONS.isdisjoint(sides[0]) != NEGATIONS.isdisjoint(sides[1]),
        contradicts(one, other),
    ]
