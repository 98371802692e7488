"""The reasoned view."""

import json
import random
import shutil
from itertools import islice, product

import pytest

from kg import Workspace
from kg.model.axioms import Delta
from kg.model.vocabulary import SUBCLASS_OF
from kg.reasoning.el.explaining import follows
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.entailments import Entailments
from kg.reasoning.state import Current
from kg.storage.derived.store import GraphStore
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Entry, EntryKind
from tests import random_logic
from tests.random_edits import SOURCES, edit_at_random
from tests.support import EX, OBO, accept, ask, copy_folder, edit, graph, import_again, real_data
from tests.zoo import THESAURUS, ZOO, ZOO_WITH_DIETS

PLANTS = (
    ZOO
    + """
:partOf a owl:TransitiveProperty ; rdfs:subPropertyOf :overlaps .
:overlaps a owl:ObjectProperty .
:Flower a owl:Class ; rdfs:subClassOf :Organ . :Organ a owl:Class . :Rose a owl:Class ; rdfs:subClassOf :Flower .
:Stamen a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Flower ] .
:Anther a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Stamen ] .
:LongAnther a owl:Class ; rdfs:subClassOf :Anther .
:Hip a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Rose ] .
:FlowerPart a owl:Class ;
    owl:equivalentClass [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Flower ] .
:Triffid a owl:Class ; rdfs:subClassOf :Tree, :Mammal, :Stamen .
"""
)


def column(workspace, pattern, reasoned=True):
    rows = json.loads(workspace.query(f"SELECT ?x {{ {pattern} }}", reasoned=reasoned).body)["results"]["bindings"]
    return sorted(row["x"]["value"].removeprefix(EX) for row in rows if row["x"]["type"] == "uri")


def made_anew(workspace):
    """The view of a copy that has to work it all out."""
    copy = workspace.path.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    copy_folder(workspace.path, copy, ignore=shutil.ignore_patterns("derived"))
    return graph(Workspace(copy), reasoned=True)


@pytest.fixture
def no_second_build(monkeypatch):
    built, build = set(), GraphStore.rebuild_on

    def once(store, base, *rest):
        assert base.origin not in built
        built.add(base.origin)
        build(store, base, *rest)

    monkeypatch.setattr(GraphStore, "rebuild_on", once)


def test_all_parts_of_a_flower_are_one_pattern_and_each_counts_once(load):
    plants, parts = load(PLANTS), ["Anther", "FlowerPart", "Hip", "LongAnther", "Stamen"]
    assert column(plants, "?x :partOf :Flower") == column(plants, "?x :overlaps :Organ") == parts
    assert column(plants, ":LongAnther rdfs:subClassOf ?x") == ["Anther", "FlowerPart"]
    assert column(plants, ":Dog rdfs:subClassOf ?x") == ["Animal", "Mammal", "Pet"]
    assert column(plants, ":Triffid rdfs:subClassOf|:partOf ?x") == ["Mammal", "Stamen", "Tree"]  # as stated
    assert not ask(plants, "{ ?x rdfs:subClassOf ?x } UNION { ?x ?p owl:Thing }", reasoned=True)


def test_inferences_cannot_be_reached_from_the_asserted_view(load):
    plants = load(PLANTS)
    before = graph(plants)
    assert (set(graph(plants, reasoned=True)) > {line for line in before if "_:" not in line}, graph(plants)) == (
        True,
        before,
    )
    assert not any(ask(plants, "GRAPH ?g { ?s ?p ?o }", reasoned=reasoned) for reasoned in (False, True))


def test_a_thesaurus_gets_broader_transitive(load):
    thesaurus = load(THESAURUS)
    accept(thesaurus, ("Cats", "is-a", "Dogs"))
    assert column(thesaurus, ":c03 skos:broaderTransitive ?x") == ["c01", "c02"]
    assert not ask(thesaurus, "?s rdfs:subClassOf ?o", reasoned=True)


def test_a_triple_stays_while_it_is_stated_or_inferred(zoo, no_second_build):
    def stated_and_inferred():
        return [ask(zoo, ":Dog rdfs:subClassOf :Animal", reasoned=reasoned) for reasoned in (False, True)]

    assert stated_and_inferred() == [False, True]
    revision = accept(zoo, ("dog", "is-a", "animal")).revision
    assert stated_and_inferred() == [True, True]
    zoo.undo(revision, "tester")
    assert stated_and_inferred() == [False, True]
    edit(zoo, "remove_relation", "mammal", "is-a", "animal")
    assert stated_and_inferred() == [False, False]


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.ofn", "thesaurus.ttl"])
def test_it_follows_edits_and_undos(load, name, no_second_build):
    workspace, chance = load(SOURCES[name], name), random.Random(name)
    for start in range(0, 16, 4):
        graph(workspace, reasoned=True)
        edit_at_random(workspace, chance, range(start, start + 4), undoing=0.2)
    assert workspace.revision > 4 and graph(workspace, reasoned=True) == made_anew(workspace)


