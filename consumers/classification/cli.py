"""The `classify` and `cluster` commands."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.classification.models import ModelKind
from kg.cli.common import (
    DefaultCommandGroup,
    EncodingOption,
    ForceOption,
    JsonOption,
    TerminalProgress,
    TextColumnOption,
    WorkspaceOption,
    answer,
    note,
)
from kg.errors import FileError, InputError
from kg.exporting.sheets import write_sheet
from kg.files import extension
from kg.storage.journal.schemes import Scheme
from kg.tables.table import Row
from kg.workspace import Workspace

if TYPE_CHECKING:
    from consumers.classification.results import Answer, Clustering
    from consumers.classification.service import Classifier

_SHOWN = 5  # of a cluster's documents

classify = typer.Typer(cls=DefaultCommandGroup, help="Classify documents by their concepts.")
Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH...", readable=False, help="Documents and folders. Else all that were read before."),
]
RulesOption = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", readable=False, help="A table of class, concept and level.")
]
ExamplesOption = Annotated[
    Path | None,
    typer.Option("--examples", metavar="PATH", readable=False, help="A labelled table, or a folder for each class."),
]
SchemeOption = Annotated[str, typer.Option("--scheme", metavar="NAME", help="A stored scheme.")]
ModelOption = Annotated[ModelKind | None, typer.Option(case_sensitive=False, help="What learns from the examples.")]
LabelColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The examples' column that holds the class.")]
Output = Annotated[
    Path | None, typer.Option("--output", metavar="FILE", readable=False, help="Write CSV, TSV, xlsx or JSON.")
]


@classify.command()
def run(
    workspace: WorkspaceOption,
    paths: Paths = None,
    rules: RulesOption = None,
    examples: ExamplesOption = None,
    name: SchemeOption = "",
    model: ModelOption = None,
    min_score: Annotated[float, typer.Option(min=0, help="Leave a document unassigned below this score.")] = 0,
    text_column: TextColumnOption = None,
    label_column: LabelColumn = None,
    encoding: EncodingOption = None,
    output: Output = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Give each document a class, with the concepts and passages that decided it."""
    from consumers.classification.results import table_of_answers

    classifier = _classifier(workspace, output, force, rules, examples, *paths or ())
    scheme = _scheme(classifier, name, rules, examples, model, text_column, label_column, encoding)
    answers = classifier.classify(
        classifier.batch(classifier.documents(paths or (), text_column, encoding)), scheme, min_score
    )
    _write(classifier, output, force, answers, table_of_answers(answers))
    counts = Counter(one["class"] or "unassigned" for one in answers)
    answer(as_json, answers, [] if output else _answer_lines(answers))
    note(f"Documents: {len(answers):,} ({', '.join(f'{label}: {count:,}' for label, count in counts.most_common())}).")


