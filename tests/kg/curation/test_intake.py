import random
from collections import Counter

import numpy as np
import pytest

from kg.curation.changes.additions import AddSynonym
from kg.errors import AlreadyDecidedError, InputError
from kg.model.change import Change, Kind
from kg.model.concept import Edge
from kg.model.proposal import Status
from tests.claims import concept, relation, synonym
from tests.support import EX, accept, found, quotes, sentences
from tests.zoo import THESAURUS


def test_what_is_stated_entailed_or_impossible_is_left_out(zoo):
    useless = [
        relation("Dog", "is-a", "Mammal"),
        relation("Dog", "is-a", "Animal"),
        relation("Paw", "part-of", "Animal"),
    ]
    useless += [synonym("Dog", "Hound"), concept("Animal", "mammal"), concept("Beast"), synonym("Unicorn")]
    assert zoo.queue.submit(map(found, [*useless, relation("Claw", "part-of", "Paw")])) == {Kind.RELATION: 1}
    assert sentences(zoo) == ["“claw” is part of “paw”"]


def test_entailment_follows_the_ontology(zoo, load):
    meal = Edge(EX + "Dog", EX + "eats", EX + "Plant")
    assert not zoo.queue.is_entailed(meal)
    accept(zoo, ("mammal", "eats", "tree"))
    assert zoo.queue.is_entailed(meal)
    assert not zoo.queue.is_entailed(Edge(EX + "Animal", "is-a", EX + "Dog"))

    thesaurus = load(THESAURUS)
    for claim in (("Cats", "part-of", "Dogs"), ("Dogs", "part-of", "Animals")):
        accept(thesaurus, claim)
    edges = [("c03", "part-of", "c01"), ("c01", "related-to", "c04"), ("c02", "related-to", "c04")]
    assert [thesaurus.queue.is_entailed(Edge(EX + s, r, EX + o)) for s, r, o in edges] == [True, True, False]


def test_the_same_reading_keeps_its_id_and_takes_the_new_figures(zoo):
    first, second = quotes(zoo, "One pug.", "Two pugs.", page=3)
    zoo.queue.submit([found(concept("Dog"), 0.9, concept("Pet"), evidence=[first], wholes=((EX + "Pet", 0.5),))])
    again = found(concept("Dog", "Pug"), np.float32(0.25), evidence=[first, second], learner="re-ddbn")
    assert not zoo.queue.submit([again], least_confidence=0.3)
    [proposal] = zoo.queue.find()
    assert (proposal.id, proposal.confidence, proposal.learner) == (1, 0.25, "re-ddbn")
    assert (proposal.alternatives, proposal.wholes, proposal.evidence) == ((), (), [first, second])


def test_a_weak_finding_makes_no_proposal(zoo):
    assert not zoo.queue.submit([found(concept("Dog"), 0.2)], least_confidence=0.3)
    assert zoo.queue.find() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (concept("Dog"), concept("Pet")),
        (concept("Dog"), synonym("Dog")),
        (synonym("Dog"), synonym("Pet", "Pug")),
        (relation("Dog", "related-to", "Tree"), relation("Dog", "eats", "Tree")),
        (relation("Pet", "is-a", "Sponge"), relation("Sponge", "is-a", "Pet")),
    ],
)
def test_another_reading_is_another_proposal_so_the_old_id_accepts_nothing(zoo, before, after):
    old, new = quotes(zoo, "Old.", "New.")
    zoo.queue.submit([found(before, 0.9, evidence=[old])])
    assert not zoo.queue.submit([found(after, 0.1, evidence=[new])], least_confidence=0.3)
    [proposal] = zoo.queue.find()
    assert (proposal.id, proposal.claim, proposal.evidence) == (2, after, [new, old])
    with pytest.raises(AlreadyDecidedError, match="as proposal 2"):
        zoo.decisions.accept([1], "tester")
    assert zoo.revision == 1


def test_the_most_confident_reading_of_a_batch_wins(zoo):
    readings = [found(concept("Dog"), 0.4), found(synonym("Dog"), 0.7), found(concept("Pet"), 0.5)]
    assert zoo.queue.submit(readings) == {Kind.SYNONYM: 1}
    assert (sentences(zoo), sentences(zoo, Status.ARCHIVED)) == (["“dog” is also called “pug”"], [])


def test_ten_quotes_are_kept_through_a_new_reading(zoo):
    evidence = quotes(zoo, *(f"Pug {number}." for number in range(15)))
    zoo.queue.submit([found(concept("Dog"), evidence=evidence[:12])])
    assert zoo.queue.get(1).evidence == evidence[:10]
    zoo.queue.submit([found(concept("Pet"), evidence=evidence[12:])])
    assert zoo.queue.get(2).evidence == evidence[12:] + evidence[:7]


