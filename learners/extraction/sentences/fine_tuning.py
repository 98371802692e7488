"""A sentence encoder, fine-tuned to tell the labels apart from the words around a marked pair."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kg.errors import InputError
from kg.progress import SILENT, Progress
from learners.extraction.sentences.pairs import PhrasePair
from learners.ml.arrays import Floats, Integers
from learners.ml.devices import device, low_precision, seeded
from learners.ml.encoder import load_transformer

_WORDS_AROUND, _MAX_TOKENS = 2, 32  # the latter in each piece of a sentence
_EPOCHS, _MAX_BATCHES, _BATCH, _ROWS_AT_ONCE = 3, 250, 16, 64
_ENCODER_RATE, _HEAD_RATE, _WARM_UP = 1.2e-4, 5e-4, 0.1
_TUNED_LAYERS = 7  # the upper ones
_OUTSIDE, _SUBJECT, _BETWEEN, _OBJECT = range(4)


class TunedEncoder(nn.Module):
    """A transformer whose upper layers are trained together with a classification head."""

    transformer: Any

    def __init__(self, name: str, labels: int, progress: Progress = SILENT) -> None:
        super().__init__()
        loaded = load_transformer(name, progress)
        self.name, self._labels, self._tokenizer = name, labels, loaded.tokenizer
        transformer: Any = loaded.transformers_model or nn.Module()
        layers = next((part for part in transformer.modules() if isinstance(part, nn.ModuleList)), None)
        if layers is None:
            raise InputError(f"The encoder {name} has no layers to fine-tune. Set learning.encoder to a transformer.")
        transformer.requires_grad_(False)
        layers[-_TUNED_LAYERS:].requires_grad_(True)
        for path, module in transformer.named_modules():
            if isinstance(module, nn.Dropout) and "attention" in path:
                module.p = 0  # on a CPU it rules out the fast attention kernel
        self.transformer = transformer
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(3 * transformer.config.hidden_size, labels))
        self.to(device()).eval()

    @classmethod
    def trained(
        cls, name: str, pairs: Sequence[PhrasePair], targets: Integers, labels: int, seed: int, progress: Progress
    ) -> tuple["TunedEncoder", Floats]:
        """Also gives logits for these pairs, from before it overfitted them, so that they err as new pairs' will."""
        with seeded(seed):
            encoder = cls(name, labels, progress)
            logits = encoder._fine_tune(encoder._tokens(pairs), torch.from_numpy(targets), progress)
        if missing := np.flatnonzero(np.isnan(logits[:, 0])).tolist():
            logits[missing] = encoder.logits([pairs[row] for row in missing], progress)
        return encoder, logits

    def learnt_state(self) -> dict[str, Tensor]:
        """The rest is the same as in the named encoder."""
        return {name: weights.detach() for name, weights in self.named_parameters() if weights.requires_grad}

    def logits(self, pairs: Sequence[PhrasePair], progress: Progress = SILENT) -> Floats:
        rows = self._tokens(pairs)
        order = torch.tensor([len(row) for row in rows]).argsort(stable=True)
        with torch.no_grad():
            batches = progress.track(order.split(_ROWS_AT_ONCE), "Encoding sentences")
            logits = torch.cat([self([rows[row] for row in batch]).cpu() for batch in batches])
        return logits[order.argsort()].numpy()

    def forward(self, rows: list[Tensor]) -> Tensor:
        tokens, segments = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(device()).unbind(-1)
        present = tokens >= 0
        with low_precision():
            output = self.transformer(tokens.where(present, self._tokenizer.pad_token_id), attention_mask=present)
        members = torch.stack([segments == segment for segment in (_SUBJECT, _BETWEEN, _OBJECT)], 1).float()
        means = (members / members.sum(-1, keepdim=True) @ output.last_hidden_state.float()).flatten(1)
        logits: Tensor = self.head(nn.functional.layer_norm(means, means.shape[1:]))
        return logits

    def _tokens(self, pairs: Sequence[PhrasePair]) -> list[Tensor]:
        """For each pair, its tokens with the segment of each."""
        marked = [_marked(pair) for pair in pairs]
        texts = [text for pieces in marked for text, _ in pieces]
        encoded = iter(self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])
        # The opening token counts as between, so that no pair has nothing there.
        opening, closing = self._tokenizer("")["input_ids"][:-1], self._tokenizer("")["input_ids"][-1:]
        return [
            torch.tensor(
                [(token, _BETWEEN) for token in opening]
                + [(token, segment) for _, segment in pieces for token in _ends(next(encoded))]
                + [(token, _OUTSIDE) for token in closing]
            )
            for pieces in marked
        ]

    def _fine_tune(self, rows: list[Tensor], targets: Tensor, progress: Progress) -> Floats:
        """Returns the rows' logits as they were in the second epoch, and NaN for a row that was not in it."""
        lengths = torch.tensor([len(row) for row in rows])
        steps = [(number, batch) for number in range(_EPOCHS) for batch in _epoch_batches(lengths, targets)]
        drawn = targets[torch.cat([batch for _, batch in steps])]
        weights = drawn.bincount().clamp(min=1) ** -0.5
        weights /= weights[drawn].mean()
        groups: list[dict[str, Any]] = [
            {"params": [part for part in self.transformer.parameters() if part.requires_grad], "lr": _ENCODER_RATE},
            {"params": self.head.parameters(), "lr": _HEAD_RATE},
        ]
        optimiser, rising = torch.optim.AdamW(groups, fused=True), ceil(_WARM_UP * len(steps))
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / rising, (1 - step / len(steps)) / (1 - _WARM_UP))
        )
        early = np.full((len(rows), self._labels), np.nan, np.float32)
        self.train()
        for number, batch in progress.track(steps, "Fine-tuning the encoder"):
            optimiser.zero_grad()
            logits = self([rows[row] for row in batch]).cpu()
            if number == 1:
                early[batch.numpy()] = logits.detach().numpy()
            losses = nn.functional.cross_entropy(logits, targets[batch], reduction="none", label_smoothing=0.05)
            (losses * weights[targets[batch]]).mean().backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        self.eval()
        return early


def _marked(pair: PhrasePair) -> list[tuple[str, int]]:
    before, first, between, second, after = pair.pieces
    subject, target = ("[ {} ]", _SUBJECT), ("{{ {} }}", _OBJECT)
    one, other = (target, subject) if pair.subject_last else (subject, target)
    return [
        (" ".join(before.split()[-_WORDS_AROUND:]), _OUTSIDE),
        (one[0].format(first), one[1]),
        (between, _BETWEEN),
        (other[0].format(second), other[1]),
        (" ".join(after.split()[:_WORDS_AROUND]), _OUTSIDE),
    ]


def _ends(tokens: list[int]) -> list[int]:
    return tokens if len(tokens) <= _MAX_TOKENS else tokens[: _MAX_TOKENS // 2] + tokens[-_MAX_TOKENS // 2 :]


def _epoch_batches(lengths: Tensor, targets: Tensor) -> list[Tensor]:
    """A label that most rows have fills only half of the epoch. Rows of about one length share a batch."""
    commonest = targets == targets.mode().values
    many, others = commonest.nonzero()[:, 0], (~commonest).nonzero()[:, 0]
    rows = torch.cat([others, many[torch.randperm(len(many))[: max(len(others), 1)]]])
    batches = rows[(lengths[rows] * (1 + 0.3 * torch.rand(len(rows)))).argsort()].split(_BATCH)
    return [batches[number] for number in torch.randperm(len(batches))[:_MAX_BATCHES]]
