import random

import pytest

from kg import Workspace
from kg.model.concept import IS_A, PART_OF
from kg.reasoning.taxonomy import Taxonomy
from tests import random_logic
from tests.random_logic import CLASSES
from tests.support import EX, accept, edit, set_setting
from tests.zoo import ZOO


def labels(workspace, iris):
    return list(map(workspace.concepts.label, iris))


@pytest.mark.parametrize("seed", range(12))
def test_inferred_children_are_those_that_have_the_parent(load, seed):
    chance = random.Random(seed)
    formulas = [f for f in (random_logic.formula(chance) for _ in range(16)) if "Assertion" not in f[0]]
    workspace = load(random_logic.document(formulas), "random.ofn")
    set_setting(workspace, "ontology", part_of=random_logic.ROLES[0])
    with workspace._current.state.logic() as logic:
        trees = {relation: Taxonomy(logic.reasoner, relation) for relation in (IS_A, PART_OF)}
        parents = {(relation, iri): tree.parents(iri) for relation, tree in trees.items() for iri in CLASSES}
    for relation, iri in parents:
        with Workspace(workspace.path)._current.state.logic() as logic:  # which has read nothing yet
            children = sorted(Taxonomy(logic.reasoner, relation).children(iri))
        assert children == sorted(other for other in CLASSES if iri in parents[relation, other])


def test_the_inferred_tree_leaves_out_redundant_edges_and_follows_changes(zoo):
    accept(zoo, ("dog", "is-a", "animal")), accept(zoo, ("claw", "is-a", "paw"))
    assert labels(zoo, zoo.tree().page(EX + "Animal", 10)[0]) == ["dog", "mammal"]
    assert labels(zoo, zoo.tree(inferred=True).page(EX + "Animal", 10)[0]) == ["mammal"]
    parts = zoo.tree(PART_OF, inferred=True)
    nodes = parts.nodes(EX + "Mammal", parts.page(EX + "Mammal", 10)[0])
    assert [(node.label, node.is_inferred) for node in nodes] == [("claw", True), ("paw", False)]
    assert labels(zoo, parts.way_to(EX + "Claw")) == ["mammal", "claw"]
    assert (zoo.inferences(EX + "Claw").edges, parts.way_to(EX + "Tree")) == (
        [(EX + "Claw", PART_OF, EX + "Mammal")],
        [],
    )


def test_a_cycle_has_a_root_until_it_is_broken(load):
    workspace = load(ZOO + ":Chick rdfs:subClassOf :Hen . :Hen rdfs:subClassOf :Egg . :Egg rdfs:subClassOf :Hen .")
    way = labels(workspace, workspace.tree().way_to(EX + "Chick"))
    assert way in (["Egg", "Hen", "Chick"], ["Hen", "Chick"])
    edit(workspace, "remove_relation", "Hen", "is-a", "Egg")
    assert {"Chick", "Egg", "Hen"} & {*labels(workspace, workspace.concepts.hierarchy.roots())} == {"Hen"}
