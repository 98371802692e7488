"""The `annotate` command."""

from pathlib import Path

from kg.cli.common import JsonOption, WorkspaceOption, answer
from kg.workspace import Workspace


def annotate(file: Path, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Find concepts in a document."""
    mentions = Workspace(workspace).annotate(file.read_text("utf-8"))
    answer(as_json, [vars(mention) for mention in mentions], (f"{m.start}  {m.text}  {m.iri}" for m in mentions))
