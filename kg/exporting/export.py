"""Choosing what to write."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kg.errors import FileError, InputError, naming
from kg.exporting import mappings, names, robot, summary
from kg.exporting.foreign_terms import terms_to_import, with_declarations
from kg.files import extension
from kg.formats.export import render
from kg.formats.parsed import Written
from kg.formats.source import SourceFile
from kg.formats.syntaxes import EXTENSIONS, UNTAGGED, Syntax
from kg.model.axioms import Axiom
from kg.reasoning.state import State
from kg.storage.folder import Folder
from kg.storage.outputs import Holds

_REPORTS: dict[str, Callable[[State, Path], Written]] = {
    "markdown": summary.write,
    "robot": robot.write,
    "sssom": mappings.write,
    "tbx": names.write_tbx,
    "names": names.write_table,
}
FORMATS = [*map(str, Syntax), *_REPORTS]
_ENDINGS = {
    ".obographs.json": "obographs",
    ".sssom.tsv": "sssom",
    ".robot.tsv": "robot",
    ".md": "markdown",
    ".tbx": "tbx",
    **EXTENSIONS,
}


def file_name(source: Path, form: str | None) -> str:
    """A name for a download in this format, or in the source's own."""
    if not form:
        return source.name
    form = _named_format(form)
    ending = next((ending for ending, named in _ENDINGS.items() if named == form), f".{form}.xlsx")
    return Path(source.name.removesuffix(".gz")).stem + ending


@dataclass(frozen=True)
class Export:
    """What an export wrote."""

    data: bytes
    format: str
    warnings: list[str]
    terms_to_import: list[str]  # the CURIEs of other ontologies' terms that the changes use, and the imports lack


def export(state: State, target: Path, form: str | None, *, force: bool = False) -> Export:
    folder, concepts = state.folder, state.concepts
    revision, (closure, delta) = folder.journal.revision, folder.journal.current()
    source = closure.source
    form = _named_format(form) if form else _format_for(target, source)
    outputs, holds = folder.journal.outputs, _holding(folder, target, source, form)
    imports = [file.path for file in folder.imported.companions.imports.values() if file.path.is_absolute()]
    outputs.check(target, holds, inputs=imports, force=force)  # early too, since a large file takes a while
    is_called_gz = target.suffix.lower() == ".gz"
    foreign = terms_to_import(delta, concepts)
    if form in _REPORTS:
        written = _REPORTS[form](state, target)
        written.data = gzip.compress(written.data, mtime=0) if is_called_gz else written.data
    else:
        same_kind = form == source.syntax and target.suffix.lower() == source.path.suffix.lower()
        packed = source.data != source.content if same_kind else is_called_gz
        delta = delta if form in UNTAGGED else with_declarations(delta, foreign, closure)
        with naming(target):
            written = render(closure, delta, Syntax(form), concepts.profile, packed=packed)
    outputs.write(target, written.data, holds, force=force)
    if form not in _REPORTS:
        folder.journal.record_export(revision)
    wanted = list(map(concepts.prefixes.shorten, foreign))
    warnings = written.warnings + _unheld(folder, written.inexpressible, form) + _waiting(folder)
    warnings += [f"No loaded import holds {', '.join(wanted)}. See that the project imports them."] * bool(wanted)
    return Export(written.data, form, warnings, wanted)


def _named_format(name: str) -> str:
    key = name.lower().replace("-", "").replace("/", "").lstrip(".")
    if key not in FORMATS and f".{key}" not in _ENDINGS:
        raise InputError(f"There is no format “{name}”. Choose from: {', '.join(FORMATS)}.")
    return key if key in FORMATS else _ENDINGS[f".{key}"]


def _format_for(target: Path, source: SourceFile) -> str:
    name = target.name.lower().removesuffix(".gz")
    named = next((form for ending, form in _ENDINGS.items() if name.endswith(ending)), None)
    if extension(target) == extension(source.path) and (
        named not in (*_REPORTS, Syntax.OBO_GRAPHS) or target.name == source.path.name
    ):
        return source.syntax
    if named is None:
        raise FileError(target, f"the extension names no format. Use {', '.join(_ENDINGS)}, or give --format.")
    return named


def _holding(folder: Folder, target: Path, source: SourceFile, form: str) -> Holds:
    if form in _REPORTS:
        return Holds.REPORT
    # An earlier version of the source may be in another syntax.
    syntax = SourceFile.read(target).syntax if folder.journal.outputs.is_source(target) else source.syntax
    return Holds.SOURCE if form == syntax else Holds.ONTOLOGY


def _waiting(folder: Folder) -> list[str]:
    waiting, returned = len(folder.decisions.waiting()), len(folder.proposals.returned())
    checking = (
        f"Accepted changes that the gate has yet to check are left out: {waiting:,}. A server or `accept` ends that."
    )
    queued = (
        f"Changes that an import has put back in the queue are left out: {returned:,}. Accept or reject them there."
    )
    return [checking] * bool(waiting) + [queued] * bool(returned)


def _unheld(folder: Folder, axioms: list[Axiom], form: str) -> list[str]:
    unheld = set(axioms)
    changes = [change for change in folder.journal.unmerged() if unheld & {*change.delta.added, *change.delta.removed}]
    return [
        f"The file lacks all or part of revision {change.revision}, which {form} cannot hold: {change.summary}. "
        "It stays in the workspace."
        for change in changes
    ]
