"""The `serve` and `demo` commands."""

import socket
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import JsonOption, TerminalProgress, WorkspaceOption, answer, note
from kg.model.proposal import Status
from kg.workspace import Workspace
from ontologies import EXAMPLE_DOCUMENTS, EXAMPLE_ONTOLOGY
from web import server

HostOption = Annotated[str, typer.Option(help="A loopback address.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")]


def serve(
    workspace: WorkspaceOption, host: HostOption = "127.0.0.1", port: PortOption = 7300, as_json: JsonOption = False
) -> None:
    """Serve the pages, the API and the SPARQL endpoint."""
    _serve(Workspace(workspace), server.listen(host, port), as_json)


def demo(
    context: typer.Context,
    given: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Else ./demo-workspace.")
    ] = None,
    host: HostOption = "127.0.0.1",
    port: PortOption = 7300,
    as_json: JsonOption = False,
) -> None:
    """Import the example ontology, learn from its documents, and serve it."""
    folder = Path(given or context.find_root().params.get("workspace") or "demo-workspace")
    server.listen(host, port).close()  # a taken port should fail now, not after learning
    imported = Workspace.import_file(EXAMPLE_ONTOLOGY, folder)
    note(f"The example has {imported.concepts} concepts. It and its documents are model-written.")
    workspace = Workspace(folder)
    if not any(workspace.queue.find(status, limit=1) for status in Status):
        from learners.learning import learn

        result = learn(workspace, workspace.library.add([EXAMPLE_DOCUMENTS]).digests, progress=TerminalProgress())
        note(f"Learnt {result.proposals} proposals from {result.documents} documents.")
    note(f"Other commands reach it with --workspace {folder}.")
    _serve(workspace, server.listen(host, port), as_json)


def _serve(workspace: Workspace, listener: socket.socket, as_json: bool) -> None:
    concepts = len(workspace.concepts)

    def announce(address: str, login: str) -> None:
        lines = [
            f"Serving {workspace.source_path.name} ({concepts:,} concepts). To review proposals, open",
            "",
            f"    {login}",
            "",
            f"SPARQL is at {address}/sparql. Ctrl-C stops the server.",
        ]
        answer(as_json, {"url": address, "login": login}, lines)

    server.run(workspace, listener, announce)
