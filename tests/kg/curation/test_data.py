"""Instance data: loading, changing and checking it, beside the ontology."""

import gzip
import json
import shutil
from pathlib import Path

import pyoxigraph
import pytest
from pyoxigraph import RdfFormat

from kg import Workspace
from kg.errors import FileError, InputError, NotFoundError, RefusedError
from kg.operations.verification import verify
from tests.plant import GRAPH, PLANT, READINGS, with_data
from tests.support import EX, accept, ask, exported, graph, import_again, lines, propose, set_setting
from tests.zoo import PREFIXES

SHAPES = """@prefix sh: <http://www.w3.org/ns/shacl#> .
:BoilerShape a sh:NodeShape ; sh:targetClass :Device ;
    sh:property [ sh:path :pressure ; sh:datatype xsd:int ; sh:minCount 1 ; sh:message "It needs a pressure" ],
        [ sh:path rdfs:comment ; sh:minCount 1 ; sh:severity sh:Warning ] .
"""


@pytest.fixture
def plant(load):
    with_data(workspace := load(PLANT))
    return workspace


def faults(workspace, check):
    return [fault.reason for fault in workspace.check().faults if fault.check == check]


def test_it_is_in_both_views_and_never_in_the_export(plant):
    for reasoned in (False, True):
        assert ask(plant, f":b7 a :Boiler . GRAPH <{GRAPH}> {{ :bay :holds [] }}", reasoned=reasoned)
    inferred = ":b7 a :Device, :Indoor ; :within :north . :north :holds :b7, [ a :Indoor ; :pressure 2.5 ] ; a :Place"
    assert (ask(plant, inferred, reasoned=True), ask(plant, ":b7 a :Device")) == (True, False)
    assert exported(plant, "out.ttl") == PLANT.encode()
    assert [(one.iri, one.kind) for one in plant.lookup("b 7")] == [(EX + "b7", "individual")]
    assert plant.ontology.instances("indoor device").total == 2
    assert plant.show("B-7").axioms == ["Types: boiler"]


@pytest.mark.parametrize("form", [RdfFormat.RDF_XML, RdfFormat.JSON_LD, RdfFormat.N_TRIPLES, RdfFormat.N_QUADS])
def test_every_syntax_gives_the_same(plant, form):
    before = graph(plant, reasoned=True)
    content = pyoxigraph.serialize(pyoxigraph.parse(READINGS, RdfFormat.TURTLE), format=form)

    assert with_data(plant, gzip.compress(content), name=f"d.{form.file_extension}.gz").triples == 7
    assert graph(plant, reasoned=True) == before


def test_loading_replaces_and_each_step_can_be_undone(plant):
    first = graph(plant, reasoned=True)
    assert with_data(plant).revision == plant.history()[-1].revision == 2  # the same again is no change
    replaced = with_data(plant, PREFIXES + ":b8 a :Boiler .")
    second = graph(plant, reasoned=True)
    assert (replaced.added, replaced.removed, plant.lookup("B-7"), plant.revision) == (1, 7, [], 1)

    dropped = plant.data.drop(GRAPH, "ada")
    assert plant.data.graphs() == [] and not ask(plant, "GRAPH ?g { }") and not ask(plant, ":b8 ?p ?o", reasoned=True)
    plant.undo(dropped.revision, "ada")
    assert graph(plant, reasoned=True) == second
    plant.undo(replaced.revision, "ada")
    assert graph(plant, reasoned=True) == first
    with pytest.raises(RefusedError, match="already undone"):
        plant.undo(replaced.revision, "ada")


def test_a_triple_stays_while_the_ontology_or_any_graph_has_it(plant):
    shared = ':north rdfs:label "North hall"@en . :b7 a :Boiler .'
    with_data(plant, PREFIXES + shared, "urn:other")
    plant.update('DELETE DATA { :north rdfs:label "North hall"@en }', "ada")
    plant.data.drop(GRAPH, "ada")
    assert ask(plant, shared) and ask(plant, f"GRAPH <urn:other> {{ {shared} }} :b7 a :Device", reasoned=True)

    plant.update('INSERT DATA { :north rdfs:label "North hall"@en }', "ada")
    plant.update("DROP GRAPH <urn:other>", "ada")
    for reasoned in (False, True):
        assert ask(plant, ':north rdfs:label "North hall"@en FILTER NOT EXISTS { :b7 ?p ?o }', reasoned=reasoned)


