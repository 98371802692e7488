"""Keeps the garbage collector from scanning what a long task builds."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS, _NEVER = 500_000, 2**31 - 1


@contextmanager
def without_collection() -> Iterator[None]:
    """For tasks that make no cycles. Axioms are millions of small objects, and even one scan slows an import."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def without_rescanning() -> Iterator[None]:
    """Each object is scanned once, while it is new. This holds even where spaCy switches the collector on again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS, _NEVER, _NEVER)
    try:
        yield
    finally:
        if thresholds[0] != _NEW_OBJECTS:  # or a task in another thread began first, and restores them
            gc.set_threshold(*thresholds)
