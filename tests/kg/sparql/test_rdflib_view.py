import pytest
from rdflib import OWL, RDFS, SKOS, Graph, Literal, Namespace
from rdflib.compare import isomorphic

from kg.errors import RefusedError
from tests.support import EX, accept
from tests.zoo import ZOO

Z = Namespace(EX)


def test_it_holds_the_files_triples_and_follows_the_revision(zoo):
    view, reasoned = zoo.graph(), zoo.graph(reasoned=True)
    assert isomorphic(view, Graph().parse(data=ZOO)) and isomorphic(Graph().parse(data=view.serialize()), view)
    assert view.value(view.value(Z.Paw, RDFS.subClassOf), OWL.someValuesFrom) == Z.Mammal
    assert view.value(None, SKOS.altLabel, Literal("hound", "en")) == Z.Dog and (Literal("x"), None, None) not in view
    accept(zoo, ("claw", "is-a", "dog"))
    assert set(view.objects(Z.Claw, RDFS.subClassOf)) == {Z.Dog}
    assert set(reasoned.objects(Z.Claw, RDFS.subClassOf)) == {Z.Dog, Z.Mammal, Z.Animal, Z.Pet}


def test_it_answers_queries_and_refuses_changes(zoo):
    view = zoo.graph()
    assert [row.l for row in view.query("SELECT ?l { :Dog rdfs:label ?l }")] == [Literal("dog", "en")]
    assert view.query("ASK { z:Dog a owl:Class }", initNs={"z": Z}).askAnswer
    assert len(view.query("CONSTRUCT WHERE { :Dog rdfs:subClassOf ?c }").graph) == 2
    assert len(view.query("SELECT ?c { ?d rdfs:subClassOf ?c }", initBindings={"d": Z.Dog})) == 2
    for change in (lambda: view.add((Z.Dog, RDFS.label, Literal("x"))), lambda: view.update("CLEAR ALL")):
        with pytest.raises(RefusedError, match="read-only"):
            change()
