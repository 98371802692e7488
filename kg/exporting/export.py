"""Choosing what to write, and keeping it from overwriting anyone's work."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kg.errors import FileError, InputError, naming
from kg.exporting import mappings, names, robot, summary
from kg.files import extension, write_atomically
from kg.formats.export import render
from kg.formats.parsed import Written
from kg.formats.source import SourceFile
from kg.formats.syntaxes import EXTENSIONS, Syntax
from kg.lookup.concepts import Concepts
from kg.model.axioms import Axiom
from kg.storage.folder import Folder

_REPORTS: dict[str, Callable[[Folder, Concepts, Path], Written]] = {
    "markdown": summary.write,
    "robot": robot.write,
    "sssom": mappings.write,
    "tbx": names.write_tbx,
    "names": names.write_table,
}
FORMATS = [*map(str, Syntax), *_REPORTS]
_ENDINGS = {".sssom.tsv": "sssom", ".robot.tsv": "robot", ".md": "markdown", ".tbx": "tbx", **EXTENSIONS}


def file_name(source: Path, form: str | None) -> str:
    """A name for a download in this format, or in the source's own."""
    if not form:
        return source.name
    form = _named_format(form)
    ending = next((ending for ending, named in _ENDINGS.items() if named == form), f".{form}.xlsx")
    return Path(source.name.removesuffix(".gz")).stem + ending


@dataclass(frozen=True)
class Export:
    data: bytes
    format: str
    warnings: list[str]


def export(folder: Folder, concepts: Concepts, target: Path, form: str | None) -> Export:
    revision, (closure, delta) = folder.journal.revision, folder.journal.current()
    source = closure.source
    form = _named_format(form) if form else _format_for(target, source)
    _protect(folder, target, source, form)
    is_called_gz = target.suffix.lower() == ".gz"
    if form in _REPORTS:
        written = _REPORTS[form](folder, concepts, target)
        written.data = gzip.compress(written.data, mtime=0) if is_called_gz else written.data
    else:
        same_kind = form == source.syntax and target.suffix.lower() == source.path.suffix.lower()
        packed = source.data != source.content if same_kind else is_called_gz
        with naming(target):
            written = render(closure, delta, Syntax(form), concepts.profile, packed=packed)
    is_origin = _protect(folder, target, source, form)  # again, since a large file takes a while
    write_atomically(target, written.data)
    if form not in _REPORTS:
        folder.journal.record_export(revision)
    if is_origin:
        folder.journal.origins.record(target, SourceFile(target, written.data).digest)
    return Export(written.data, form, written.warnings + _unheld(folder, written.unheld, form))


def _named_format(name: str) -> str:
    key = name.lower().replace("-", "").replace("/", "").lstrip(".")
    if key not in FORMATS and f".{key}" not in _ENDINGS:
        raise InputError(f"There is no format “{name}”. Choose from: {', '.join(FORMATS)}.")
    return key if key in FORMATS else _ENDINGS[f".{key}"]


def _format_for(target: Path, source: SourceFile) -> str:
    name = target.name.lower().removesuffix(".gz")
    named = next((form for ending, form in _ENDINGS.items() if name.endswith(ending)), None)
    if extension(target) == extension(source.path) and (named not in _REPORTS or target.name == source.path.name):
        return source.syntax
    if named is None:
        raise FileError(target, f"the extension names no format. Use {', '.join(_ENDINGS)}, or give --format.")
    return named


def _protect(folder: Folder, target: Path, source: SourceFile, form: str) -> bool:
    """Raises unless the file may be replaced. Returns whether it is one that has been imported."""
    if not target.is_file():
        return False
    imports = (file.path for file in folder.imported.companions.imports.values())
    if any(path.is_absolute() and path.is_file() and path.samefile(target) for path in imports):
        raise FileError(target, "the ontology imports this file, so it is read-only.")
    if (last := folder.journal.origins.digest(target)) is None:
        return False
    on_disk = SourceFile.read(target)
    if on_disk.digest not in (last, source.digest):
        raise FileError(target, "it has changed since it was last read or written. Import it again, then export.")
    if form != on_disk.syntax:
        raise FileError(target, f"this is the ontology's source, in {on_disk.syntax}. Write {form} to another file.")
    return True


def _unheld(folder: Folder, axioms: list[Axiom], form: str) -> list[str]:
    unheld = set(axioms)
    changes = [change for change in folder.journal.unmerged() if unheld & {*change.delta.added, *change.delta.removed}]
    return [
        f"The file lacks all or part of revision {change.revision}, which {form} cannot hold: {change.summary}. "
        "It stays in the workspace."
        for change in changes
    ]
