"""The `serve`, `demo` and `health` commands."""

import json
from http.client import HTTPException
from logging import WARNING
from pathlib import Path
from typing import Annotated
from urllib.request import ProxyHandler, build_opener

import typer
from pydantic import ValidationError

from kg.cli.common import ANSWER_IS_NO, JsonOption, TerminalProgress, WorkspaceOption, answer, note
from kg.errors import InputError
from kg.model.proposal import Status
from kg.settings import ServerSettings
from kg.storage.settings_file import SettingsFile, problem_in
from kg.workspace import Workspace
from ontologies import EXAMPLE_DOCUMENTS, EXAMPLE_ONTOLOGY
from web.server import logs, serving
from web.server.site import Site

HostOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Else 127.0.0.1. Any but loopback needs an account.")
]
PortOption = Annotated[int | None, typer.Option(min=0, max=65535, help="Else 7300. 0 takes a free one.")]
_HEALTH_SECONDS = 5


def serve(
    workspace: WorkspaceOption,
    host: HostOption = None,
    port: PortOption = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where users reach it, by a name or a proxy.")
    ] = None,
    public_read: Annotated[bool, typer.Option("--public-read", help="Let anyone read the ontology.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Serve the pages, the API and the SPARQL endpoint. The options win over [server] in the settings."""
    opened = Workspace.create(workspace)
    _serve(opened, _settings(workspace, host=host, port=port, url=url, public_read=public_read or None), as_json)


def demo(
    context: typer.Context,
    given: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Else ./demo-workspace.")
    ] = None,
    host: HostOption = None,
    port: PortOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import the example ontology, learn from its documents, and serve it."""
    folder = Path(given or context.find_root().params.get("workspace") or "demo-workspace")
    workspace, settings = Workspace.create(folder), _settings(folder, host=host, port=port)
    serving.require_account(workspace, Site.of(settings))
    serving.listen(settings).close()  # a taken port should fail now, not after learning
    imported = Workspace.import_file(EXAMPLE_ONTOLOGY, folder)
    note(f"The example has {imported.concepts} concepts. It and its documents are model-written.")
    if not any(workspace.queue.find(status, limit=1) for status in Status):
        from learners.learning import learn

        result = learn(workspace, workspace.library.add([EXAMPLE_DOCUMENTS]).digests, progress=TerminalProgress())
        note(f"Learnt {result.proposals} proposals from {result.documents} documents.")
    note(f"Other commands reach it with --workspace {folder}.")
    _serve(workspace, settings, as_json)


def health(
    workspace: WorkspaceOption, host: HostOption = None, port: PortOption = None, as_json: JsonOption = False
) -> None:
    """Ask the workspace's server on this machine whether it is well. Exits with 1 if not."""
    settings = _settings(workspace, host=host, port=port)
    address = serving.address_of(settings.host, settings.port)
    try:
        # No proxy of the environment's is the way to this machine.
        with build_opener(ProxyHandler({})).open(f"{address}/healthz", timeout=_HEALTH_SECONDS) as response:
            problem = "" if json.load(response)["status"] == "ok" else "it is not ok"
    except (OSError, HTTPException) as error:
        problem = str(getattr(error, "reason", error))
    except (ValueError, LookupError, TypeError):
        problem = "something else answers there"
    line = f"The server at {address} is " + (f"not well: {problem}." if problem else "well.")
    answer(as_json, {"url": address, "healthy": not problem, "problem": problem}, [line])
    if problem:
        raise typer.Exit(ANSWER_IS_NO)


def _settings(workspace: Path, **options: object) -> ServerSettings:
    given = {key: value for key, value in options.items() if value is not None}
    try:
        return ServerSettings.model_validate(SettingsFile(workspace).read().server.model_dump() | given)
    except ValidationError as error:
        [key], problem = problem_in(error)
        raise InputError(f"--{key}: {problem}") from error


def _serve(workspace: Workspace, settings: ServerSettings, as_json: bool) -> None:
    serving.require_account(workspace, site := Site.of(settings))
    if workspace.revision:
        opening = f"Serving {workspace.source_path.name} ({len(workspace.concepts):,} concepts). To work on it, open"
    else:
        opening = f"{workspace.path} holds no ontology yet. To upload one, open"

    def announce(address: str) -> None:
        if not site.is_local and not site.is_https:
            logs.event(
                "Passwords cross the network unencrypted. Put a proxy with TLS in front, and give its --url.", WARNING
            )
        login = f"{address}/login" + f"?token={site.link_token}" * (not len(workspace.accounts))
        lines = [opening, "", f"    {login}", "", f"SPARQL is at {address}/sparql. Ctrl-C stops the server."]
        answer(as_json, {"url": address, "login": login}, lines)

    for job in serving.run(workspace, settings, site, announce):
        logs.event("A job goes on. `serve` shows how it stands.", WARNING, task=job.task, pid=job.read("process")["id"])
