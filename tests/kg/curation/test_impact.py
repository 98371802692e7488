import random
from itertools import permutations

import pytest

from kg.curation.changes.additions import AddConcept, AddRelation
from kg.model.change import Change
from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.profile import Profile
from kg.model.proposal import Consequences, Level, Outcome
from kg.reasoning.consequences import consequences
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import edge_of, formula_of
from tests import random_logic
from tests.random_logic import CLASSES, NOTHING, ROLES
from tests.support import EX, accept, propose
from tests.zoo import THESAURUS, ZOO


def short(edges):
    return [" ".join(part.removeprefix(EX) for part in edge) for edge in edges]


def test_a_proposal_shows_what_it_implies_makes_redundant_and_contradicts(zoo):
    rival, _ = propose(zoo, "pet", "is-a", "plant"), propose(zoo, "sponge", "is-a", "plant")
    other = propose(zoo, "mammal", "is-a", "pet")
    found = propose(zoo, "pet", "is-a", "mammal").consequences
    assert (short(found.implied), found.implied_count) == (["Pet is-a Animal"], 1)
    assert (short(found.redundant), found.contradicts) == (["Dog is-a Mammal"], (other.id,))
    assert (rival.verdict.level, rival.consequences) == (Level.CONFLICT, Consequences())


def test_parts_follow_through_kinds_and_transitivity(load):
    workspace = load(ZOO + ":partOf a owl:TransitiveProperty .")
    implied = propose(workspace, "claw", "part-of", "paw").consequences.implied
    assert short(implied) == ["Claw part-of Mammal", "Claw part-of Animal"]
    new = workspace.queue.propose(Change(AddConcept("oak", EX + "Tree", "en")), "tester")
    assert [edge.object for edge in new.consequences.implied] == [EX + "Plant"]


def test_in_a_thesaurus_an_association_contradicts_a_broader_concept(load):
    workspace = load(THESAURUS)
    related, broader = propose(workspace, "Cats", "related-to", "Animals"), propose(workspace, "Cats", "is-a", "Dogs")
    assert (broader.consequences.contradicts, workspace.queue.get(related.id).consequences.contradicts) == ((1,), (2,))


def test_the_count_goes_on_where_the_list_stops(load):
    workspace = load(ZOO + "".join(f":S{number} rdfs:subClassOf :Sponge ." for number in range(40)))
    found = propose(workspace, "sponge", "is-a", "mammal").consequences
    assert (len(found.implied), found.implied_count, short(found.implied)[0]) == (50, 81, "Sponge is-a Animal")


@pytest.mark.parametrize("seed", range(40))
def test_consequences_are_the_difference_between_two_fresh_runs(seed):
    def pairs(formulas):
        (reasoner := Reasoner(ROLES[0])).add(formulas)
        kinds = {Edge(iri, IS_A, kind) for iri in CLASSES for kind in reasoner.kinds(iri)}
        return kinds | {Edge(iri, PART_OF, w) for iri in CLASSES for w in reasoner.wholes(reasoner.state.of(iri))}

    def redundant(formulas):
        edges = {edge: f for f in formulas if (edge := edge_of(f, profile))}
        return {edge for edge, formula in edges.items() if edge in pairs([f for f in formulas if f != formula])}

    rng, profile = random.Random(seed), Profile(part_of=ROLES[0])
    formulas = [f for f in (random_logic.formula(rng) for _ in range(24)) if f[0] != "DisjointClasses"]
    (reasoner := Reasoner(ROLES[0])).add(formulas)
    before = pairs(formulas)
    for _ in range(6):
        edge = Edge(*[(ends := rng.sample(CLASSES, 2))[0], rng.choice([IS_A, PART_OF]), ends[1]])
        after = pairs([*formulas, formula := formula_of(edge, profile)])
        if edge not in before and not any(pair.object == NOTHING for pair in after):
            found = consequences(reasoner, edge, formula, profile)
            assert found.implied_count == len(after - before - {edge})
            assert set(found.implied) <= after - before
            assert set(found.redundant) == redundant([*formulas, formula]) - redundant(formulas)


@pytest.mark.parametrize("seed", range(4))
def test_a_proposal_contradicts_just_those_that_turn_into_conflicts_when_it_is_accepted(load, seed):
    rng = random.Random(seed)
    formulas = [f for f in (random_logic.formula(rng) for _ in range(10)) if "Assertion" not in f[0]]
    workspace = load(random_logic.document([*formulas, ("DisjointClasses", *CLASSES[:4])]), "random.ofn")
    for subject, target in rng.sample(list(permutations(CLASSES, 2)), 40):
        workspace.queue.propose(Change(AddRelation(subject, rng.choice([IS_A, IS_A, PART_OF]), target)), "tester")
    fine = {p.id: p for p in workspace.queue.find() if p.verdict.level is not Level.CONFLICT}
    assert any(proposal.consequences.contradicts for proposal in fine.values())
    for proposal in rng.sample([p for p in fine.values() if p.verdict.level is Level.OK], 8):
        decision = accept(workspace, proposal.claim, confirmed=True)
        assert decision.outcome is Outcome.COMMITTED
        broken = {p.id for p in workspace.queue.with_verdicts(fine) if p.verdict.level is Level.CONFLICT}
        assert set(proposal.consequences.contradicts) == broken
        workspace.undo(decision.revision, "tester")


@pytest.mark.parametrize(
    ("source", "one", "other"),
    [
        (ZOO, ("sponge", "is-a", "mammal"), ("sponge", "is-a", "tree")),
        (ZOO, ("claw", "is-a", "sponge"), ("sponge", "part-of", "claw")),
        (ZOO, ("claw", "part-of", "paw"), ("animal", "part-of", "claw")),
        (ZOO + ":Claw rdfs:subClassOf :Animal .", ("claw", "is-a", "sponge"), ("sponge", "is-a", "tree")),
        (THESAURUS, ("Cats", "related-to", "Animals"), ("Cats", "is-a", "Dogs")),
    ],
    ids=["disjoint", "cycle", "longer cycle", "chain", "thesaurus"],
)
def test_a_large_ontology_finds_rivals_by_their_shape(load, monkeypatch, source, one, other):
    monkeypatch.setattr("kg.curation.proposals.impact.SMALL_ONTOLOGY", 0)
    workspace = load(source)
    propose(workspace, *one), propose(workspace, *other)
    assert [proposal.consequences.contradicts for proposal in workspace.queue.find()] == [(2,), (1,)]
