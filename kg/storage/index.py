"""Concepts, names and edges in SQLite, so that a lookup needs neither the source file nor the store."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from kg.model.concept import Facts
from kg.model.names import normalise
from kg.model.vocabulary import local_name
from kg.storage.database import Database

# Raise it whenever the tables or what is read into them change: the index is then made again.
INDEX_VERSION = 4

_CACHE_KB = 256 * 1024  # With less, a large rebuild writes the same pages again and again.
_TABLES = {
    "concepts": "(iri TEXT PRIMARY KEY, local TEXT, label TEXT, retired INTEGER, replaced_by TEXT, imported INTEGER)",
    "properties": "(iri TEXT PRIMARY KEY, label TEXT)",
    "unlabelled": "(iri TEXT PRIMARY KEY)",
    "others": "(iri TEXT PRIMARY KEY, label TEXT)",
    "names": "(concept TEXT, text TEXT, language TEXT, scope TEXT, key TEXT, UNIQUE (concept, text, language, scope))",
    "definitions": "(concept TEXT, text TEXT, language TEXT, UNIQUE (concept, text, language))",
    "edges": "(subject TEXT, relation TEXT, object TEXT, UNIQUE (subject, relation, object))",
    "links": "(concept TEXT, predicate TEXT, target TEXT, PRIMARY KEY (concept, predicate, target)) WITHOUT ROWID",
    "disjoint": "(one TEXT, other TEXT, UNIQUE (one, other))",
    "groupings": "(concept TEXT, predicate TEXT, value TEXT, UNIQUE (concept, predicate, value))",
    "identifiers": "(iri TEXT PRIMARY KEY)",
    "meta": "(key TEXT PRIMARY KEY, value TEXT)",
}
_INDEXES = """
CREATE INDEX concepts_by_local ON concepts (local COLLATE NOCASE);
CREATE INDEX names_by_key ON names (key);
CREATE INDEX edges_by_object ON edges (object, relation);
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
            self.db.execute("CREATE VIRTUAL TABLE name_words USING fts5(key, content=names)")
            self.db.execute(f"PRAGMA user_version = {INDEX_VERSION}")
            self.extend(facts, **meta)
            self.db.run_script(_INDEXES)  # quicker after the rows than with them

    def extend(self, facts: Facts, **meta: object) -> None:
        rows: dict[str, list[Any]] = {
            "concepts": [
                (iri, local_name(iri), label, iri in facts.retired, facts.retired.get(iri), iri in facts.imported)
                for iri, label in facts.concepts.items()
            ],
            "properties": list(facts.properties.items()),
            "unlabelled": list(zip(facts.unlabelled)),
            "others": list(facts.others.items()),
            "names": [(*name, normalise(name.text)) for name in facts.names],
            "definitions": facts.definitions,
            "edges": facts.edges,
            "links": facts.links,
            "disjoint": facts.disjoint + [(other, one) for one, other in facts.disjoint],
            "groupings": facts.groupings,
            "identifiers": [(iri,) for iri in facts.identifiers],
        }
        with self.db.transaction():
            last_name = self.db.value("SELECT coalesce(max(rowid), 0) FROM names")
            for table, values in rows.items():
                if values:
                    slots = ", ".join("?" * len(values[0]))
                    self.db.connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", values)
            self.db.execute(
                "INSERT INTO name_words (rowid, key) SELECT rowid, key FROM names WHERE rowid > ?", last_name
            )
            for key, value in meta.items():
                self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def remove(self, facts: Facts, concepts: Collection[str]) -> None:
        """Takes out these facts, and these concepts."""
        name = "concept = ? AND text = ? AND language = ? AND scope = ?"
        forget = "INSERT INTO name_words (name_words, rowid, key) SELECT 'delete', rowid, key FROM names"
        deletions: dict[str, Iterable[Any]] = {
            f"{forget} WHERE {name}": set(facts.names),
            f"DELETE FROM names WHERE {name}": facts.names,
            f"{forget} WHERE concept = ?": zip(concepts),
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
        }
        for statement, rows in deletions.items():
            self.db.connection.executemany(statement, rows)

    def identifiers(self) -> set[str]:
        return set(self.db.column("SELECT iri FROM identifiers"))

    def has_identifier(self, iri: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM identifiers WHERE iri = ?", iri))

    def __contains__(self, iri: object) -> bool:
        return bool(self.db.value("SELECT 1 FROM concepts WHERE iri = ?", iri))
