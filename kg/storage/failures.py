"""What a failure of the disk, SQLite or the store means to the user."""

import errno
import os
import sqlite3

from kg.errors import DiskFullError, Hint, OntograftError, StorageError

# Oxigraph passes on RocksDB's text, and no number.
_NO_ROOM = tuple(map(os.strerror, (errno.ENOSPC, errno.EDQUOT)))
_SQLITE_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
_SQLITE_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SQLITE_UNUSABLE = ("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM", "SQLITE_BUSY")


def explained(error: BaseException) -> OntograftError | None:
    """None if it is a fault of the program."""
    if isinstance(error, OntograftError):
        return error
    code, text = getattr(error, "sqlite_errorname", ""), str(error)
    is_of_a_file = isinstance(error, OSError | RuntimeError | sqlite3.Error)
    if code in _SQLITE_FULL or (is_of_a_file and any(words in text for words in _NO_ROOM)):
        return DiskFullError(
            "The disk is full. Nothing is lost: a change is stored whole or not at all, and the history says which. "
            "Free some space, and try again."
        )
    if code.startswith(_SQLITE_DAMAGED) or (is_of_a_file and "Corruption: " in text):
        return StorageError(f"A file of the workspace is damaged ({text}).", hint=Hint.REBUILD)
    if code.startswith(_SQLITE_UNUSABLE):
        return StorageError(f"A file of the workspace cannot be used: {text}. Check the disk's space and permissions.")
    return StorageError(text) if isinstance(error, OSError) else None
