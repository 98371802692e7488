"""The Oxigraph store, which only the holder of the write lock opens, and the snapshots that readers open."""

import fcntl
import shutil
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from kg.files import write_atomically
from kg.formats.rdf.triples import Triple, is_blank, n_triples
from kg.model.axioms import Delta
from kg.storage import edits

_REVISION = "ONTOGRAFT_REVISION"
_READERS = "ONTOGRAFT_READERS"


class GraphStore:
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
    def published_revision(self) -> int:
        return max(self._published(), default=0)

    def rebuild(self, graphs: Iterable[Sequence[Triple]], revision: int, *meanwhile: Callable[[], object]) -> None:
        """Each graph has blank nodes of its own. Oxigraph loads them on other threads, while the tasks run."""
        (self._store / _REVISION).unlink(missing_ok=True)
        for folder in (self._store, self._staged):
            shutil.rmtree(folder, ignore_errors=True)
        for later in (number for number in self._published() if number >= revision):
            shutil.rmtree(self._snapshots / str(later))

        def load(store: Store) -> None:
            with ThreadPoolExecutor(2) as background:
                loads = [
                    background.submit(store.bulk_load, path=file, format=RdfFormat.N_TRIPLES, lenient=True)
                    for file in self._stage(graphs)
                ]
                for task in meanwhile:
                    task()
                for one in loads:
                    one.result()

        try:
            self._write(load, revision)
        finally:
            shutil.rmtree(self._staged, ignore_errors=True)

    def _stage(self, graphs: Iterable[Sequence[Triple]]) -> Iterator[Path]:
        """Two files for each graph, so that one loads while the next is written. A load names blank nodes anew."""
        self._staged.mkdir()
        for number, (triples, with_blanks) in enumerate(product(graphs, (True, False))):
            part = (t for t in triples if (t[0][0] == "_" or is_blank(t[2])) == with_blanks)
            with (file := self._staged / f"{number}.nt").open("w", 1 << 20, "utf-8", newline="") as stream:
                stream.writelines(n_triples(part))
            yield file

    def apply(self, steps: Sequence[Delta], revision: int) -> None:
        if any(step.removed for step in steps):
            # A removal is not atomic, so after a crash in it the store counts as absent.
            (self._store / _REVISION).unlink()

        def change(store: Store) -> None:
            for step in steps:
                edits.remove(store, step.removed)
                edits.add(store, step.added)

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
        (draft / _READERS).touch()
        if revision not in self._published():
            draft.rename(self._snapshots / str(revision))
        self._tidy(revision)

    def _published(self) -> list[int]:
        return [int(marker.parent.name) for marker in self._snapshots.glob(f"[0-9]*/{_READERS}")]

    def _tidy(self, revision: int) -> None:
        for log in self._store.glob("LOG.old.*"):  # RocksDB leaves one at every open
            log.unlink()
        for snapshot in self._snapshots.iterdir():
            if snapshot.name != str(revision):
                with suppress(BlockingIOError), (snapshot / _READERS).open("a") as readers:
                    fcntl.flock(readers, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    (snapshot / _READERS).unlink()
                    shutil.rmtree(snapshot)

    @contextmanager
    def snapshot(self) -> Iterator[Path]:
        """The newest snapshot. No writer removes it before the block ends."""
        while revision := self.published_revision:
            marker = self._snapshots / str(revision) / _READERS
            try:
                readers = marker.open()
            except FileNotFoundError:
                continue
            with readers:
                fcntl.flock(readers, fcntl.LOCK_SH)
                if marker.exists():
                    yield marker.parent
                    return
        raise FileNotFoundError(f"no snapshot in {self._snapshots}")
