"""How long steps report to whichever front end runs them."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from kg.errors import HintWordings

T = TypeVar("T")


class Progress:
    """Reports nothing. A front end overrides both methods."""

    hints: HintWordings | None = None  # the front end's, for the hints in warnings

    def track(self, items: Iterable[T], step: str, total: int | None = None) -> Iterator[T]:
        yield from items

    def warn(self, message: str) -> None:
        pass


SILENT = Progress()
