"""The ontologies and corpora that the learners' benchmarks share."""

import argparse
import csv
import gzip
import json
import re
import sqlite3
import tarfile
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
    "pato": "obo/pato-simple.obo",
    "mouse": "oaei-anatomy/mouse.owl",
}
FIELDS = {  # the shipped model is trained on these
    "anatomy": "fields/anatomy/uberon-2018.obo.gz",
    "cells": "fields/cells/cl-2019.obo.gz",
    "economics": "ontologies/skos/stw-skos.ttl.gz",
    "medical-actions": "maxo/src/ontology/maxo-edit.owl",
    "sociology": "fields/sociology/unesco-thesaurus.ttl.gz",
}
_PROJECTS = {"cl": "cl/src/ontology/cl-edit.owl"}
_BRACKETS = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]", "`` ": '"', " ''": '"'}


def parser(description: str | None, *, needs_keep: bool = False) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument(
        "--keep", type=Path, required=needs_keep, help="a folder in which embeddings and parses outlast the run"
    )
    return options


def ontology_file(name: str, data: Path, scratch: Path) -> Path:
    """A project is unpacked into `scratch`."""
    if name in ONTOLOGIES:
        return data / "ontologies" / ONTOLOGIES[name]
    path = (FIELDS | _PROJECTS)[name]
    if (data / path).exists():
        return data / path
    with tarfile.open(data / "projects" / f"{path.partition('/')[0]}.tar.gz") as project:
        project.extractall(scratch, filter="data")
    return scratch / path


@contextmanager
def fresh(
    name: str, data: Path, keep: Path | None, *, empty: bool = False, file: Path | None = None
) -> Iterator[Workspace]:
    """A new workspace with that field's ontology, with an empty one, or with the one in `file`."""
    with tempfile.TemporaryDirectory() as folder:
        if empty:
            Workspace.init(Path(folder) / "new.ttl", "https://example.org/new", Path(folder) / "workspace")
        else:
            Workspace.import_file(file or ontology_file(name, data, Path(folder)), Path(folder) / "workspace")
        workspace = Workspace(Path(folder) / "workspace")
        for cache in ("embeddings.sqlite", "notes-en.sqlite") if keep else ():
            (keep / name).mkdir(parents=True, exist_ok=True)
            (workspace.cache / cache).symlink_to((keep / name / cache).absolute())
        with sqlite3.connect(workspace.cache / "notes-en.sqlite") as notes, suppress(sqlite3.OperationalError):
            notes.execute("DELETE FROM notes WHERE step = 'proposed'")  # to the queue of an earlier run
        yield workspace


def add_documents(workspace: Workspace, name: str, data: Path, part: slice = slice(None)) -> list[str]:
    """Returns their digests."""
    if name != "cells":
        return workspace.library.add_documents(documents_for(name, data)[part]).digests
    with tempfile.TemporaryDirectory() as folder, tarfile.open(data / "fields/cells/craft-articles.tar.gz") as articles:
        articles.extractall(folder, filter="data")
        return workspace.library.add(sorted(Path(folder).glob("*/*.nxml"))[part]).digests


def glossary(name: str, data: Path) -> list[str]:
    """The terms of a textbook's glossary. It is an answer key, which no learner reads."""
    with (data / "fields" / name / "glossary.tsv").open(encoding="utf-8") as table:
        return [row["term"] for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]


def documents_for(name: str, data: Path) -> list[Document]:
    if name == "hpo":
        with gzip.open(data / "text/medical_abstracts/medical_tc_test.csv.gz", "rt", encoding="utf-8") as table:
            texts = dict.fromkeys(row["medical_abstract"] for row in csv.DictReader(table))
        return [Document(f"abstract {number}", text) for number, text in enumerate(texts, 1)]
    if name == "aio":
        files = (data / f"text/scierc/{part}.json" for part in ("train", "dev", "test"))
        papers = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
        return [Document(paper["doc_key"], _as_prose(paper["sentences"])) for paper in papers]
    for file in (data / "fields" / name).glob("*.jsonl.gz"):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            return [
                Document(row["pmid"], f"{row['title']}\n\n{row['abstract']}", f"PMID:{row['pmid']}")
                if "pmid" in row
                else Document(row["title"], row["text"])
                for row in map(json.loads, lines)
            ]
    return []


def _as_prose(sentences: list[list[str]]) -> str:
    text = " ".join(token for sentence in sentences for token in sentence)
    for token, sign in _BRACKETS.items():
        text = text.replace(token, sign)
    return re.sub(r" ([,.;:?!%]|'s\b)", r"\1", text)
