"""From workspace format 1 to 2."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from kg.encodings import ZIP_MAGIC
from kg.files import extension, read_bytes, unpack
from kg.storage.database import Database

_SCRIPT = """
CREATE TABLE known_files (digest TEXT PRIMARY KEY, holds INTEGER NOT NULL);
INSERT INTO known_files
    WITH latest AS (SELECT * FROM imports ORDER BY revision DESC LIMIT 1)
    SELECT digest, 2 FROM latest UNION SELECT origins.digest, 2 FROM origins JOIN latest USING (path);
DROP TABLE origins;
CREATE TABLE logins (name TEXT PRIMARY KEY);
INSERT INTO logins SELECT DISTINCT author FROM changes JOIN imports USING (revision);
ALTER TABLE documents ADD COLUMN language TEXT NOT NULL DEFAULT '';
CREATE TABLE classified_files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL);
CREATE TABLE classified_documents (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES classified_files ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    citation TEXT NOT NULL,
    pages TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX classified_by_file ON classified_documents (file);
CREATE INDEX classified_by_digest ON classified_documents (digest);
"""


def to_format_2(journal: Database) -> None:
    """It takes into the journal what format 1 kept only in `derived/`."""
    derived = journal.path.with_name("derived")
    journal.run_script(_SCRIPT)
    own = journal.value("SELECT profile ->> 'language' FROM imports ORDER BY revision DESC LIMIT 1") or ""
    languages = {path.stem.removeprefix("notes-"): path for path in derived.glob("notes-*.sqlite")}
    for language in sorted(languages, key=own.startswith):  # of two, the ontology's is written last
        for (digest,) in _rows(languages[language], "SELECT digest FROM notes WHERE step = 'parse'"):
            journal.execute("UPDATE documents SET language = ? WHERE digest = ?", language, digest)
    archive = derived / "archive.sqlite"
    for row in _rows(archive, "SELECT id, path, stamp FROM files"):
        journal.execute("INSERT INTO classified_files VALUES (?, ?, ?)", *row)
    for file, *rest in _rows(archive, "SELECT file, name, citation, pages, text FROM documents ORDER BY rowid"):
        # As Document.digest. Every command loads this module, and `lookup` must not wait for kg.documents.
        digest = hashlib.sha256(" ".join(str(rest[-1]).split()).encode()).hexdigest()
        journal.execute("INSERT INTO classified_documents VALUES (NULL, ?, ?, ?, '', ?, ?, ?)", file, digest, *rest)
    _keep_a_tables_encoding(journal, derived)


def _rows(cache: Path, query: str) -> list[tuple[object, ...]]:
    """A cache that is missing or damaged must not keep the workspace shut."""
    if cache.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(cache)) as connection:
            return connection.execute(query).fetchall()
    return []


def _keep_a_tables_encoding(journal: Database, derived: Path) -> None:
    """Format 1 took every table that is not Unicode for Windows-1252, and its changes name concepts as so read."""
    row = journal.execute("SELECT * FROM imports ORDER BY revision DESC LIMIT 1").fetchone()
    if not row or extension(Path(row["path"])) not in (".csv", ".tsv", ".txt", ".tab", ".xlsx"):
        return
    content = unpack(read_bytes(derived.with_name("sources") / row["digest"]), row["path"])
    is_utf_8 = content.startswith(ZIP_MAGIC) or content.decode(errors="ignore").encode() == content
    companions = json.loads(row["companions"]) | {"encoding": "utf-8" if is_utf_8 else "cp1252"}
    journal.execute("UPDATE imports SET companions = ? WHERE revision = ?", json.dumps(companions), row["revision"])
    # Some cells are read otherwise now, so all that was made from the table is made again.
    for path in derived.glob("*"):
        if path.name.startswith(("store", "snapshots", "reasoned", "index.", "axioms.", "reasoner.")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
