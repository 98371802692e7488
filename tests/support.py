"""Helpers that the tests share."""

import difflib
import gc
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
import tomllib
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pyoxigraph
import pytest
import tomlkit

from kg.documents.document import Document
from kg.model.proposal import Alternative, Evidence, Finding

COMMAND = str(Path(sys.executable).with_name("ontograft"))
ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ONTOGRAFT_TEST_DATA", ROOT.parent / "shared" / "data"))
OBO = "http://purl.obolibrary.org/obo/"
EX = "https://example.org/zoo/"
CROSS_PRODUCT = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8))


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def require_java():
    require(shutil.which("java"), "Java")


def lines(reasons):
    return "\n".join(reasons).splitlines()


def real_data(name):
    if not (DATA / name).exists():
        pytest.skip(f"no {name} in the test data")
    return DATA / name


def real_project(name, folder):
    """Unpacks it, and gives its edit file."""
    shutil.unpack_archive(real_data(f"projects/{name}.tar.gz"), folder, filter="data")
    [file] = folder.glob("*/src/ontology/*-edit.o??")
    return file


def propose(workspace, *words):
    return workspace.queue.propose(workspace.queue.claim(*words), "tester")


def accept(workspace, claim, **options):
    """A claim is either a Change or the three words that a user types."""
    claim = workspace.queue.claim(*claim) if isinstance(claim, tuple) else claim
    return workspace.decisions.accept([workspace.queue.propose(claim, "tester").id], "tester", **options)[0]


def edit(workspace, action, *words, **options):
    return workspace.editing.make(getattr(workspace.editing, action)(*words, **options), "tester")


def found(claim, confidence=0.5, *others, evidence=(), **details):
    """A learner's finding. Its alternatives are ever less confident."""
    alternatives = tuple(Alternative(other, 0.4 / rank) for rank, other in enumerate(others, 1))
    return Finding(claim, confidence, details.pop("learner", "abi"), tuple(evidence), alternatives, **details)


def quotes(workspace, *texts, page=None):
    """Evidence, each from a document of its own."""
    documents = [Document(f"{text[:3]}.txt", text) for text in texts]
    workspace.library.add_documents(documents)
    return [Evidence(document.name, document.digest, document.text, page=page) for document in documents]


def sentences(workspace, *filters):
    return [workspace.concepts.sentence(proposal.claim) for proposal in workspace.queue.find(*filters)]


def ask(workspace, pattern, **view):
    return json.loads(workspace.query(f"ASK {{ {pattern} }}", **view).body)["boolean"]


def exported(workspace, name, *options):
    workspace.export(workspace.path.parent / name, *options)
    return (workspace.path.parent / name).read_bytes()


def import_again(workspace, content, **options):
    workspace.source_path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return workspace.import_file(workspace.source_path, workspace.path, **options)


def difference(before, after):
    """The lines that a diff would show."""
    before, after = (text if isinstance(text, str) else text.decode() for text in (before, after))
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line for line in list(lines)[2:] if line[0] in "+-"]


def canonical_graph(data, form=pyoxigraph.RdfFormat.N_TRIPLES):
    dataset = pyoxigraph.Dataset(pyoxigraph.parse(data, form))
    dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    return sorted(map(str, dataset))


def graph(workspace, **view):
    """All that SPARQL sees."""
    answer = workspace.query("CONSTRUCT WHERE { ?s ?p ?o }", graph_type="application/n-triples", **view)
    return canonical_graph(answer.body)


def content(workspace):
    """All that lookups see."""
    concepts = workspace.concepts
    return concepts.iris(retired=False), concepts.all_names(concepts.profile.language), set(concepts.all_edges())


def copy_folder(source, target, **options):
    """A connection that the collector closed in mid-copy would take SQLite's side files from under it."""
    gc.collect()
    return shutil.copytree(source, target, **options)


def lend_models(demo, workspace):
    """They spare most of the training."""
    (workspace / "derived").mkdir(parents=True, exist_ok=True)
    for file in demo.glob("derived/*.safetensors"):
        shutil.copy(file, workspace / "derived")


def set_setting(workspace, table, **values):
    settings = tomllib.loads((path := workspace.path / "settings.toml").read_text())
    path.write_text(tomlkit.dumps(settings | {table: settings.get(table, {}) | values}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(port, *command, **options):
    """Runs a program, and yields it once it takes connections on that port of this machine."""
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            assert process.poll() is None
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(*arguments, port=0, command=COMMAND, **options):
    """Runs `serve` or `demo` as a user would, and yields what it announces, with its `process`."""
    words = [command, *map(str, arguments), "--port", str(port), "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(4))) | {"process": server}
        finally:
            server.terminate()


def journal_of(path):
    with closing(sqlite3.connect(path / "journal.sqlite")) as journal:
        return list(journal.iterdump())


def traces(workspace, *words):
    """The names of the workspace's files that hold one of these lower-case words."""
    files = [str(file) for file in workspace.path.rglob("*") if file.is_file()]
    # In another process, since closing a database's file would drop this one's locks on it.
    command = ["grep", "-l", "-a", "-i", *(f"-e{word}" for word in words), *files]
    return {Path(file).name for file in subprocess.run(command, capture_output=True, text=True).stdout.splitlines()}