@classify.command()
def define(
    workspace: WorkspaceOption,
    rules: RulesOption = None,
    examples: ExamplesOption = None,
    name: Annotated[str, typer.Option("--scheme", metavar="NAME", help="Else the name of the file.")] = "",
    model: ModelOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumn = None,
    encoding: EncodingOption = None,
    overwrite: Annotated[bool, typer.Option("--replace", help="Replace the scheme of this name.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Store classes as a scheme, for later runs, the page and the API."""
    from consumers.classification.defining import define_scheme

    if not (rules or examples):
        raise InputError("Give --rules FILE or --examples PATH.")
    classifier = _classifier(workspace)
    scheme = _scheme(classifier, "", rules, examples, model, text_column, label_column, encoding)
    defined = define_scheme(classifier, replace(scheme, name=name or scheme.name), overwrite=overwrite)
    answer(as_json, vars(defined), [str(defined)])


@classify.command()
def schemes(
    workspace: WorkspaceOption,
    remove: Annotated[str, typer.Option(metavar="NAME", help="Remove this one, with its rules or examples.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List the stored schemes."""
    from consumers.classification.defining import SchemeSummary

    stored = (opened := Workspace(workspace)).schemes
    if remove:
        name = stored.get(remove).name
        with opened.documents.clearing_classification():
            stored.remove(name)
    if not (summaries := [SchemeSummary.of(stored.get(name)) for name in stored.names()]):
        note("There are no schemes. `ontograft classify define` stores one.")
    answer(as_json, list(map(vars, summaries)), map(str, summaries))


@classify.command("rules")
def show_rules(
    workspace: WorkspaceOption,
    examples: ExamplesOption = None,
    name: SchemeOption = "",
    text_column: TextColumnOption = None,
    label_column: LabelColumn = None,
    encoding: EncodingOption = None,
    output: Output = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Give a scheme's rules, or derive readable ones from examples."""
    from consumers.classification.rule_tables import as_rows

    classifier = _classifier(workspace, output, force, examples)
    scheme = _scheme(classifier, name, None, examples, None, text_column, label_column, encoding)
    rules = classifier.rules_of(scheme)
    header, *rows = table = as_rows(rules, classifier.workspace.concepts)
    described = [dict(zip(header, row, strict=True), concept=one.concept) for row, one in zip(rows, rules, strict=True)]
    _write(classifier, output, force, described, table)
    answer(as_json, described, [] if output else map("\t".join, table))
    if bare := [label for label in scheme.labels if label not in {rule.label for rule in rules}]:
        note(f"No concept sets these classes apart: {', '.join(bare)}.")


@classify.command()
def index(
    workspace: WorkspaceOption,
    paths: Paths = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Index documents, and print each concept's degree in each."""
    classifier = _classifier(workspace)
    batch = classifier.batch(classifier.documents(paths or (), text_column, encoding))
    found = list(zip((one.document.name for one in batch.texts), classifier.index(batch), strict=True))
    lines = (
        f"{name}\t{one['degree']:.2f}\t{one['level']}\t{one['label']}\t{' '.join((one['mention'] or '').split())}"
        for name, degrees in found
        for one in degrees
    )
    answer(as_json, [{"document": name, "concepts": degrees} for name, degrees in found], lines)


@classify.command()
def forget(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Drop the documents and indexes that are kept from earlier runs."""
    count = Workspace(workspace).documents.forget_classified()
    answer(as_json, {"documents": count}, [f"Documents forgotten: {count:,}."])


def cluster(
    workspace: WorkspaceOption,
    paths: Paths = None,
    clusters: Annotated[int | None, typer.Option(min=1, max=200, help="How many. Else what fits best.")] = None,
    without_abi: Annotated[bool, typer.Option("--without-abi", help="Count only the ontology's synonyms.")] = False,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    output: Output = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Group documents by their concepts, and name each group."""
    from consumers.classification import clustering
    from consumers.classification.results import table_of_clusters

    classifier = _classifier(workspace, output, force, *paths or ())
    batch = classifier.batch(classifier.documents(paths or (), text_column, encoding))
    found = clustering.cluster(classifier.workspace, batch, clusters, merge=not without_abi)
    _write(classifier, output, force, found, table_of_clusters(found))
    answer(as_json, found, _cluster_lines(found))


def _classifier(workspace: Path, output: Path | None = None, force: bool = False, *inputs: Path | None) -> "Classifier":
    from consumers.classification.service import Classifier

    if output and extension(output) not in (".csv", ".tsv", ".xlsx", ".json"):
        raise FileError(output, "the output must be .csv, .tsv, .xlsx or .json.")
    opened = Workspace(workspace)
    if output:
        opened.outputs.check(output, inputs=inputs, force=force)
    return Classifier(opened, TerminalProgress())


def _scheme(
    classifier: "Classifier",
    name: str,
    rules: Path | None,
    examples: Path | None,
    model: ModelKind | None,
    text_column: str | None,
    label_column: str | None,
    encoding: str | None,
) -> Scheme:
    from consumers.classification.defining import scheme_in

    if sum(map(bool, (name, rules, examples))) > 1:
        raise InputError("Give only one of --rules, --examples and --scheme.")
    if path := rules or examples:
        scheme = scheme_in(path, classifier, text_column, label_column, are_rules=bool(rules), encoding=encoding)
    else:
        scheme = classifier.scheme(name)
    if model and not scheme.examples:
        raise InputError("--model says what learns from examples, and rules need none.")
    return replace(scheme, model=model or scheme.model)


def _write(classifier: "Classifier", output: Path | None, force: bool, value: object, rows: list[Row]) -> None:
    if output:
        is_json = extension(output) == ".json"
        data = (
            json.dumps(value, indent=2, ensure_ascii=False).encode()
            if is_json
            else write_sheet(rows, output, default=",").data
        )
        classifier.workspace.outputs.write(output, data, force=force)


def _answer_lines(answers: list["Answer"]) -> Iterator[str]:
    from consumers.classification.results import named

    for one in answers:
        yield f"{one['document']}: " + (f"{one['class']} ({one['score']:g})" if one["class"] else "unassigned")
        yield from [f"    {named(one['concepts'])}"] * bool(one["concepts"])
        yield from (f"    “{' '.join(quote['text'].split())}”" for quote in one["passages"][:1])


def _cluster_lines(found: "Clustering") -> Iterator[str]:
    groups = [(f"{number}. {one['name']}", one["documents"]) for number, one in enumerate(found["clusters"], 1)]
    for name, documents in groups + [("Without concepts", found["unassigned"])] * bool(found["unassigned"]):
        yield f"{name} ({len(documents):,})"
        yield from (f"    {document}" for document in documents[:_SHOWN])
        yield from [f"    and {len(documents) - _SHOWN:,} more"] * (len(documents) > _SHOWN)
    if found["merged"]:
        yield f"Synonyms merged by ABI: {len(found['merged']):,}. --json lists them."
