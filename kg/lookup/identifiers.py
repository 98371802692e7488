"""Concepts by their identifiers, and by those that they had or have elsewhere, in any letter case."""

from collections.abc import Iterator

from kg.model.concept import Link
from kg.model.prefixes import Prefixes
from kg.model.vocabulary import OBO, local_name
from kg.model.xrefs import ending_of, refers_to
from kg.storage.database import Database


class Identifiers:
    """Finds concepts by IRI, CURIE, alternative ID or xref."""

    def __init__(self, index: Database, prefixes: Prefixes) -> None:
        self._db = index
        self._prefixes = prefixes

    def concepts(self, text: str) -> list[str]:
        """Those with this IRI or CURIE. Case counts only where it tells them apart."""
        text = text.strip("<>")
        if ":" not in text:
            return []
        prefix, _, local = text.partition(":")
        iris = [text, *(self._prefixes.expand(f"{spelt}:{local}") for spelt in (prefix, prefix.lower()))]
        iris += [OBO + local] * (prefix.lower() == "obo")  # as SPARQL declares it
        near = sorted({iri for name in {*map(local_name, iris)} for iri in self.with_local_name(name)})
        wanted = {iri.lower() for iri in iris}
        return [iri for iri in near if iri in iris[:2]] or [
            iri for iri in near if wanted & {iri.lower(), self._prefixes.shorten(iri).lower()}
        ]

    def with_local_name(self, name: str) -> list[str]:
        return self._db.column("SELECT iri FROM concepts WHERE local = ? COLLATE NOCASE ORDER BY iri", name)

    def lacks_fragment(self, iri: str) -> bool:
        """Whether it is no concept, but what stands before the # of some."""
        query = "SELECT min(iri) FROM concepts WHERE iri = ?1 OR iri > ?1 || '#' AND iri < ?1 || '$'"
        return self._db.value(query, iri) not in (None, iri)

    def begun(self, text: str) -> Iterator[str]:
        """The concepts whose CURIE starts like this."""
        if ":" in text[:-1] and (start := local_name(self._prefixes.expand(text))):
            condition = "local COLLATE NOCASE BETWEEN ?1 AND ?1 || char(0x10FFFF) ORDER BY local COLLATE NOCASE, iri"
            for (iri,) in self._db.execute(f"SELECT iri FROM concepts WHERE {condition}", start):
                if self._prefixes.shorten(iri).lower().startswith(text.lower()):
                    yield iri

    def references(self, text: str) -> list[Link]:
        """The alternative IDs, notations, xrefs and mappings that say this."""
        text = text.strip("<>")
        query = "SELECT concept, predicate, target FROM endings WHERE ending = ? ORDER BY 1, 2, 3"
        return [Link(*row) for row in self._db.execute(query, ending_of(text)) if self.is_same(text, row[2])]

    def is_same(self, one: str, other: str) -> bool:
        """Either may be an IRI, a CURIE or an xref."""
        expanded = [self._prefixes.expand(text).lower() for text in (one, other)]
        one, other = one.lower(), other.lower()
        if one == other or ":" not in one or ":" not in other:
            return one == other
        pairs = (expanded, (one, other), (other, one))
        return any(refers_to(reference, iri, self._prefixes) for reference, iri in pairs)
