"""An edit changes only the lines that it is about."""

import pytest

from tests.support import difference, edit, exported, graph
from tests.zoo import PREFIXES, ZOO_OBO, ZOO_XML

BLOCK = """
:Animal a owl:Class . :Pet a owl:Class . :Plant a owl:Class . :eats a owl:ObjectProperty .
:Dog a owl:Class ;
    rdfs:label "dog"@en ;  # checked
    skos:altLabel "hound"@en, "cur"@en, 'mutt'@en ;
    rdfs:subClassOf :Animal ,
        [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Plant ] ;
    rdfs:comment "Tame."@en .
"""


@pytest.mark.parametrize(
    ("words", "options", "old", "new"),
    [
        (("label", "dog", "canine"), {"old": "dog"}, '"dog"', '"canine"'),
        (("remove_name", "dog", "hound"), {}, '"hound"@en, ', ""),
        (("remove_name", "dog", "mutt"), {}, ", 'mutt'@en", ""),
        (("remove_relation", "dog", "is-a", "Animal"), {}, ":Animal ,\n        ", ""),
        (("remove_relation", "dog", "eats", "Plant"), {}, BLOCK[BLOCK.index(" ,\n") : BLOCK.index("] ;") + 1], ""),
        (("define", "dog", ""), {"old": "Tame."}, ' ;\n    rdfs:comment "Tame."@en', ""),
    ],
)
def test_turtle_keeps_the_rest_of_a_statement(load, words, options, old, new):
    workspace = load(PREFIXES + BLOCK)
    edit(workspace, *words, **options)
    assert exported(workspace, "out.ttl").decode() == PREFIXES + BLOCK.replace(old, new)


def test_rdf_xml_keeps_the_rest_of_an_element(load):
    workspace = load(ZOO_XML, "zoo.owl")
    edit(workspace, "define", "dog", "A <tame> wolf.", old="Hündchen")
    edit(workspace, "remove_relation", "dog", "is-a", "animal")
    assert [line[0] + line[1:].strip() for line in difference(ZOO_XML, exported(workspace, "out.owl"))] == [
        "-<rdfs:comment>Hündchen</rdfs:comment>",
        '-<rdfs:subClassOf rdf:resource="&zoo;Animal"/>',
        "+<rdfs:comment>A &lt;tame&gt; wolf.</rdfs:comment>",
    ]


def test_a_new_name_reaches_obos_comments(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    edit(workspace, "label", "animal", "beast", old="animal")
    assert exported(workspace, "out.obo").decode() == ZOO_OBO.replace("animal", "beast")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "id,label,parent\nZ1,animal,\nZ2,dog,Animal\n",
            "id,label,parent,obsolete\nZ1,beast,,\nZ2,dog,beast,\nZ3,cat,,true\n",
        ),
        (
            "label,parent,obsolete\nanimal,,no\ndog,animal,no\n",
            "label,parent,obsolete,id\nbeast,,no,animal\ndog,beast,no,dog\ncat,,true,cat\n",
        ),
    ],
)
def test_a_term_table_follows_a_new_label_and_holds_a_retirement(load, before, after):
    workspace = load(before + ("Z3,cat,animal\n" if before.startswith("id") else "cat,animal,no\n"), "zoo.csv")
    edit(workspace, "label", "animal", "beast", old="animal"), edit(workspace, "retire", "cat")
    assert exported(workspace, "out.csv").decode() == after
    assert load(after, "zoo.csv").show("dog") == workspace.show("dog")


def test_an_axiom_goes_with_the_annotations_on_all_its_annotations(load):
    notes = "".join(
        f"[] a owl:Annotation ; owl:annotatedSource _:edge ; owl:annotatedProperty rdfs:comment ;\n"
        f'    owl:annotatedTarget "{note}" ; rdfs:seeAlso :Plant .\n'
        for note in ("one", "two")
    )
    annotated = (
        ":Dog rdfs:subClassOf :Pet .\n"
        "_:edge a owl:Axiom ; owl:annotatedSource :Dog ; owl:annotatedProperty rdfs:subClassOf ;\n"
        f'    owl:annotatedTarget :Pet ; rdfs:comment "one", "two" .\n{notes}'
    )
    workspace = load(PREFIXES + BLOCK + annotated)
    edit(workspace, "remove_relation", "dog", "is-a", "Pet")
    assert exported(workspace, "out.ttl").decode() == PREFIXES + BLOCK
    assert graph(workspace) == graph(load(PREFIXES + BLOCK))
