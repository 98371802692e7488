"""The loop on public ontologies. These read the test data in place, and skip without it."""

import gzip
import random

import pytest
import rdflib

from kg import Workspace
from kg.curation.changes.additions import AddConcept
from kg.documents.document import Document
from kg.formats.closure import Closure
from kg.formats.export import render
from kg.formats.obo.clauses import by_subject
from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Node, instances
from kg.model.change import Change
from kg.model.proposal import Outcome
from learners.learning import learn
from tests.support import (
    accept,
    content,
    difference,
    edit,
    exported,
    propose,
    real_data,
    real_project,
    require_java,
    set_setting,
)


@pytest.fixture
def real(tmp_path):
    def real(name):
        Workspace.import_file(real_data("ontologies/" + name), tmp_path / name / "workspace")
        return Workspace(tmp_path / name / "workspace")

    return real


def test_one_synonym_changes_one_line_of_hpo(real):
    workspace = real("large/hp.obo.gz")
    assert len(workspace.concepts) == 19_484 - 450
    accept(workspace, ("HP:0002138", "synonym", "SAH"))
    lines = exported(workspace, "hp.obo").splitlines(keepends=True)
    [added] = [line for line in lines if line.startswith(b'synonym: "SAH" EXACT []\n')]
    lines.remove(added)
    assert b"".join(lines) == gzip.decompress(workspace.source_path.read_bytes())
    assert accept(workspace, ("Seizure", "is-a", "Focal-onset seizure")).outcome is Outcome.REFUSED


@pytest.mark.parametrize(
    "name",
    [
        *("obo/go-nucleus.obo", "obo/go-nucleus.ofn", "obo/go-nucleus.owl", "obo/go-nucleus.owl.ttl"),
        *("pizza/pizza.fss.owl", "reasoner/whelk-rs/go-extract-asserted.owx", "skos/yso-archaeology.rdf"),
        *("schemaorg/schemaorg-current-https.jsonld", "schemaorg/schemaorg-current-https.nq.gz"),
    ],
)
def test_a_change_to_a_real_file_is_exported_merged_and_undone(real, name):
    workspace, source = real(name), real_data("ontologies/" + name)
    concept, original = workspace.concepts.own_iris()[-1], source.read_bytes()
    assert exported(workspace, source.name) == original
    workspace.undo(accept(workspace, (concept, "synonym", "a new name")).revision, "tester")
    assert exported(workspace, source.name) == original
    revision = accept(workspace, (concept, "synonym", "a new name")).revision
    workspace.export(copy := workspace.path.parent / source.name)
    assert Workspace.import_file(copy, workspace.path).merged == [1]
    workspace.undo(revision, "tester")
    workspace.export(copy)
    assert SourceFile.read(copy).content == SourceFile.read(source).content or name.endswith(".jsonld")
    assert len(SourceFile.read(copy).parsed.triples) == len(SourceFile.read(source).parsed.triples)


@pytest.mark.parametrize("name", ["obo/pato-simple.obo", "obo/envoPolar.obo", "obo/go-nucleus.ofn"])
def test_lines_that_the_owl_api_wrote_are_put_back_where_they_were(name):
    source, rng = SourceFile.read(real_data("ontologies/" + name)), random.Random(name)
    profile, axioms = Closure(source).profile(), source.parsed.axioms
    terms = by_subject(axioms)
    kinds = {v.SUBCLASS_OF, v.EXACT_SYNONYM, v.LABEL, v.OBO_NAMESPACE, v.CREATED_BY, v.CREATION_DATE}
    classes = sorted(iri for iri in instances(axioms, v.CLASS) if any(a.predicate == v.OBO_ID for a in terms[iri]))
    # Whole terms and single lines, of the kinds that a change can hold.
    usual = {a for iri in classes for a in terms[iri] if a.predicate in kinds and not isinstance(a.value, Node)}
    others = {v.TYPE, v.OBO_ID, v.OBO_DEFINITION, v.OIO + "inSubset", v.XREF}
    plain = [
        i for i in classes if all(a in usual or (a.predicate in others and len(a.annotations) < 2) for a in terms[i])
    ]
    whole = set(rng.sample(plain, 10))
    removed = {
        a.statement
        for a in axioms
        if a.subject in whole or (a in usual and a.predicate != v.LABEL and rng.random() < 0.3)
    }
    chosen = tuple(axiom for axiom in axioms if axiom.statement in removed)
    less = render(Closure(source), Delta(removed=chosen), source.syntax, profile, packed=False).data
    assert less.count(b"\n") < source.data.count(b"\n") - 100
    again = render(Closure(SourceFile(source.path, less)), Delta(chosen), source.syntax, profile, packed=False).data
    assert difference(source.data, again) == []


@pytest.mark.parametrize(
    ("obo", "owl", "differing"),
    [
        ("obo/pato-simple.obo", "obo/pato-simple.owl.gz", []),
        ("obo/envoPolar.obo", "obo/envoPolar.owl", ["ENVO_01000005", "ENVO_01000060", "ENVO_01000063"]),
        ("cs-ling/aio.obo", "cs-ling/aio.owl", []),
    ],
)
def test_the_obo_and_the_owl_of_one_release_agree(real, obo, owl, differing):
    def facts(name):
        concepts = real(name).concepts
        live = concepts.iris(retired=False)
        names = {(n.concept, n.text, n.scope) for iri in live for n in concepts.names_of(iri)}
        return {*zip(live), *names, *(edge for edge in concepts.all_edges() if edge.relation in ("is-a", "part-of"))}

    assert sorted({fact[0].removeprefix(v.OBO) for fact in facts(obo) ^ facts(owl)}) == differing


