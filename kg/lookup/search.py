"""Concepts by part of a name: exact labels first, then exact synonyms, prefixes, words in any order, and typos."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from kg.errors import InputError
from kg.model.names import WORD, normalise, primary_language
from kg.model.prefixes import Prefixes
from kg.storage.index import LONGEST_INDEXED_PREFIX, NAME_OF_WORDS, Index

MAX_QUERY_CHARACTERS = 500
_NAMES_PER_MATCH = 5  # that are read, since several may name one concept
_TYPO_SIMILARITY = 75  # of a word, of 100
_MOST_CORRECTIONS = 6
_MOST_SPELT_OUT = 10  # words with one prefix
_SELECT = "SELECT iri, label, text, scope, names.key, retired, replaced_by FROM"
_WHERE = (
    "CROSS JOIN concepts ON iri = concept"
    " WHERE (?5 OR NOT retired) AND (?6 IS NULL OR iri IN (SELECT value FROM json_each(?6)))"
    " AND (?1 = '' OR language = ?1 OR language LIKE ?1 || '-%' OR (language = '' AND ?2))"
)
_WITH_WORDS = f"name_words CROSS JOIN names ON names.rowid = {NAME_OF_WORDS}"
_SHORTEST_FIRST = "AND name_words MATCH ?3 ORDER BY name_words.rowid"
_STARTING = (
    "(SELECT rowid AS number FROM names WHERE key BETWEEN ?3 AND ?3 || char(0x10FFFF)"
    " ORDER BY length(key) LIMIT 4 * ?4) CROSS JOIN names ON names.rowid = number"
)


@dataclass(frozen=True)
class Match:
    iri: str
    label: str
    matched: str  # the name or identifier that was found
    score: float
    curie: str
    retired: bool
    replaced_by: str | None


@dataclass(frozen=True)
class Filters:
    language: str
    untagged: str  # the language of names without a tag
    within: Collection[str] | None
    retired: bool


def search(index: Index, prefixes: Prefixes, text: str, filters: Filters, limit: int) -> list[Match]:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A search may have at most {MAX_QUERY_CHARACTERS} characters.")
    key = normalise(text)
    query = "SELECT iri, label, retired, replaced_by FROM concepts WHERE iri = ? AND (? OR NOT retired)"
    matches = [
        Match(iri, label, text, 1.0, prefixes.shorten(iri), bool(retired), heir)
        for iri, label, retired, heir in index.db.execute(query, prefixes.expand(text.strip()), filters.retired)
        if filters.within is None or iri in filters.within
    ]
    if not (words := WORD.findall(key)):
        return matches
    matches += _matching(index, prefixes, key, filters, limit)
    for corrected in () if matches else _corrections(index, words):
        from rapidfuzz import fuzz

        likeness = fuzz.ratio(key, corrected) / 200
        for match in _matching(index, prefixes, corrected, filters, limit):
            matches.append(replace(match, score=round(match.score * likeness, 3)))
    return _best_per_concept(matches)[:limit]


def _matching(index: Index, prefixes: Prefixes, key: str, filters: Filters, limit: int) -> list[Match]:
    """The word index gives the shortest names first, so it is read only as far as needed."""
    words, most = WORD.findall(key), max(limit * _NAMES_PER_MATCH, 50)
    language = primary_language(filters.language)
    within = None if filters.within is None else json.dumps(list(filters.within))

    def found(source: str, condition: str, value: str) -> list[Match]:
        rows = index.db.execute(
            f"{_SELECT} {source} {_WHERE} {condition} LIMIT ?4",
            *(language, language == primary_language(filters.untagged), value, most, filters.retired, within),
        )
        return [
            Match(iri, label, text, _score(key, name, scope), prefixes.shorten(iri), bool(retired), heir)
            for iri, label, text, scope, name, retired, heir in rows
        ]

    matches = found("names", "AND key = ?3 ORDER BY scope != 'label'", key)
    # Few names start with two given words, and sorting those is quicker than finding the phrase.
    matches += found(_STARTING, "", key) if words[1:] else found(_WITH_WORDS, _SHORTEST_FIRST, f'^ "{words[0]}"*')
    if len({match.iri for match in matches}) < limit:
        matches += found(_WITH_WORDS, _SHORTEST_FIRST, " AND ".join(_any_word_starting(index, word) for word in words))
    return matches


def _any_word_starting(index: Index, start: str) -> str:
    """For a long prefix, FTS5 would read all that its words occur in, and for whole words only what it needs."""
    words = index.words_starting(start, _MOST_SPELT_OUT + 1) if len(start) > LONGEST_INDEXED_PREFIX else []
    return (
        "(" + " OR ".join(f'"{word}"' for word in words) + ")" if 0 < len(words) <= _MOST_SPELT_OUT else f'"{start}"*'
    )


def _corrections(index: Index, words: list[str]) -> Iterator[str]:
    """The query with known words in place of unknown ones, and with two words run together."""
    if len(words) <= 2 * _MOST_CORRECTIONS:
        options = [[word] if index.words_starting(word, 1) else _respelt(index, word) for word in words]
        respelt = (" ".join(choice) for choice in product(*options) if list(choice) != words)
        yield from islice(respelt, _MOST_CORRECTIONS)
        for place in range(1, len(words)):
            if index.words_starting(joined := words[place - 1] + words[place], 1):
                yield " ".join([*words[: place - 1], joined, *words[place + 1 :]])


def _respelt(index: Index, word: str) -> list[str]:
    from rapidfuzz import fuzz, process

    near = index.words_like(word)
    found = [
        other for other, _, _ in process.extract(word, near, scorer=fuzz.ratio, limit=3, score_cutoff=_TYPO_SIMILARITY)
    ]
    halves = ((word[:place], word[place:]) for place in range(3, min(len(word) - 2, 30)))
    return found or [
        f"{one} {other}" for one, other in halves if index.has_word(one) and index.words_starting(other, 1)
    ]


def _score(key: str, name: str, scope: str) -> float:
    if name == key:
        return {"label": 1.0, "exact": 0.95}.get(scope, 0.9)
    coverage = min(len(key) / len(name), 1)
    return round((0.7 if name.startswith(key) else 0.5) + 0.15 * coverage + 0.02 * (scope == "label"), 3)


def _best_per_concept(matches: Iterable[Match]) -> list[Match]:
    best: dict[str, Match] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.matched != match.label, match.label)):
        best.setdefault(match.iri, match)
    return list(best.values())
