"""The service's answers. An entity is a concept, and a type is a branch: a concept with its kinds and parts."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any

from kg.lookup.annotation.words import is_acronym
from kg.lookup.concepts import Concepts
from kg.lookup.reconciliation.properties import ConceptProperties
from kg.lookup.reconciliation.requests import MOST_QUERIES, ReconciliationQuery, read_batch, read_extension
from kg.lookup.search.names import MAX_QUERY_CHARACTERS, SYNONYM_SCORE, ConceptSet, Match, SearchFilters
from kg.model.concept import IS_A, PART_OF
from kg.model.search_keys import search_key

Json = dict[str, Any]
MOST_CANDIDATES = 50
SUGGESTIONS = 20
_MOST_TOP_BRANCHES = 30
_DISAGREEMENT = 0.5  # the share of its score that a candidate loses when none of its properties agree
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d_])[-_](?=[^\W\d_])")
_LONGEST_CAPITALS_ACRONYM = 3  # A longer text in capitals is more likely a word: SEIZURE, but ALL.


class ReconciliationService:
    """Answers a client's requests with the JSON of the protocol."""

    def __init__(self, concepts: Concepts, language: str = "") -> None:
        """With a language, only names in it are matched, and labels come in it."""
        self._concepts = concepts
        self._language = language
        self._properties = ConceptProperties(concepts, language)
        # OpenRefine preselects the commonest type of some candidates. This one, which all have, hides nothing.
        self._any_type = {"id": concepts.profile.concept_type, "name": "any concept"}
        self._concept_set = lru_cache(1)(self._read_concept_set)  # A batch's queries tend to have the same types.

    def manifest(self, name: str) -> Json:
        """But for the addresses."""
        return {
            "versions": ["0.2"],
            "name": name,
            "identifierSpace": self._concepts.profile.id_prefix,
            "schemaSpace": self._concepts.profile.concept_type,
            "defaultTypes": [self._any_type, *map(self._named, self._top_branches)],
            "batchSize": MOST_QUERIES,
        }

    def reconcile(self, queries: str) -> Json:
        return {key: {"result": self._candidates(query)} for key, query in read_batch(queries).items()}

    def extend(self, request: str) -> Json:
        extension, properties = read_extension(request), self._properties
        pids = {asked.id: properties.known(asked.id) for asked in extension.properties}

        def row(name: str) -> Json:
            iris = self._concepts.finder.identifiers.concepts(name)
            return {asked: properties.cells(iris[0], pid) if len(iris) == 1 else [] for asked, pid in pids.items()}

        return {
            "meta": [{"id": asked.id, "name": properties.names[pids[asked.id]]} for asked in extension.properties],
            "rows": {name: row(name) for name in extension.ids},
        }

    def suggest_concepts(self, prefix: str, cursor: int = 0) -> Json:
        """Any concept can also serve as a type."""
        matches = self._concepts.search(prefix, self._language, SUGGESTIONS, offset=cursor)
        return {"result": [self._described(match.iri) for match in matches]}

    def suggest_properties(self, prefix: str, cursor: int = 0) -> Json:
        def has_prefix(*texts: str) -> bool:
            return any(f" {search_key(prefix)}" in f" {search_key(text)}" for text in texts)

        shorten = self._concepts.prefixes.shorten
        found = [p for p in self.properties() if prefix == p["id"] or has_prefix(p["name"], shorten(p["id"]))]
        return {"result": found[cursor : cursor + SUGGESTIONS]}

    def properties(self) -> list[Json]:
        return [{"id": pid, "name": name} for pid, name in self._properties.names.items()]

    def _candidates(self, query: ReconciliationQuery) -> list[Json]:
        properties, text = self._properties, query.query.strip()
        conditions = [(properties.known(condition.pid), condition.values) for condition in query.properties]
        conditions = [(pid, values) for pid, values in conditions if values]
        branches = tuple(self._concepts.resolve(name) for name in query.types if name != self._any_type["id"])
        is_open = not branches or (len(branches) < len(query.types) and query.type_strict != "all")
        filters = SearchFilters(
            self._language, None if is_open else self._concept_set(branches, query.type_strict == "all")
        )
        if len(text) > MAX_QUERY_CHARACTERS:  # One odd cell must not fail its whole batch.
            return []
        # Whatever the limit, since a namesake beyond it makes a match unsafe.
        matches = self._concepts.finder.page(text, filters, MOST_CANDIDATES)
        scores = {match.iri: match.score for match in matches}
        if conditions and not text:
            scores = dict.fromkeys(
                properties.concepts_with(*conditions[0], filters, MOST_CANDIDATES)[:MOST_CANDIDATES], 1.0
            )
        agreeing = [properties.agreeing(list(scores), pid, values) for pid, values in conditions]
        for iri in scores if agreeing else ():
            scores[iri] *= 1 - _DISAGREEMENT * sum(iri not in some for some in agreeing) / len(agreeing)
        fitting = [match for match in matches if all(match.iri in some for some in agreeing)]
        has_more_namesakes = len(matches) == MOST_CANDIDATES and matches[-1].score >= SYNONYM_SCORE
        sure = None if has_more_namesakes else automatic_match(text, fitting)
        best = sorted((iri for iri in scores if text or iri in agreeing[0]), key=lambda iri: -scores[iri])
        return [
            self._described(iri)
            | {"score": round(100 * scores[iri], 1), "match": iri == sure, "type": self._types(iri, branches)}
            for iri in best[: query.limit]
        ]

    def _read_concept_set(self, branches: tuple[str, ...], in_all: bool) -> ConceptSet:
        return reduce(
            ConceptSet.intersection if in_all else ConceptSet.union, map(self._concepts.finder.branch, branches)
        )

    def _types(self, iri: str, asked: tuple[str, ...]) -> list[Json]:
        above = {iri, *self._concepts.hierarchy.above(iri, (IS_A, PART_OF))}
        branches = (top for top in dict.fromkeys([*asked, *self._top_branches]) if top in above)
        return [self._any_type, *map(self._named, branches)]

    @cached_property
    def _top_branches(self) -> list[str]:
        """The roots, or what a single one divides into. The largest, if there are many."""
        hierarchy = self._concepts.hierarchy
        roots = hierarchy.roots()
        branches = hierarchy.described(hierarchy.children(roots[0]) if len(roots) == 1 else roots)
        largest = sorted(branches, key=lambda branch: -branch.size)[:_MOST_TOP_BRANCHES]
        return [branch.iri for branch in largest if branch.size]

    def _named(self, iri: str) -> Json:
        return {"id": iri, "name": self._concepts.label(iri, self._language)}

    def _described(self, iri: str) -> Json:
        parts = (self._concepts.prefixes.shorten(iri), self._concepts.definition(iri, self._language))
        return self._named(iri) | {"description": " · ".join(filter(None, parts))}


def automatic_match(text: str, matches: Sequence[Match]) -> str | None:
    """The one concept that has the text as its identifier, label or exact synonym, if it is also spelt alike."""
    exact = [match for match in matches if match.score >= SYNONYM_SCORE]
    if len(exact) != 1:
        return None
    (match,) = exact
    is_identifier = ":" in text and match.matched == match.curie
    return match.iri if is_identifier or _is_spelt_alike(text, match.matched) else None


def _is_spelt_alike(text: str, name: str) -> bool:
    """Search also ignores accents and punctuation, which can tell things apart: CD4- is not CD4."""
    text, name = (_BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFKC", one).strip()) for one in (text, name))
    has_telling_case = is_acronym(name) or (text.isupper() and len(text) <= _LONGEST_CAPITALS_ACRONYM)
    return text == name if has_telling_case and ":" not in name else text.casefold() == name.casefold()
