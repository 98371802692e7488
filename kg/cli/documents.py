"""The `documents` commands."""

from typing import Annotated

import typer

from kg.cli.common import DefaultCommandGroup, JsonOption, WorkspaceOption, answer, note
from kg.operations.documents.catalogue import StoredDocument
from kg.operations.documents.resolver import SHORT_ID
from kg.workspace import Workspace

documents = typer.Typer(cls=DefaultCommandGroup, help="List the stored documents, or remove some.")


@documents.command("list")
def list_documents(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the stored documents, newest first."""
    if not (found := Workspace(workspace).documents.find()):
        note("There are no documents. `ontograft learn PATH` reads some.")
    answer(as_json, list(map(vars, found)), map(_line, found))


@documents.command()
def remove(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", help="A document's name, citation or ID, or a file or folder.")
    ],
    workspace: WorkspaceOption,
    as_json: JsonOption = False,
) -> None:
    """Remove documents with every trace, and the proposals that rest on them alone. Accepted changes stay."""
    removed = Workspace(workspace).documents.remove(names, paths=True)
    answer(as_json, vars(removed), [str(removed)])


def _line(document: StoredDocument) -> str:
    details = (document.citation, document.title, document.language, document.use != "learning" and f"({document.use})")
    return "  ".join([document.id[:SHORT_ID], document.name, *(" ".join(one.split()) for one in details if one)])
