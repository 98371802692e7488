"""A sentence encoder, fine-tuned to tell the labels apart from the words around a marked pair."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import torch
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.encoder import load_transformer
from learners.hardware import device, low_precision, seeded
from learners.relations.network import Floats
from learners.statements.linear import Integers
from learners.statements.pair import Pair

_WORDS_AROUND, _MOST_TOKENS = 2, 32  # the latter in each piece of a sentence
_BATCH, _EPOCHS, _MOST_STEPS, _ROWS_AT_ONCE = 16, 3, 800, 64
_ENCODER_RATE, _HEAD_RATE, _WARM_UP = 2e-4, 5e-4, 0.1
_OUTSIDE, _SUBJECT, _BETWEEN, _OBJECT = range(4)


class TunedEncoder(nn.Module):
    def __init__(self, name: str, labels: int, progress: Progress = SILENT) -> None:
        super().__init__()
        loaded = load_transformer(name, progress)
        self.name, self._tokenizer = name, loaded.tokenizer
        self.transformer: Any = loaded[0].auto_model
        self.transformer.get_input_embeddings().requires_grad_(False)
        for path, module in self.transformer.named_modules():
            if isinstance(module, nn.Dropout) and "attention" in path:
                module.p = 0  # on a CPU it rules out the fast attention kernel
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(3 * self.transformer.config.hidden_size, labels))
        self.to(device()).eval()

    @classmethod
    def trained(
        cls, name: str, pairs: Sequence[Pair], targets: Integers, labels: int, seed: int, progress: Progress
    ) -> "TunedEncoder":
        with seeded(seed):
            encoder = cls(name, labels, progress)
            encoder._fine_tune(encoder._tokens(pairs), torch.from_numpy(targets).to(device()), progress)
        return encoder

    def learnt_state(self) -> dict[str, Tensor]:
        """The rest is the same as in the named encoder."""
        return {name: weights.detach() for name, weights in self.named_parameters() if weights.requires_grad}

    def logits(self, pairs: Sequence[Pair], progress: Progress = SILENT) -> Floats:
        rows = self._tokens(pairs)
        order = torch.tensor([len(row) for row in rows]).argsort(stable=True)
        with torch.no_grad():
            batches = progress.track(order.split(_ROWS_AT_ONCE), "Encoding sentences")
            logits = torch.cat([self([rows[row] for row in batch]).cpu() for batch in batches])
        return logits[order.argsort()].numpy()

    def forward(self, rows: list[Tensor]) -> Tensor:
        tokens, places = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(device()).unbind(-1)
        present = tokens >= 0
        with low_precision():
            output = self.transformer(tokens.where(present, self._tokenizer.pad_token_id), attention_mask=present)
        members = torch.stack([places == place for place in (_SUBJECT, _BETWEEN, _OBJECT)], 1).float()
        means = (members / members.sum(-1, keepdim=True) @ output.last_hidden_state.float()).flatten(1)
        logits: Tensor = self.head(nn.functional.layer_norm(means, means.shape[1:]))
        return logits

    def _tokens(self, pairs: Sequence[Pair]) -> list[Tensor]:
        """For each pair, its tokens with the place of each."""
        marked = [_marked(pair) for pair in pairs]
        texts = [text for pieces in marked for text, _ in pieces]
        encoded = iter(self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])
        # The opening token counts as between, so that no pair has nothing there.
        opening, closing = self._tokenizer("")["input_ids"][:-1], self._tokenizer("")["input_ids"][-1:]
        return [
            torch.tensor(
                [(token, _BETWEEN) for token in opening]
                + [(token, place) for _, place in pieces for token in _ends(next(encoded))]
                + [(token, _OUTSIDE) for token in closing]
            )
            for pieces in marked
        ]

    def _fine_tune(self, rows: list[Tensor], targets: Tensor, progress: Progress) -> None:
        batches = _batches(torch.tensor([len(row) for row in rows]), targets.cpu())
        drawn = torch.cat(batches)
        weights = targets[drawn].bincount().clamp(min=1) ** -0.5
        weights /= weights[targets[drawn]].mean()
        optimiser = torch.optim.AdamW(
            [
                {"params": [part for part in self.transformer.parameters() if part.requires_grad]},
                {"params": self.head.parameters(), "lr": _HEAD_RATE},
            ],
            lr=_ENCODER_RATE,
            fused=True,
        )
        rising = ceil(_WARM_UP * len(batches))
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / rising, (1 - step / len(batches)) / (1 - _WARM_UP))
        )
        self.train()
        for batch in progress.track(batches, "Fine-tuning the encoder"):
            optimiser.zero_grad()
            logits = self([rows[row] for row in batch])
            losses = nn.functional.cross_entropy(logits, targets[batch], reduction="none", label_smoothing=0.05)
            (losses * weights[targets[batch]]).mean().backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        self.eval()


def _marked(pair: Pair) -> list[tuple[str, int]]:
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
    return tokens if len(tokens) <= _MOST_TOKENS else tokens[: _MOST_TOKENS // 2] + tokens[-_MOST_TOKENS // 2 :]


def _batches(lengths: Tensor, targets: Tensor) -> list[Tensor]:
    """A label that most rows have fills only half of each pass. Rows of about one length share a batch."""
    commonest = targets == targets.mode().values
    many, others = commonest.nonzero()[:, 0], (~commonest).nonzero()[:, 0]
    batches: list[Tensor] = []
    for _ in range(_EPOCHS):
        rows = torch.cat([others, many[torch.randperm(len(many))[: max(len(others), 1)]]])
        epoch = rows[(lengths[rows] * (1 + 0.3 * torch.rand(len(rows)))).argsort()].split(_BATCH)
        batches += [epoch[number] for number in torch.randperm(len(epoch))]
    return batches[:_MOST_STEPS]
