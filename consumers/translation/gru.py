"""The paper's network: a bidirectional GRU that reads, additive attention, and a GRU that writes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PAD, START, END, UNKNOWN = range(4)
_DROPOUT = 0.15
_BEAMS = 4


class EncoderOutput(NamedTuple):
    """What the decoder attends to."""

    states: Tensor  # of both directions, with the word itself, at each place of the source
    keys: Tensor
    padding: Tensor


class GruNetwork(nn.Module):
    """Both languages and the output share one table of embeddings, so a name that is read can be written.

    The lower decoder asks the attention and the upper one takes its answer. So training runs each over a whole
    sentence at once, where one GRU that did both would go word by word.
    """

    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Embedding(words, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.encoder = nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.merge = nn.Sequential(nn.Linear(2 * width, width), nn.LayerNorm(width))
        self.opening = nn.Linear(width, width)
        self.lower = nn.GRU(width, width, batch_first=True)
        self.key, self.query = nn.Linear(width, width // 2), nn.Linear(2 * width, width // 2, bias=False)
        self.energy = nn.Linear(width // 2, 1, bias=False)
        self.upper = nn.GRU(2 * width, width, batch_first=True)
        self.readout = nn.Sequential(nn.Linear(4 * width, width), nn.Tanh(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(words))
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The scores for each word of the targets that is no padding, given the words before it."""
        encoded, state = self.encode(source)
        before = nn.functional.pad(target[:, :-1], (1, 0), value=START)
        return self._scores(self.decode(before, encoded, state)[0][target != PAD])

    def encode(self, source: Tensor) -> tuple[EncoderOutput, Tensor]:
        words, padding = self._embedded(source), source == PAD
        lengths = (~padding).sum(1)
        packed = self.encoder(pack_padded_sequence(words, lengths.cpu(), batch_first=True, enforce_sorted=False))[0]
        states = self.merge(self.dropout(pad_packed_sequence(packed, batch_first=True)[0]))
        opening = self.opening((states * ~padding[..., None]).sum(1) / lengths[:, None]).tanh()
        return EncoderOutput(torch.cat([states, words], -1), self.key(states), padding), torch.stack([opening, opening])

    def decode(self, before: Tensor, encoded: EncoderOutput, state: Tensor) -> tuple[Tensor, Tensor]:
        words = self._embedded(before)
        lower, lower_state = self.lower(words, state[:1].contiguous())
        queries = self.query(torch.cat([lower, words], -1))
        energies = self.energy((queries[:, :, None] + encoded.keys[:, None]).tanh()).squeeze(-1)
        attention = energies.masked_fill(encoded.padding[:, None], -torch.inf).softmax(-1)
        context, attended = (attention @ encoded.states).chunk(2, -1)
        upper, upper_state = self.upper(self.dropout(torch.cat([lower, context], -1)), state[1:].contiguous())
        output = self.readout(self.dropout(torch.cat([upper, lower, context, attended], -1)))
        return output, torch.cat([lower_state, upper_state])

    @torch.inference_mode()
    def search(self, source: Tensor) -> list[list[list[int]]]:
        """By beam search, the words of some translations of each source, the likeliest first."""
        count, device = len(source), source.device
        encoded, state = self.encode(source)
        encoded = EncoderOutput(*(part.repeat_interleave(_BEAMS, 0) for part in encoded))
        state, limits = state.repeat_interleave(_BEAMS, 1), 3 * (~encoded.padding).sum(1) + 5
        words = torch.full((count * _BEAMS, 1), START, device=device)
        scores = torch.tensor([0.0, *[-1e9] * (_BEAMS - 1)], device=device).repeat(count)
        ended = torch.zeros(count * _BEAMS, dtype=torch.bool, device=device)
        while not ended.all():
            output, state = self.decode(words[:, -1:], encoded, state)
            log_probs = self._scores(output[:, 0]).float().log_softmax(-1)
            log_probs[:, [PAD, START, UNKNOWN, *[END] * (words.shape[1] == 1)]] = -torch.inf
            log_probs.scatter_(1, _repeating(words), -torch.inf)
            log_probs[ended] = -torch.inf
            log_probs[ended, PAD] = 0
            totals, lengths = scores[:, None] + log_probs, (words != PAD).sum(1, keepdim=True) - 1 * ended[:, None]
            best = (totals / lengths).view(count, -1).topk(_BEAMS).indices
            beams = (best // log_probs.shape[1] + _BEAMS * torch.arange(count, device=device)[:, None]).flatten()
            chosen = (best % log_probs.shape[1]).flatten()
            scores, state, words = totals[beams, chosen], state[:, beams], torch.cat([words[beams], chosen[:, None]], 1)
            ended = ended[beams] | (chosen == END) | (words.shape[1] > limits)
        return [[[w for w in beam if w > UNKNOWN] for beam in own] for own in words.view(count, _BEAMS, -1).tolist()]

    def _embedded(self, words: Tensor) -> Tensor:
        return self.dropout(self.embedding(words) * self.width**0.5)

    def _scores(self, output: Tensor) -> Tensor:
        return nn.functional.linear(output, self.embedding.weight, self.bias)


def _repeating(words: Tensor) -> Tensor:
    """The words that would repeat a run of four, which is how a small network goes round in circles."""
    if words.shape[1] < 4:
        return words[:, :1]
    runs = words.unfold(1, 4, 1)
    return runs[..., 3].where((runs[..., :3] == words[:, None, -3:]).all(-1), START)
