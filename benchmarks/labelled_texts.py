"""The labelled collections of the classification and clustering benchmarks."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from workspaces import ONTOLOGIES

from consumers.classification.examples import read_examples
from consumers.classification.texts import AnalysedText
from kg import Workspace
from kg.documents.document import Document
from kg.storage.journal.schemes import Example


def tweets(data: Path) -> list[Example]:
    with (data / "text/disaster_tweets/socialmedia_relevant_cols.csv").open(encoding="latin-1", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["choose_one"] != "Can't Decide"]
    return [Example(row["choose_one"], str(number), row["text"]) for number, row in enumerate(rows)]


def abstracts(data: Path) -> list[Example]:
    folder = data / "text/medical_abstracts"
    names = dict(csv.reader((folder / "medical_tc_labels.csv").read_text("utf-8").splitlines()))
    examples = read_examples(folder / "medical_tc_test.csv.gz", "medical_abstract", "condition_label")
    return [one._replace(label=names[one.label]) for one in examples]


def texts_of(examples: Sequence[Example]) -> list[AnalysedText]:
    return [AnalysedText.of(Document(one.name, one.text)) for one in examples]


@contextmanager
def hpo(data: Path, keep: Path | None) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as scratch:
        if not (folder := (keep or Path(scratch)) / "hpo").exists():
            Workspace.import_file(data / "ontologies" / ONTOLOGIES["hpo"], folder)
        yield Workspace(folder)
