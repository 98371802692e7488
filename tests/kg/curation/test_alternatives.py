import pytest

from kg.errors import AlreadyDecidedError, NotFoundError, RefusedError
from kg.model.proposal import Level, Outcome, Status
from tests.claims import concept, relation, synonym
from tests.support import EX, accept, exported, found, import_again, quotes, sentences
from tests.zoo import ZOO


def offered(workspace, number):
    return {other.number: other.claim for other in workspace.queue.get(number).alternatives}


@pytest.mark.parametrize(
    ("first", "other", "summary"),
    [
        (concept("Pet"), concept("Dog"), "“pug” is a kind of “dog”"),
        (concept("Pet"), synonym("Dog"), "“dog” is also called “pug”"),
        (synonym("Dog"), concept("Dog"), "“pug” is a kind of “dog”"),
        (relation("Dog", "related-to", "Tree"), relation("Dog", "eats", "Tree"), "“dog” eats “tree”"),
        (relation("Claw", "part-of", "Tree"), relation("Claw", "part-of", "Paw"), "“claw” is part of “paw”"),
    ],
)
def test_an_alternative_is_committed_with_the_evidence_and_only_an_undo_brings_the_first_reading_back(
    zoo, first, other, summary
):
    finding = found(first, 0.6, other, evidence=quotes(zoo, "Pugs snore."))
    zoo.queue.submit([finding])
    before = [proposal.as_json() for proposal in zoo.queue.find()]
    decision = zoo.decisions.accept_alternative(1, 1, "tester")
    assert (zoo.history()[-1].summary, zoo.queue.get(1).successor) == (summary, decision.proposal)
    assert (sentences(zoo, Status.ACCEPTED), zoo.queue.get(decision.proposal).evidence[0].quote) == (
        [summary],
        "Pugs snore.",
    )
    assert not zoo.queue.submit([finding])
    undone = zoo.undo(decision.revision, "tester")
    assert ([proposal.as_json() for proposal in zoo.queue.find()], zoo.queue.rejected()) == (before, [])
    zoo.undo(undone.revision, "tester")
    assert (sentences(zoo), sentences(zoo, Status.ACCEPTED)) == ([], [summary])


def test_a_refused_alternative_changes_nothing(zoo):
    zoo.queue.submit([found(relation("Dog", "eats", "Tree"), 0.6, relation("Dog", "is-a", "Tree"))])
    before = zoo.queue.get(1)
    decision = zoo.decisions.accept_alternative(1, 1, "tester")
    assert (decision.outcome, "disjoint" in decision.reasons[0]) == (Outcome.REFUSED, True)
    assert (zoo.queue.find(), before.verdict.level) == ([before], Level.OK)
    assert zoo.decisions.accept([1], "tester")[0].outcome is Outcome.COMMITTED


def test_a_number_never_passes_to_another_reading(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.6, concept("Pet"), concept("Mammal"))])
    zoo.queue.submit([found(concept("Dog"), 0.6, concept("Tree"), concept("Mammal"))])
    assert list(offered(zoo, 1).items()) == [(3, concept("Tree")), (2, concept("Mammal"))]
    with pytest.raises(RefusedError, match="no longer offers"):
        zoo.decisions.accept_alternative(1, 1, "tester")
    for missing in (0, 4, -1):
        with pytest.raises(NotFoundError):
            zoo.decisions.accept_alternative(1, missing, "tester")


def test_vanished_concepts_are_not_offered(zoo):
    wholes = ((EX + "Sponge", 0.5), (EX + "Tree", 0.4))
    zoo.queue.submit([found(concept("Dog"), 0.6, concept("Sponge"), synonym("Beast"), concept("Pet"), wholes=wholes)])
    import_again(zoo, ZOO.replace(":Sponge", ":Coral"))
    assert (offered(zoo, 1), zoo.queue.get(1).wholes) == ({3: concept("Pet")}, wholes[1:])


def test_two_readings_cannot_both_wait_for_the_gate(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.6, concept("Pet"))])
    numbers = zoo.decisions.begin_accepting_alternative(1, 1, "ada")
    assert zoo.decisions.begin_accepting_alternative(1, 1, "ada") == numbers
    with pytest.raises(AlreadyDecidedError):
        zoo.decisions.accept([1], "bob")
    zoo.decisions.commit_pending()
    assert zoo.show("pug").parents == [EX + "Pet"]


def test_an_alternative_takes_in_a_proposal_that_says_the_same(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.6, synonym("Dog"))])
    own = zoo.queue.propose(synonym("Dog"), "ada")
    decision = zoo.decisions.accept_alternative(1, 1, "bob")
    assert (zoo.queue.find(), zoo.queue.get(own.id).successor) == ([], decision.proposal)
    assert sorted(zoo.undoing.take_back([decision.id], "bob")) == sorted(zoo.queue.order()) == [1, own.id]


def test_an_undo_and_an_alternative_both_survive_a_newer_version(zoo):
    zoo.queue.submit([found(synonym("Pet"), 0.6, synonym("Dog"))])
    revision = zoo.decisions.accept([1], "tester")[0].revision
    import_again(zoo, merged := exported(zoo, "zoo.ttl"))
    zoo.undo(revision, "tester")
    zoo.decisions.accept_alternative(1, 1, "tester")
    import_again(zoo, merged + b"# A remark.\n")
    assert [name.concept for name in zoo.concepts.named("pug")] == [EX + "Dog"]


def test_the_best_whole_joins_the_queue_and_follows_the_concept(zoo):
    evidence, wholes = quotes(zoo, "Dewclaws."), ((EX + "Paw", 0.7), (EX + "Dog", 0.2))
    zoo.queue.submit([found(concept("Claw", "dewclaw"), evidence=evidence, wholes=wholes)])
    assert zoo.queue.get(1).as_json()["wholes"][0] == {"iri": EX + "Paw", "confidence": 0.7}
    revision = zoo.decisions.accept([1], "tester")[0].revision
    [part] = zoo.queue.find()
    assert part.claim == relation("Dewclaw", "part-of", "Paw")
    assert (part.confidence, part.learner, part.evidence) == (0.7, "abi", evidence)

    zoo.undo(revision, "tester")
    assert [(proposal.id, proposal.wholes) for proposal in zoo.queue.find()] == [(1, wholes)]
    zoo.decisions.accept([1], "tester")
    [part] = zoo.queue.find()
    zoo.decisions.accept_alternative(part.id, 1, "tester")
    assert zoo.show("dewclaw").part_of == [EX + "Dog"]


@pytest.mark.parametrize(("alternative", "expected"), [(1, ["“pug” is part of “animal”"]), (2, []), (3, [])])
def test_a_whole_that_follows_or_has_no_new_concept_is_not_proposed(zoo, alternative, expected):
    others = concept("Claw"), concept("Paw"), synonym("Claw")
    zoo.queue.submit([found(concept("Pet"), 0.6, *others, wholes=((EX + "Animal", 0.7), (EX + "Tree", 0.1)))])
    assert zoo.decisions.accept_alternative(1, alternative, "tester").revision
    assert sentences(zoo) == expected


def test_an_alternative_that_has_come_to_follow_is_not_offered(zoo):
    zoo.queue.submit([found(relation("Claw", "part-of", "Tree"), 0.6, relation("Claw", "part-of", "Mammal"))])
    assert offered(zoo, 1)
    accept(zoo, ("claw", "is-a", "paw"))
    assert not offered(zoo, 1)
