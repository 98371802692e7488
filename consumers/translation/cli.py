"""The `translate` commands."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.common import (
    DefaultCommandGroup,
    EncodingOption,
    ForceOption,
    JsonOption,
    TerminalProgress,
    WorkspaceOption,
    answer,
    note,
    print_result,
)
from kg.documents.reader import read_as_written
from kg.encodings import text_of
from kg.errors import InputError, NotFoundError, naming
from kg.files import extension, read_bytes, unpack
from kg.workspace import Workspace

if TYPE_CHECKING:
    from consumers.translation.translator import Translation

_DOCUMENTS = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".xml", ".nxml", ".jats")
_SHOWN = 10

translate = typer.Typer(cls=DefaultCommandGroup, help="Translate with the ontology's terms.")
FromOption = Annotated[str, typer.Option("--from", metavar="TAG", help="The source language, such as en.")]
ToOption = Annotated[str, typer.Option("--to", metavar="TAG", help="The target language, such as de.")]
FileArgument = Annotated[Path, typer.Argument(readable=False)]


@translate.command()
def run(
    file: Annotated[Path, typer.Argument(readable=False, help="A text or a document, or - for standard input.")],
    workspace: WorkspaceOption,
    source: FromOption,
    target: ToOption,
    model: Annotated[str, typer.Option(metavar="NAME", help="A model on the Hugging Face hub, or a folder.")] = "",
    memory: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", readable=False, help="A further memory, for this run.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Print each sentence's stage and concepts.")] = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Translate a text, a line for a line."""
    from consumers.translation.service import Translator

    translator, text = Translator(Workspace(workspace), TerminalProgress()), _text_of(file, encoding)
    done = translator.translate(text, source, target, model=model, memories=memory or (), encoding=encoding)
    if as_json or explain:
        answer(as_json, asdict(done), _explained(done))
    else:
        print_result(done.text)
    stages = Counter(sentence.stage for sentence in done.sentences)
    note(f"Sentences by stage: {', '.join(f'{stage} {count:,}' for stage, count in stages.items()) or 'none'}.")
    if done.unlabelled:
        note(f"Concepts without a label in “{done.target}”: {_some([one.label for one in done.unlabelled])}")


