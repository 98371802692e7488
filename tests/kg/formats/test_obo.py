from pathlib import Path

import pytest

from kg.formats.source import SourceFile
from kg.model.axioms import Axiom, Text
from kg.model.vocabulary import OIO, XREF
from tests.support import OBO, accept, ask, difference, exported
from tests.zoo import ZOO_OBO


def parsed(text):
    return SourceFile(Path("zoo.obo"), text if isinstance(text, bytes) else text.encode()).parsed


def test_obo_follows_the_owl_mapping(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    dog = workspace.show("ZOO:0002")
    assert (dog.label, dog.definition) == ("dog", 'A "tame" wolf! Friendly.')
    assert (dog.synonyms, dog.parents) == (["cur", "pooch"], [OBO + "ZOO_0001"])
    assert ask(workspace, '[] owl:annotatedProperty obo:IAO_0000115 ; oboInOwl:hasDbXref "http://example.org/a,b"')
    assert ask(workspace, '[] owl:annotatedTarget obo:ZOO_0001 ; oboInOwl:source "BOOK:3"')
    assert ask(workspace, 'obo:BFO_0000050 a owl:TransitiveProperty ; oboInOwl:shorthand "part_of"')
    assert workspace.show("ZOO:0009").replaced_by == OBO + "ZOO_0001"
    assert len(workspace.concepts) == 4


def test_a_logical_definition_gives_edges(load):
    stanza = "\n[Term]\nid: ZOO:0005\nintersection_of: ZOO:0003\nintersection_of: part_of ZOO:0002 ! dog\n"
    concept = load(ZOO_OBO + stanza, "zoo.obo").show("ZOO:0005")
    assert (concept.parents, concept.part_of) == ([OBO + "ZOO_0003"], [OBO + "ZOO_0002"])


@pytest.mark.parametrize(
    ("qualifiers", "pattern"),
    [
        ('minCardinality="2"', "obo:ZOO_0003 rdfs:subClassOf [ owl:minQualifiedCardinality 2 ; owl:onClass ?dog ]"),
        ("cardinality=0", "obo:ZOO_0003 rdfs:subClassOf [ owl:allValuesFrom [ owl:complementOf ?dog ] ]"),
        ('all_only="true"', "obo:ZOO_0003 rdfs:subClassOf [ owl:allValuesFrom ?dog ]"),
        (
            'gci_relation="part_of", gci_filler="ZOO:0001"',
            "[ owl:intersectionOf ( obo:ZOO_0003 [] ) ] rdfs:subClassOf [ owl:someValuesFrom ?dog ]",
        ),
    ],
)
def test_qualifiers_shape_a_relationship(load, qualifiers, pattern):
    workspace = load(ZOO_OBO.replace("paw\n", f"paw\nrelationship: part_of ZOO:0002 {{{qualifiers}}}\n"), "zoo.obo")
    assert ask(workspace, pattern.replace("?dog", "obo:ZOO_0002"))
    assert workspace.show("paw").part_of == []


def test_what_real_releases_hold_is_read_without_complaint(load):
    lines = [
        r"xref: http\://example.org/a\,b",
        'xref: Wikipedia:Dog paw "the page" {source="x"} ! a comment',
        'synonym: "pad" EXACT undeclared_type [BOOK:a b, BOOK:c "said, once"]',
        "subset: undeclared_subset",
        "colour_of_fur: brown",
        "is_famous: rather",
        "is_a: OTHER:1",
        "relationship: undeclared_relation OTHER:a_b",
    ]
    text = ZOO_OBO.replace("paw\n", "\n".join(["paw", *lines, ""]))
    paw, read = OBO + "ZOO_0003", parsed(text)
    assert read.warnings == []
    assert {a.value.value for a in read.axioms if a[:2] == (paw, XREF)} == {
        "http://example.org/a,b",
        "Wikipedia:Dog paw",
    }
    assert Axiom(paw, OIO + "colour_of_fur", Text("brown")) in read.axioms
    workspace = load(text, "zoo.obo")
    assert ask(workspace, '[] owl:annotatedTarget "pad" ; oboInOwl:hasDbXref "BOOK:a b", "BOOK:c"')
    assert ask(workspace, "obo:OTHER_1 a owl:Class . [] owl:someValuesFrom <http://purl.obolibrary.org/obo/OTHER#_a_b>")
    assert len(workspace.concepts) == 4


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (b'"cur" RELATED', b"cur RELATED", 16),
        (b"xref: WIKI:Dog", b"<<<<<<< HEAD", 18),
        (b"name: paw", b"name: p\xe4w", 23),
        (b"id: ZOO:0003\n", b"", 21),
        (b"[Term]\nid: ZOO:0003", b"[Term\nid: ZOO:0003", 21),
        (b"name: paw", b"intersection_of: ZOO:0001", 23),
        (b"ontology: zoo", b"owl-axioms: SubClassOf(", 3),
    ],
)
def test_an_unreadable_line_is_reported_with_its_number_and_kept(load, old, new, line):
    source = ZOO_OBO.encode().replace(old, new)
    [warning] = parsed(source).warnings
    assert warning.startswith(f"line {line} cannot be read")
    workspace = load(source, "zoo.obo")
    accept(workspace, ("dog", "synonym", "hound"))
    assert workspace.show("dog").label == "dog"
    assert len(difference(source.decode("latin-1"), exported(workspace, "zoo.obo").decode("latin-1"))) == 1
    assert "could not read are left out" in workspace.export(workspace.path.parent / "zoo.ttl").warnings[-1]


def test_a_broken_idspace_spoils_neither_queries_nor_conversion(load):
    workspace = load("idspace: BAD <nonsense>\nidspace: 9:x https://example.org/\n" + ZOO_OBO, "zoo.obo")
    assert ask(workspace, "obo:ZOO_0001 a owl:Class")
    assert len(load(exported(workspace, "out.ofn"), "out.ofn").concepts) == 4


def test_axioms_in_the_header_are_loaded(load):
    header = f"owl-axioms: Prefix(:=<{OBO}>)\\n\\nOntology(\\nDisjointClasses(:ZOO_0002 :ZOO_0003 :ZOO_0004)\\n)\n"
    workspace = load(header + ZOO_OBO, "zoo.obo")
    assert workspace.show("paw").disjoint_with == [OBO + "ZOO_0002", OBO + "ZOO_0004"]
