"""The Oxigraph store, which only the holder of the write lock opens, and the snapshots that readers open."""

import fcntl
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyoxigraph import Quad, Store

from kg.files import write_atomically

_REVISION = "ONTOGRAFT_REVISION"
_READERS = "ONTOGRAFT_READERS"


class GraphStore:
    def __init__(self, folder: Path) -> None:
        self._store = folder / "store"
        self._snapshots = folder / "snapshots"

    @property
    def revision(self) -> int:
        """Written after the flush, so the store holds at least this revision."""
        marker = self._store / _REVISION
        return int(marker.read_text()) if marker.exists() else 0

    @property
    def published_revision(self) -> int:
        return max(self._published(), default=0)

    def rebuild(self, triples: Iterable[Quad], revision: int) -> None:
        (self._store / _REVISION).unlink(missing_ok=True)
        shutil.rmtree(self._store, ignore_errors=True)
        for later in (number for number in self._published() if number >= revision):
            shutil.rmtree(self._snapshots / str(later))
        self._write(Store.bulk_extend, triples, revision)

    def extend(self, triples: Iterable[Quad], revision: int) -> None:
        self._write(Store.extend, triples, revision)

    def _write(self, add: Callable[[Store, Iterable[Quad]], None], triples: Iterable[Quad], revision: int) -> None:
        self._snapshots.mkdir(parents=True, exist_ok=True)
        draft = self._snapshots / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        store = Store(self._store)
        try:
            add(store, triples)
            store.flush()
            store.backup(draft)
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