def test_the_plant_ontology_finds_both_its_imports(real):
    workspace = real("imports/po/po.obo")
    assert (workspace.show("NCBITaxon:33090").imported, workspace.show("PO:0000001").imported) == (True, False)
    require_java()
    assert "HermiT checks it" in propose(workspace, "aleurone layer", "part-of", "fruit").verdict.reasons[0]
    decision = accept(workspace, ("aleurone layer", "part-of", "fruit"))
    assert (decision.outcome, workspace.history()[-1].unchecked) == (Outcome.COMMITTED, 0)


def test_ontologies_that_import_each_other_load_once(real):
    assert real("w3c-owl2/consistent001.rdf").concepts.count_imported() == 63


def test_pizza_has_two_unsatisfiable_classes_that_block_nothing_else(real, one_java):
    workspace = real("pizza/pizza.owl")
    report = workspace.check()
    assert [iri.partition("#")[2] for iri in report.unsatisfiable] == ["CheeseyVegetableTopping", "IceCream"]
    assert [reason.count("\n") for reason in report.verdict.reasons[:2]] == [3, 3]
    refusal = accept(workspace, ("Margherita", "hasTopping", "HamTopping"))
    assert (refusal.outcome, "“Margherita” has Topping only (" in refusal.reasons[0]) == (Outcome.REFUSED, True)
    assert accept(workspace, ("HamTopping", "hasSpiciness", "Mild")).outcome is Outcome.COMMITTED
    assert accept(workspace, ("Margherita", "is-a", "CheeseyPizza")).outcome is Outcome.COMMITTED


@pytest.fixture(scope="module")
def taught_yso(tmp_path_factory):
    Workspace.import_file(real_data("ontologies/skos/yso-archaeology.ttl"), folder := tmp_path_factory.mktemp("yso"))
    workspace = Workspace(folder)
    learn(workspace, workspace.library.add_documents([Document("note", "The dolmen is a kind of grave.")]).digests)
    return workspace


@pytest.mark.parametrize("name", ["yso-archaeology.ttl", "yso-archaeology.rdf"])
def test_a_change_to_yso_is_written_as_skos(real, taught_yso, tmp_path, name):
    workspace = real("skos/" + name)
    assert content(workspace) == content(taught_yso)  # so the learners would propose the same
    accept(workspace, next(p.claim for p in taught_yso.queue.find() if p.claim.text == "dolmen"))
    workspace.export(tmp_path / name)
    added = rdflib.Graph().parse(tmp_path / name) - rdflib.Graph().parse(workspace.source_path)
    concept = rdflib.URIRef(workspace.show("dolmen").iri)
    assert (concept, rdflib.RDF.type, rdflib.SKOS.Concept) in added
    assert (concept, rdflib.SKOS.prefLabel, rdflib.Literal("dolmen", "en")) in added
    assert (concept, rdflib.SKOS.broader, rdflib.URIRef(workspace.show("graves").iri)) in added


@pytest.mark.parametrize(
    ("project", "owner", "parent", "numbers"),
    [
        ("cl", "Aleix Puig", "fibroblast", range(4033001, 4040000)),
        ("pato", "Chris Mungall", "shape", range(15001, 20000)),
        ("maxo", "Leigh Carmody", "surgical procedure", range(1202, 10001)),
    ],
)
def test_a_new_concept_of_a_real_project_gets_its_owners_id_and_is_all_of_the_diff(
    tmp_path, project, owner, parent, numbers
):
    Workspace.import_file(file := real_project(project, tmp_path), tmp_path / "workspace")
    set_setting(workspace := Workspace(tmp_path / "workspace"), "curation", id_owner=owner)
    workspace.editing.make(Change(AddConcept("new thing", workspace.show(parent).iri, "en")), workspace.local_user)
    before, (prefix, number) = file.read_text("utf-8"), workspace.show("new thing").curie.split(":")
    assert (prefix, len(number), int(number) in numbers) == (project.upper(), 7, True)
    lines = [line for line in difference(before, workspace.export(file).data) if line not in ("+", "+[Term]")]
    own = ("+name: new thing", "+is_a: ", "+creation_date: ")
    assert 3 < len(lines) < 7 and all(line[0] == "+" and (number in line or line.startswith(own)) for line in lines)


def test_being_part_of_ones_own_kind_is_no_cycle_and_empties_no_tree(real):
    workspace = real("obo/go-nucleus.ofn")
    label = workspace.concepts.label
    assert [fault.reason for fault in workspace.check().faults if fault.check == "cycle"] == []
    for inferred in (False, True):
        tree = workspace.tree("part-of", inferred=inferred)
        assert "continuant" not in map(label, tree.page(None, 100)[0])
        assert len(tree.way_to(workspace.show("nuclear envelope").iri)) > 1
        assert "nuclear envelope" in map(label, tree.page(workspace.show("nucleus").iri, 100)[0])


def test_names_are_tagged_in_the_language_that_the_settings_choose(real):
    set_setting(workspace := real("skos/yso-archaeology.ttl"), "ontology", language="fi")
    one, other = [iri for iri in workspace.concepts.own_iris() if not workspace.concepts.hierarchy.size(iri)][-2:]
    merged = workspace.concepts.label(other)
    accept(workspace, (one, "synonym", "uusi nimi")), edit(workspace, "merge", other, one)
    tags = {name.language for name in workspace.concepts.names_of(one) if name.text in ("uusi nimi", merged)}
    assert (tags, b'"uusi nimi"@fi' in exported(workspace, "yso.ttl")) == ({"fi"}, True)
