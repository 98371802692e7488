"""The journal's tables, and the migrations between format versions."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

from kg.errors import InputError
from kg.storage.database import Database
from kg.storage.journal.format_2 import to_format_2
from kg.storage.journal.format_3 import to_format_3

_VERSION_1 = """
CREATE TABLE changes (
    revision INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    summary TEXT NOT NULL,
    added TEXT NOT NULL,
    removed TEXT NOT NULL,
    undoes INTEGER REFERENCES changes,
    concept TEXT,
    proposal INTEGER REFERENCES proposals,
    unchecked INTEGER NOT NULL,
    is_edit INTEGER NOT NULL,
    batch TEXT,
    is_exact INTEGER NOT NULL
);
CREATE INDEX changes_by_proposal ON changes (proposal);
CREATE INDEX changes_by_undoes ON changes (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX changes_by_batch ON changes (batch) WHERE batch IS NOT NULL;
CREATE TABLE touched (iri TEXT, revision INTEGER REFERENCES changes, PRIMARY KEY (iri, revision)) WITHOUT ROWID;
CREATE TABLE imports (
    revision INTEGER PRIMARY KEY REFERENCES changes,
    path TEXT NOT NULL,
    digest TEXT NOT NULL,
    companions TEXT NOT NULL,
    profile TEXT NOT NULL
);
CREATE TABLE origins (path TEXT PRIMARY KEY, from_workspace TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE exports (revision INTEGER PRIMARY KEY);
CREATE TABLE spent (iri TEXT PRIMARY KEY);
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT UNIQUE,
    topic TEXT,
    kind TEXT NOT NULL,
    subject TEXT,
    relation TEXT NOT NULL,
    object TEXT,
    text TEXT,
    language TEXT NOT NULL,
    scope TEXT,
    object_label TEXT,
    status TEXT NOT NULL,
    confidence REAL NOT NULL,
    learner TEXT NOT NULL,
    successor INTEGER REFERENCES proposals,
    overruled INTEGER NOT NULL DEFAULT 0,
    verdict TEXT NOT NULL DEFAULT 'ok',
    reasons TEXT NOT NULL DEFAULT '[]',
    unchecked INTEGER NOT NULL DEFAULT 0,
    verdict_revision INTEGER NOT NULL DEFAULT 0,
    returned TEXT NOT NULL DEFAULT ''
);
CREATE INDEX proposals_by_status ON proposals (status, kind, learner);
CREATE INDEX proposals_by_subject ON proposals (subject);
CREATE INDEX proposals_by_object ON proposals (object);
CREATE INDEX proposals_by_successor ON proposals (successor) WHERE overruled;
CREATE INDEX proposals_by_topic ON proposals (topic);
CREATE TABLE options (
    proposal INTEGER PRIMARY KEY REFERENCES proposals,
    alternatives TEXT NOT NULL,
    wholes TEXT NOT NULL
);
CREATE TABLE signals (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    proposal INTEGER NOT NULL UNIQUE REFERENCES proposals,
    names TEXT NOT NULL,
    strengths BLOB NOT NULL
);
CREATE TABLE ranking (lessons INTEGER NOT NULL);
INSERT INTO ranking VALUES (0);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    citation TEXT NOT NULL,
    other_citations TEXT NOT NULL DEFAULT '[]',
    is_row INTEGER NOT NULL DEFAULT 0,
    is_current INTEGER NOT NULL DEFAULT 1,
    repeats INTEGER REFERENCES documents,
    pages TEXT NOT NULL DEFAULT '[]',
    text TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT ''
);
CREATE INDEX documents_by_repeats ON documents (repeats) WHERE repeats IS NOT NULL;
CREATE TABLE files (path BLOB NOT NULL, content TEXT NOT NULL, manner TEXT NOT NULL, UNIQUE (path, manner));
CREATE INDEX files_by_content ON files (content, manner);
CREATE TABLE readings (
    content TEXT NOT NULL,
    manner TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    UNIQUE (content, manner, document)
);
CREATE INDEX readings_by_document ON readings (document);
CREATE TABLE papers (key TEXT NOT NULL, wording INTEGER, document INTEGER NOT NULL REFERENCES documents);
CREATE INDEX papers_by_key ON papers (key, wording);
CREATE INDEX papers_by_document ON papers (document);
CREATE TABLE evidence (
    proposal INTEGER NOT NULL REFERENCES proposals,
    document INTEGER NOT NULL REFERENCES documents,
    quote TEXT NOT NULL,
    marks TEXT NOT NULL,
    page INTEGER,
    UNIQUE (proposal, document, quote)
);
CREATE INDEX evidence_by_document ON evidence (document);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    proposal INTEGER REFERENCES proposals,
    curator TEXT NOT NULL,
    time TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    repeats INTEGER REFERENCES changes,
    alternative INTEGER,
    outcome TEXT NOT NULL,
    reasons TEXT NOT NULL DEFAULT '[]',
    revision INTEGER REFERENCES changes,
    batch TEXT,
    edit TEXT
);
CREATE INDEX decisions_by_proposal ON decisions (proposal);
CREATE INDEX decisions_by_outcome ON decisions (outcome, id);
CREATE INDEX decisions_by_revision ON decisions (revision);
CREATE INDEX decisions_by_repeats ON decisions (repeats) WHERE repeats IS NOT NULL;
CREATE TABLE comments (
    proposal INTEGER NOT NULL REFERENCES proposals,
    author TEXT NOT NULL,
    time TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX comments_by_proposal ON comments (proposal);
CREATE TABLE accounts (name TEXT PRIMARY KEY COLLATE NOCASE, role TEXT NOT NULL, password TEXT NOT NULL);
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    account TEXT NOT NULL COLLATE NOCASE REFERENCES accounts ON DELETE CASCADE,
    purpose TEXT,
    time TEXT NOT NULL
);
CREATE TABLE failed_logins (name TEXT NOT NULL COLLATE NOCASE, address TEXT NOT NULL, time REAL NOT NULL);
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE translations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    origin TEXT NOT NULL,
    is_correction INTEGER NOT NULL,
    time TEXT NOT NULL,
    UNIQUE (source_language, target_language, source, target, origin)
);
CREATE TABLE schemes (name TEXT PRIMARY KEY COLLATE NOCASE, model TEXT NOT NULL);
CREATE TABLE class_rules (
    scheme TEXT NOT NULL COLLATE NOCASE REFERENCES schemes ON DELETE CASCADE,
    label TEXT NOT NULL,
    concept TEXT NOT NULL,
    levels TEXT NOT NULL
);
CREATE TABLE class_examples (
    scheme TEXT NOT NULL COLLATE NOCASE REFERENCES schemes ON DELETE CASCADE,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL
);
"""

_TO_FORMAT_4 = "ALTER TABLE documents ADD COLUMN emphasised TEXT NOT NULL DEFAULT '[]';"

_TO_FORMAT_5 = """
CREATE TABLE data_changes (
    revision INTEGER NOT NULL REFERENCES changes,
    graph TEXT NOT NULL,
    removed INTEGER NOT NULL,
    added INTEGER NOT NULL,
    triples INTEGER NOT NULL,
    PRIMARY KEY (revision, graph)
);
CREATE INDEX data_changes_by_graph ON data_changes (graph, revision);
CREATE TABLE data_parts (
    revision INTEGER NOT NULL,
    graph TEXT NOT NULL,
    is_added INTEGER NOT NULL,
    triples BLOB NOT NULL,
    FOREIGN KEY (revision, graph) REFERENCES data_changes
);
CREATE INDEX data_parts_by_change ON data_parts (revision, graph, is_added);
"""

# Entry n takes a journal from format n to n + 1. A released entry never changes.
MIGRATIONS = (_VERSION_1, to_format_2, to_format_3, _TO_FORMAT_4, _TO_FORMAT_5)


def format_of(database: Database, name: object, newest: int = len(MIGRATIONS)) -> int:
    """Raises for one that only a later release can read."""
    version: int = database.value("PRAGMA user_version")
    if version > newest:
        raise InputError(
            f"{name} is from a newer release: it has workspace format {version}, and this Ontograft reads up to "
            f"{newest}. Upgrade Ontograft to open it."
        )
    return version


def migrate(database: Database, migrations: Sequence[str | Callable[[Database], None]] = MIGRATIONS) -> None:
    """Bring the journal to the current format in one transaction, and keep a copy of the old one."""
    if format_of(database, database.path.parent, len(migrations)) == len(migrations):
        return
    with database.transaction():
        version = format_of(database, database.path.parent, len(migrations))  # another process may have been first
        if 0 < version < len(migrations):
            copy = database.path.with_suffix(f".format-{version}.sqlite")
            copy.touch(0o600)
            with closing(sqlite3.connect(database.path)) as old, closing(sqlite3.connect(copy)) as kept:
                old.backup(kept)
        for step in migrations[version:]:
            database.run_script(step) if isinstance(step, str) else step(database)
        database.execute(f"PRAGMA user_version = {len(migrations)}")