@translate.command()
def remember(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    workspace: WorkspaceOption,
    source: FromOption = "",
    target: ToOption = "",
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add TMX files, gettext catalogues or two-column tables to the translation memory."""
    from consumers.translation.bilingual import BilingualFile

    stored = Workspace(workspace).translations
    contents = (BilingualFile.read(file, TerminalProgress(), encoding) for file in files)
    read = [(one, one.pair(source, target)) for one in contents]
    units = [(pair, file.units(pair)) for file, pair in read]  # so that a bad file stops it before any is added
    total, new = sum(len(own) for _, own in units), sum(stored.add(*pair, own) for pair, own in units)
    pairs = ", ".join(dict.fromkeys(str(pair) for pair, _ in units))
    answer(as_json, {"sentences": total, "new": new}, [f"{pairs}. Sentences: {total:,}, of which {new:,} are new."])


@translate.command("memory")
def show_memory(
    workspace: WorkspaceOption,
    export: Annotated[Path | None, typer.Option(metavar="FILE", readable=False, help="Write it all as TMX.")] = None,
    forget: Annotated[str, typer.Option(metavar="ORIGIN", help="Remove a file's or a translator's sentences.")] = "",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """List what the translation memory holds, and where it came from."""
    from consumers.translation.tmx import write_tmx

    stored = (opened := Workspace(workspace)).translations
    if export:
        opened.outputs.write(export, write_tmx(stored, opened.public_name), force=force)
    if forget and not stored.remove(forget):
        raise NotFoundError(
            f"Nothing in the memory is from “{forget}”. `ontograft translate memory` lists its origins."
        )
    if not (held := stored.holdings()):
        note("The memory is empty. `ontograft translate remember FILE` adds to it.")
    lines = (
        f"{h.source} to {h.target}  {h.sentences:>7,}  {h.origin}{' (corrections)' * h.is_correction}" for h in held
    )
    answer(as_json, [one._asdict() for one in held], lines)


@translate.command()
def glossary(
    file: FileArgument,
    workspace: WorkspaceOption,
    source: FromOption = "",
    target: ToOption = "",
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose the terms of a glossary, in a table or TBX, as labels."""
    from consumers.translation.glossary import propose_labels

    opened = Workspace(workspace)
    done = propose_labels(opened, file, source, target, opened.local_user, TerminalProgress(), encoding)
    lines = [f"Proposals waiting: {len(done.proposals):,}. Names already there or decided: {done.known:,}."]
    lines += ["Review them with `ontograft serve` or `ontograft proposals`."] * bool(done.proposals)
    if done.unknown:
        lines += [f"Terms that name no concept, which `ontograft learn --terms` can place: {_some(done.unknown)}"]
    if done.ambiguous:
        lines += [f"Terms that name several concepts, and need a column `id`: {_some(done.ambiguous)}"]
    answer(as_json, asdict(done), lines)


@translate.command()
def train(
    workspace: WorkspaceOption,
    source: FromOption,
    target: ToOption,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", readable=False, help="Parallel text, beside the memory.")
    ] = None,
    minutes: Annotated[float, typer.Option(min=0.1, max=100_000, help="The longest that it may take.")] = 30,
    epochs: Annotated[int, typer.Option(min=1, help="The most passes over the text.")] = 40,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", readable=False, help="Keep it here, and not in the workspace.")
    ] = None,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a GRU with attention on parallel text, for a pair that has no model."""
    from consumers.translation.bilingual import BilingualFile
    from consumers.translation.languages import LanguagePair
    from consumers.translation.memory import stored_units
    from consumers.translation.models import GRU_FILE, gru_folder
    from consumers.translation.terminology import Terminology

    opened, pair = Workspace(workspace), LanguagePair.of(source, target)
    units = [*stored_units(opened.translations, pair)]
    units += (
        unit for file in files or () for unit in BilingualFile.read(file, TerminalProgress(), encoding).units(pair)
    )
    if not units:
        raise InputError(f"The memory holds nothing from {pair}. Give files of parallel text.")
    folder = output or gru_folder(opened, pair)
    folder.mkdir(parents=True, exist_ok=True)
    opened.outputs.check(folder / GRU_FILE, force=force or not output)
    from consumers.translation import training

    pairs, budget = [(unit.source, unit.target) for unit in units], training.TrainingBudget(minutes, epochs)
    done = training.train(pairs, Terminology(opened, pair), budget, TerminalProgress())
    opened.outputs.write(folder / GRU_FILE, done.model.packed(), force=force or not output)
    summary = (
        f"Trained on {done.pairs:,} pairs for {done.epochs:g} epochs. chrF on {done.held_out} others: {done.chrf}."
    )
    answer(as_json, vars(done) | {"model": str(folder)}, [summary, f"The model is in {folder}."])


def _text_of(file: Path, encoding: str | None) -> str:
    """A document's paragraphs are its lines."""
    if extension(file) in _DOCUMENTS:
        return "\n\n".join(document.text for document in read_as_written(file, None, TerminalProgress(), encoding))
    name, data = ("standard input", sys.stdin.buffer.read()) if str(file) == "-" else (file, read_bytes(file))
    with naming(name):
        return text_of(unpack(data, name), name, encoding, TerminalProgress()).removesuffix("\n").removesuffix("\r")


def _explained(done: "Translation") -> Iterator[str]:
    for one in done.sentences:
        yield f"{one.line}: {one.source}"
        yield f"   {one.text}"
        yield f"   {one.stage}" + f", like “{one.example}”" * bool(one.example) + f" ({one.origin})" * bool(one.origin)
        for concept in one.concepts:
            use = "no label" if concept.target is None else concept.target + ", not used" * (not concept.used)
            yield f"   {concept.text} → {use} ({concept.iri})" + f", or {', '.join(concept.rivals)}" * bool(
                concept.rivals
            )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _SHOWN:,} more, which --json lists" * (len(names) > _SHOWN)
    return ", ".join(f"“{name}”" for name in names[:_SHOWN]) + more + "."
