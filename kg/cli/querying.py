"""The `query` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import JsonOption, WorkspaceOption, say
from kg.errors import InputError, naming
from kg.files import read_bytes, unpack
from kg.formats.text import decode, plain
from kg.sparql.messages import JSON_RESULTS
from kg.workspace import Workspace


def query(
    workspace: WorkspaceOption,
    text: Annotated[str | None, typer.Argument(metavar="TEXT")] = None,
    file: Annotated[Path | None, typer.Option(help="Read the query from this file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Run a SPARQL query. Prints TSV, or Turtle for a graph."""
    if (text is None) == (file is None):
        raise InputError("Give either the query or --file.")
    if file:
        with naming(file):
            text = plain(decode(unpack(read_bytes(file), file)))
    types = (JSON_RESULTS, "application/ld+json") if as_json else ("text/tab-separated-values", "text/turtle")
    body = Workspace(workspace).query(text or "", *types).body.decode().rstrip("\n")
    if as_json or not sys.stdout.isatty():
        print(body)
    else:
        say(body)
