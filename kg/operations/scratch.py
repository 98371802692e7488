"""Room for large temporary files, on the workspace's own disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


@contextmanager
def scratch(parent: Path, purpose: str) -> Iterator[Path]:
    """One process has it at a time, so the next can clear what a crash left."""
    folder = parent / purpose
    with FileLock(parent / f"{purpose}.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