@pytest.mark.parametrize("seed", range(2))
def test_it_follows_any_axioms_that_come_and_go(load, seed, no_second_build):
    """They go straight into the journal, as the gate would stop the interesting ones."""

    def is_about_classes(formula):  # with individuals, a change to a property makes the view anew
        return not any(repr(one) in repr(formula) for one in random_logic.INDIVIDUALS)

    rng = random.Random(seed)
    formulas = iter(lambda: random_logic.formula(rng), None)
    workspace = load(random_logic.document(list(islice(filter(is_about_classes, formulas), 30))), "random.ofn")
    folder = Folder(workspace.path)
    state = Current(folder).state
    logical = (axiom for axiom in folder.journal.current()[0].source.parsed.axioms if state.formulas([axiom]))
    present = dict.fromkeys((axiom for axiom in logical if isinstance(axiom.subject, str)), True)
    for _ in range(5):
        graph(workspace, reasoned=True)
        for axiom in rng.choices(list(present), k=4):
            delta = Delta((axiom,), is_exact=True)
            folder.journal.record(Entry(EntryKind.COMMIT, "tester", "", delta.inverse if present[axiom] else delta))
            present[axiom] ^= True
        assert graph(workspace, reasoned=True) == made_anew(workspace)


@pytest.mark.parametrize("seed", range(40))
def test_the_pairs_are_those_that_follow_one_by_one(seed):
    rng, reasoner = random.Random(seed), Reasoner(random_logic.PART_OF)
    reasoner.add([random_logic.formula(rng) for _ in range(18)])
    classes = [iri for iri in random_logic.CLASSES if not reasoner.entails(iri, random_logic.NOTHING)]
    listed = {(a, p, b) for a in random_logic.CLASSES for p, ends in Entailments(reasoner).of(a).items() for b in ends}
    pairs = list(product(classes, classes))
    expected = {(a, SUBCLASS_OF, b) for a, b in pairs if a != b and reasoner.entails(a, b)}
    for (a, b), role in product(pairs, random_logic.ROLES):
        if follows(reasoner, ("SubClassOf", a, (random_logic.SOME, role, b))):
            expected.add((a, role, b))
    assert listed == expected


def test_it_is_made_again_after_an_import_and_after_a_restore(zoo):
    import_again(zoo, ZOO + ":Pet rdfs:subClassOf :Sponge .")
    copy_folder(zoo.path, backup := zoo.path.with_name("backup"), ignore=shutil.ignore_patterns("derived"))
    accept(zoo, ("claw", "is-a", "dog"))
    assert "Sponge" in column(zoo, ":Claw rdfs:subClassOf ?x")
    copy_folder(zoo.cache, backup / "derived")
    restored = Workspace(backup)
    accept(restored, ("claw", "is-a", "tree"))
    assert (restored.revision, column(restored, ":Claw rdfs:subClassOf ?x")) == (zoo.revision, ["Plant", "Tree"])


def test_axioms_outside_el_are_counted_as_they_come_and_go(load):
    zoo = load(ZOO_WITH_DIETS)
    assert zoo.sparql.reasoned.count_outside_el() == 1
    zoo.update("DELETE WHERE { :Sheep rdfs:subClassOf ?diet }", "tester")
    assert zoo.sparql.reasoned.count_outside_el() == 0


def test_the_parts_of_a_flower_in_the_plant_ontology(tmp_path):
    Workspace.import_file(real_data("ontologies/imports/po/po.obo"), tmp_path)
    po = Workspace(tmp_path)
    parts = column(po, "?x obo:BFO_0000050 obo:PO_0009046")
    below = po.concepts.hierarchy.below(OBO + "PO_0009046", ["is-a", "part-of"])
    kinds = po.concepts.hierarchy.below(OBO + "PO_0009046", ["is-a"])
    assert len(parts) == len(set(parts)) and set(parts) >= below - kinds
    assert {"anther", "petal epidermis"} <= set(map(po.concepts.label, parts)) and OBO + "PO_0025034" not in parts
