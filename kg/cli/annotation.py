"""The `annotate` command."""

from collections.abc import Iterator
from typing import Annotated

import typer

from kg.cli.common import (
    BranchOption,
    EncodingOption,
    FileArgument,
    JsonOption,
    LanguageOption,
    TerminalProgress,
    TextColumnOption,
    WorkspaceOption,
    answer,
    note,
)
from kg.documents.document import Document
from kg.documents.reader import read_as_written
from kg.errors import FileError, LimitError
from kg.lookup.annotation.annotator import check_length
from kg.lookup.annotation.recogniser import Mention
from kg.model.prefixes import Prefixes
from kg.workspace import Workspace


def annotate(
    file: FileArgument,
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    branch: BranchOption = "",
    longest: Annotated[bool, typer.Option("--longest", help="Leave out mentions that overlap a longer one.")] = False,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    show_text: Annotated[bool, typer.Option("--show-text", help="Print the text that the offsets count in.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Find concepts in a document."""
    opened, documents = Workspace(workspace), read_as_written(file, text_column, TerminalProgress(), encoding)
    if show_text:
        texts = [{"document": document.name, "text": document.text} for document in documents]
        answer(as_json, texts, _texts(documents))
        return
    for document in documents:
        try:
            check_length(document.text)
        except LimitError as error:
            raise FileError(document.name, str(error)) from error
    found = [(one, opened.annotate(one.text, language or "", branch=branch, longest=longest)) for one in documents]
    rows = [
        vars(mention) | {"document": document.name, "page": document.page_at(mention.start)}
        for document, mentions in found
        for mention in mentions
    ]
    if not rows:
        note("No concept was found.")
    answer(as_json, rows, _lines(found, opened.concepts.prefixes))


def _texts(documents: list[Document]) -> Iterator[str]:
    for document in documents:
        yield from [f"{document.name}:"] * (len(documents) > 1)
        yield document.text.replace("\r\n", "\n")


def _lines(found: list[tuple[Document, list[Mention]]], prefixes: Prefixes) -> Iterator[str]:
    for document, mentions in found:
        yield from [f"{document.name}:"] * (len(found) > 1 and bool(mentions))
        for one in mentions:
            yield f"{one.start}-{one.end}  {' '.join(one.text.split())}  {one.label} ({prefixes.shorten(one.iri)})"
