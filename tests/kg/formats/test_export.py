import difflib
import gzip
import random

import pytest
import rdflib
from rdflib.compare import isomorphic

from kg import InputError, Workspace
from kg.model.proposal import Claim, Outcome
from tests.support import OBO, PREFIXES, SYNTAXES, THESAURUS, ZOO, ZOO_OBO, ZOO_XML, accept


def exported(workspace, name):
    workspace.export(workspace.path.parent / name)
    return (workspace.path.parent / name).read_bytes()


def difference(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


def content(workspace):
    concepts = workspace.concepts
    return concepts.iris(retired=False), concepts.all_names("en"), set(concepts.all_edges())


@pytest.mark.parametrize("name", SYNTAXES)
def test_without_changes_the_export_is_the_source(load, name):
    packed = gzip.compress(SYNTAXES[name].encode())
    workspace = load(packed, name + ".gz")
    assert exported(workspace, name) == SYNTAXES[name].encode()
    assert exported(workspace, f"copy-{name}.gz") == packed


def test_obo_clauses_go_where_the_owl_api_puts_them(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    accept(workspace, ("dog", "synonym", 'hound "dog"'))
    accept(workspace, ("paw", "part-of", "dog"))
    accept(workspace, Claim.of_concept("puppy", OBO + "ZOO_0002", "en"))
    expected = (
        ZOO_OBO.replace('synonym: "pooch"', 'synonym: "hound \\"dog\\"" EXACT []\nsynonym: "pooch"')
        .replace("name: paw\n", "name: paw\nrelationship: part_of ZOO:0002 ! dog\n")
        # ZOO:0009 is an alt_id, so the next free number is 10.
        .replace("[Typedef]", "[Term]\nid: ZOO:0010\nname: puppy\nnamespace: pets\nis_a: ZOO:0002 ! dog\n\n[Typedef]")
    )
    assert exported(workspace, "out.obo").decode() == expected


def test_skos_changes_are_written_as_skos(load):
    workspace = load(THESAURUS)
    accept(workspace, ("Cats", "is-a", "Animals"))
    accept(workspace, ("Cats", "synonym", "Felines"))
    accept(workspace, Claim.of_concept("Terriers", workspace.concepts.resolve("Dogs"), "en"))
    added = """
        :c03 skos:broader :c01 ; skos:altLabel "Felines"@en . :c01 skos:narrower :c03 .
        :c05 a skos:Concept ; skos:prefLabel "Terriers"@en ; skos:inScheme :scheme ; skos:broader :c02 .
        :c02 skos:narrower :c05 ."""
    assert isomorphic(
        rdflib.Graph().parse(data=exported(workspace, "out.ttl")), rdflib.Graph().parse(data=THESAURUS + added)
    )


def test_owl_changes_use_the_files_own_part_of_and_an_annotation_for_related(zoo):
    accept(zoo, ("claw", "part-of", "paw"))
    accept(zoo, ("dog", "related-to", "tree"))
    added = """
        :Claw rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Paw ] .
        skos:related a owl:AnnotationProperty . :Dog skos:related :Tree ."""
    assert isomorphic(rdflib.Graph().parse(data=exported(zoo, "out.ttl")), rdflib.Graph().parse(data=ZOO + added))


SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final line break": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", SYNTAXES)
def test_random_changes_survive_export_and_import_and_only_add_lines(load, name, form):
    rng = random.Random(name + form)
    source = SAVED_AS[form](SYNTAXES[name])
    workspace = load(source, name)
    committed = 0
    for number in range(12):
        one, other = rng.sample(workspace.concepts.iris(retired=False), 2)
        text = f"name{number} " + "".join(rng.choices("aé犬\"'\\<&>!{}[]#;,", k=6))
        claims = [Claim.of_synonym(one, text, "en"), Claim.of_concept(text, one, "en")]
        claims += [Claim.of_relation(one, relation, other) for relation in ("is-a", "part-of", "related-to")]
        proposal = workspace.queue.propose(rng.choice(claims), "tester")
        if proposal.status == "pending":
            committed += accept(workspace, proposal.claim).outcome is Outcome.COMMITTED
    output = exported(workspace, "out-" + name)
    assert committed > 5
    assert content(load(output, name)) == content(workspace)
    assert all(line[0] == "+" for line in difference(source.decode(), output.decode()))
    assert (output.count(b"\r\n") == output.count(b"\n")) == (form == "crlf")


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_rdfxml_keeps_its_declared_encoding(load, encoding):
    workspace = load(ZOO_XML.replace("UTF-8", encoding).encode(encoding), "zoo.owl")
    accept(workspace, ("dog", "synonym", "Köter 犬"))
    dog = load(exported(workspace, "out.owl"), "zoo.owl").show("dog")
    assert (dog.definition, dog.synonyms) == ("Hündchen", ["Köter 犬"])


@pytest.mark.parametrize("target", ["out.ttl", "out.rdf", "out.obo"])
@pytest.mark.parametrize("name", SYNTAXES)
def test_conversion_keeps_concepts_and_is_deterministic(load, name, target):
    workspace = load(SYNTAXES[name], name)
    accept(workspace, ("paw", "part-of", "dog"))
    output = exported(workspace, target)
    converted = load(output, target)
    assert output == exported(workspace, target)
    assert converted.concepts.iris(retired=False) == workspace.concepts.iris(retired=False)
    assert set(converted.concepts.all_edges()) == set(workspace.concepts.all_edges())


def test_conversion_names_what_obo_cannot_hold(load, tmp_path):
    workspace = load(PREFIXES + ":A a owl:Class ; rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :A ] .")
    assert "1 rdfs:subClassOf" in workspace.export(tmp_path / "out.obo").warnings[-1]
    with pytest.raises(InputError, match="not SKOS"):
        load(THESAURUS).export(tmp_path / "out.obo")


def test_export_does_not_overwrite_a_source_that_someone_has_edited(zoo):
    for synonym in ("cur", "pooch"):
        accept(zoo, ("dog", "synonym", synonym))
        zoo.export(zoo.source_path)
    edited = zoo.source_path.read_text() + ":Cat a owl:Class .\n"
    zoo.source_path.write_text(edited)
    with pytest.raises(InputError, match="has changed since"):
        zoo.export(zoo.source_path)
    Workspace.import_file(zoo.source_path, zoo.path)
    zoo.export(zoo.source_path)
    assert zoo.source_path.read_text() == edited
