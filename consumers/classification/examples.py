"""Labelled examples: a folder with a folder for each class, or a table with a column for the class."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kg.documents.limits import MAX_UNPACKED_BYTES
from kg.documents.reader import read_documents
from kg.documents.rows import labelled_json_lines, labelled_rows
from kg.encodings import sheet_of, text_of
from kg.errors import FileError, InputError, naming
from kg.files import extension, read_bytes, unpack
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.storage.journal.schemes import Example

MOST_EXAMPLES, MOST_CLASSES, LONGEST_LABEL = 50_000, 200, 200
_CLASS_HEADINGS = ("class", "category", "label", "class label", "topic")


def read_examples(
    path: Path,
    text_column: str | None = None,
    label_column: str | None = None,
    progress: Progress = SILENT,
    encoding: str | None = None,
) -> tuple[Example, ...]:
    """Classes that differ only in case or spacing are one."""
    found = list(
        _in_folders(path, text_column, progress, encoding)
        if path.is_dir()
        else _in_table(path, text_column, label_column, progress, encoding)
    )
    if unlabelled := sum(not example.label.strip() for example in found):
        progress.warn(f"Examples without a class are left out: {unlabelled:,}.")
    spellings: dict[str, str] = {}
    tidied = ((" ".join(label.split()), name, text) for label, name, text in found if label.strip())
    examples = tuple(Example(spellings.setdefault(label.casefold(), label), *rest) for label, *rest in tidied)
    try:
        check(examples)
    except InputError as error:
        raise FileError(path, str(error)) from error
    return examples


def check(examples: Sequence[Example]) -> None:
    labels = {example.label for example in examples}
    if not 2 <= len(labels) <= MOST_CLASSES:
        raise InputError(f"Examples must be of 2 to {MOST_CLASSES} classes, and these are of {len(labels):,}.")
    if not all(0 < len(label) <= LONGEST_LABEL for label in labels):
        raise InputError(f"The name of a class needs from 1 to {LONGEST_LABEL} characters.")
    if len(examples) > MOST_EXAMPLES:
        raise InputError(f"There are {len(examples):,} examples, and the limit is {MOST_EXAMPLES:,}.")


def _in_folders(path: Path, text_column: str | None, progress: Progress, encoding: str | None) -> Iterator[Example]:
    folders = sorted(one for one in path.iterdir() if one.is_dir() and not one.name.startswith((".", "__MACOSX")))
    if not folders:
        raise FileError(path, "put each class's examples into a folder of its name.")
    for folder in folders:
        for document in read_documents([folder], text_column, progress, encoding):
            yield Example(folder.name, f"{folder.name}/{document.name}", document.text)


def _in_table(
    path: Path, text_column: str | None, label_column: str | None, progress: Progress, encoding: str | None
) -> list[Example]:
    kind, data = extension(path), unpack(read_bytes(path), path, MAX_UNPACKED_BYTES)
    headings = [normalise(label_column)] if label_column else _CLASS_HEADINGS
    with naming(path):
        if kind in (".jsonl", ".ndjson"):
            rows = labelled_json_lines(text_of(data, path.name, encoding, progress), path.name, text_column, headings)
        elif kind in (".csv", ".tsv", ".xlsx"):
            content = sheet_of(data, path.name, kind, encoding, progress)
            rows = labelled_rows(content, kind, path.name, text_column, headings, progress)
        else:
            raise FileError(path, "examples must be a table, JSON Lines, or a folder with a folder for each class.")
        return [Example(label, document.name, document.text) for document, label in rows if document.text]
