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
from web.state import Site

HostOption = Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs an account.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")]


def serve(
    workspace: WorkspaceOption,
    host: HostOption = "127.0.0.1",
    port: PortOption = 7300,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where users reach it, by a name or a proxy.")
    ] = None,
    public_read: Annotated[bool, typer.Option("--public-read", help="Let anyone read the ontology.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Serve the pages, the API and the SPARQL endpoint."""
    site = server.site_for(host, url, public_read=public_read)
    opened = Workspace.create(workspace)
    server.require_account(opened, site)
    _serve(opened, site, server.listen(host, port), url, as_json)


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
    site = server.site_for(host, None, public_read=False)
    server.require_account(Workspace.create(folder), site)
    server.listen(host, port).close()  # a taken port should fail now, not after learning
    imported = Workspace.import_file(EXAMPLE_ONTOLOGY, folder)
    note(f"The example has {imported.concepts} concepts. It and its documents are model-written.")
    workspace = Workspace(folder)
    if not any(workspace.queue.find(status, limit=1) for status in Status):
        from learners.learning import learn

        result = learn(workspace, workspace.library.add([EXAMPLE_DOCUMENTS]).digests, progress=TerminalProgress())
        note(f"Learnt {result.proposals} proposals from {result.documents} documents.")
    note(f"Other commands reach it with --workspace {folder}.")
    _serve(workspace, site, server.listen(host, port), None, as_json)


def _serve(workspace: Workspace, site: Site, listener: socket.socket, url: str | None, as_json: bool) -> None:
    if workspace.revision:
        opening = f"Serving {workspace.source_path.name} ({len(workspace.concepts):,} concepts). To work on it, open"
    else:
        opening = f"{workspace.path} holds no ontology yet. To upload one, open"

    def announce(address: str) -> None:
        address = url.rstrip("/") if url else address
        login = f"{address}/login" + f"?token={site.link_token}" * (not len(workspace.accounts))
        lines = [opening, "", f"    {login}", "", f"SPARQL is at {address}/sparql. Ctrl-C stops the server."]
        answer(as_json, {"url": address, "login": login}, lines)

    if not site.is_local and not site.is_https:
        note("Warning: Passwords cross the network unencrypted. Put a proxy with TLS in front, and give its --url.")
    for job in server.run(workspace, site, listener, announce):
        note(f"The job “{job.task}” goes on, as process {job.read('process')['id']}. `serve` shows how it stands.")
