"""Reading users' files within a size limit, and replacing files atomically."""

import errno
import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from kg.errors import DiskFullError, FileError

MAX_BYTES = 2 * 1024**3
_GZIP_MAGIC = b"\x1f\x8b"


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(path, "the file is larger than the limit of 2 GiB.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}.") from error


def unpack(data: bytes, name: object, limit: int | None = None) -> bytes:
    """The content of a file, gzipped or not. An empty one is an error."""
    if data.startswith(_GZIP_MAGIC):
        limit = limit or MAX_BYTES
        try:
            with gzip.open(BytesIO(data)) as stream:
                data = stream.read(limit + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise FileError(name, "the gzip data is cut off or damaged.") from error
        if len(data) > limit:
            raise FileError(name, f"the file unpacks to more than the limit of {limit / 1024**3:g} GiB.")
    if not data.strip():
        raise FileError(name, "the file is empty.")
    return data


def extension(path: Path) -> str:
    """The extension that tells the format: `.obo` for `HP.OBO.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Readers, and a crash, see the old content or the new. Links and permissions are kept."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise FileError(path, "cannot be written: it is not a regular file.")
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError(
                f"The disk is full. {path} is left as it was. Free some space, and try again."
            ) from error
        raise FileError(path, f"cannot be written: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def sync(path: Path) -> None:
    """Makes a file, or the names in a folder, outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
