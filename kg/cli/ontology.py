"""Commands on the ontology as a whole."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import (
    ConfirmOption,
    EncodingOption,
    FileArgument,
    ForceOption,
    JsonOption,
    LanguageOption,
    TerminalProgress,
    WorkspaceOption,
    answer,
    note,
)
from kg.cli.hints import COMMAND_LINE
from kg.errors import Hint
from kg.exporting.export import FORMATS
from kg.importing.versions import ImportResult
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect
from kg.storage.journal.revisions import Entry
from kg.workspace import Workspace


def import_file(
    file: FileArgument,
    workspace: WorkspaceOption,
    replace: Annotated[bool, typer.Option("--replace", help="Put another ontology in place of this one.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Take a newer version that has lost many concepts.")] = False,
    fetch: Annotated[bool, typer.Option("--fetch-imports", help="Download imports that are not on disk.")] = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load an ontology or a term table, or a newer version of it."""
    result = Workspace.import_file(
        file, workspace, replace=replace, force=force, fetch_imports=fetch, encoding=encoding
    )
    _report(result, "Imported" if result.changed else "Already imported", file, workspace, as_json)


def init(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="To write, such as birds.ttl or birds.obo.")],
    workspace: WorkspaceOption,
    iri: Annotated[
        str, typer.Option("--iri", metavar="IRI", help="Of the ontology. Its concepts' IRIs start with it.")
    ],
    dialect: Annotated[
        Dialect | None, typer.Option(case_sensitive=False, help="Else obo for an OBO file, and owl for others.")
    ] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start an ontology from nothing: write an empty one, and import it."""
    result = Workspace.init(file, iri, workspace, dialect=dialect, language=language or "en")
    _report(result, "Created", file, workspace, as_json)
    note("`ontograft learn PATH` proposes its first concepts from your documents.")


def _report(result: ImportResult, action: str, file: Path, workspace: Path, as_json: bool) -> None:
    for warning in result.warnings:
        TerminalProgress().warn(warning)
    if result.missing_imports:
        TerminalProgress().warn(f"Imports are missing. {Hint.SUPPLY_IMPORTS.worded(COMMAND_LINE)}")
    profile, conventions, short = result.profile, result.conventions, Prefixes({}).shorten
    lines = [
        f"{action} {file.name}: {result.concepts:,} concept{'s' * (result.concepts != 1)}, {result.triples:,} triples."
    ]
    if names := ", ".join(Path(path).name for path in result.imports.values()):
        lines.append(f"Imports: {names}. Read-only concepts from them: {result.imported_concepts:,}.")
    if result.checks:
        lines.append(f"The project's checks: {', '.join(result.checks)}.")
    if counts := result.counts():
        lines.append(f"Accepted changes: {counts}.")
    lines += [
        f"Dialect {profile.dialect.upper()}, language {profile.language}. Labels: {short(profile.label)}; "
        f"synonyms: {short(profile.synonym)}; definitions: {short(profile.definition)}; "
        f"part-of: {short(profile.part_of)}.",
        f"Contributors: {short(conventions.contributor) or 'none'}; dates: {short(conventions.date) or 'none'}; "
        f"references: {short(conventions.reference)}.",
        f"To change these, edit {workspace / 'settings.toml'}.",
    ]
    answer(as_json, {**vars(result), "profile": profile.model_dump(), "conventions": conventions.model_dump()}, lines)


def export(
    file: FileArgument,
    workspace: WorkspaceOption,
    form: Annotated[
        str | None, typer.Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}. Else by the extension.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write the ontology with the accepted changes, or a report on it."""
    opened = Workspace(workspace)
    result = opened.export(file, form, force=force)
    for warning in result.warnings:
        TerminalProgress().warn(warning)
    value = {"file": str(file), "format": result.format, "revision": opened.revision, "warnings": result.warnings}
    value["terms_to_import"] = result.terms_to_import
    answer(as_json, value, [f"Wrote {file} ({result.format}) at revision {opened.revision}."])


def history(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the imports, changes and decisions, oldest first."""
    changes = Workspace(workspace).history()
    answer(as_json, [change.as_json() for change in changes], map(_line, changes))


def undo(
    revision: int,
    workspace: WorkspaceOption,
    batch: Annotated[bool, typer.Option("--batch", help="With all that was decided in the same go.")] = False,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Take a change or a rejection back, and put its proposal in the queue again."""
    opened = Workspace(workspace)
    changes = opened.undoing.undo(revision, opened.local_user, batch=batch, confirmed=confirm)
    answer(as_json, changes[-1].as_json(), map(_line, changes))


def _line(change: Entry) -> str:
    caveat = " (not fully checked)" if change.unchecked else ""
    caveat += f" (revision {change.repeats}, made again after an import)" if change.repeats else ""
    caveat += f" ({' '.join(change.reason.split())})" if change.reason else ""
    return f"{change.revision:>4}  {change.time}  {change.author}  {change.summary}{caveat}"
