"""The `learn` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg import extras
from kg.cli.common import (
    EncodingOption,
    JsonOption,
    LanguageOption,
    TerminalProgress,
    TextColumnOption,
    WorkspaceOption,
    answer,
)
from kg.documents.term_list import read_terms
from kg.errors import InputError
from kg.workspace import Workspace

if TYPE_CHECKING:
    from learners.learning import LearnResult


def learn(
    workspace: WorkspaceOption,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", readable=False)] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="A list of terms to place, one a line.")
    ] = None,
    patterns: Annotated[bool, typer.Option("--patterns", help="Only logical definitions, without documents.")] = False,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Parse on this Dask cluster.")] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose relations, synonyms and new concepts from documents and folders, or from a list of terms."""
    opened, progress = Workspace(workspace), TerminalProgress()
    if bool(paths) + bool(terms) + patterns != 1:
        raise InputError("Give documents and folders, or else --terms FILE or --patterns.")
    opened.queue.language(language)
    if scheduler:
        extras.require("dask", "--scheduler")
    if patterns:
        from learners.learning import learn_patterns

        report(learn_patterns(opened, progress), "Compared the labels with the ontology's patterns.", as_json)
    elif terms:
        listed = read_terms(terms, text_column, progress, encoding)
        from learners.learning import learn_terms

        report(learn_terms(opened, terms.name, listed, language, progress), f"Terms: {len(listed):,}.", as_json)
    else:
        added = opened.library.add(paths or [], text_column, progress, encoding)
        from learners import learning

        result = learning.learn(opened, added.digests, language, progress, scheduler)
        read = f"Documents: {result.documents:,}, of which {added.new:,} are new."
        report(result, read, as_json, new_documents=added.new, skipped=added.skipped)


def report(result: "LearnResult", opening: str, as_json: bool, **more: object) -> None:
    kinds = ", ".join(f"{kind}s: {count:,}" for kind, count in result.kinds.items() if count)
    lines = [f"{opening} New proposals: {result.proposals:,}" + (f" ({kinds})." if kinds else ".")]
    lines += ["Review them with `ontograft serve` or `ontograft proposals`."] if kinds else []
    answer(as_json, vars(result) | more, lines)
