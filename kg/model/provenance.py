"""Who accepted a change, when, and from which documents, in the file's own words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Statements, Text
from kg.model.conventions import Conventions, spelt
from kg.model.profile import IRI_PATTERN
from kg.model.proposal import Evidence

_MOST_SOURCES = 3
_ORCID = re.compile(r"(?:orcid:|(?:https?://)?orcid.org/)?((?:\d{4}-){3}\d{3}[\dX])", re.IGNORECASE)
_PUBLIC = re.compile(r"(?:PMID:|DOI:|https?://)\S+")


@dataclass(frozen=True)
class Provenance:
    """The credit that a change carries into the file."""

    summary: str  # of the change
    curator: str  # empty if nobody has chosen a name
    time: str  # ISO 8601, in UTC
    citations: tuple[str, ...]  # PMIDs, DOIs and URLs. A file's name is none: it may be private.

    @classmethod
    def of(cls, summary: str, evidence: Sequence[Evidence], curator: str, time: str) -> "Provenance":
        cited = list(dict.fromkeys(item.citation for item in evidence if _PUBLIC.fullmatch(item.citation)))
        citations = tuple(sorted(map(_printable, cited[:_MOST_SOURCES])))
        return cls(_printable(summary), _printable(curator), time.replace("+00:00", "Z"), citations)

    def credit(self, conventions: Conventions) -> Statements:
        """Where contributors are IRIs, a curator who has no ORCID goes unnamed."""
        name, spelling = self.curator, conventions.contributor_as
        if spelling != "text":
            name = f"https://orcid.org/{orcid[1]}" if (orcid := _ORCID.fullmatch(name)) else name
            name *= bool(re.fullmatch(IRI_PATTERN, name) and "://" in name)
        kind = conventions.date_as
        date = Text(self.time[:10] if kind in ("date", "day") else self.time, "", (v.XSD + kind) * ("date" in kind))
        credit = [(conventions.contributor * bool(name), spelt(name, spelling)), (conventions.date, date)]
        return tuple((predicate, value) for predicate, value in credit if predicate)

    def note(self) -> str:
        action, sources = f"{self.curator} added".strip(), ", ".join(self.citations)
        return f"{self.time[:10]}, {action}: {self.summary}" + (f" (source: {sources})" if sources else "")


def _printable(text: str) -> str:
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())
