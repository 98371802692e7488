"""The `learn` command."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import JsonOption, LanguageOption, TerminalProgress, WorkspaceOption, answer
from kg.documents.reader import read_documents
from kg.workspace import Workspace


def learn(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    workspace: WorkspaceOption,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of a table that holds the text.")
    ] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose relations, synonyms and new concepts from documents and folders."""
    opened, progress = Workspace(workspace), TerminalProgress()
    documents = read_documents(paths, text_column, progress)
    from learners import learning  # after the input is known to be good: torch and spaCy take seconds to load

    result = learning.learn(opened, documents, language, progress)
    kinds = ", ".join(f"{kind}s: {count:,}" for kind, count in result.kinds.items())
    lines = [
        f"Documents read: {result.documents:,}. New proposals: {result.proposals:,} ({kinds}).",
        "Review them with `ontograft serve` or `ontograft proposals`.",
    ]
    answer(as_json, vars(result), lines)
