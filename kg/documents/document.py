"""A document's text, under the name that evidence cites."""

import hashlib
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter


@dataclass(frozen=True)
class Document:
    """The plain text of one paper, page or table row, with its citation."""

    name: str
    text: str
    citation: str = ""  # PMID:… or DOI:…, when it is known
    title: str = ""  # which the text holds too
    pages: tuple[tuple[int, int], ...] = ()  # each offset at which the page changes, with the page's number
    other_citations: tuple[str, ...] = ()  # its DOI, when it is cited by its PMID
    is_row: bool = False  # a table's row may be any passage of the paper that it cites
    emphasised: tuple[str, ...] = ()  # its phrases in bold or italic type, which is how authors introduce terms

    @cached_property
    def digest(self) -> str:
        """Copies of a text count once, whatever their names and line endings."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()

    @property
    def citations(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.citation, *self.other_citations)))

    def page_at(self, offset: int) -> int | None:
        """Counted from 1, as a viewer does. None for a format without pages."""
        passed = bisect_right(self.pages, offset, key=itemgetter(0))
        return self.pages[passed - 1][1] if passed else None
