"""How long steps report to whichever front end runs them."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Reports nothing. A front end overrides both methods."""

    def track(self, items: Iterable[T], step: str, total: int | None = None) -> Iterator[T]:
        yield from items

    def warn(self, message: str) -> None:
        pass


SILENT = Progress()
