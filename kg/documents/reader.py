"""Files and folders to documents."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kg.documents.document import Document
from kg.documents.duplicates import distinct
from kg.documents.source import Source
from kg.encodings import checked_encoding
from kg.errors import FileError, InputError
from kg.progress import SILENT, Progress

_SKIPPED = (".", "~$", "__MACOSX")  # hidden files, Office's locks, and what a Mac adds to an archive


def read_documents(
    paths: Iterable[Path], text_column: str | None = None, progress: Progress = SILENT, encoding: str | None = None
) -> list[Document]:
    """Distinct documents. A bad file is skipped with a warning, and is an error when nothing else is left."""
    documents: list[Document] = []
    read_each(paths, text_column, encoding, lambda one: documents.extend(one.documents(one.content())), progress)
    return distinct(documents)


def read_as_written(
    file: Path, text_column: str | None = None, progress: Progress = SILENT, encoding: str | None = None
) -> list[Document]:
    """Every document of one file. Text and Markdown stay as they are, so that an offset is one into the file."""
    source = Source(file, _printable(file.name), text_column, encoding, progress)
    return source.as_written(source.content())


def read_each(
    paths: Iterable[Path],
    text_column: str | None,
    encoding: str | None,
    read: Callable[[Source], None],
    progress: Progress,
    without: Path | None = None,
) -> list[str]:
    """Calls `read` for each file, but none below the folder `without`. Gives a message for each that it refuses."""
    given = list(dict.fromkeys(paths))
    if not given:
        raise InputError("No documents were given.")
    skipped, has_read = [], False
    total, encoding = sum(1 for path in given for _ in _files(path, without)), checked_encoding(encoding)
    sources = (Source(*file, text_column, encoding, progress) for path in given for file in _files(path, without))
    for source in progress.track(sources, "Reading files", total) if total > 1 else sources:
        try:
            read(source)
            has_read = True
        except FileError as error:
            if given == [source.path]:
                raise
            skipped.append(f"Skipped {error.worded(progress.hints)}")
            progress.warn(skipped[-1])
    if has_read:
        return skipped
    if len(given) == 1:
        raise FileError(given[0], "the folder holds no readable document.")
    raise InputError(f"None of the {len(given)} paths holds a readable document.")


def _files(path: Path, without: Path | None) -> Iterator[tuple[Path, str]]:
    """Each with its name."""
    if not path.is_dir():
        yield path, _printable(path.name)
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(f for f in folders if not f.startswith(_SKIPPED) and Path(folder, f).resolve() != without)
        for file in (Path(folder, name) for name in sorted(files) if not name.startswith(_SKIPPED)):
            if file.is_file():
                yield file, _printable(file.relative_to(path).as_posix())


def _printable(name: str) -> str:
    """A file's name need not be valid UTF-8."""
    return os.fsencode(name).decode(errors="replace")
