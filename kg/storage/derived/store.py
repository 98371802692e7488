"""The Oxigraph store, which only the holder of the write lock opens, and the snapshots that it publishes."""

import fcntl
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice, product
from pathlib import Path
from uuid import uuid4

from pyoxigraph import RdfFormat, Store, parse

from kg.files import write_atomically
from kg.formats.rdf.triples import is_blank, n_triples
from kg.model.axioms import Delta
from kg.model.data import Triple
from kg.storage.derived import store_updates
from kg.storage.derived.snapshot import READERS, Snapshot

_REVISION = "ONTOGRAFT_REVISION"
_ORIGIN = "ONTOGRAFT_ORIGIN"
_LOADERS_NICENESS = 10
_LINES_AT_ONCE = 500_000  # a load holds them all in memory


class GraphStore:
    """Its default graph holds every triple. The named graphs of a file that has any are there besides."""

    def __init__(self, folder: Path) -> None:
        self._store = folder / "store"
        self._snapshots = folder / "snapshots"
        self._staged = folder / "staged"

    @property
    def revision(self) -> int:
        """Written after the flush, so the store holds at least this revision."""
        marker = self._store / _REVISION
        return int(marker.read_text()) if marker.exists() else 0

    @property
    def origin(self) -> str:
        """Stays the same for as long as the store is only changed, and not loaded anew."""
        return (self._store / _ORIGIN).read_text() if self.revision else ""

    @property
    def published_revision(self) -> int:
        return max(self._published(), default=0)

    def rebuild(
        self,
        files: Iterable[Sequence[Triple]],
        named: Mapping[str, Sequence[Triple]],
        revision: int,
        *meanwhile: Callable[[], object],
    ) -> None:
        """Each file has blank nodes of its own. Oxigraph loads them on other threads, while the tasks run."""
        # Two parts for each file, so that one loads while the next is written. A load names blank nodes anew.
        parts = [n_triples(_part(*choice)) for choice in product(files, (True, False))]
        quads = chain.from_iterable(n_triples(triples, name) for name, triples in named.items())
        self.clear(revision)
        self._load([*parts, *[quads] * bool(named)], uuid4().hex, revision, meanwhile)

    def rebuild_on(self, base: Snapshot, more: Iterable[str], origin: str, revision: int, compact: bool) -> None:
        """As a copy of another store, with more lines of N-Quads. Their blank nodes keep their labels.

        Unless the files are merged now by `compact`, one of the next few changes waits for that.
        """
        with_blanks: list[str] = []

        def plain() -> Iterator[str]:
            for line in more:
                if "_:" in line:
                    with_blanks.append(line)
                else:
                    yield line

        def finish(store: Store) -> None:
            store.bulk_extend(parse("".join(with_blanks), RdfFormat.N_QUADS, lenient=True))
            if compact:
                store.optimize()

        self.clear(revision)
        self._store.parent.mkdir(exist_ok=True)
        Store.read_only(str(base.path)).backup(self._store)
        lines = plain()
        parts = (chain([first], islice(lines, _LINES_AT_ONCE)) for first in lines)
        self._load(parts, origin, revision, (), finish)

    def copy_to(self, path: Path) -> None:
        Store.read_only(str(self._store)).backup(path)

    def clear(self, revision: int = 0) -> None:
        """With the snapshots from this revision on. The marks go first, so that a crash leaves none on a half."""
        (self._store / _REVISION).unlink(missing_ok=True)
        for later in (number for number in self._published() if number >= revision):
            (self._snapshots / str(later) / READERS).unlink()
            shutil.rmtree(self._snapshots / str(later))
        for folder in (self._store, self._staged):
            shutil.rmtree(folder, ignore_errors=True)

    def _load(
        self,
        parts: Iterable[Iterable[str]],
        origin: str,
        revision: int,
        meanwhile: Iterable[Callable[[], object]],
        then: Callable[[Store], object] = lambda store: None,
    ) -> None:
        def load(store: Store) -> None:
            write_atomically(self._store / _ORIGIN, origin.encode())
            with ThreadPoolExecutor(2, initializer=_give_way) as background:
                loads = [
                    background.submit(store.bulk_load, path=file, format=RdfFormat.N_QUADS, lenient=True)
                    for file in self._stage(parts)
                ]
                for task in meanwhile:
                    task()
                for one in loads:
                    one.result()
            then(store)

        try:
            self._write(load, revision)
        finally:
            shutil.rmtree(self._staged, ignore_errors=True)

    def _stage(self, parts: Iterable[Iterable[str]]) -> Iterator[Path]:
        self._staged.mkdir()
        for number, lines in enumerate(parts):
            with (file := self._staged / f"{number}.nq").open("w", 1 << 20, "utf-8", newline="") as stream:
                stream.writelines(lines)
            yield file

    def apply(
        self,
        steps: Sequence[Delta],
        revision: int,
        graph: str,
        then: Callable[[Store], object] | None = None,
        data_graphs: Collection[str] = (),
    ) -> None:
        """Additions also join the named `graph`, if there is one."""
        if then or any(step.removed for step in steps):
            # A removal is not atomic, so after a crash in it the store counts as absent.
            (self._store / _REVISION).unlink()

        def change(store: Store) -> None:
            for step in steps:
                store_updates.remove(store, step.removed, data_graphs)
                store_updates.add(store, step.added, graph)
            if then:
                then(store)

        self._write(change, revision)

    def _write(self, change: Callable[[Store], None], revision: int) -> None:
        self._snapshots.mkdir(parents=True, exist_ok=True)
        draft = self._snapshots / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        store = Store(self._store)
        try:
            change(store)
            store.flush()
            store.backup(draft)
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)
            raise
        finally:
            del store  # the only way to close it, and a traceback would keep it open
        write_atomically(self._store / _REVISION, str(revision).encode())
        Snapshot.mark(draft, self.origin)
        if revision not in self._published():
            shutil.rmtree(self._snapshots / str(revision), ignore_errors=True)  # half removed by a crash
            draft.rename(self._snapshots / str(revision))
        self._tidy(revision)

    def _published(self) -> list[int]:
        return [int(marker.parent.name) for marker in self._snapshots.glob(f"[0-9]*/{READERS}")]

    def _tidy(self, revision: int) -> None:
        for log in self._store.glob("LOG.old.*"):  # RocksDB leaves one at every open
            log.unlink()
        for snapshot in self._snapshots.iterdir():
            if snapshot.name != str(revision):
                with suppress(BlockingIOError), (snapshot / READERS).open("a") as readers:
                    fcntl.flock(readers, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    (snapshot / READERS).unlink()
                    shutil.rmtree(snapshot)

    def snapshot(self) -> Snapshot | None:
        """The newest."""
        while revision := self.published_revision:
            with suppress(FileNotFoundError):
                if (snapshot := Snapshot(self._snapshots / str(revision))).is_present:
                    return snapshot
        return None


def _give_way() -> None:
    """The tasks beside a load take longer than it does, so they come first. On Linux this holds for one thread."""
    if sys.platform == "linux":
        os.nice(_LOADERS_NICENESS)


def _part(triples: Iterable[Triple], with_blanks: bool) -> Iterator[Triple]:
    return (t for t in triples if (t[0][0] == "_" or is_blank(t[2])) == with_blanks)
