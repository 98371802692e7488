"""Pairs as the rows of numbers that Re-DDBN scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from kg.progress import SILENT, Progress
from learners.arrays import Floats, Integers
from learners.statements.linear import Bag, LinearScorer
from learners.statements.pair import Pair
from learners.statements.tuning import TunedEncoder
from learners.statements.wording import describe


@dataclass(frozen=True)
class PairFeatures:
    """Measures of the wording, and each label's score by the construction, by the words and by the encoder."""

    scorers: list[LinearScorer]
    encoder: TunedEncoder | None

    @classmethod
    def trained(
        cls,
        pairs: Sequence[Pair],
        targets: Integers,
        labels: int,
        encoder: str | None = None,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> tuple["PairFeatures", Floats]:
        """Also gives the rows of these pairs, for a scorer to train on."""
        measures, views = _described(pairs)
        sentences = np.array([crc32(pair.text.encode(), seed) for pair in pairs])
        trained = [LinearScorer.trained(bags, targets, labels, sentences) for bags in views]
        columns, tuned = [measures, *(scores for _, scores in trained)], None
        if encoder:
            tuned, logits = TunedEncoder.trained(encoder, pairs, targets, labels, seed, progress)
            columns.append(logits)
        return cls([scorer for scorer, _ in trained], tuned), np.hstack(columns)

    def rows(self, pairs: Sequence[Pair], progress: Progress = SILENT) -> Floats:
        measures, views = _described(pairs)
        columns = [measures, *(scorer.scores(bags) for scorer, bags in zip(self.scorers, views, strict=True))]
        if self.encoder:
            columns.append(self.encoder.logits(pairs, progress))
        return np.hstack(columns)


def _described(pairs: Sequence[Pair]) -> tuple[Floats, list[Sequence[Bag]]]:
    constructions, words, measures = zip(*map(describe, pairs), strict=True)
    return np.array(measures, np.float32), [constructions, words]
