"""Exports label blank nodes alike every time, and a change renames only those that it is about."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat

from kg.formats.closure import Closure
from kg.formats.export import render
from kg.formats.rdf.blank_nodes import BlankNodeLabels
from kg.formats.source import SourceFile
from kg.formats.syntaxes import Syntax
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Some, Text
from tests.support import ROOT, canonical_graph, exported
from tests.zoo import PREFIXES

ZOO = "https://example.org/zoo/"
DEEP = "[ :near " * 60 + ":Dog" + " ]" * 60
CONTENT = f"""
:Dog a owl:Class ; rdfs:label "dog" ; rdfs:comment "Tame." ; rdfs:subClassOf _:shared, _:annotated .
:Cat a owl:Class ; rdfs:label "cat" ; rdfs:subClassOf _:shared .
:Plant a owl:Class . :eats a owl:ObjectProperty . :near a owl:ObjectProperty .
_:shared a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Plant .
_:annotated a owl:Restriction ; owl:onProperty :near ; owl:someValuesFrom :Cat .
[] a owl:Axiom ; owl:annotatedSource :Dog ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget _:annotated ;
    rdfs:comment "Often." .
_:one a :Dog ; :near _:other . _:other a :Dog ; :near _:one . _:itself :near _:itself .
:rex :near [ a :Cat ], [ a :Cat ], [], [] .
[ rdfs:comment "Inside." ; :near {DEEP} ] :near :rex ; a :Cat .
"""
EARLIER = ":Ant a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Ant ] ."
SOURCES = [Syntax.TURTLE, Syntax.RDF_XML, Syntax.JSON_LD, Syntax.N_TRIPLES, Syntax.FUNCTIONAL, Syntax.OBO]
WITH_LABELS = [*SOURCES, Syntax.OWL_XML, Syntax.TRIG, Syntax.N_QUADS]


def closure_of(content: bytes) -> Closure:
    return Closure(SourceFile(Path("zoo"), content))


def written(content: bytes, syntax: Syntax, *added: Axiom, removed: tuple[Axiom, ...] = ()) -> bytes:
    closure = closure_of(content)
    return render(closure, Delta(added, removed), syntax, closure.profile(), packed=False).data


def annotated_edge(subject: str) -> Axiom:
    return Axiom(ZOO + subject, v.SUBCLASS_OF, Some(ZOO + "eats", ZOO + "Dog"), ((v.COMMENT, Text("Seen.")),))


def labels_in(data: bytes) -> set[bytes]:
    return set(re.findall(rb'(?:_:|nodeID=")(\w+)', data))


def write_every_conversion(folder: str) -> None:
    for source in SOURCES:
        content = written((PREFIXES + CONTENT).encode(), source)
        notes = tuple(axiom for axiom in closure_of(content).source.parsed.axioms if axiom.predicate == v.COMMENT)
        for syntax in Syntax:
            data = written(content, syntax, annotated_edge("Cat"), removed=notes)
            Path(folder, f"{source}.{syntax}").write_bytes(data)


def test_two_processes_write_the_same_bytes(tmp_path):
    runs = []
    for seed in ("1", "2"):
        (folder := tmp_path / seed).mkdir()
        code = f"from {__name__.rpartition('.')[2]} import *; write_every_conversion({str(folder)!r})"
        variables = {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(map(str, (Path(__file__).parent, ROOT)))}
        subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True)
        runs.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert len(runs[0]) == len(SOURCES) * len(Syntax)
    assert [name for name in runs[0] if runs[0][name] != runs[1][name]] == []


def test_two_workspaces_export_the_same_bytes_after_an_update(load):
    restrictions = ", ".join(
        f"[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Food{number} ]" for number in range(6)
    )
    foods, exports = "".join(f" :Food{number} a owl:Class ." for number in range(6)), []
    for _ in range(2):
        workspace = load(PREFIXES + ":Dog a owl:Class . :eats a owl:ObjectProperty ." + foods)
        workspace.update(f"PREFIX : <{ZOO}> INSERT DATA {{ :Dog rdfs:subClassOf {restrictions} }}", "tester")
        exports.append([exported(workspace, name) for name in ("out.ttl", "out.nt", "out.owl", "out.jsonld")])
    assert exports[0] == exports[1]


@pytest.mark.parametrize("syntax", [Syntax.TURTLE, Syntax.RDF_XML, Syntax.JSON_LD, Syntax.N_TRIPLES])
def test_a_further_change_renames_no_node_of_an_earlier_one(syntax):
    content = written((PREFIXES + CONTENT).encode(), syntax)
    before = labels_in(written(content, syntax, annotated_edge("Cat")))
    assert labels_in(content) < before < labels_in(written(content, syntax, *map(annotated_edge, ("Plant", "Cat"))))


@pytest.mark.parametrize("syntax", [syntax for syntax in WITH_LABELS if syntax is not Syntax.TURTLE])
def test_a_new_class_in_the_source_renames_no_node_of_a_conversion(syntax):
    before, after = (labels_in(written((PREFIXES + text).encode(), syntax)) for text in (CONTENT, EARLIER + CONTENT))
    assert before and before <= after


def test_nodes_that_look_alike_stay_apart():
    content = (PREFIXES + CONTENT).encode()
    assert canonical_graph(written(content, Syntax.N_TRIPLES)) == canonical_graph(content, RdfFormat.TURTLE)


def test_an_addition_takes_no_label_that_the_file_has():
    once = written((PREFIXES + CONTENT).encode(), Syntax.TURTLE, annotated_edge("Cat"))
    edited = once.replace(b"owl:someValuesFrom :Dog", b"owl:someValuesFrom :Ant")
    assert len(labels_in(written(edited, Syntax.TURTLE, annotated_edge("Cat"))) - labels_in(edited)) == 1


def test_a_list_may_be_longer_than_the_stack_is_deep():
    cells = [f"_:b{number}" for number in range(5000)]
    triples = [(cell, v.REST, rest) for cell, rest in zip(cells, [*cells[1:], v.NIL], strict=True)]
    assert len(set(map(BlankNodeLabels(triples), reversed(cells)))) == len(cells)
