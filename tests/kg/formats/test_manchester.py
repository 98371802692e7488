"""Files in Manchester syntax and OBO Graphs JSON."""

import json

import pytest

from kg import Workspace
from kg.errors import FileError
from kg.formats.source import SourceFile
from kg.model.axioms import canonical
from kg.model.vocabulary import BUILT_IN, ONTOLOGY
from tests.support import OBO, accept, content, difference, edit, exported, graph, import_again, real_data

TYPED = """# By hand.
Prefix: : <https://example.org/zoo/>
Prefix: skos: <http://www.w3.org/2004/02/skos/core#>
Ontology: <https://example.org/zoo>
ObjectProperty: eats  Characteristics: Asymmetric, Irreflexive  InverseOf: eatenBy
DataProperty: legs  Range: integer[>= 0, < 1000]

Class: Animal
  Annotations: rdfs:label "animal"@en

Class: Dog
  Annotations: rdfs:label "dog"@en,
    Annotations: rdfs:comment "Old, and \\"poetic\\"" skos:altLabel "hound"@en
  SubClassOf: Animal that legs value 4 and eats only (Animal or not {rex}), Pet

Class: Pet  # with no label
Individual: rex  Types: Dog  Facts: legs 4, not eats rex
DisjointClasses: Pet, legs min 9, inverse eats some Self_
Rule: Dog(?x), eats(?x, ?y) -> Animal(?y)
"""


def test_what_a_person_types_is_read(load):
    workspace = load(TYPED, "zoo.owl")

    assert workspace.show("dog").synonyms == ["hound"] and workspace.show("rex").axioms == ["Types: dog"]
    assert "SubClassOf: animal and :legs value 4 and eats only (animal or not {:rex})" in workspace.show("dog").axioms
    assert graph(load(exported(workspace, "zoo.ofn"), "zoo.ofn")) == graph(workspace)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_changes_go_in_place(load, ending, one_java):
    workspace = load(source := TYPED.partition("Rule:")[0].replace("\n", ending), "zoo.omn")
    workspace.update('INSERT DATA { :Dog skos:altLabel "cur"@en . :Pet rdfs:subClassOf :Animal }', "ada")
    edit(workspace, "remove_relation", "dog", "is-a", "Pet")
    assert [line.strip("+ ") for line in difference(source, exported(workspace, "out.omn")) if line[0] == "+"] == [
        'Annotations: rdfs:comment "Old, and \\"poetic\\"" skos:altLabel "hound"@en,',
        'skos:altLabel "cur"@en',
        "SubClassOf: Animal that legs value 4 and eats only (Animal or not {rex})",
        *("", "SubClassOf:", "Animal"),
    ]

    edit(workspace, "add", "cat", parents=["animal"], synonyms=["puss"], definition="It purrs.")
    edit(workspace, "label", "animal", "beast", old="animal")
    before, written = graph(workspace), exported(workspace, "out.omn")
    assert written.count(b"\n") == written.count(ending.encode())
    assert import_again(workspace, written).counts().endswith("merged") and graph(workspace) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Class: Pet ", "Clas: Pet ", "line 16: .*a keyword such as"),
        ("skos:altLabel", "oio:synonym", "line 13: the prefix “oio:”"),
        ("not {rex})", "not {rex}", "line 14: .*“\\)” should stand here"),
        ("Animal(?y)\n", "Animal(", "line 19: .*the file ends"),
        ("Types: Dog", "Types: " + "(" * 5000, "nested"),
    ],
)
def test_a_fault_is_named_with_its_line(load, old, new, message):
    with pytest.raises(FileError, match=message):
        load(TYPED.replace(old, new), "zoo.omn")


@pytest.mark.parametrize("name", ["pizza/pizza.owl", "obo/go-nucleus.ofn", "w3c-owl2/consistent001.rdf"])
def test_real_ontologies_lose_nothing_in_manchester_syntax(name, tmp_path):
    Workspace.import_file(file := real_data(f"ontologies/{name}"), tmp_path / "w")
    Workspace(tmp_path / "w").export(tmp_path / "o.omn")

    before, after = (
        {
            canonical(a)
            for a in SourceFile.read(one).parsed.axioms
            if not str(a.subject).startswith(BUILT_IN) and a.value != ONTOLOGY
        }
        for one in (file, tmp_path / "o.omn")
    )
    assert before <= after


def test_obo_graphs_has_what_the_same_release_has_in_owl(load):
    graphs, owl = (
        load(real_data(f"ontologies/obo/go-nucleus.{end}").read_bytes(), f"go.{end}") for end in ("json", "owl")
    )
    ours = load(exported(owl, "ours.obographs.json"), "ours.json")

    assert content(graphs)[:2] == content(owl)[:2] and content(ours) == content(graphs)
    assert graphs.show("nucleus").definition == owl.show("nucleus").definition


def test_a_change_to_obo_graphs_is_written_as_that(load):
    nodes = [{"id": "XO:1", "lbl": "cell", "type": "CLASS"}, {"id": "XO:2", "lbl": "wall", "type": "CLASS"}]
    workspace = load(json.dumps({"graphs": [{"id": OBO + "xo.owl", "nodes": nodes}]}), "xo.json")
    accept(workspace, ("wall", "part-of", "cell")), accept(workspace, ("cell", "synonym", "cellule"))

    [written] = json.loads(exported(workspace, "out.json"))["graphs"]
    assert [(edge["sub"], edge["pred"]) for edge in written["edges"]] == [(OBO + "XO_2", OBO + "BFO_0000050")]
    assert [one["val"] for node in written["nodes"] for one in node.get("meta", {}).get("synonyms", ())] == ["cellule"]
    with pytest.raises(FileError, match="“id” is missing"):
        load('{"graphs": [{"nodes": [{"lbl": "x"}]}]}', "bad.json")


def test_a_change_to_obo_graphs_keeps_all_else(load):
    nodes = [{"id": f"XO:{number}", "lbl": label, "type": "CLASS"} for number, label in enumerate(("a", "b", "c"))]
    nodes[0]["meta"] = {"basicPropertyValues": [{"pred": OBO + "RO_0002161", "val": OBO + "NCBITaxon_2"}]}
    main = {
        "id": OBO + "xo.owl",
        "nodes": [*nodes, {"id": "RO:0002161", "type": "PROPERTY"}],
        "edges": [{"sub": "XO:2", "pred": "is_a", "obj": "XO:0"}],
        "equivalentNodesSets": [{"representativeNodeId": "XO:1", "nodeIds": ["XO:1", "YO:1"]}],
    }
    other = {"id": OBO + "yo.owl", "meta": {"version": "1"}, "nodes": [{"id": "YO:1", "lbl": "y", "type": "CLASS"}]}
    workspace = load(json.dumps({"graphs": [main, other]}), "xo.json")
    workspace.editing.make(workspace.editing.label("b", "bee", old="b"), "me")
    workspace.editing.make(workspace.editing.move("c", "a", "bee"), "me")

    first, second = json.loads(exported(workspace, "out.json"))["graphs"]
    assert (second, first["equivalentNodesSets"]) == (other, main["equivalentNodesSets"])
    assert first["nodes"][:3] == [nodes[0], nodes[1] | {"lbl": "bee"}, nodes[2]]
    assert [(edge["sub"], edge["obj"]) for edge in first["edges"]] == [(OBO + "XO_2", OBO + "XO_1")]
    assert not workspace.show("a").associations
