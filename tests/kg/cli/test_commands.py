import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import EX, require_java
from tests.zoo import ZOO, ZOO_FUNCTIONAL, ZOO_OBO, ZOO_OWL_XML, ZOO_XML


@pytest.fixture
def run(cli):
    Path("zoo.ttl").write_text(ZOO)
    assert json.loads(cli("import", "zoo.ttl", "--json").stdout)["concepts"] == 9
    return cli


def test_the_loop_on_the_command_line(run):
    proposal = json.loads(run("propose", "sponge", "is-a", "animal", "--json").stdout)
    assert proposal.items() >= {"kind": "relation", "subject": EX + "Sponge", "text": None, "verdict": "ok"}.items()
    assert json.loads(run("proposals", "--json").stdout) == [proposal]
    assert json.loads(run("accept", proposal["id"], "--json").stdout)["revision"] == 2
    assert json.loads(run("show", "sponge", "--json").stdout)["parents"] == [EX + "Animal"]
    assert json.loads(run("lookup", "hound", "--json").stdout)[0]["iri"] == EX + "Dog"
    assert json.loads(run("query", "ASK { :Sponge rdfs:subClassOf :Animal }", "--json").stdout)["boolean"]
    assert "“sponge” is a kind of “animal”" in run("history").stdout
    run("export", "zoo.ttl")
    assert "\n:Sponge rdfs:subClassOf :Animal .\n" in Path("zoo.ttl").read_text().removeprefix(ZOO)
    assert json.loads(run("undo", 2, "--json").stdout).items() >= {"revision": 3, "undoes": 2}.items()
    assert run("undo", 2).exit_code == 1
    run("export", "zoo.ttl")
    assert Path("zoo.ttl").read_text() == ZOO


def test_a_refusal_exits_with_1_and_says_why(run):
    assert run("propose", "dog", "is-a", "plant").exit_code == 0
    refused = run("accept", 1)
    assert (refused.exit_code, "are disjoint" in refused.stdout) == (1, True)
    checked = run("check", "--add", "dog", "is-a", "plant", "--json")
    assert (checked.exit_code, json.loads(checked.stdout)["unsatisfiable"]) == (1, [EX + "Dog"])
    require_java()
    assert run("check").exit_code == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ("accept", 99),
        ("reject", 10**30),
        ("show", "unicorn"),
        ("propose", "dog", "chases", "tree"),
        ("propose", "dog", "synonym", " "),
        ("propose", "dog", "synonym", "a\x01b"),
        ("propose", "dog", "synonym", "Hund", "--lang", "german"),
        ("query", "SELEKT"),
        ("export", "zoo.pdf"),
        ("export", "zoo.ttl", "--format", "manchester"),
        ("export", "zoo.ttl", "--format", "markdown"),
        ("export", "zoo.ttl", "--format", "obo"),
        ("undo", 1),
        ("undo", 10**30),
        ("export", "no/folder/zoo.ttl"),
        ("learn", "missing.txt"),
        ("lookup", "dog", "--workspace", "elsewhere"),
        ("serve", "--host", "0.0.0.0"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(run, arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


BAD_FILES = {
    "missing.obo": (None, "No such file"),
    "empty.ttl": (b"\n", "empty"),
    "comments.ttl": (b"# nothing\n", "no statements"),
    "cut.ttl": (ZOO.encode()[:500], "line 11"),
    "cut.owl": (ZOO_XML.encode().partition(b"</rdf:RDF>")[0], "line 12"),
    "cut.obo": (ZOO_OBO.encode().partition(b"wolf")[0], "line 15"),
    "cut-in-a-name.obo": (
        b"".join(b"[Term]\nid: A:%d\nis_a: A:9%d\n" % (n, n) for n in range(10, 30)) + b"name: do",
        "line 61",
    ),
    "cut.obo.gz": (gzip.compress(ZOO_OBO.encode())[:-20], "cut off"),
    "malformed.ttl": (ZOO.replace(":Pet a", "oops:Pet a").encode(), "line 15"),
    "malformed.owl": (ZOO_XML.replace('about="&zoo;Paw', 'nodeID="1').encode(), "line 11"),
    "conflict.obo": (
        ZOO_OBO.replace("name: paw", "<<<<<<< HEAD\n=======\n>>>>>>> main").encode(),
        "line 23: it holds a merge",
    ),
    "cut.ofn": (ZOO_FUNCTIONAL.encode()[:-3], "cut off"),
    "cut.owx": (ZOO_OWL_XML.encode()[:-12], "cut off"),
    "cut.jsonld": (b'{"@graph": [\n{"@id": "a:b"', "line 2"),
    "unmapped.jsonld": (b'{"@id": "a:b", "name": "dog"}', "no statements"),
    "remote.jsonld": (b'{"@context": "context.jsonld", "@id": "a:b"}', "not fetched"),
    "graphs.json": (b'{"graphs": [{"nodes": [{}]}]}', "OBO Graphs"),
    "hollow.owl": (ZOO_XML.partition("    <owl:Class")[0].encode() + b"</rdf:RDF>", "no statements"),
    "arity.ofn": (b"Ontology(\nSubClassOf(owl:Thing))", "line 2"),
    "manchester.owl": (b"Prefix: : <a:b>\nOntology: <a:b>\nClass: A SubClassOf: (", "line 3"),
    "header.csv": (b"id,label\n", "no statements"),
    "other.csv": (b"id,colour\n1,red\n", "The columns are: id, colour"),
    "cut.xlsx": (b"PK\x03\x04 and no more", "damaged"),
    "prose.obo": (b"Dear reader,\nthis is a letter.\n", "line 1"),
    "page.owl": (b"<!DOCTYPE html>\n<html><body>404</body></html>", "not RDF/XML"),
    "wide.obo": (ZOO_OBO.encode("utf-16"), "UTF-8"),
    "latin.ttl": (ZOO.replace("tame", "zähm").encode("latin-1"), "line 14"),
    "picture.png": (b"\x89PNG\r\n\x1a\n\0\0", "not an ontology"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_ontology_gets_one_message_and_changes_nothing(run, name):
    data, expected = BAD_FILES[name]
    if data is not None:
        Path(name).write_bytes(data)
    before = {
        path: path.read_bytes() for path in Path("workspace").rglob("*") if path.is_file() and "sqlite" not in path.name
    }
    for folder in ("workspace", "new"):
        result = run("import", name, "--replace", "--workspace", folder)
        [message] = result.stderr.splitlines()
        assert (result.exit_code, name in message, expected in message) == (2, True, True), message
    assert {path: path.read_bytes() for path in before} == before
    assert len(json.loads(run("history", "--json").stdout)) == 1
    assert not Path("new").exists()


def test_the_workspace_comes_from_either_option_or_the_environment(run, monkeypatch):
    Path("workspace").rename("moved")
    assert run("--workspace", "moved", "show", "dog").exit_code == 0
    monkeypatch.setenv("ONTOGRAFT_WORKSPACE", "moved")
    assert run("show", "dog").exit_code == 0
    assert run("--workspace", "other", "show", "dog").exit_code == 2


def test_help_does_not_load_the_learners():
    script = (
        "import sys; from kg.cli.main import app; app(['--help'], standalone_mode=False); print('torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "learn" in output
    assert output.endswith("False\n")
