"""A workspace in one zip file, and back."""

import os
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from kg.errors import FileError, LimitError, StorageError
from kg.files import replacing, sync
from kg.operations.journal_copy import copy_journal, faults_of_journal
from kg.operations.scratch import scratch
from kg.reasoning.state import Current
from kg.storage.database import read_transaction
from kg.storage.folder import Folder
from kg.storage.indexed import JOURNAL
from kg.storage.journal.revisions import Journal
from kg.storage.privacy import make_private

_LEFT_OUT = ("derived", "lost+found", "*.lock", "journal.*sqlite*", ".restoring*")
_DRAFT = ".*.tmp"


@dataclass(frozen=True)
class BackupResult:
    """Where a backup or a restored workspace lies, and its revision."""

    path: Path
    revision: int


def back_up(folder: Folder, target: Path, *, replace: bool) -> BackupResult:
    """A folder as the target gets a file that is named by the time."""
    if target.is_dir():
        target /= f"ontograft-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if target.resolve().is_relative_to(folder.path.resolve()):
        raise FileError(target, "a backup inside the workspace would be lost with it. Choose another place.")
    if target.exists() and not replace:
        raise FileError(target, "it exists already. Choose another name, or give --force to replace it.")
    with scratch(folder.derived, "backup") as copy:
        revision = _copy_what_changes(folder, copy)
        files = {path.relative_to(top): path for top in (folder.path, copy) for path in _files_in(top)}
        files[Path(JOURNAL)] = copy / JOURNAL
        with replacing(target) as stream:
            os.fchmod(stream.fileno(), 0o600)  # it holds the documents, and the hashes of passwords
            with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                for name, path in sorted(files.items()):
                    archive.write(path, name)
    sync(target.resolve().parent)
    return BackupResult(target, revision)


def _copy_what_changes(folder: Folder, copy: Path) -> int:
    copy_journal(folder, copy)
    if faults := faults_of_journal(copy / JOURNAL, folder.path):
        raise StorageError(f"{faults[0]} No backup was made. Keep the earlier ones.")
    with read_transaction(copy / JOURNAL) as journal:
        return Journal(journal, folder.path).revision_with_data


def _files_in(workspace: Path) -> Iterator[Path]:
    """With whatever the user has put there, such as a model that the settings name."""

    def stop(error: OSError) -> None:
        raise error

    for top in workspace.iterdir():
        if not any(fnmatchcase(top.name, pattern) for pattern in _LEFT_OUT):
            below = os.walk(top, onerror=stop, followlinks=True) if top.is_dir() else ()
            paths = [top, *(Path(parent, name) for parent, _, names in below for name in names)]
            yield from (path for path in paths if not fnmatchcase(path.name, _DRAFT) and path.is_file())


def restore(file: Path, path: Path) -> BackupResult:
    """Into a new or empty folder, so that it can cost no decision."""
    if path.exists() and any(not entry.name.startswith(("lost+found", ".restoring")) for entry in path.iterdir()):
        raise FileError(path, "it is not empty. Move it away, or restore into another --workspace.")
    is_new = not path.exists()
    path.mkdir(0o700, parents=True, exist_ok=True)
    try:
        with scratch(path, ".restoring") as unpacked:
            _unpack(file, unpacked)
            # The journal comes last, as it is what makes the folder a workspace.
            for entry in sorted(unpacked.iterdir(), key=lambda entry: entry.name == JOURNAL):
                entry.rename(path / entry.name)
    finally:
        (path / ".restoring.lock").unlink(missing_ok=True)
        if is_new and not any(path.iterdir()):
            path.rmdir()
    make_private(path)
    sync(path)
    folder = Folder(path)
    if folder.journal.revision:
        Current(folder).prepare()
    return BackupResult(path, folder.journal.revision_with_data)


def _unpack(file: Path, folder: Path) -> None:
    try:
        with ZipFile(file) as archive:
            if JOURNAL not in archive.namelist():
                raise FileError(file, f"this is no backup of a workspace: it has no {JOURNAL} at its top.")
            if (size := sum(one.file_size for one in archive.infolist())) > (free := shutil.disk_usage(folder).free):
                raise LimitError(f"{file} unpacks to {size / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB free.")
            for member in archive.infolist():
                sync(Path(archive.extract(member, folder)))
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise FileError(file, f"cannot be read: {error.strerror}.") from error
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise FileError(file, f"this is no backup, or it is cut off or damaged ({error}).") from error
    if faults := faults_of_journal(folder / JOURNAL, folder, file):
        raise FileError(file, faults[0].replace(f"{folder}/", ""))
