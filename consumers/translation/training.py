"""Training the GRU on parallel text, for as long as the user allows."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from sacrebleu import corpus_chrf

from consumers.translation.analysis import AnalysedSentence, SlotKind
from consumers.translation.gru import PAD, GruNetwork
from consumers.translation.gru_model import GruModel, padded, vocabulary_of
from consumers.translation.masking import MaskedSentence, MaskMode
from consumers.translation.neural import ConstrainedTranslator
from consumers.translation.terminology import Terminology
from kg.errors import InputError
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from learners.ml.devices import low_precision, seeded

FEWEST_PAIRS = 100
_WORDS, _WIDTH = 8000, 256
_LONGEST = 100  # tokens
_BATCH_TOKENS = 1500
_FEWEST_BATCHES = 20  # in an epoch, or a small corpus would get too few steps
_RATE = 3e-3
_WARM_UP, _COOL_DOWN = 0.03, 0.6  # shares of the training
_MOST_HELD_OUT = 300
_MASK_MODES = [MaskMode.AS_WRITTEN] * 4 + [MaskMode.TRANSLATED, MaskMode.STAND_IN]

Example = tuple[list[int], list[int]]


class TrainingBudget(NamedTuple):
    """Training ends with whichever runs out first."""

    minutes: float = 30
    epochs: int = 40


@dataclass(frozen=True)
class TrainingResult:
    """A trained model, with its score on held-out pairs."""

    model: GruModel
    pairs: int
    held_out: int
    epochs: float
    chrf: float  # on the pairs that were held out


def train(
    pairs: Sequence[tuple[str, str]], terminology: Terminology, budget: TrainingBudget, progress: Progress = SILENT
) -> TrainingResult:
    deadline, rng = time.monotonic() + 60 * budget.minutes, random.Random(0)
    pairs, held_out = _split(pairs, rng)
    masked_pairs = [
        masked_pair for pair in progress.track(pairs, "Analysing") if (masked_pair := _masked(*pair, terminology, rng))
    ]
    tokenizer = vocabulary_of((text for masked_pair in masked_pairs for text in masked_pair), _WORDS)
    with seeded(0):
        model = GruModel(GruNetwork(tokenizer.get_vocab_size(), _WIDTH), tokenizer, terminology.pair)
        encoded = zip(
            *(model.encoded([masked_pair[side] for masked_pair in masked_pairs]) for side in (0, 1)), strict=True
        )
        examples = [example for example in encoded if max(map(len, example)) <= _LONGEST]
        if len(examples) < FEWEST_PAIRS / 2:
            raise InputError(f"Only {len(examples)} of the pairs are usable. Each must be about a sentence long.")
        trainer = _Trainer(model.network, examples, budget.epochs, deadline, rng)
        for percent in progress.track(range(1, 101), "Training"):
            trainer.until(percent / 100)
    model.network.eval()
    outputs = ConstrainedTranslator(model, terminology.pair.target).translate(
        [AnalysedSentence.of(source) for source, _ in held_out]
    )
    chrf = corpus_chrf(outputs, [[target for _, target in held_out]]).score
    return TrainingResult(model, len(examples), len(held_out), round(trainer.seen / len(examples), 1), round(chrf, 1))


def _split(pairs: Sequence[tuple[str, str]], rng: random.Random) -> tuple[list[tuple[str, str]], ...]:
    """No source that is held out is trained on, in any case or punctuation."""
    distinct = {normalise(source): (source, target) for source, target in pairs}
    if len(distinct) < FEWEST_PAIRS:
        raise InputError(f"Training needs at least {FEWEST_PAIRS} different sentences, and got {len(distinct)}.")
    keys = rng.sample(sorted(distinct), min(_MOST_HELD_OUT, len(distinct) // 20))
    barred = set(keys)
    return [pair for pair in dict.fromkeys(pairs) if normalise(pair[0]) not in barred], [distinct[key] for key in keys]


def _masked(source: str, target: str, terminology: Terminology, rng: random.Random) -> tuple[str, str] | None:
    """Terms and numbers come in every mask mode that the model will meet. None if the target lacks a literal."""
    sentence, modes, places = AnalysedSentence.of(source, terminology.terms_in([source])[0]), {}, {}
    taken: set[int] = set()
    for slot in sorted(sentence.slots, key=lambda slot: slot.filler is not SlotKind.LITERAL):
        free = [at for at in slot.places_in(target, terminology.pair.target) if taken.isdisjoint(range(*at))]
        if free:
            modes[slot], places[slot] = rng.choice(_MASK_MODES), free[0]
            taken.update(range(*free[0]))
        elif slot.filler is SlotKind.LITERAL:
            return None
    masked = MaskedSentence(sentence, modes)
    for (start, end), number in sorted(((places[s], n) for n, s in enumerate(masked.hidden, 1)), reverse=True):
        target = f"{target[:start]}X{number}{' ' * target[end : end + 1].isdigit()}{target[end:]}"
    return masked.text, target


class _Trainer:
    """The learning rate follows the share of the budget that is spent, so it is down to nothing when time is up."""

    def __init__(
        self, network: GruNetwork, examples: list[Example], epochs: int, deadline: float, rng: random.Random
    ) -> None:
        self._network = network.train()
        self._optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        self._batches = _batches(examples, rng)
        self._start, self._deadline, self._planned = time.monotonic(), deadline, epochs * len(examples)
        self.seen = 0

    def until(self, share: float) -> None:
        while (spent := self._spent()) < share:
            batch = next(self._batches)
            source, target = map(padded, zip(*batch, strict=True))
            with low_precision():
                scores = self._network(source, target)
            loss = torch.nn.functional.cross_entropy(scores.float(), target[target != PAD], label_smoothing=0.1)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.param_groups[0]["lr"] = _RATE * min(1, spent / _WARM_UP, (1 - spent) / _COOL_DOWN)
            self._optimiser.step()
            self._optimiser.zero_grad()
            self.seen += len(batch)

    def _spent(self) -> float:
        of_time = (time.monotonic() - self._start) / max(self._deadline - self._start, 1)
        return max(of_time, self.seen / self._planned)


def _batches(examples: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Without end. Those of one batch are about equally long."""
    size = min(_BATCH_TOKENS, sum(max(map(len, example)) for example in examples) / _FEWEST_BATCHES)
    while True:
        batches: list[list[Example]] = [[]]
        for example in sorted(examples, key=lambda example: (max(map(len, example)), rng.random())):
            if batches[-1] and (len(batches[-1]) + 1) * max(map(len, example)) > size:
                batches.append([])
            batches[-1].append(example)
        yield from rng.sample(batches, len(batches))
