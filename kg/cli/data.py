"""The `data` commands."""

from typing import Annotated

import typer

from kg.cli.common import DefaultCommandGroup, FileArgument, JsonOption, WorkspaceOption, answer, note
from kg.curation.data import DataResult
from kg.workspace import Workspace

data = typer.Typer(cls=DefaultCommandGroup, help="Load, list and drop graphs of instance data.")


@data.command("list")
def list_graphs(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the graphs of instance data."""
    if not (graphs := Workspace(workspace).data.graphs()):
        note("There is no data. `ontograft data load FILE` loads some.")
    lines = (f"{one.graph}  triples: {one.triples:,}  revision: {one.revision}" for one in graphs)
    answer(as_json, list(map(vars, graphs)), lines)


@data.command()
def load(
    file: FileArgument,
    workspace: WorkspaceOption,
    graph: Annotated[str | None, typer.Option(metavar="IRI", help="The graph. Else one named after the file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Load an RDF file as a named graph, in place of what that held."""
    opened = Workspace(workspace)
    _report(opened.data.load(file, opened.local_user, graph), as_json)


@data.command()
def drop(
    graph: Annotated[str, typer.Argument(metavar="IRI")], workspace: WorkspaceOption, as_json: JsonOption = False
) -> None:
    """Drop a graph of instance data. `undo` brings it back."""
    opened = Workspace(workspace)
    _report(opened.data.drop(graph, opened.local_user), as_json)


def _report(result: DataResult, as_json: bool) -> None:
    for warning in result.warnings:
        note(f"Warning: {warning}")
    answer(as_json, vars(result), [str(result)])
