"""Concepts, names and edges in SQLite, so that a lookup needs neither the source file nor the store."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from kg.model.concept import Facts
from kg.model.names import WORD, normalise
from kg.model.vocabulary import local_name
from kg.storage.database import Database
from kg.storage.tops import possible_tops, tops

# Raise it whenever the tables or what is read into them change: the index is then made again.
INDEX_VERSION = 6
# A row of `name_words` has the length of its name in the upper bits of its number, so short names come first.
_WORDS_OF_NAME = "(length(key) << 32) + rowid"
NAME_OF_WORDS = "name_words.rowid & 0xFFFFFFFF"

LONGEST_INDEXED_PREFIX = 3  # as the table is made
_FORGET = f"INSERT INTO name_words (name_words, rowid, key) SELECT 'delete', {_WORDS_OF_NAME}, key FROM names"
_CACHE_KB = 256 * 1024  # With less, a large rebuild writes the same pages again and again.
_TABLES = {
    "concepts": "(iri TEXT PRIMARY KEY, local TEXT, label TEXT, retired INTEGER, replaced_by TEXT, imported INTEGER)",
    "properties": "(iri TEXT PRIMARY KEY, label TEXT)",
    "unlabelled": "(iri TEXT PRIMARY KEY)",
    "others": "(iri TEXT PRIMARY KEY, label TEXT)",
    "names": "(concept TEXT, text TEXT, language TEXT, scope TEXT, key TEXT, UNIQUE (concept, text, language, scope))",
    "definitions": "(concept TEXT, text TEXT, language TEXT, UNIQUE (concept, text, language))",
    # `place` is the subject's label unless it is retired, so that thousands of children need no sorting.
    "edges": "(subject TEXT, relation TEXT, object TEXT, place COLLATE NOCASE, UNIQUE (subject, relation, object))",
    "links": "(concept TEXT, predicate TEXT, target TEXT, PRIMARY KEY (concept, predicate, target)) WITHOUT ROWID",
    "disjoint": "(one TEXT, other TEXT, UNIQUE (one, other))",
    "groupings": "(concept TEXT, predicate TEXT, value TEXT, UNIQUE (concept, predicate, value))",
    "identifiers": "(iri TEXT PRIMARY KEY)",
    "words": "(word TEXT PRIMARY KEY) WITHOUT ROWID",
    "tops": "(relation TEXT, iri TEXT, in_cycle INTEGER, PRIMARY KEY (relation, iri)) WITHOUT ROWID",
    "meta": "(key TEXT PRIMARY KEY, value TEXT)",
}
_INDEXES = """
CREATE INDEX concepts_by_local ON concepts (local COLLATE NOCASE);
CREATE INDEX names_by_key ON names (key);
CREATE INDEX edges_by_object ON edges (object, relation, place);
CREATE INDEX words_by_end ON words (substr(word, -2), length(word));
"""


class Index:
    def __init__(self, database: Database) -> None:
        self.db = database

    def meta(self, key: str) -> Any:
        if self.db.value("PRAGMA user_version") != INDEX_VERSION:
            return None
        return json.loads(self.db.value("SELECT value FROM meta WHERE key = ?", key) or "null")

    def rebuild(self, facts: Facts, **meta: object) -> None:
        self.db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        with self.db.transaction():
            self.db.execute("DROP TABLE IF EXISTS name_words")
            for table, columns in _TABLES.items():
                self.db.run_script(f"DROP TABLE IF EXISTS {table};\nCREATE TABLE {table} {columns}")
            self.db.execute("CREATE VIRTUAL TABLE name_words USING fts5(key, content='', prefix='1 2 3')")
            self.db.execute(f"PRAGMA user_version = {INDEX_VERSION}")
            self._insert(facts, tops(facts), meta)
            self.db.run_script(_INDEXES)  # quicker after the rows than with them

    def extend(self, facts: Facts, **meta: object) -> None:
        self._insert(facts, possible_tops(facts), meta)

    def renew(self, facts: Facts) -> None:
        """Puts these facts in place of all that their concepts had."""
        concepts = json.dumps(list(facts.concepts))
        among = "IN (SELECT value FROM json_each(?1))"
        facts.imported = set(self.db.column(f"SELECT iri FROM concepts WHERE imported AND iri {among}", concepts))
        # A concept that is retired leaves its children without it.
        children = self.db.column(f"SELECT subject FROM edges WHERE object {among}", json.dumps(list(facts.retired)))
        self.db.execute(f"{_FORGET} WHERE concept {among}", concepts)
        self.db.execute(
            f"DELETE FROM disjoint WHERE (one, other) IN (SELECT other, one FROM disjoint WHERE one {among})", concepts
        )
        owners = {"concepts": "iri", "unlabelled": "iri", "edges": "subject", "disjoint": "one"}
        for table in (*owners, "names", "definitions", "links", "groupings"):
            self.db.execute(f"DELETE FROM {table} WHERE {owners.get(table, 'concept')} {among}", concepts)
        self._insert(facts, [*possible_tops(facts), *possible_tops(Facts(dict.fromkeys(children, "")))], {})

    def _insert(self, facts: Facts, roots: Iterable[tuple[str, str, bool]], meta: Mapping[str, object]) -> None:
        keys = [normalise(name.text) for name in facts.names]
        rows: dict[str, list[Any]] = {
            "concepts": [
                (iri, local_name(iri), label, iri in facts.retired, facts.retired.get(iri), iri in facts.imported)
                for iri, label in facts.concepts.items()
            ],
            "properties": list(facts.properties.items()),
            "unlabelled": list(zip(facts.unlabelled)),
            "others": list(facts.others.items()),
            "names": [(*name, key) for name, key in zip(facts.names, keys, strict=True)],
            "definitions": facts.definitions,
            "edges": [(*edge, self._place(edge.subject, facts)) for edge in facts.edges],
            "links": facts.links,
            "disjoint": facts.disjoint + [(other, one) for one, other in facts.disjoint],
            "groupings": facts.groupings,
            "identifiers": [(iri,) for iri in facts.identifiers],
            "words": list(zip(sorted(set(WORD.findall(" ".join(keys)))))),
            "tops": list(roots),
        }
        with self.db.transaction():
            last_name = self.db.value("SELECT coalesce(max(rowid), 0) FROM names")
            for table, values in rows.items():
                if values:
                    slots = ", ".join("?" * len(values[0]))
                    self.db.connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", values)
            new = f"SELECT {_WORDS_OF_NAME}, key FROM names WHERE rowid > ? ORDER BY 1"
            self.db.execute(f"INSERT INTO name_words (rowid, key) {new}", last_name)
            for key, value in meta.items():
                self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def _place(self, iri: str, facts: Facts) -> str | None:
        if iri in facts.concepts:
            return None if iri in facts.retired else facts.concepts[iri]
        return next(iter(self.db.column("SELECT label FROM concepts WHERE iri = ? AND NOT retired", iri)), None)

    def remove(self, facts: Facts, concepts: Collection[str]) -> None:
        """Takes out these facts, and these concepts."""
        name = "concept = ? AND text = ? AND language = ? AND scope = ?"
        deletions: dict[str, Iterable[Any]] = {
            f"{_FORGET} WHERE {name}": set(facts.names),
            f"DELETE FROM names WHERE {name}": facts.names,
            f"{_FORGET} WHERE concept = ?": zip(concepts),
            "DELETE FROM names WHERE concept = ?": zip(concepts),
            "DELETE FROM definitions WHERE concept = ? AND text = ? AND language = ?": facts.definitions,
            "DELETE FROM edges WHERE subject = ? AND relation = ? AND object = ?": facts.edges,
            "DELETE FROM links WHERE concept = ? AND predicate = ? AND target = ?": facts.links,
            "DELETE FROM groupings WHERE concept = ? AND predicate = ? AND value = ?": facts.groupings,
            "DELETE FROM properties WHERE iri = ?": zip(facts.properties),
            "DELETE FROM others WHERE iri = ?": zip(facts.others),
            "DELETE FROM unlabelled WHERE iri = ?": zip(concepts),
            "DELETE FROM concepts WHERE iri = ?": zip(concepts),
            "DELETE FROM identifiers WHERE iri = ?": zip(concepts),
            "INSERT OR IGNORE INTO tops VALUES (?, ?, ?)": possible_tops(facts),
        }
        for statement, rows in deletions.items():
            self.db.connection.executemany(statement, rows)

    def has_word(self, word: str) -> bool:
        """Words stay when their names go."""
        return bool(self.db.value("SELECT 1 FROM words WHERE word = ?", word))

    def words_starting(self, start: str, limit: int) -> list[str]:
        return self.db.column(
            "SELECT word FROM words WHERE word BETWEEN ?1 AND ?1 || char(0x10FFFF) LIMIT ?2", start, limit
        )

    def words_like(self, word: str) -> list[str]:
        """Those of a similar length that start or end as it does. One typo cannot change both ends."""
        length = "length(word) BETWEEN length(?1) - 2 AND length(?1) + 2"
        return self.db.column(
            f"SELECT word FROM words WHERE word BETWEEN ?2 AND ?2 || char(0x10FFFF) AND {length}"
            f" UNION SELECT word FROM words WHERE substr(word, -2) = substr(?1, -2) AND {length}",
            *(word, word[: 2 if len(word) > 4 else 1]),
        )

    def identifiers(self) -> set[str]:
        return set(self.db.column("SELECT iri FROM identifiers"))

    def has_identifier(self, iri: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM identifiers WHERE iri = ?", iri))

    def __contains__(self, iri: object) -> bool:
        return bool(self.db.value("SELECT 1 FROM concepts WHERE iri = ?", iri))
