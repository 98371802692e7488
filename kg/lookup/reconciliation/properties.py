"""What a client may know of a concept beside its name, to tell namesakes apart, or may fetch as a new column."""

from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.lookup.search.names import MAX_QUERY_CHARACTERS, SearchFilters
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.search_keys import search_key

ID, LABEL, DEFINITION, XREF = "id", "label", "definition", "xref"
_TEXTS = {ID: "ID", LABEL: "label", SYNONYM: "synonym", DEFINITION: "definition", XREF: "xref or mapping"}


class ConceptProperties:
    """The values of concepts that a client can match on, or fetch."""

    def __init__(self, concepts: Concepts, language: str) -> None:
        self._concepts = concepts
        self._identifiers = concepts.finder.identifiers
        self._language = language
        self.names = _TEXTS | {relation: concepts.phrase(relation) for relation in concepts.relations()}

    def known(self, name: str) -> str:
        """The ID of a property. A relation may also be given by its CURIE or label."""
        if name in self.names:
            return name
        try:
            return self._concepts.resolve_relation(name)
        except InputError as error:
            choices = ", ".join([*_TEXTS, IS_A, PART_OF, RELATED_TO])
            raise InputError(f"There is no property “{name}”. Choose from: {choices}, or a relation.") from error

    def cells(self, iri: str, pid: str) -> list[dict[str, str]]:
        if pid in _TEXTS:
            return [{"str": text} for text in self._texts(iri, pid, self._language)]
        return [{"id": other, "name": self._concepts.label(other, self._language)} for other in self._ends(iri, pid)]

    def agreeing(self, iris: list[str], pid: str, values: list[str]) -> set[str]:
        """Those that have one of the values. Is-a and part-of hold at any depth."""
        if pid in (ID, XREF):
            referring = {link.concept for value in values for link in self._identifiers.references(value)}
            return {*iris} & (referring | {iri for value in values for iri in self._identifiers.concepts(value)})
        if pid in _TEXTS:
            keys = set(map(search_key, values))
            return {iri for iri in iris if not keys.isdisjoint(map(search_key, self._texts(iri, pid)))}
        wanted = self._meant(values)
        if pid in (IS_A, PART_OF):
            return {iri for iri in iris if wanted & self._above(iri, pid)}
        return {iri for iri in iris if not wanted.isdisjoint(self._ends(iri, pid))}

    def concepts_with(self, pid: str, values: list[str], filters: SearchFilters, limit: int) -> list[str]:
        """Where to look when a query has no name."""
        if pid in _TEXTS:
            texts = (value for value in values if len(value) <= MAX_QUERY_CHARACTERS)
            return [match.iri for text in texts for match in self._concepts.finder.page(text, filters, limit)]
        edges = (edge for iri in sorted(self._meant(values)) for edge in self._concepts.edges_to(iri))
        found = (edge.subject for edge in edges if edge.relation == pid)
        return [iri for iri in found if filters.within is None or iri in filters.within.concepts]

    def _texts(self, iri: str, pid: str, language: str = "") -> list[str]:
        concept = self._concepts.get(iri, language)
        return {
            ID: [concept.curie],
            LABEL: [concept.label] if language else [label["text"] for label in concept.labels] or [concept.label],
            SYNONYM: concept.synonyms,
            DEFINITION: [concept.definition] if concept.definition else [],
            XREF: [mapping["target"] for mapping in concept.mappings],
        }[pid]

    def _ends(self, iri: str, relation: str) -> list[str]:
        edges = self._concepts.related(iri) if relation == RELATED_TO else self._concepts.edges_from(iri)
        return [edge.object for edge in edges if edge.relation == relation]

    def _above(self, iri: str, relation: str) -> set[str]:
        """A kind of a part is a part, and a part of a thing is part of what that is a kind of."""
        hierarchy = self._concepts.hierarchy
        kinds = hierarchy.above(iri, [IS_A])
        if relation == IS_A:
            return kinds
        wholes = {whole for kind in (iri, *kinds) for whole in hierarchy.parents(kind, PART_OF)}
        return wholes.union(*(hierarchy.above(whole, [IS_A, PART_OF]) for whole in wholes))

    def _meant(self, values: list[str]) -> set[str]:
        named = {name.concept for value in values for name in self._concepts.named(value)}
        return named.union(values, *map(self._identifiers.concepts, values))
