"""Concepts, names and edges in SQLite, so that a lookup needs neither the source file nor the store."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from pydantic import TypeAdapter

from kg.model.axioms import Value, depth
from kg.model.concept import Facts
from kg.model.names import is_wordy, normalise, words_of_identifier
from kg.model.search_keys import loosened, search_key
from kg.model.vocabulary import local_name
from kg.model.xrefs import ending_of
from kg.storage.database import AMONG, Database
from kg.storage.derived.name_index import NameIndex, size_of
from kg.storage.derived.roots import possible_roots, root_rows

# Raise it whenever the tables or what is read into them change: the index is then made again.
INDEX_VERSION = 11
EXPRESSION: TypeAdapter[Value] = TypeAdapter(Value)
DEEPEST_EXPRESSION = 30  # of a logical definition that can be typed and indexed. JSON is read only so deep.
_CACHE_KB = 2 * 1024**2  # at most. With less, a large rebuild writes the same pages again and again.
_TABLES = {
    "concepts": "(iri TEXT PRIMARY KEY, local TEXT, label TEXT, retired INTEGER, replaced_by TEXT, imported INTEGER)",
    "properties": "(iri TEXT PRIMARY KEY, label TEXT)",
    "unlabelled": "(iri TEXT PRIMARY KEY)",
    "label_languages": "(language TEXT PRIMARY KEY)",
    # The words of a readable IRI, where its label has others.
    "local_names": "(concept TEXT PRIMARY KEY, search_key TEXT)",
    "others": "(iri TEXT PRIMARY KEY, label TEXT)",
    "names": "(concept TEXT, text TEXT, language TEXT, scope TEXT, key TEXT, search_key TEXT, size INTEGER,"
    " UNIQUE (concept, text, language, scope))",
    "definitions": "(concept TEXT, text TEXT, language TEXT, UNIQUE (concept, text, language))",
    "logical_definitions": "(concept TEXT, expression TEXT, UNIQUE (concept, expression))",  # as JSON
    # `place` is the subject's label unless it is retired, so that thousands of children need no sorting.
    "edges": "(subject TEXT, relation TEXT, object TEXT, place COLLATE NOCASE, UNIQUE (subject, relation, object))",
    "links": "(concept TEXT, predicate TEXT, target TEXT, PRIMARY KEY (concept, predicate, target)) WITHOUT ROWID",
    # The links and codes, by what their targets have in common however they are written.
    "endings": "(concept TEXT, predicate TEXT, target TEXT, ending TEXT, PRIMARY KEY (concept, predicate, target))"
    " WITHOUT ROWID",
    "disjoint": "(one TEXT, other TEXT, UNIQUE (one, other))",
    "groupings": "(concept TEXT, predicate TEXT, value TEXT, UNIQUE (concept, predicate, value))",
    "identifiers": "(iri TEXT PRIMARY KEY)",
    "words": "(word TEXT PRIMARY KEY, backwards TEXT) WITHOUT ROWID",
    "roots": "(relation TEXT, iri TEXT, in_cycle INTEGER, PRIMARY KEY (relation, iri)) WITHOUT ROWID",
    "meta": "(key TEXT PRIMARY KEY, value TEXT)",
}
_INDEXES = """
CREATE INDEX concepts_by_local ON concepts (local COLLATE NOCASE);
CREATE INDEX local_names_by_key ON local_names (search_key);
CREATE INDEX names_by_key ON names (key);
CREATE INDEX definitions_by_length ON definitions (length(text));
CREATE INDEX edges_by_object ON edges (object, relation, place);
CREATE INDEX names_by_size ON names (size, search_key, language);
CREATE INDEX words_by_end ON words (backwards);
CREATE INDEX endings_by_ending ON endings (ending);
"""


class Index:
    """Writes the tables that lookups read."""

    def __init__(self, database: Database) -> None:
        self.db = database
        self.names = NameIndex(database)

    def meta(self, key: str) -> Any:
        if self.db.value("PRAGMA user_version") != INDEX_VERSION:
            return None
        return json.loads(self.db.value("SELECT value FROM meta WHERE key = ?", key) or "null")

    def rebuild(self, facts: Facts, **meta: object) -> None:
        with self.db.caching(_CACHE_KB), self.db.transaction():
            for table, columns in _TABLES.items():
                self.db.run_script(f"DROP TABLE IF EXISTS {table};\nCREATE TABLE {table} {columns}")
            self.names.create()
            self.db.execute(f"PRAGMA user_version = {INDEX_VERSION}")
            self._insert(facts, root_rows(facts), meta)
            self.db.run_script(_INDEXES)  # quicker after the rows than with them
        if not self.db.connection.in_transaction:
            self.db.empty_log()

    def extend(self, facts: Facts, **meta: object) -> None:
        self._insert(facts, possible_roots(facts), meta)

    def renew(self, facts: Facts) -> None:
        """Puts these facts in place of all that their concepts had."""
        concepts = json.dumps(list(facts.concepts))
        facts.imported = set(self.db.column(f"SELECT iri FROM concepts WHERE imported AND iri {AMONG}", concepts))
        # A concept that is retired leaves its children without it.
        children = self.db.column(f"SELECT subject FROM edges WHERE object {AMONG}", json.dumps(list(facts.retired)))
        self.names.delete("concept = ?", zip(facts.concepts))
        self.db.execute(
            f"DELETE FROM disjoint WHERE (one, other) IN (SELECT other, one FROM disjoint WHERE one {AMONG})", concepts
        )
        owners = {"concepts": "iri", "unlabelled": "iri", "edges": "subject", "disjoint": "one"}
        for table in (*owners, "definitions", "logical_definitions", "links", "endings", "groupings", "local_names"):
            self.db.execute(f"DELETE FROM {table} WHERE {owners.get(table, 'concept')} {AMONG}", concepts)
        self._insert(facts, [*possible_roots(facts), *possible_roots(Facts(dict.fromkeys(children, "")))], {})

    def _insert(self, facts: Facts, roots: Iterable[tuple[str, str, bool]], meta: Mapping[str, object]) -> None:
        keys = [normalise(name.text) for name in facts.names]
        rows: dict[str, list[Any]] = {
            "concepts": [
                (iri, local_name(iri), label, iri in facts.retired, facts.retired.get(iri), iri in facts.imported)
                for iri, label in facts.concepts.items()
            ],
            "properties": list(facts.properties.items()),
            "unlabelled": list(zip(facts.unlabelled)),
            "label_languages": list(zip({name.language for name in facts.names if name.scope == "label"})),
            "local_names": [
                (iri, search_key(words_of_identifier(local_name(iri)))) for iri in facts.concepts if _has_words(iri)
            ],
            "others": list(facts.others.items()),
            "names": [
                (*name, key, loose, size_of(loose, name.scope))
                for name, key, loose in zip(facts.names, keys, map(loosened, keys), strict=True)
            ],
            "definitions": facts.definitions,
            "logical_definitions": [
                (iri, EXPRESSION.dump_json(one))
                for iri, one in facts.logical_definitions
                if depth(one) <= DEEPEST_EXPRESSION
            ],
            "edges": [(*edge, self._place(edge.subject, facts)) for edge in facts.edges],
            "links": facts.links,
            "endings": [(*link, ending_of(link.target)) for link in (*facts.links, *facts.codes)],
            "disjoint": facts.disjoint + [(other, one) for one, other in facts.disjoint],
            "groupings": facts.groupings,
            "identifiers": [(iri,) for iri in facts.identifiers],
            "roots": list(roots),
        }
        with self.db.transaction():
            last_name = self.db.value("SELECT coalesce(max(rowid), 0) FROM names")
            for table, values in rows.items():
                self.db.insert(f"INSERT OR IGNORE INTO {table}", values)
            self.names.add(last_name)
            for key, value in meta.items():
                self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def _place(self, iri: str, facts: Facts) -> str | None:
        if iri in facts.concepts:
            return None if iri in facts.retired else facts.concepts[iri]
        return next(iter(self.db.column("SELECT label FROM concepts WHERE iri = ? AND NOT retired", iri)), None)

    def remove(self, facts: Facts, concepts: Collection[str]) -> None:
        """Takes out these facts, and these concepts."""
        self.names.delete("concept = ? AND text = ? AND language = ? AND scope = ?", facts.names)
        self.names.delete("concept = ?", zip(concepts))
        deletions: dict[str, Iterable[Any]] = {
            "DELETE FROM definitions WHERE concept = ? AND text = ? AND language = ?": facts.definitions,
            "DELETE FROM edges WHERE subject = ? AND relation = ? AND object = ?": facts.edges,
            "DELETE FROM links WHERE concept = ? AND predicate = ? AND target = ?": facts.links,
            "DELETE FROM endings WHERE concept = ? AND predicate = ? AND target = ?": [*facts.links, *facts.codes],
            "DELETE FROM groupings WHERE concept = ? AND predicate = ? AND value = ?": facts.groupings,
            "DELETE FROM properties WHERE iri = ?": zip(facts.properties),
            "DELETE FROM others WHERE iri = ?": zip(facts.others),
            "DELETE FROM logical_definitions WHERE concept = ?": zip(concepts),
            "DELETE FROM unlabelled WHERE iri = ?": zip(concepts),
            "DELETE FROM concepts WHERE iri = ?": zip(concepts),
            "DELETE FROM identifiers WHERE iri = ?": zip(concepts),
            "INSERT OR IGNORE INTO roots VALUES (?, ?, ?)": possible_roots(facts),
        }
        for statement, rows in deletions.items():
            self.db.connection.executemany(statement, rows)

    def forget(self, concepts: Collection[str]) -> None:
        """With all that they had."""
        self.renew(Facts(dict.fromkeys(concepts, "")))
        self.remove(Facts(), concepts)

    def count(self) -> int:
        """About how many concepts there are."""
        return self.db.value("SELECT max(rowid) FROM concepts") or 0

    def identifiers(self) -> set[str]:
        return set(self.db.column("SELECT iri FROM identifiers"))

    def has_identifier(self, iri: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM identifiers WHERE iri = ?", iri))

    def __contains__(self, iri: object) -> bool:
        return bool(self.db.value("SELECT 1 FROM concepts WHERE iri = ?", iri))


def _has_words(iri: str) -> bool:
    """Also after a code, as in "E22_Human-Made_Object"."""
    return is_wordy(iri) or bool(re.fullmatch(r"[A-Z]+\d+\w?_\D+", local_name(iri)))