def test_an_update_names_the_graph_of_what_it_changes(plant):
    with pytest.raises(RefusedError, match=f"instance data. Name its graph, <{GRAPH}>"):
        plant.update("DELETE { ?s :pressure ?o } INSERT { ?s :pressure 9 } WHERE { ?s :pressure ?o }", "ada")
    updated = plant.update("DELETE { GRAPH ?g { ?s :pressure ?o } } WHERE { GRAPH ?g { ?s :pressure ?o } }", "ada")

    assert (updated.triples_removed, updated.removed, ask(plant, "?s :pressure ?o", reasoned=True)) == (2, 0, False)
    assert plant.ontology.instances("device").total == 1
    plant.undo(updated.revision, "ada")
    assert "04" in {spelt.value for spelt in plant.state.folder.data.read(GRAPH).values() if spelt}


def test_a_refused_update_changes_no_data(plant):
    with pytest.raises(RefusedError, match="unsatisfiable"):
        plant.update("INSERT DATA { :Boiler rdfs:subClassOf :Hall . GRAPH <urn:g> { :b9 a :Boiler } }", "ada")
    assert [one.graph for one in plant.data.graphs()] == [GRAPH]


def test_it_outlives_a_backup_a_rebuild_and_a_newer_ontology(plant, cli):
    before = graph(plant, reasoned=True)
    assert json.loads(cli("backup", "b.zip", "-w", plant.path, "--json").stdout)["revision"] == 2
    cli("restore", "b.zip")
    assert graph(Workspace("workspace"), reasoned=True) == before
    shutil.rmtree("workspace/derived")
    assert "B-7  [individual]" in cli("lookup", "B-7").stdout and verify(Path("workspace"), rebuild=True).is_sound

    import_again(plant, PLANT + ":Boiler rdfs:subClassOf :Asset .")
    assert ask(plant, ":b7 a :Asset", reasoned=True)


def test_a_contradiction_is_explained_with_no_more_than_it_takes(plant):
    result = with_data(plant, PREFIXES + ":north :holds :b7 ; :pressure 1 .", "urn:other")

    assert lines(result.warnings) == lines(faults(plant, "data"))
    assert lines(result.warnings) == [
        "“North hall” (:north) contradicts the ontology:",
        '“North hall” pressure "1".',
        "Whatever pressure something is a kind of “device”.",
        "“North hall” is an instance of “hall”.",
        "“hall” is a kind of “place”.",
        "“place” and “device” are disjoint.",
    ]


def test_hermit_finds_what_lies_beyond_the_view(plant, one_java):
    assert faults(plant, "data") == []
    with_data(plant, PREFIXES + ":b7 :pressure 5 .", "urn:other")

    [reason] = faults(plant, "data")
    assert "“pressure” is functional" in reason and '“B-7” pressure "5"' in reason


def test_a_proposal_shows_what_it_would_retype_or_break(plant, one_java):
    with_data(plant, PREFIXES + ":yard a :Asset, :Place .", "urn:other")
    before = graph(plant, reasoned=True)
    retyping, breaking = (
        plant.queue.get(propose(plant, one, "is-a", other).id).as_json()["consequences"]["individuals"]
        for one, other in (("boiler", "asset"), ("asset", "device"))
    )

    assert (retyping["retyped"], retyping["broken"]) == ([{"iri": EX + "b7", "gained": [EX + "Asset"], "lost": []}], [])
    assert breaking["broken"] == [EX + "yard"] and "“asset” is a kind of “device” (this change)." in breaking["reason"]
    assert graph(plant, reasoned=True) == before
    decision = accept(plant, ("asset", "is-a", "device"))
    assert decision.outcome == "committed" and "“yard” would contradict the ontology:" in lines(decision.reasons)


@pytest.mark.parametrize("place", ["ontology", "settings"])
def test_shapes_see_the_data_as_it_is_spelt(load, place, one_java):
    workspace = load(PLANT + SHAPES * (place == "ontology"))
    if place == "settings":
        workspace.source_path.with_name("shapes.ttl").write_text(PREFIXES + SHAPES)
        set_setting(workspace, "checks", shapes=["shape*.ttl"])
    with_data(workspace, READINGS + ":b8 a :Boiler .")

    assert faults(workspace, "shacl") == ["A shape does not fit :b8, at “pressure”: It needs a pressure."]
    assert len(faults(workspace, "shacl-warning")) == 2


