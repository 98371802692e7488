"""One revision of a store, for readers."""

import fcntl
import os
import weakref
from pathlib import Path
from uuid import uuid4

READERS = "ONTOGRAFT_READERS"


class Snapshot:
    """No change removes it while this object lives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.revision = int(path.name)
        self._marker = (path / READERS).open()
        weakref.finalize(self, self._marker.close)
        fcntl.flock(self._marker, fcntl.LOCK_SH)
        # No other snapshot has this tag, not even one of the same revision after a restore.
        self.tag, _, self.origin = self._marker.read().partition(" ")

    @property
    def is_present(self) -> bool:
        """A rebuild removes it all the same, and so does a restore."""
        return os.fstat(self._marker.fileno()).st_nlink > 0

    @staticmethod
    def mark(path: Path, origin: str) -> None:
        (path / READERS).write_text(f"{uuid4().hex} {origin}")
