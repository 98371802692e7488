"""Pages of a list whose order changes with every decision."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

PAGE_SIZE = 25
_MOST_TRAILS = 200


class Page(NamedTuple):
    items: list[int]
    number: int
    last: int


class Trails:
    """A page holds the best of what its reader has not passed on earlier pages, so nothing is skipped or repeated."""

    def __init__(self) -> None:
        self._shown: OrderedDict[Hashable, list[list[int]]] = OrderedDict()
        self._lock = threading.Lock()

    def page(self, reader: Hashable, order: Sequence[int], number: int) -> Page:
        """Past the end, it is the last page."""
        with self._lock:
            pages = self._shown.pop(reader, [])[: number - 1]
            while not (rest := _not_on(pages, order)) and pages:
                pages.pop()
            ahead = [rest[start : start + PAGE_SIZE] for start in range(0, len(rest), PAGE_SIZE)] or [[]]
            last = len(pages) + len(ahead)
            pages = self._shown[reader] = [*pages, *ahead][:number]
            if len(self._shown) > _MOST_TRAILS:
                self._shown.popitem(last=False)
            return Page(pages[-1], len(pages), last)


def _not_on(pages: list[list[int]], order: Sequence[int]) -> list[int]:
    passed = {item for page in pages for item in page}
    return [item for item in order if item not in passed]
