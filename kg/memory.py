"""Keeps the garbage collector from scanning what a long task builds."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS, _NEVER = 500_000, 2**31 - 1


@contextmanager
def without_rescanning() -> Iterator[None]:
    """Axioms and phrases are millions of small objects that stay. Each is scanned once, while it is new.

    `gc.disable` would not do: spaCy switches the collector on again.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS, _NEVER, _NEVER)
    try:
        yield
    finally:
        if thresholds[0] != _NEW_OBJECTS:  # or a task in another thread began first, and restores them
            gc.set_threshold(*thresholds)
