"""Clearing what `derived/` holds of documents. Other processes have its databases open, so those are not deleted."""

import fcntl
import json
import shutil
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock

from kg.lookup.concepts import Concepts
from kg.operations.scratch import scratch
from kg.storage.database import AMONG, Database


def clear(derived: Path, digests: Collection[str], concepts: Concepts | None) -> None:
    for notes in derived.glob("notes-*.sqlite"):
        # The next run proposes from the other documents again, since a proposal quotes only some of its sources.
        _run(notes, "notes", f"DELETE FROM notes WHERE step = 'proposed' OR digest {AMONG}", json.dumps(list(digests)))
    # A phrase does not say which document it came from, so only the ontology's own are kept.
    own = (
        [*(name.text for name in concepts.live_names()), *(d.text for d in concepts.all_definitions())]
        if concepts
        else []
    )
    unknown = "DELETE FROM vectors WHERE lower(text) NOT IN (SELECT lower(value) FROM json_each(?))"
    _run(derived / "embeddings.sqlite", "vectors", unknown, json.dumps(own))
    clear_mentions(derived)
    clear_classification(derived)
    for purpose in ("backup", "verify"):  # a crash may have left a copy of the journal there
        with scratch(derived, purpose):
            pass


def clear_mentions(derived: Path) -> None:
    _run(derived / "mentions.sqlite", "passages", "DROP TABLE passages;\nPRAGMA user_version = 0")


def clear_classification(derived: Path) -> None:
    """Its indexes and models, and the results of the pages' jobs."""
    _run(derived / "archive.sqlite", "computed", "DELETE FROM computed")
    _run(derived / "archive.sqlite", "files", "DROP TABLE documents;\nDROP TABLE files")  # as format 1 had them
    shutil.rmtree(derived / "classifiers", ignore_errors=True)
    with FileLock(derived / "jobs" / "start.lock"):
        for job in (derived / "jobs").glob("[0-9]*"):
            with suppress(BlockingIOError, FileNotFoundError), (job / "lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)  # a running job holds it
                shutil.rmtree(job)


def _run(path: Path, table: str, script: str, *parameters: object) -> None:
    if path.exists():
        with closing((database := Database(path)).connection):
            with database.transaction():
                if database.value("SELECT 1 FROM sqlite_schema WHERE name = ?", table):
                    for statement in script.split(";\n"):
                        database.execute(statement, *parameters)
            database.clear_free_space()
