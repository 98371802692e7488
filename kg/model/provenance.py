"""Who accepted a change, when, and from which documents, in each dialect's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Statements, Text
from kg.model.proposal import Evidence

_MOST_SOURCES = 3


@dataclass(frozen=True)
class Provenance:
    summary: str  # of the change
    curator: str
    time: str  # ISO 8601, in UTC
    citations: tuple[str, ...]  # PMIDs and DOIs
    documents: tuple[str, ...]  # the names of the sources that have neither

    @classmethod
    def of(cls, summary: str, evidence: Sequence[Evidence], curator: str, time: str) -> "Provenance":
        """Sources with a citation are preferred."""
        cited = list(dict.fromkeys(item.citation for item in evidence if item.citation))[:_MOST_SOURCES]
        named = list(dict.fromkeys(item.document for item in evidence if not item.citation))
        citations = tuple(sorted(map(_printable, cited)))
        documents = tuple(sorted(map(_printable, named[: _MOST_SOURCES - len(cited)])))
        return cls(_printable(summary), _printable(curator), time.replace("+00:00", "Z"), citations, documents)

    def obo_sources(self, *, as_xrefs: bool) -> Statements:
        """A synonym cites in its list of xrefs. A file name is no xref."""
        cited = ((v.XREF if as_xrefs else v.OIO + "source", Text(citation)) for citation in self.citations)
        return (*cited, *((v.OIO + "source", Text(name)) for name in self.documents))

    def obo_credit(self) -> Statements:
        return (v.CREATED_BY, Text(self.curator)), (v.CREATION_DATE, Text(self.time))

    def dublin_core(self) -> Statements:
        sources = ((v.DCTERMS + "source", Text(source)) for source in (*self.citations, *self.documents))
        date = Text(self.time, datatype=v.XSD + "dateTime")  # OWL 2 has no xsd:date
        return (v.DCTERMS + "contributor", Text(self.curator)), (v.DCTERMS + "date", date), *sources

    def note(self) -> str:
        sources = ", ".join((*self.citations, *self.documents))
        return f"{self.time[:10]}, {self.curator} added: {self.summary}" + (f" (source: {sources})" if sources else "")


def _printable(text: str) -> str:
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())
