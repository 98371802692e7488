"""A document's text, under the name that evidence cites."""

import hashlib
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    citation: str = ""  # PMID:… or DOI:…, when it is known

    @cached_property
    def digest(self) -> str:
        """Copies of a text count once, whatever their names and line endings."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()
