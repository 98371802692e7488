"""Trained weights on disk, as safetensors: loading them runs no code."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
from torch import Tensor

from kg.files import write_atomically

State = Mapping[str, Tensor]


def within(state: State, part: str) -> dict[str, Tensor]:
    return {key.removeprefix(part + "."): value for key, value in state.items() if key.startswith(part + ".")}


def joined(**parts: State) -> dict[str, Tensor]:
    return {f"{part}.{key}": value for part, state in parts.items() for key, value in state.items()}


def save(path: Path, state: State) -> None:
    write_atomically(path, safetensors.torch.save({key: value.cpu().contiguous() for key, value in state.items()}))


def load(path: Path) -> State:
    """Empty if the file is absent or damaged: what it held can be trained again."""
    try:
        return safetensors.torch.load(path.read_bytes())
    except (FileNotFoundError, safetensors.SafetensorError):
        return {}
