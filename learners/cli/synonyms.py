"""ABI's commands: `align`, `duplicates` and `compare`."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import EncodingOption, JsonOption, LanguageOption, TerminalProgress, WorkspaceOption, answer, note
from kg.errors import InputError
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.workspace import Workspace
from learners.cli.learn import report
from learners.synonyms.labelled_pairs import MAX_TEXT_CHARACTERS, read_examples


def align(
    file: Annotated[Path, typer.Argument(readable=False)],
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose mappings to another ontology."""
    opened, other = Workspace(workspace), resolve(SourceFile.read(file, encoding), {}, fetch=False)
    if (taken := other.source.parsed.encoding) not in (None, "utf-8"):
        note(f"{file.name} is read in the encoding {taken}.")
    from learners.learning import propose_mappings

    report(propose_mappings(opened, other, language, TerminalProgress()), f"Compared with {file.name}.", as_json)


def duplicates(workspace: WorkspaceOption, language: LanguageOption = None, as_json: JsonOption = False) -> None:
    """List the pairs of concepts that seem to mean the same."""
    opened, progress = Workspace(workspace), TerminalProgress()
    from learners.pipeline import Pipeline

    found, concepts = Pipeline.of(opened, language, progress).predictor().duplicates(), opened.concepts
    found = [pair for pair in found if not (concepts.is_imported(pair.one) and concepts.is_imported(pair.other))]
    if not found:
        note("No two concepts seem to mean the same.")

    def named(iri: str) -> str:
        return f"“{concepts.label(iri)}” ({concepts.prefixes.shorten(iri)})"

    lines = (
        f"{probability:.2f}  {named(one)} and {named(other)}" + (f", both called “{name}”" if name else "")
        for one, other, probability, name in found
    )
    answer(as_json, [pair._asdict() for pair in found], lines)


def compare(
    one: Annotated[str, typer.Argument(metavar="TEXT")],
    other: Annotated[str, typer.Argument(metavar="TEXT")],
    workspace: WorkspaceOption,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Labelled pairs. Else the ontology's names.")
    ] = None,
    encoding: EncodingOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score, from 0 to 1, whether two names or sentences mean the same."""
    opened, progress = Workspace(workspace), TerminalProgress()
    if not all(0 < len(text.strip()) <= MAX_TEXT_CHARACTERS for text in (one, other)):
        raise InputError(f"Each text needs from 1 to {MAX_TEXT_CHARACTERS:,} characters.")
    given = read_examples(examples, progress, encoding) if examples else None
    from learners.pipeline import Pipeline
    from learners.synonyms.texts import TextMatcher, examples_in

    pipeline = Pipeline.of(opened, language, progress)
    training = examples_in(pipeline.ontology) if given is None else given
    matcher = TextMatcher.trained(list(training), list(training.values()), pipeline.encoder, progress=progress)
    score = round(float(matcher.probabilities([(one, other)])[0]), 3)
    answer(as_json, {"score": score}, [f"{score:.2f}"])
