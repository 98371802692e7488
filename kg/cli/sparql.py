"""The commands for SPARQL."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import ConfirmOption, JsonOption, WorkspaceOption, answer, note, print_result
from kg.errors import InputError, naming
from kg.files import read_bytes, unpack
from kg.formats.text import decode, plain
from kg.sparql.messages import JSON_RESULTS
from kg.workspace import Workspace

TextArgument = Annotated[str | None, typer.Argument(metavar="TEXT")]
FileOption = Annotated[Path | None, typer.Option(help="Read the text from this file.")]


def query(
    workspace: WorkspaceOption,
    text: TextArgument = None,
    file: FileOption = None,
    reasoned: Annotated[bool, typer.Option("--reasoned", help="See what follows in OWL 2 EL as well.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run a SPARQL query. Prints TSV, or Turtle for a graph."""
    types = (JSON_RESULTS, "application/ld+json") if as_json else ("text/tab-separated-values", "text/turtle")
    print_result(Workspace(workspace).query(_given(text, file), *types, reasoned=reasoned).body.decode().rstrip("\n"))


def update(
    workspace: WorkspaceOption,
    text: TextArgument = None,
    file: FileOption = None,
    confirmed: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run a SPARQL update, as one change that is checked and can be undone."""
    opened = Workspace(workspace)
    updated = opened.update(_given(text, file), opened.local_user, confirmed=confirmed)
    for warning in updated.warnings:
        note(f"Warning: {warning}")
    made = [f"Axioms added: {updated.added:,}; removed: {updated.removed:,}."] * bool(updated.added or updated.removed)
    if updated.triples_added or updated.triples_removed:
        made.append(f"Triples of data added: {updated.triples_added:,}; removed: {updated.triples_removed:,}.")
    answer(
        as_json,
        vars(updated),
        [" ".join([f"Revision {updated.revision}.", *made]) if made else "Nothing had to change."],
    )


def _given(text: str | None, file: Path | None) -> str:
    if (text is None) == (file is None):
        raise InputError("Give either the text or --file.")
    if file:
        with naming(file):
            return plain(decode(unpack(read_bytes(file), file)))
    return text or ""