def test_evidence_has_its_page_and_title(zoo):
    zoo.queue.submit([found(concept("Dog"), evidence=quotes(zoo, "Pugs snore.", page=7))])
    zoo._folder.database.execute("UPDATE documents SET title = 'On dogs'")
    proposal = zoo.queue.get(1)
    assert proposal.as_json()["evidence"][0].items() >= {"page": 7, "title": "On dogs"}.items()
    assert proposal.evidence[0].source == "On dogs, Pug.txt, p. 7"


@pytest.mark.parametrize("learnt_first", [False, True])
def test_a_curators_proposal_only_gains_evidence(zoo, learnt_first):
    zoo.queue.submit([found(concept("Dog"))] * learnt_first)
    own = zoo.queue.propose(concept("Dog"), "ada")
    evidence = quotes(zoo, "Pugs snore.")
    zoo.queue.submit([found(concept("Pet"), 0.2, evidence=evidence)])
    [kept] = zoo.queue.find()
    assert (kept.id, kept.claim, kept.confidence, kept.learner) == (own.id, concept("Dog"), 1, "curator:ada")
    assert kept.evidence == evidence


@pytest.mark.parametrize("decide", ["reject", "begin_accepting", "accept"])
def test_a_decided_term_returns_in_no_reading(zoo, decide):
    zoo.queue.submit([found(concept("Dog"))])
    getattr(zoo.decisions, decide)([1], "tester")
    assert not zoo.queue.submit(map(found, [concept("Tree"), synonym("Pet", "PUG")]))
    assert zoo.queue.submit([found(Change(AddSynonym(EX + "Pet", "pug", "de")))])
    assert zoo.queue.rejected() == [concept("Dog")] * (decide == "reject")


def test_a_rejected_association_returns_under_no_property(zoo):
    zoo.queue.submit([found(relation("Pet", "related-to", "Sponge"))])
    zoo.decisions.reject([1], "tester")
    assert not zoo.queue.submit(map(found, [relation("Pet", "eats", "Sponge"), relation("Sponge", "eats", "Pet")]))
    assert zoo.queue.submit([found(relation("Sponge", "is-a", "Pet"), 0.5, relation("Pet", "eats", "Sponge"))])
    assert zoo.queue.get(2).alternatives == ()


def test_an_undone_proposal_keeps_its_reading_so_that_it_can_be_redone(zoo):
    zoo.queue.submit([found(concept("Dog"))])
    undo = zoo.undo(zoo.decisions.accept([1], "tester")[0].revision, "tester")
    assert not zoo.queue.submit([found(synonym("Pet"), 0.9)])
    zoo.undo(undo.revision, "tester")
    assert (zoo.show("pug").parents, zoo.queue.find()) == ([EX + "Dog"], [])


@pytest.mark.parametrize(
    "details", [{"confidence": 1.5}, {"confidence": float("nan")}, {"signals": {"a": float("inf")}}]
)
def test_bad_numbers_are_refused_with_the_whole_batch(zoo, details):
    with pytest.raises(InputError, match="pug"):
        zoo.queue.submit([found(concept("Dog", "collie")), found(concept("Dog"), **details)])
    assert zoo.queue.find() == []


@pytest.mark.parametrize("seed", range(4))
def test_in_any_history_an_id_keeps_its_reading_and_a_topic_has_one_proposal(zoo, seed):
    chance, names = random.Random(seed), ["Dog", "Pet", "Sponge", "Tree"]
    read, turned_down = {}, set()

    def readings():
        if chance.random() < 0.5:
            text = f"term {chance.randrange(8)}"
            return [chance.choice([concept, synonym])(name, text) for name in chance.sample(names, 3)]
        one, other = chance.sample(names, 2)
        return [relation(one, name, other) for name in chance.sample(["is-a", "part-of", "related-to", "eats"], 3)]

    for _ in range(30):
        zoo.queue.submit([found(best, chance.random(), *rest) for best, *rest in (readings() for _ in range(3))], 0.2)
        pending = zoo.queue.find()
        assert set(Counter(proposal.claim.topic for proposal in pending).values()) <= {1}
        assert all(read.setdefault(proposal.id, proposal.claim) == proposal.claim for proposal in pending)
        assert not turned_down & {other.claim for proposal in pending for other in (proposal, *proposal.alternatives)}
        for proposal in chance.sample(pending, bool(pending)):
            if (action := chance.random()) < 0.2:
                zoo.decisions.reject([proposal.id], "tester")
                turned_down.add(proposal.claim)
            elif action < 0.3:
                zoo.decisions.accept([proposal.id], "tester")
            elif action < 0.5 and proposal.alternatives:
                decision = zoo.decisions.accept_alternative(proposal.id, proposal.alternatives[0].number, "tester")
                turned_down |= {proposal.claim} if decision.revision else set()
    assert turned_down
