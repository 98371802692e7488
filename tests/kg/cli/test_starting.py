"""A command loads only what it needs."""

import json
import subprocess
import sys

from tests.support import EX

LOADED = """
import json, sys
from kg.cli.main import app
app(sys.argv[1:], standalone_mode=False)
print(json.dumps(list(sys.modules)))
"""
SLOW_LIBRARIES = ("pyoxigraph", "networkx", "lxml", "rdflib", "numpy", "rich", "flask", "filelock", "rapidfuzz")
OTHER_PARTS = ("kg.workspace", "kg.curation", "kg.reasoning", "kg.sparql", "kg.formats", "kg.documents", "learners")


def test_lookup_loads_no_parser_store_or_reasoner(zoo):
    command = [sys.executable, "-c", LOADED, "lookup", "dog", "--workspace", zoo.path]
    *found, modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert found == [":Dog  dog"]
    assert {*SLOW_LIBRARIES, *OTHER_PARTS} & set(json.loads(modules)) == set()


def test_lookup_makes_a_missing_index_again(zoo, cli):
    zoo.cache.rename(zoo.path / "elsewhere")
    assert json.loads(cli("lookup", "dog", "-w", zoo.path, "--json").stdout)[0]["iri"] == EX + "Dog"


def test_lookup_creates_no_workspace_and_says_when_one_is_empty(zoo, cli, tmp_path):
    assert "There is no workspace" in cli("lookup", "dog").stderr and not (tmp_path / "workspace").exists()
    assert "holds no ontology" in cli("lookup", "dog", "-w", zoo.create(tmp_path / "empty").path).stderr


def test_a_mistyped_command_is_corrected(cli):
    assert "Did you mean 'lookup'?" in cli("lokup").stderr
