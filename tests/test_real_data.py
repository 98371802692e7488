"""The loop on public ontologies. These read the test data in place, and skip without it."""

import gzip

import pytest
import rdflib

from kg import Workspace
from kg.documents.document import Document
from kg.model.proposal import Outcome
from learners.learning import learn
from tests.support import accept, real_data, require_java


@pytest.fixture
def real(tmp_path):
    def real(name):
        Workspace.import_file(real_data("ontologies/" + name), tmp_path / name)
        return Workspace(tmp_path / name)

    return real


def test_one_synonym_changes_one_line_of_hpo(real, tmp_path):
    workspace = real("large/hp.obo.gz")
    assert len(workspace.concepts) == 19_484 - 450
    accept(workspace, ("HP:0002138", "synonym", "SAH"))
    workspace.export(tmp_path / "hp.obo")
    line = b'synonym: "SAH" EXACT []\n'
    assert (output := (tmp_path / "hp.obo").read_bytes()).count(line) == 1
    assert output.replace(line, b"") == gzip.decompress(workspace.source_path.read_bytes())
    assert accept(workspace, ("Seizure", "is-a", "Focal-onset seizure")).outcome is Outcome.REFUSED


def test_the_obo_and_the_owl_of_one_release_agree(real):
    obo, owl = real("obo/pato-simple.obo").concepts, real("obo/pato-simple.owl.gz").concepts
    assert obo.all_names("en") == owl.all_names("en")
    assert set(obo.all_edges()) == set(owl.all_edges())


def test_pizza_has_two_unsatisfiable_classes_that_block_nothing_else(real):
    require_java()
    workspace = real("pizza/pizza.owl")
    assert [iri.partition("#")[2] for iri in workspace.check().unsatisfiable] == ["CheeseyVegetableTopping", "IceCream"]
    assert accept(workspace, ("Margherita", "hasTopping", "HamTopping")).outcome is Outcome.REFUSED
    assert accept(workspace, ("Margherita", "is-a", "CheeseyPizza")).outcome is Outcome.COMMITTED


@pytest.mark.parametrize("name", ["yso-archaeology.ttl", "yso-archaeology.rdf"])
def test_a_change_to_yso_is_written_as_skos(real, tmp_path, name):
    workspace = real("skos/" + name)
    learn(workspace, [Document("note", "The dolmen is a kind of grave.")])
    proposal = next(p for p in workspace.queue.find() if p.claim.text == "dolmen")
    accept(workspace, proposal.claim)
    workspace.export(tmp_path / name)
    added = rdflib.Graph().parse(tmp_path / name) - rdflib.Graph().parse(workspace.source_path)
    concept = rdflib.URIRef(workspace.show("dolmen").iri)
    assert (concept, rdflib.RDF.type, rdflib.SKOS.Concept) in added
    assert (concept, rdflib.SKOS.prefLabel, rdflib.Literal("dolmen", "en")) in added
    assert (concept, rdflib.SKOS.broader, rdflib.URIRef(workspace.show("graves").iri)) in added
