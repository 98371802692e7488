"""Concepts by part of a name: exact labels first, then exact synonyms, prefixes, words in any order, and typos."""

from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from kg.errors import InputError
from kg.model.names import WORD, normalise, primary_language
from kg.storage.database import Database

MAX_QUERY_CHARACTERS = 500
_CANDIDATES = 500
_TYPO_SIMILARITY = 80
_SELECT = (
    "SELECT iri, label, text, scope, names.key FROM names JOIN concepts ON iri = concept"
    " WHERE NOT retired AND (?1 = '' OR language = ?1 OR language LIKE ?1 || '-%' OR (language = '' AND ?2))"
)


@dataclass(frozen=True)
class Match:
    iri: str
    label: str
    matched: str
    score: float


def search(index: Database, text: str, language: str, untagged: str, limit: int, iri: str) -> list[Match]:
    """`untagged` is the language of names without a tag. `iri` is what the text stands for as an identifier."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A search may have at most {MAX_QUERY_CHARACTERS} characters.")
    key = normalise(text)
    words = WORD.findall(key)
    filters = (primary_language(language), primary_language(language) == primary_language(untagged))
    identified = index.execute("SELECT iri, label FROM concepts WHERE iri = ? AND NOT retired", iri)
    matches = [Match(found, label, text, 1.0) for found, label in identified]
    if not words:
        return matches
    rows = index.execute(
        f"{_SELECT} AND names.rowid IN (SELECT rowid FROM name_words WHERE name_words MATCH ?3)"
        f" ORDER BY names.key != ?4, length(names.key) LIMIT {_CANDIDATES}",
        *(*filters, " ".join(f'"{word}"*' for word in words), key),
    )
    matches += [Match(row[0], row[1], row[2], _score(key, row[4], row[3])) for row in rows]
    if not matches:
        keys = index.column("SELECT DISTINCT key FROM names")
        for near, similarity, _ in process.extract(
            key, keys, scorer=fuzz.ratio, limit=limit, score_cutoff=_TYPO_SIMILARITY
        ):
            rows = index.execute(f"{_SELECT} AND key = ?3", *filters, near)
            matches += [Match(row[0], row[1], row[2], round(similarity / 200, 3)) for row in rows]
    return _best_per_concept(matches)[:limit]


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
