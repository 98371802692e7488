"""Where, and in what precision, the networks compute."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def low_precision() -> torch.autocast:
    """bfloat16 where the hardware computes in it natively, which is about three times as fast."""
    if device().type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=any(capabilities.get(flag) for flag in ("avx512_bf16", "amx_bf16")))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """The caller's random state is left as it was."""
    with torch.random.fork_rng(devices=[] if device().type == "cpu" else None, device_type=device().type):
        torch.manual_seed(seed)
        yield
