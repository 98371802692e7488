"""Who accepted a change, when, and from which documents, in each dialect's words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Statements, Text
from kg.model.proposal import Evidence

_MOST_SOURCES = 3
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

    def obo_sources(self, *, as_xrefs: bool) -> Statements:
        """A synonym or definition cites in its list of xrefs."""
        return tuple((v.XREF if as_xrefs else v.OIO + "source", Text(citation)) for citation in self.citations)

    def obo_credit(self) -> Statements:
        return *self._credit(v.CREATED_BY), (v.CREATION_DATE, Text(self.time))

    def dublin_core(self) -> Statements:
        sources = ((v.DCTERMS + "source", Text(source)) for source in self.citations)
        date = Text(self.time, datatype=v.XSD + "dateTime")  # OWL 2 has no xsd:date
        return *self._credit(v.DCTERMS + "contributor"), (v.DCTERMS + "date", date), *sources

    def note(self) -> str:
        action, sources = f"{self.curator} added".strip(), ", ".join(self.citations)
        return f"{self.time[:10]}, {action}: {self.summary}" + (f" (source: {sources})" if sources else "")

    def _credit(self, predicate: str) -> Statements:
        return ((predicate, Text(self.curator)),) if self.curator else ()


def _printable(text: str) -> str:
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())
