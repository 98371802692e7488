"""Trained weights on disk, as safetensors: loading them runs no code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from kg.files import write_atomically

State = Mapping[str, Tensor]


def within(state: State, part: str) -> dict[str, Tensor]:
    return {key.removeprefix(part + "."): value for key, value in state.items() if key.startswith(part + ".")}


def joined(**parts: State) -> dict[str, Tensor]:
    return {f"{part}.{key}": value for part, state in parts.items() for key, value in state.items()}


def save(path: Path, state: State, about: Mapping[str, Any]) -> None:
    write_atomically(path, packed(state, about))


def packed(state: State, about: Mapping[str, Any]) -> bytes:
    tensors = {key: value.cpu().contiguous() for key, value in state.items()}
    return safetensors.torch.save(tensors, {"about": json.dumps(about)})


def load(path: Path) -> tuple[State, dict[str, Any]]:
    """Empty if the file is absent or damaged: what it held can be trained again."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {}).get("about", "{}"))
            return {key: file.get_tensor(key) for key in file.offset_keys()}, about
    except (FileNotFoundError, safetensors.SafetensorError):
        return {}, {}
