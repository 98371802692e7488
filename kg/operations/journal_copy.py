"""Copying what a workspace is made from, while other processes change it."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from kg.errors import FileError
from kg.storage.database import Database, read_transaction
from kg.storage.folder import Folder
from kg.storage.indexed import JOURNAL
from kg.storage.journal.revisions import Journal
from kg.storage.journal.schema import format_of
from kg.storage.journal.sources import Sources


def copy_database(database: Database, target: Path) -> None:
    with closing(sqlite3.connect(target)) as copy:
        database.connection.backup(copy)


def copy_journal(folder: Folder, target: Path, meanwhile: Callable[[], object] = lambda: None) -> None:
    """With the settings, as an import changes both together. `meanwhile` sees the workspace at the copy's revision."""
    with ExitStack() as stack:
        with folder.write_lock:
            journal = stack.enter_context(read_transaction(folder.database.path))
            (target / folder.settings_file.path.name).write_bytes(folder.settings_file.content())
            meanwhile()
        copy_database(journal, target / JOURNAL)


def working_copy(folder: Folder, target: Path, meanwhile: Callable[[], object] = lambda: None) -> Folder:
    """A workspace of its own, with nothing derived yet."""
    copy_journal(folder, target, meanwhile)
    Sources(target).folder.symlink_to(folder.journal.sources.folder)
    return Folder(target)


def faults_of_journal(file: Path, workspace: Path, name: object = None) -> list[str]:
    """Whatever is wrong with a journal and the imported files, which nothing can rebuild. A newer format raises."""
    try:
        with read_transaction(file) as database:
            journal, is_laid_out = Journal(database, workspace), format_of(database, name or workspace) > 0
            faults = [line for line in database.column("PRAGMA integrity_check(5)") if line != "ok"]
            tables = sorted(set(database.column("PRAGMA foreign_key_check")))
            faults += [f"rows of “{table}” refer to rows that are gone" for table in tables]
            files = journal.stored_files() if is_laid_out else []
    except sqlite3.OperationalError:  # a full disk or a lock is no damage
        raise
    except sqlite3.DatabaseError as error:
        return [f"The journal is damaged: {error}."]
    faults = [f"The journal is damaged: {fault}." for fault in faults] if is_laid_out else ["The journal is empty."]
    for kept in files:
        try:
            journal.sources.read(kept)
        except FileError as error:
            faults.append(str(error))
    return faults
