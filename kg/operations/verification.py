"""Whether the store and the index hold what the journal says, and making them anew."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pyoxigraph import Store

from kg.errors import DiskFullError
from kg.operations import fingerprints
from kg.operations.fingerprints import Difference, Fingerprints
from kg.operations.journal_copy import faults_of_journal, working_copy
from kg.operations.scratch import scratch
from kg.progress import SILENT, Progress
from kg.reasoning.state import Current
from kg.sparql.data_view import AssertedView
from kg.sparql.reasoned import ReasonedView
from kg.storage.database import read_transaction
from kg.storage.failures import explained
from kg.storage.folder import Folder
from kg.storage.indexed import JOURNAL


@dataclass
class Verification:
    """What `verify` found, and what it rebuilt."""

    revision: int = 0
    triples: int = 0
    lost: list[str] = field(default_factory=list)  # faults that only a backup repairs
    faults: list[str] = field(default_factory=list)  # those that a rebuild repairs
    replaced: list[str] = field(default_factory=list)  # the damaged files that a rebuild has deleted

    @property
    def is_sound(self) -> bool:
        return not self.lost and not self.faults


def verify(workspace: Path, progress: Progress = SILENT, *, rebuild: bool = False) -> Verification:
    """Makes store and index again from a copy of the journal, and compares. Curators wait only for the rebuild."""
    if lost := faults_of_journal(workspace / JOURNAL, workspace):
        return Verification(lost=lost)
    folder, result = Folder(workspace), Verification()
    if not folder.journal.revision:
        return result
    with scratch(folder.derived, "verify") as temporary:
        for _ in progress.track([1], "Rebuilding") if rebuild else ():
            _rebuild(folder, result)
        for _ in progress.track([1], "Comparing"):
            _compare(folder, temporary, result)
    return result


def _compare(folder: Folder, temporary: Path, result: Verification) -> None:
    result.faults += [f"derived/{path.name} is damaged." for path in _damaged_databases(folder)]
    found: list[tuple[str, str, Callable[[], Fingerprints]]] = []  # each part's name and unit, and how to read it
    with ExitStack() as held:

        def hold() -> None:
            with _recording_faults("The store or the index", result):
                snapshot, index = folder.snapshot(), held.enter_context(read_transaction(folder.index.db.path))
                if folder.store.revision != snapshot.revision:
                    result.faults.append(f"The store says that it is at revision {folder.store.revision}.")
                folder.store.copy_to(temporary / "working")
                found.append(("The index", "facts", lambda: fingerprints.of_index(index)))
                found.append(("The store", "triples", lambda: _fingerprints_at(temporary / "working")))
                found.append(("The readers' snapshot", "triples", lambda: _fingerprints_at(snapshot.path)))

        fresh = working_copy(folder, temporary, hold)
        for database in (fresh.database, fresh.index.db):
            held.callback(database.connection.close)
        result.revision = fresh.catch_up()
        expected = {"triples": _fingerprints_at(fresh.snapshot().path), "facts": fingerprints.of_index(fresh.index.db)}
        result.triples = len(expected["triples"])
        for name, unit, prints in found:
            with _recording_faults(name, result):
                if any(difference := Difference.between(expected[unit], prints())):
                    result.faults.append(
                        f"{name} differs from the journal. Missing {unit}: {difference.missing:,}. "
                        f"Extra ones: {difference.extra:,}."
                    )


def _fingerprints_at(store: Path) -> Fingerprints:
    return fingerprints.of_store(Store.read_only(str(store)))


@contextmanager
def _recording_faults(name: str, result: Verification) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError, sqlite3.DatabaseError) as error:
        if isinstance(explained(error), DiskFullError):
            raise
        result.faults.append(f"{name} cannot be read: {error}.")


def _damaged_databases(folder: Folder) -> Iterator[Path]:
    for path in sorted(folder.derived.glob("*.sqlite")):
        try:
            with closing(sqlite3.connect(path, timeout=60)) as connection:
                is_sound = connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.OperationalError:  # a full disk or a lock is no damage
            raise
        except sqlite3.DatabaseError:
            is_sound = False
        if not is_sound:
            yield path


def _rebuild(folder: Folder, result: Verification) -> None:
    current = Current(folder)
    with folder.write_lock:
        for path in list(_damaged_databases(folder)):
            result.replaced.append(path.name)
            for ending in ("", "-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)
        folder.discard_derived()
        current.reasoner_cache.discard()
        current.prepare()
    for view in (current.individuals, AssertedView(folder), ReasonedView(folder, current.individuals)):
        view.discard()
