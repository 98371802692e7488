"""The ontologies and corpora that the learners' benchmarks share."""

import argparse
import csv
import gzip
import json
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kg import Workspace
from kg.documents.document import Document

ONTOLOGIES = {
    "hpo": "large/hp.obo.gz",
    "po": "imports/po/po.obo",
    "stw": "skos/stw-skos.ttl.gz",
    "aio": "cs-ling/aio.obo",
    "mouse": "oaei-anatomy/mouse.owl",
}
_BRACKETS = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]", "`` ": '"', " ''": '"'}


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--keep", type=Path, help="a folder in which embeddings and parses outlast the run")
    return options


@contextmanager
def fresh(name: str, data: Path, keep: Path | None) -> Iterator[Workspace]:
    """A new workspace with that ontology."""
    with tempfile.TemporaryDirectory() as folder:
        Workspace.import_file(data / "ontologies" / ONTOLOGIES[name], Path(folder) / name)
        workspace = Workspace(Path(folder) / name)
        for cache in ("embeddings.sqlite", "notes-en.sqlite") if keep else ():
            (keep / name).mkdir(parents=True, exist_ok=True)
            (workspace.cache / cache).symlink_to((keep / name / cache).absolute())
        with sqlite3.connect(workspace.cache / "notes-en.sqlite") as notes, suppress(sqlite3.OperationalError):
            notes.execute("DELETE FROM notes WHERE step = 'proposed'")  # to the queue of an earlier run
        yield workspace


def documents_for(name: str, data: Path) -> list[Document]:
    if name == "hpo":
        with gzip.open(data / "text/medical_abstracts/medical_tc_test.csv.gz", "rt", encoding="utf-8") as table:
            texts = dict.fromkeys(row["medical_abstract"] for row in csv.DictReader(table))
        return [Document(f"abstract {number}", text) for number, text in enumerate(texts, 1)]
    if name == "aio":
        files = (data / f"text/scierc/{part}.json" for part in ("train", "dev", "test"))
        papers = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
        return [Document(paper["doc_key"], _as_prose(paper["sentences"])) for paper in papers]
    return []


def _as_prose(sentences: list[list[str]]) -> str:
    text = " ".join(token for sentence in sentences for token in sentence)
    for token, sign in _BRACKETS.items():
        text = text.replace(token, sign)
    return re.sub(r" ([,.;:?!%]|'s\b)", r"\1", text)