def test_rdfs_properties_give_types_and_links(load):
    said = ":Person a rdfs:Class . :Team a rdfs:Class . :leads rdfs:subPropertyOf :in ."
    said += ":in rdfs:domain :Person ; rdfs:range :Team ."
    with_data(workspace := load(PREFIXES + said), PREFIXES + ":ada :leads :core .")

    assert ask(workspace, ":ada a :Person ; :in [ a :Team ]", reasoned=True)


def test_bad_input_is_refused_and_changes_nothing(plant):
    for error, message, content, name, target in [
        (FileError, "line 7: not valid Turtle", READINGS[:-9], "d.ttl", GRAPH),
        (FileError, "comes as RDF", "id,label\n1,a\n", "d.csv", GRAPH),
        (FileError, "no statements", PREFIXES, "d.ttl", GRAPH),
        (InputError, "whole IRI", READINGS, "d.ttl", "my graph"),
        (RefusedError, "names the ontology", READINGS, "d.ttl", "https://example.org/zoo"),
    ]:
        with pytest.raises(error, match=message):
            with_data(plant, content, target, name)
    with pytest.raises(NotFoundError):
        plant.data.drop("urn:none", "ada")
    assert [(one.graph, one.triples, one.revision) for one in plant.data.graphs()] == [(GRAPH, 7, 2)]


def test_the_commands(plant, cli):
    Path("more data.trig").write_text(PREFIXES + ":b8 a :Boiler . <urn:g> { :b9 a :Boiler ; :within :bay }")

    def run(*words):
        return json.loads(cli("data", *words, "-w", plant.path, "--json").stdout)

    assert run("load", "more data.trig").items() >= {"graph": "urn:g", "triples": 3}.items()
    assert run("drop", f"<{GRAPH}>")["removed"] == 7
    assert [(one["graph"], one["triples"]) for one in run("list")] == [
        ("urn:g", 2),
        ("urn:ontograft:data:more%20data.trig", 1),
    ]


def test_data_whose_class_is_retired_or_unknown_is_named(plant):
    decision = plant.editing.make(plant.editing.merge("boiler", "asset"), "me")
    assert any("keeps 1 instance in the data" in reason for reason in decision.reasons)

    warnings = with_data(plant, READINGS + ":b8 a :Bioler, <https://schema.org/Thing> .").warnings
    expected = [":Bioler is not in the ontology", "(:Boiler) is retired"]
    for said in (warnings, faults(plant, "data-class")):
        assert len(said) == 2 and all(part in one for part, one in zip(expected, said, strict=True))


@pytest.mark.parametrize("verb", ["MOVE", "COPY", "ADD"])
def test_a_graph_that_does_not_exist_replaces_none(plant, verb):
    before = plant.data.graphs()
    with pytest.raises(RefusedError, match="There is no graph called urn:typo"):
        plant.update(f"{verb} <urn:typo> TO <{GRAPH}>", "me")
    plant.update(f"{verb} SILENT <urn:typo> TO <{GRAPH}>", "me")
    assert plant.data.graphs() == before


def test_a_new_concept_takes_no_individuals_iri(plant):
    with_data(plant, PREFIXES + ":Heater a :Device .")
    plant.editing.make(plant.editing.add("heater", parents=["device"]), "me")
    assert plant.concepts.resolve("heater") == EX + "Heater2"


def test_a_newer_file_drops_the_triples_outside_its_graphs(plant):
    with_data(plant, PREFIXES + ":a a :Hall . <urn:g> { :b a :Hall }", None, "halls.trig")
    with_data(plant, PREFIXES + "<urn:g> { :b a :Hall }", None, "halls.trig")
    assert [one.graph for one in plant.data.graphs()] == [GRAPH, "urn:g"]


def test_only_new_contradictions_are_warned_of(plant):
    assert len(with_data(plant, PREFIXES + ":x a :Boiler, :Hall .", "urn:bad").warnings) == 1
    assert not with_data(plant, PREFIXES + ":y a :Boiler .", "urn:good").warnings


def test_data_renames_no_concept_and_shows_its_blank_nodes(plant):
    with_data(plant, READINGS + ':Boiler rdfs:label "kettle" .')
    assert not plant.lookup("kettle")
    assert "[pressure: 2.5]" in [one["value"] for one in plant.show(":bay").annotations]
