import pytest
import rdflib
from rdflib.compare import isomorphic

from kg.curation.changes.additions import AddConcept
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.proposal import Evidence, Finding
from tests.support import difference, exported
from tests.zoo import THESAURUS, ZOO, ZOO_OBO

DOCUMENTS = [Document("notes.txt", "One."), Document("a.pdf", "Two.", "PMID:1"), Document("b.pdf", "3", "DOI:10.1/a,b")]
CREDIT = 'created_by="tester", creation_date="2030-01-02T03:04:05Z"'


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr("kg.storage.journal.decisions.now", lambda: "2030-01-02T03:04:05+00:00")


def accept_from_documents(workspace, *claims):
    evidence = tuple(Evidence(document.name, document.digest, document.text) for document in DOCUMENTS)
    claims = [workspace.queue.claim(*claim) if isinstance(claim, tuple) else claim for claim in claims]
    workspace.library.add_documents(DOCUMENTS)
    workspace.queue.submit([Finding(claim, 1, "test", evidence) for claim in claims])
    workspace.decisions.accept(range(1, len(claims) + 1), "tester")


def holds(workspace, expected):
    expected = "@prefix dc: <http://purl.org/dc/terms/> ." + expected
    return isomorphic(rdflib.Graph().parse(data=exported(workspace, "out.ttl")), rdflib.Graph().parse(data=expected))


def test_obo_cites_in_xrefs_and_qualifiers(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    puppy = Change(AddConcept("puppy", workspace.show("animal").iri, "en"))
    accept_from_documents(workspace, ("dog", "synonym", "hound"), ("paw", "part-of", "dog"), puppy)
    sources = 'source="DOI:10.1/a,b", source="PMID:1"'
    assert [line[1:] for line in difference(ZOO_OBO, exported(workspace, "zoo.obo")) if line != "+"] == [
        f'synonym: "hound" EXACT [DOI:10.1/a\\,b, PMID:1] {{{CREDIT}}}',
        f"relationship: part_of ZOO:0002 {{{CREDIT}, {sources}}} ! dog",
        *("[Term]", "id: ZOO:0010", "name: puppy", f"is_a: ZOO:0001 {{{sources}}} ! animal"),
        *("created_by: tester", "creation_date: 2030-01-02T03:04:05Z"),
    ]


def test_owl_annotates_the_axiom_or_the_new_class(zoo):
    accept_from_documents(zoo, ("claw", "part-of", "paw"), Change(AddConcept("puppy", zoo.show("dog").iri, "en")))
    credit = """dc:contributor "tester" ; dc:date "2030-01-02T03:04:05Z"^^xsd:dateTime ;
        dc:source "PMID:1", "DOI:10.1/a,b" """
    added = f"""
        dc:contributor a owl:AnnotationProperty . dc:date a owl:AnnotationProperty .
        dc:source a owl:AnnotationProperty .
        :Claw rdfs:subClassOf _:r . _:r a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Paw .
        [] a owl:Axiom ; owl:annotatedSource :Claw ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget _:r ;
            {credit} .
        :Puppy a owl:Class ; rdfs:label "puppy"@en ; rdfs:subClassOf :Dog ; {credit} ."""
    assert holds(zoo, ZOO + added)


def test_skos_gets_change_notes(load):
    workspace = load(THESAURUS)
    terriers = Change(AddConcept("Terriers", workspace.show("Dogs").iri, "en"))
    accept_from_documents(workspace, ("Cats", "is-a", "Animals"), ("Cats", "synonym", "Felines"), terriers)
    note = 'skos:changeNote "2030-01-02, tester added: {} (source: DOI:10.1/a,b, PMID:1)"@en'.format
    added = f"""
        :c03 skos:broader :c01 ; {note("“Cats” is narrower than “Animals”")} . :c01 skos:narrower :c03 .
        :c03 skos:altLabel "Felines"@en ; {note("“Cats” is also called “Felines”")} .
        :c05 a skos:Concept ; skos:prefLabel "Terriers"@en ; skos:inScheme :scheme ; skos:broader :c02 ;
            {note("“Terriers” is narrower than “Dogs”")} .
        :c02 skos:narrower :c05 ."""
    assert holds(workspace, THESAURUS + added)
