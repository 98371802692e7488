"""The `train` command."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import EncodingOption, JsonOption, TerminalProgress, WorkspaceOption, answer
from kg.errors import InputError
from kg.workspace import Workspace
from learners.extraction.sentences.files import read_examples
from learners.extraction.sentences.label_names import label_mapping, translated
from learners.extraction.sentences.store import LabelledSentences


def train(
    workspace: WorkspaceOption,
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE...", readable=False)] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--label", metavar="NAME=REL", help="What a label of the files means.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Drop all the labelled sentences given so far.")] = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Teach the relation learner with labelled sentences, in SemEval's formats or a table."""
    if forget == bool(files):
        raise InputError("Give either files of labelled sentences, or --forget.")
    opened, progress = Workspace(workspace), TerminalProgress()
    if forget:
        LabelledSentences(opened.path).forget()
        answer(as_json, {"examples": 0}, ["The workspace holds no labelled sentences now."])
        return
    found = read_examples(files or [], progress, encoding)
    counts = Counter(label.relation for examples in found.values() for _, label in examples)
    mapping = label_mapping(counts, overrides or [])
    sources = {str(path.resolve()): [translated(example, mapping) for example in found[path]] for path in found}
    from learners.extraction.sentences import training

    result = training.train(opened, sources, progress)
    lines = [f"{name}: {counts[name]:,}, read as {label}" for name, label in mapping.items()]
    lines += [
        f"Held out, {relation}: precision {held.precision:.0%}, recall {held.recall:.0%}, F1 {held.f1:.0%}, "
        f"of {held.examples:,}"
        for relation, held in result.held_out.items()
    ] or [f"Held-out figures need {training.MIN_TO_MEASURE} sentences."]
    lines += [f"Fine-tuned {result.encoder}."] if result.encoder else []
    lines.append(f"Labelled pairs in the workspace: {result.examples:,}. `ontograft learn` uses them from now on.")
    read = {name: {"examples": counts[name], **label._asdict()} for name, label in mapping.items()}
    answer(as_json, {"labels": read, **asdict(result)}, lines)
