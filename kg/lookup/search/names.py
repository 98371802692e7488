"""Concepts by part of a name: exact labels first, then exact synonyms, prefixes, words in any order, and typos."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import lru_cache
from heapq import merge
from itertools import islice
from typing import NamedTuple

from kg.errors import InputError
from kg.lookup.hierarchy import Hierarchy
from kg.lookup.identifiers import Identifiers
from kg.lookup.search.typos import TypoCorrector
from kg.model.concept import EXACT, Link
from kg.model.greek import is_short_greek, spelt_out
from kg.model.names import normalise, primary_language
from kg.model.prefixes import Prefixes
from kg.model.resources import ResourceKind
from kg.model.search_keys import UNSPACED, search_key, search_terms
from kg.model.vocabulary import CODES, local_name
from kg.storage.derived.index import Index
from kg.storage.derived.name_index import IndexedName, NameFilter

MAX_QUERY_CHARACTERS = 500
CACHED_BRANCHES = 16
LABEL_SCORE, SYNONYM_SCORE = 1.0, 0.95
_LOOSE_SYNONYM_SCORE, _XREF_SCORE, TYPO_SCORE, _BEGUN_ID_SCORE = 0.9, 0.88, 0.45, 0.1
# These rise by up to `_COVERAGE` with the share of the name that was typed.
_PREFIX_SCORE, _WORDS_SCORE, _CORRECTED_WORDS_SCORE, _COVERAGE = 0.7, 0.5, 0.25, 0.15


@dataclass(frozen=True)
class Match:
    """What a search found, and the name by which it did."""

    iri: str
    label: str
    matched: str  # the name or identifier that was found
    score: float
    curie: str
    retired: bool
    replaced_by: str | None
    kind: ResourceKind = ResourceKind.CONCEPT


class ConceptSet(NamedTuple):
    """Some concepts, with the numbers of their names."""

    concepts: frozenset[str]
    names: frozenset[int]

    def union(self, other: "ConceptSet") -> "ConceptSet":
        return ConceptSet(self.concepts | other.concepts, self.names | other.names)

    def intersection(self, other: "ConceptSet") -> "ConceptSet":
        return ConceptSet(self.concepts & other.concepts, self.names & other.names)


@dataclass(frozen=True)
class SearchFilters:
    """The language, branch and status to which a search keeps."""

    language: str = ""
    within: ConceptSet | None = None
    retired: bool = False


class _Hit(NamedTuple):
    concept: str
    matched: str
    score: float


class NameSearch:
    """Ranked search of names. It reads matches only as far as a page needs, so filters and paging lose none."""

    def __init__(self, index: Index, prefixes: Prefixes) -> None:
        self.identifiers = Identifiers(index.db, prefixes)
        self._index = index
        self._names = index.names
        self._prefixes = prefixes
        self._typos = TypoCorrector(index.names)
        self._cached_branch = lru_cache(CACHED_BRANCHES)(self._read_branch)

    def branch(self, top: str, *, retired: bool = False) -> ConceptSet:
        """The concept with its kinds and parts. A retired one lies where its replacement does."""
        return self._cached_branch(top, retired, self._index.meta("revision"))

    def page(self, text: str, filters: SearchFilters, limit: int, offset: int = 0) -> list[Match]:
        if len(text) > MAX_QUERY_CHARACTERS:
            raise InputError(f"A search may have at most {MAX_QUERY_CHARACTERS} characters.")
        if min(limit, offset) < 0:
            raise InputError("A search's limit and offset cannot be negative.")
        return list(islice(self._matches(text.replace("\0", " ").strip(), filters), offset + limit))[offset:]

    def _read_branch(self, top: str, retired: bool, _revision: int) -> ConceptSet:
        concepts = Hierarchy(self._index.db).branch(top)
        if retired:
            replacements = self._index.db.execute("SELECT iri, replaced_by FROM concepts WHERE replaced_by IS NOT NULL")
            concepts |= {iri for iri, replacement in replacements if replacement in concepts}
        return ConceptSet(frozenset(concepts), self._names.numbers(concepts))

    def _matches(self, text: str, filters: SearchFilters) -> Iterator[Match]:
        seen: set[str] = set()
        readings = [spelt_out(key), text] if is_short_greek(key := normalise(text)) else [text]
        for hit in merge(
            *(self._hits(one, self._name_filter(filters), seen) for one in readings), key=lambda one: -one.score
        ):
            if hit.concept not in seen and (match := self._match(hit, filters)):
                seen.add(hit.concept)
                yield match

    def _name_filter(self, filters: SearchFilters) -> NameFilter:
        language = primary_language(filters.language)
        return NameFilter((language, "") if language else (), filters.within.names if filters.within else None)

    def _hits(self, text: str, name_filter: NameFilter, given: Sized) -> Iterator[_Hit]:
        """Best first. `given` grows by those that the caller takes."""
        key, terms, names = search_key(text), search_terms(text), self._names

        def partial(entries: Iterable[IndexedName], least: float) -> Iterator[_Hit]:
            return (_Hit(e.concept, e.text, least + _COVERAGE * min(len(key) / e.size, 1)) for e in entries)

        identified, references = self.identifiers.concepts(text), self.identifiers.references(text)
        yield from self._by_id(identified, LABEL_SCORE)
        yield from self._exact(text, names.spelt([key], name_filter), references)
        if key:
            yield from partial(names.starting(key, name_filter), _PREFIX_SCORE)
            yield from self._by_local_name(key, key + "\U0010ffff", _PREFIX_SCORE)
        if not terms or identified or (references and ":" in text):
            return
        choices = [[term if UNSPACED.match(term) else f"{term}*"] for term in dict.fromkeys(terms)]
        yield from partial(names.holding(choices, name_filter), _WORDS_SCORE)
        is_found = bool(given)
        for entry in sorted(
            names.spelt(self._typos.keys_near(key), name_filter), key=lambda entry: entry.scope != "label"
        ):
            yield _Hit(entry.concept, entry.text, TYPO_SCORE)
        for choices in () if is_found else self._typos.corrections(terms):
            yield from partial(names.holding(choices, name_filter), _CORRECTED_WORDS_SCORE)
            if given:
                return
        if not given:
            yield from self._by_id(self.identifiers.begun(text), _BEGUN_ID_SCORE)

    def _by_id(self, iris: Iterable[str], score: float) -> Iterator[_Hit]:
        return (_Hit(iri, self._prefixes.shorten(iri), score) for iri in iris)

    def _by_local_name(self, first: str, last: str, score: float) -> Iterator[_Hit]:
        """By the words of their IRIs, which are in no language."""
        query = "SELECT concept FROM local_names WHERE search_key BETWEEN ? AND ? ORDER BY search_key, concept"
        return (_Hit(iri, local_name(iri), score) for (iri,) in self._index.db.execute(query, first, last))

    def _exact(self, text: str, entries: Iterable[IndexedName], references: Iterable[Link]) -> list[_Hit]:
        """Among equals, a live concept comes first, then the spelling that was typed, then one that is not imported."""
        scores = {"label": LABEL_SCORE, EXACT: SYNONYM_SCORE}
        hits = [_Hit(entry.concept, entry.text, scores.get(entry.scope, _LOOSE_SYNONYM_SCORE)) for entry in entries]
        for concept, predicate, target in references:
            hits.append(_Hit(concept, target, SYNONYM_SCORE if predicate in CODES else _XREF_SCORE))
        hits += self._by_id(self.identifiers.with_local_name(text), _XREF_SCORE)
        hits += self._by_local_name(search_key(text), search_key(text), _XREF_SCORE)

        def rank(hit: _Hit) -> tuple[object, ...]:
            row = self._index.db.execute("SELECT retired, imported FROM concepts WHERE iri = ?", hit.concept).fetchone()
            retired, imported = row or (True, True)
            return -hit.score, retired, hit.matched != text, hit.matched.lower() != text.lower(), imported, hit

        return sorted(hits, key=rank)

    def _match(self, hit: _Hit, filters: SearchFilters) -> Match | None:
        iri, matched, score = hit
        query = "SELECT label, retired, replaced_by FROM concepts WHERE iri = ? AND (? OR NOT retired)"
        for label, retired, replacement in self._index.db.execute(query, iri, filters.retired).fetchall():
            if filters.within is None or iri in filters.within.concepts:
                return Match(
                    iri, label, matched, round(score, 3), self._prefixes.shorten(iri), bool(retired), replacement
                )
        return None
