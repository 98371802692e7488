"""Commands on the ontology as a whole."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import ANSWER_IS_NO, JsonOption, TerminalProgress, WorkspaceOption, answer, note
from kg.formats.parsed import Syntax
from kg.model.prefixes import Prefixes
from kg.model.proposal import Level
from kg.workspace import Workspace

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


def import_file(
    file: FileArgument,
    workspace: WorkspaceOption,
    replace: Annotated[bool, typer.Option("--replace", help="Put another ontology in place of this one.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Load an ontology (OBO, Turtle or RDF/XML), or a newer version of it."""
    result = Workspace.import_file(file, workspace, replace=replace)
    for warning in result.warnings:
        TerminalProgress().warn(warning)
    profile, short = result.profile, Prefixes({}).shorten
    action = "Imported" if result.changed else "Already imported"
    lines = [
        f"{action} {file.name}: {result.concepts:,} concepts, {result.triples:,} triples.",
        f"Dialect {profile.dialect.upper()}, language {profile.language}. Labels: {short(profile.label)}; "
        f"synonyms: {short(profile.synonym)}; definitions: {short(profile.definition)}; "
        f"part-of: {short(profile.part_of)}.",
        f"To change these, edit {workspace / 'settings.toml'}.",
    ]
    answer(as_json, {**vars(result), "profile": profile.model_dump()}, lines)


def export(
    file: FileArgument,
    workspace: WorkspaceOption,
    syntax: Annotated[
        Syntax | None, typer.Option("--format", case_sensitive=False, help="Else by the extension.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the ontology with the accepted changes."""
    opened = Workspace(workspace)
    result = opened.export(file, syntax)
    for warning in result.warnings:
        TerminalProgress().warn(warning)
    value = {"file": str(file), "format": result.syntax, "revision": opened.revision, "warnings": result.warnings}
    answer(as_json, value, [f"Wrote {file} at revision {opened.revision}."])


def check(
    workspace: WorkspaceOption,
    add: Annotated[
        tuple[str, str, str] | None,
        typer.Option(metavar="SUBJECT REL OBJECT", help="Check this change, and make none."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the ontology for cycles, retired targets and, with HermiT, contradictions."""
    opened = Workspace(workspace)
    if not add:
        note("Running the structural checks and HermiT…")
    report = opened.check_claim(opened.queue.claim(*add)) if add else opened.check()
    verdict = report.verdict
    answer(as_json, report.as_json(), [f"Verdict: {verdict.level}", *(f"- {reason}" for reason in verdict.reasons)])
    if verdict.level is Level.CONFLICT or verdict.unchecked:
        raise typer.Exit(ANSWER_IS_NO)


def history(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the imports and accepted changes, oldest first."""
    changes = Workspace(workspace).history()
    answer(
        as_json,
        [{key: value for key, value in vars(change).items() if key != "added"} for change in changes],
        (
            f"{c.revision:>4}  {c.time}  {c.author}  {c.summary}" + (" (not fully checked)" if c.unchecked else "")
            for c in changes
        ),
    )
