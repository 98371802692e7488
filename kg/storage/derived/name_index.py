"""The index's names by their spelling and their words. Each way in gives the shortest first, as far as it is read."""

import json
import sqlite3
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from kg.model.names import primary_language
from kg.model.search_keys import KEY_WORD, hidden_words
from kg.storage.database import Database

_LARGEST_SIZE = 250
_LONGEST_INDEXED_PREFIX = 3  # as the table is made
_PENDING_BYTES = 2**28
_MOST_SPELT_OUT = 30  # words with one prefix
# A row of `name_words` has the size of its name in the upper bits of its number, and FTS5 gives rows by number.
_FOR_WORDS = "(size << 32) + rowid, search_key, text, language"
_SPOKEN = (
    "(?2 = '[]' OR lower(substr(language, 1, instr(language || '-', '-') - 1)) IN (SELECT value FROM json_each(?2)))"
)
_SIZES = ", ".join(map(str, range(_LARGEST_SIZE + 1)))
_LAST = "char(0x10FFFF)"


class IndexedName(NamedTuple):
    """They sort in the order of search, which owes nothing to the order in which they came."""

    size: int
    key: str
    scope: str
    concept: str
    text: str
    language: str


def size_of(key: str, scope: str) -> int:
    """A synonym counts as a quarter longer than a label."""
    return min(len(key) if scope == "label" else len(key) * 5 // 4 + 1, _LARGEST_SIZE)


class NameFilter(NamedTuple):
    """Which names count. They are told apart before their rows are read, since a filter may pass over thousands."""

    languages: tuple[str, ...] = ()  # without region or script, and empty for no tag
    numbers: Container[int] | None = None  # from `NameIndex.numbers`


class NameIndex:
    """The tables behind search."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def create(self) -> None:
        self._db.execute("DROP TABLE IF EXISTS name_words")
        options = "content='', columnsize=0, prefix='1 2 3', tokenize=\"ascii tokenchars '@'\""
        self._db.execute(f"CREATE VIRTUAL TABLE name_words USING fts5(words, {options})")
        # Otherwise FTS5 writes a segment for each megabyte, and merges them again and again.
        self._db.execute("INSERT INTO name_words (name_words, rank) VALUES ('hashsize', ?)", _PENDING_BYTES)

    def add(self, after: int) -> None:
        """Takes in the rows of `names` after this one."""
        texts = _texts(self._db.execute(f"SELECT {_FOR_WORDS} FROM names WHERE rowid > ?", after))
        # Row by row, since a statement with many rows ends the segment too.
        self._db.connection.executemany("INSERT INTO name_words (rowid, words) VALUES (?, ?)", texts)
        self._db.insert("INSERT OR IGNORE INTO words", [(word, word[::-1]) for word in _words(texts)])

    def delete(self, condition: str, rows: Iterable[Iterable[object]]) -> None:
        """Deletes the names that meet the condition with one of these rows of values, and the words only they had."""
        statement = f"DELETE FROM names WHERE {condition} RETURNING {_FOR_WORDS}"
        texts = _texts(row for values in rows for row in self._db.execute(statement, *values).fetchall())
        forget = "INSERT INTO name_words (name_words, rowid, words) VALUES ('delete', ?, ?)"
        self._db.connection.executemany(forget, texts)
        unused = "word = ?1 AND NOT EXISTS (SELECT 1 FROM name_words WHERE name_words MATCH '\"' || ?1 || '\"')"
        self._db.connection.executemany(f"DELETE FROM words WHERE {unused}", zip(_words(texts)))

    def numbers(self, concepts: Iterable[str]) -> frozenset[int]:
        """Of their names."""
        query = "SELECT names.rowid FROM json_each(?) CROSS JOIN names ON concept = value"
        return frozenset(self._db.column(query, json.dumps(sorted(concepts))))

    def spelt(self, keys: Iterable[str], sieve: NameFilter) -> list[IndexedName]:
        pairs = {(size_of(key, scope), key) for key in keys if key for scope in ("label", "exact")}
        rows = self._db.execute(
            "SELECT 0, names.rowid FROM json_each(?1) CROSS JOIN names"
            f" ON size = json_extract(value, '$[0]') AND search_key = json_extract(value, '$[1]') WHERE {_SPOKEN}",
            *(json.dumps(list(pairs)), json.dumps(sieve.languages)),
        )
        return list(self._entries(rows, sieve))

    def starting(self, key: str, sieve: NameFilter) -> Iterator[IndexedName]:
        rows = self._db.execute(
            f"SELECT search_key, rowid FROM names WHERE size IN ({_SIZES}) AND search_key BETWEEN ?1 AND ?1 || {_LAST}"
            f" AND {_SPOKEN} ORDER BY size, search_key",
            *(key, json.dumps(sieve.languages)),
        )
        return self._entries(rows, sieve)

    def holding(self, choices: Iterable[Iterable[str]], sieve: NameFilter) -> Iterator[IndexedName]:
        """The names that have one of each of these sets of phrases. A phrase that ends in * is a word's start."""
        choices = [*choices, *([map(_language_word, sieve.languages)] if sieve.languages else [])]
        expression = " AND ".join(f"({' OR '.join(map(self._expression, phrases))})" for phrases in choices)
        query = "SELECT rowid >> 32, rowid & 0xFFFFFFFF FROM name_words WHERE name_words MATCH ? ORDER BY rowid"
        return self._entries(self._db.execute(query, expression), sieve)

    def has_word(self, word: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM words WHERE word = ?", word))

    def words_starting(self, start: str, limit: int = -1) -> list[str]:
        return self._db.column(f"SELECT word FROM words WHERE word BETWEEN ?1 AND ?1 || {_LAST} LIMIT ?2", start, limit)

    def words_with(self, start: str, end: str, shortest: int, longest: int) -> list[str]:
        """Those that have this start or this end."""
        select = "SELECT word FROM words WHERE length(word) BETWEEN ?3 AND ?4 AND"
        return self._db.column(
            f"{select} word BETWEEN ?1 AND ?1 || {_LAST} UNION {select} backwards BETWEEN ?2 AND ?2 || {_LAST}",
            *(start, end[::-1], shortest, longest),
        )

    def _expression(self, phrase: str) -> str:
        """For a long prefix, FTS5 would read all that its words occur in, and for whole words only what it needs."""
        start = phrase.removesuffix("*")
        if start == phrase:
            return f'"{phrase}"'
        words = self.words_starting(start, _MOST_SPELT_OUT + 1) if len(start) > _LONGEST_INDEXED_PREFIX else []
        return " OR ".join(f'"{word}"' for word in words) if 0 < len(words) <= _MOST_SPELT_OUT else f'"{start}"*'

    def _entries(self, rows: Iterable[sqlite3.Row], sieve: NameFilter) -> Iterator[IndexedName]:
        """A row has a value that it shares with those that come in no order beside it, and a name's number."""
        query = "SELECT size, search_key, scope, concept, text, language FROM json_each(?) CROSS JOIN names"
        if (numbers := sieve.numbers) is not None:
            rows = (row for row in rows if row[1] in numbers)
        for _, ties in groupby(rows, itemgetter(0)):
            found = self._db.execute(f"{query} ON names.rowid = value", str([row[1] for row in ties]))
            yield from sorted(map(IndexedName._make, found))


def _texts(rows: Iterable[sqlite3.Row]) -> list[tuple[int, str]]:
    """For `name_words`: a name's words, those of its CamelCase, and one for its language."""
    return sorted(
        (number, f"{key} {hidden_words(text)}".replace("@", " ") + f" {_language_word(language)}")
        for number, key, text, language in rows
    )


@lru_cache
def _language_word(tag: str) -> str:
    return "@" + primary_language(tag).encode().hex()


def _words(texts: Iterable[tuple[int, str]]) -> list[str]:
    return sorted(set(KEY_WORD.findall(" ".join(text.rpartition("@")[0] for _, text in texts))))
