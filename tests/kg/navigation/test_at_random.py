"""The lookups against plain ways to the same answers."""

import json
import random
import threading
from contextlib import suppress
from itertools import product

import networkx as nx
import pytest

from kg import Workspace
from kg.errors import RefusedError
from kg.model.vocabulary import NOTHING
from kg.navigation import relatives
from kg.reasoning.logic import Logic
from tests import random_logic
from tests.random_logic import CLASSES, PART_OF, SOME, THING
from tests.support import accept, edit, real_data


def random_workspace(load, chance, *more):
    formulas = [*(f for _ in range(16) if (f := random_logic.formula(chance))[0] != "ObjectPropertyRange"), *more]
    return load(random_logic.document([*formulas, ("SubClassOf", CLASSES[1], (SOME, PART_OF, CLASSES[0]))]), "a.ofn")


def change_at_random(workspace, chance):
    edges = workspace.concepts.all_edges()
    with suppress(RefusedError):
        if edges and chance.random() < 0.5:
            edit(workspace, "remove_relation", *chance.choice(edges))
        else:
            accept(workspace, (chance.choice(CLASSES), chance.choice(["is-a", "part-of"]), chance.choice(CLASSES)))


@pytest.mark.parametrize("seed", range(8))
def test_relatives_are_the_pairs_that_a_fresh_reasoner_finds(load, seed):
    chance = random.Random(seed)
    workspace = random_workspace(load, chance, *[("SubClassOf", THING, CLASSES[0])] * (seed == 0))
    for _ in range(3):
        change_at_random(workspace, chance)
    closure, delta = workspace._folder.journal.current()
    fresh = Logic.of(closure, delta, workspace.concepts.profile).reasoner
    live = [iri for iri in CLASSES if NOTHING not in fresh.state.of(iri)]
    kinds = {(low, high) for low in live for high in fresh.kinds(low) - {low}}
    parts = {(low, high) for low in live for high in fresh.wholes(fresh.state.of(low))}
    for iri in CLASSES:
        for ontology in (Workspace(workspace.path).ontology, workspace.ontology):  # the first has read nothing yet
            assert {term.iri for term in ontology.descendants(iri)} == {low for low, high in kinds if high == iri}
            assert {term.iri for term in ontology.parts(iri)} == {low for low, high in parts if high == iri}
            assert {term.iri for term in ontology.ancestors(iri)} == {high for low, high in kinds if low == iri}
            assert {term.iri for term in ontology.wholes(iri)} == {high for low, high in parts if low == iri}


@pytest.mark.parametrize("name", ["obo/go-nucleus.obo", "skos/yso-archaeology.ttl"])
def test_relatives_agree_with_the_reasoned_view(load, name):
    path = real_data(f"ontologies/{name}")
    workspace = load(path.read_bytes(), path.name)
    ontology, live = workspace.ontology, set(workspace.concepts.iris(retired=False))
    is_a = "skos:broaderTransitive" if "skos" in name else "rdfs:subClassOf"
    for predicate, up, down in [
        (is_a, ontology.ancestors, ontology.descendants),
        (f"<{workspace.concepts.profile.part_of}>", ontology.wholes, ontology.parts),
    ]:
        rows = json.loads(workspace.query(f"SELECT * {{ ?a {predicate} ?b }}", reasoned=True).body)["results"][
            "bindings"
        ]
        pairs = {pair for row in rows if live.issuperset(pair := (row["a"]["value"], row["b"]["value"]))}
        assert pairs == {(iri, term.iri) for iri in live for term in up(iri) if term.iri in live}
        assert pairs == {(term.iri, iri) for iri in live for term in down(iri) if term.iri in live}
        assert pairs or predicate != is_a


@pytest.mark.parametrize("seed", range(5))
def test_paths_are_unbroken_and_similarity_is_symmetric(load, seed):
    workspace = random_workspace(load, random.Random(seed))
    ontology, graph = workspace.ontology, nx.Graph(edge[::2] for edge in workspace.concepts.all_edges())
    graph.add_nodes_from(CLASSES)
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    for start, end in product(CLASSES[::2], CLASSES):
        direct, shortest = ontology.path(start, end), ontology.path(start, end, any_edge=True)
        assert (len(shortest.edges) if shortest.connected else None) == distances[start].get(end)
        for route in (direct, shortest):
            place = start
            for edge in route.edges:
                [place] = {edge.subject.iri, edge.object.iri} - {place}
            assert (place == end) == route.connected >= shortest.connected
        there, back = ontology.similarity(start, end), ontology.similarity(end, start)
        assert 0 <= there.score == back.score <= 1 and (there.score > 0) == bool(there.ancestor)


def test_a_decision_lands_during_a_long_walk_and_the_answer_has_all_of_it(zoo, monkeypatch):
    def decide_meanwhile(_):
        if zoo.revision == 1:
            curator = threading.Thread(target=accept, args=(zoo, ("sponge", "is-a", "animal")))
            curator.start(), curator.join()
            zoo.inferences(zoo.show("sponge").iri)

    monkeypatch.setattr(relatives, "_TURN_SECONDS", 0)
    monkeypatch.setattr(relatives, "sleep", decide_meanwhile)
    assert [term.label for term in zoo.ontology.descendants("animal")] == ["dog", "mammal", "sponge"]
