"""Commands that look after a workspace."""

import os
from dataclasses import asdict
from typing import Annotated

import typer

from kg.cli.common import ANSWER_IS_NO, FileArgument, JsonOption, TerminalProgress, WorkspaceOption, answer
from kg.operations import backup as backups
from kg.operations import publishing, verification
from kg.operations.graph_store_client import Credentials, GraphStoreClient
from kg.operations.publishing import PublishStatus
from kg.storage.folder import Folder
from kg.storage.indexed import existing


def backup(
    file: FileArgument,
    workspace: WorkspaceOption,
    replace: Annotated[bool, typer.Option("--force", "--replace", help="Write over the file if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the workspace to a zip file, or to a dated one in a folder. The server may keep running."""
    made = backups.back_up(Folder(existing(workspace)), file, replace=replace)
    size = made.path.stat().st_size
    value = {"file": str(made.path), "revision": made.revision, "bytes": size}
    answer(as_json, value, [f"Wrote {made.path} ({size / 1e6:,.1f} MB) at revision {made.revision}."])


def restore(file: FileArgument, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Make a workspace from a backup, in a new or empty folder."""
    made = backups.restore(file, workspace)
    value = {"workspace": str(made.path), "revision": made.revision}
    answer(as_json, value, [f"Restored {made.path} at revision {made.revision}."])


def verify(
    workspace: WorkspaceOption,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="First make the store and the index anew.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check that the journal is whole, and that the store and the index hold what it says."""
    result = verification.verify(existing(workspace), TerminalProgress(), rebuild=rebuild)
    if result.lost:
        lines = [*result.lost, "This cannot be rebuilt. Keep the folder, and `ontograft restore` your last backup."]
    elif result.faults:
        lines = [*result.faults, "The journal is whole, so nothing is lost. `ontograft verify --rebuild` mends this."]
    else:
        done = "Rebuilt from the journal" if rebuild else "The store and the index equal the journal"
        lines = [f"{done}: revision {result.revision}, {result.triples:,} triples."]
    lines += [f"derived/{name} was damaged, and is replaced. Restart any running server." for name in result.replaced]
    answer(as_json, {"sound": result.is_sound, **asdict(result)}, lines)
    if not result.is_sound:
        raise typer.Exit(ANSWER_IS_NO)


def publish(
    url: Annotated[str, typer.Argument(metavar="URL", help="The store's Graph Store Protocol endpoint.")],
    workspace: WorkspaceOption,
    graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="For the asserted graph, or `default`. Else the ontology's IRI.")
    ] = None,
    reasoned_graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="For the reasoned one. Else that IRI with /reasoned.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.01, max=1e6, help="Seconds to wait for each answer.")] = 1800,
    as_json: JsonOption = False,
) -> None:
    """Replace two graphs of another store with the asserted and the reasoned ontology."""
    # Never options, which other users of the machine could read.
    login = Credentials(*(os.environ.get(f"ONTOGRAFT_PUBLISH_{name}", "") for name in ("USER", "PASSWORD", "TOKEN")))
    folder, destination = Folder(existing(workspace)), GraphStoreClient(url, login, timeout)
    folder.catch_up()
    names = publishing.graph_names(folder.outline.iri, graph, reasoned_graph)
    result = publishing.publish(folder, destination, names, TerminalProgress())
    templates = {
        PublishStatus.PUBLISHED: "Published the {view} graph as {graph}: {triples:,} triples.",
        PublishStatus.UNCONFIRMED: "The store took the {view} graph as {graph}, but that is not confirmed. {problem}",
        PublishStatus.FAILED: (
            "The {view} graph is not published, and {graph} may be old or incomplete there. {problem}"
        ),
        PublishStatus.NOT_SENT: "The {view} graph was not sent.",
    }
    lines = [templates[sent.state].format(**vars(sent)) for sent in result.graphs]
    answer(as_json, asdict(result), [f"Revision {result.revision}, to {result.url}:", *lines])
    if any(sent.state is not PublishStatus.PUBLISHED for sent in result.graphs):
        raise typer.Exit(ANSWER_IS_NO)
