"""A GRU that was trained here, with its vocabulary, as a folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from consumers.translation.gru import END, PAD, UNKNOWN, GruNetwork
from consumers.translation.languages import LanguagePair
from consumers.translation.models import GRU_FILE
from kg.errors import FileError, Hint
from kg.files import write_atomically
from learners.ml import saving
from learners.ml.devices import device

_SPECIAL = ["\0pad", "\0start", "\0end", "\0unknown"]  # which no text holds
# A stand-in, a digit and a run of Han are the same tokens with a space before them and without.
_PIECES = r"X\d+|\p{Han}+|▁?(?!X\d)[\p{L}\p{M}&&[^\p{Han}]]+|\d|▁?[^\p{L}\d▁]|."


def vocabulary_of(texts: Iterable[str], size: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(unk_token=_SPECIAL[UNKNOWN]))
    tokenizer.normalizer = normalizers.NFC()
    steps = [pre_tokenizers.Metaspace(split=False), pre_tokenizers.Split(Regex(_PIECES), "isolated")]
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Sequence(steps), decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=3,
        special_tokens=_SPECIAL,
        initial_alphabet=list("X0123456789"),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def padded(rows: Iterable[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD).to(device())


class GruModel:
    """A trained GRU network with its tokeniser and its languages."""

    def __init__(self, network: GruNetwork, tokenizer: Tokenizer, pair: LanguagePair) -> None:
        self.network = network.to(device()).eval()
        self.pair = pair
        self._tokenizer = tokenizer

    @classmethod
    def load(cls, folder: Path) -> "GruModel":
        state, about = saving.load(folder / GRU_FILE)
        if "tokenizer" not in about:
            raise FileError(folder / GRU_FILE, "the model is damaged.", hint=Hint.TRAIN_TRANSLATION_MODEL)
        network = GruNetwork(*state["embedding.weight"].shape)
        network.load_state_dict(state)
        return cls(network, Tokenizer.from_str(about["tokenizer"]), LanguagePair(*about["pair"]))

    def save(self, folder: Path) -> None:
        write_atomically(folder / GRU_FILE, self.packed())

    def packed(self) -> bytes:
        about = {"pair": self.pair, "tokenizer": self._tokenizer.to_str()}
        return saving.packed(self.network.state_dict(), about)

    def encoded(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*encoding.ids, END] for encoding in self._tokenizer.encode_batch(list(texts))]

    def translate(self, texts: Sequence[str]) -> list[list[str]]:
        found = self.network.search(padded(self.encoded(texts)))
        return [[text.strip() for text in self._tokenizer.decode_batch(beams)] for beams in found]

    def length(self, text: str) -> int:
        return len(self._tokenizer.encode(text))

    def can_spell(self, text: str) -> bool:
        return UNKNOWN not in self._tokenizer.encode(text).ids
