import random

import pytest

from kg.errors import AlreadyDecidedError
from kg.formats.rdf.triples import to_triples
from kg.formats.source import SourceFile
from kg.model.proposal import Claim, Level, Outcome, Status
from kg.model.writing import write_claim
from kg.reasoning import hermit
from tests.support import EX, accept, ask, propose, require_java
from tests.zoo import PREFIXES, THESAURUS, ZOO, ZOO_WITH_DIETS


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("animal", "is-a", "dog"), "cycle: “dog” is a kind of “mammal”, which is a kind of “animal”."),
        (("animal", "part-of", "paw"), "cycle: “paw” is part of “mammal”, which is a kind of “animal”."),
        (("dog", "is-a", "dog"), "link “dog” to itself"),
        (("dog", "is-a", "tree"), "“animal” and “plant” are disjoint"),
        (("pet", "is-a", "plant"), "“dog” would become unsatisfiable"),
        (("sponge", "is-a", "beast"), "“beast” is retired. It is replaced by “animal”."),
        (("beast", "synonym", "brute"), "“beast” is retired"),
    ],
)
def test_a_conflict_is_refused_with_its_reason(zoo, words, reason):
    verdict = propose(zoo, *words).verdict
    decision = accept(zoo, words)
    assert (verdict.level, decision.outcome) == (Level.CONFLICT, Outcome.REFUSED)
    assert reason in " ".join(decision.reasons)
    assert zoo.revision == 1
    assert zoo.queue.get(decision.proposal).status is Status.PENDING


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("dog", "is-a", "animal"), "already follows"),
        (("paw", "part-of", "animal"), "already follows"),
        (("pet", "synonym", "Hound"), "already a name of “dog”"),
    ],
)
def test_a_warning_does_not_block(zoo, words, reason):
    verdict = propose(zoo, *words).verdict
    assert verdict.level is Level.WARNING
    assert reason in verdict.reasons[0]
    assert accept(zoo, words).outcome is Outcome.COMMITTED


def test_what_is_already_stated_makes_no_change(zoo):
    assert accept(zoo, ("dog", "synonym", "hound")).outcome is Outcome.ALREADY_STATED
    assert zoo.revision == 1


def test_skos_keeps_related_and_broader_apart(load):
    workspace = load(THESAURUS)
    for words in [("Dogs", "related-to", "Animals"), ("Kennels", "is-a", "Dogs"), ("Animals", "is-a", "Dogs")]:
        assert accept(workspace, words).outcome is Outcome.REFUSED


def test_decisions_commit_in_order_and_each_sees_those_before(zoo):
    first, second = propose(zoo, "sponge", "is-a", "animal"), propose(zoo, "sponge", "is-a", "plant")
    numbers = zoo.decisions.begin_accepting([second.id, first.id], "tester")
    assert zoo.queue.get(first.id).status is Status.CHECKING
    assert zoo.revision == 1
    zoo.decisions.settle()
    assert [zoo.decisions.get(number).outcome for number in numbers] == [Outcome.COMMITTED, Outcome.REFUSED]
    assert zoo.show("sponge").parents == [EX + "Plant"]


def test_verdicts_follow_the_revision(zoo):
    waiting = propose(zoo, "sponge", "is-a", "plant")
    assert waiting.verdict.level is Level.OK
    accept(zoo, ("sponge", "is-a", "animal"))
    assert zoo.queue.find()[0].verdict.level is Level.CONFLICT


def test_a_proposal_is_decided_once_and_a_batch_whole_or_not_at_all(zoo):
    one, other = propose(zoo, "dog", "synonym", "cur"), propose(zoo, "dog", "synonym", "pooch")
    zoo.decisions.reject([other.id], "tester")
    with pytest.raises(AlreadyDecidedError):
        zoo.decisions.accept([one.id, other.id], "tester")
    assert zoo.queue.get(one.id).status is Status.PENDING
    assert propose(zoo, "dog", "synonym", "POOCH").status is Status.REJECTED
    zoo.decisions.reopen([other.id])
    assert accept(zoo, other.claim).outcome is Outcome.COMMITTED


def test_a_new_concept_is_the_same_proposal_under_any_parent_and_gets_a_free_iri(zoo):
    first = zoo.queue.propose(Claim.of_concept("Beast", EX + "Pet", "en"), "tester")
    assert zoo.queue.propose(Claim.of_concept("beast", EX + "Dog", "en"), "tester").id == first.id
    accept(zoo, first.claim)
    assert zoo.queue.get(first.id).claim.subject == EX + "Beast2"


def test_faults_that_came_with_the_file_block_nothing_else(load):
    workspace = load(ZOO + ":Triffid a owl:Class ; rdfs:subClassOf :Animal, :Plant .")
    assert accept(workspace, ("sponge", "is-a", "animal")).outcome is Outcome.COMMITTED
    assert "already unsatisfiable" in propose(workspace, "Triffid", "is-a", "pet").verdict.reasons[0]
    assert accept(workspace, ("claw", "part-of", "Triffid")).outcome is Outcome.REFUSED


def test_hermit_refuses_what_paths_cannot_show(load):
    require_java()
    workspace = load(ZOO_WITH_DIETS)
    assert "HermiT checks it" in propose(workspace, "sheep", "eats", "dog").verdict.reasons[0]
    refusal = accept(workspace, ("sheep", "eats", "dog"))
    assert refusal.outcome is Outcome.REFUSED
    assert "“sheep” would become unsatisfiable" in refusal.reasons[0]
    assert workspace.queue.get(refusal.proposal).verdict.level is Level.CONFLICT
    assert accept(workspace, ("sheep", "eats", "tree")).outcome is Outcome.COMMITTED


def test_without_java_a_change_lands_only_when_confirmed_and_is_marked(load, monkeypatch):
    workspace = load(ZOO_WITH_DIETS)
    monkeypatch.setenv("PATH", "")
    decision = accept(workspace, ("sheep", "eats", "tree"))
    assert decision.outcome is Outcome.UNCONFIRMED
    assert "needs Java" in decision.reasons[0]
    assert accept(workspace, ("sheep", "synonym", "ewe")).outcome is Outcome.COMMITTED
    assert accept(workspace, ("sheep", "eats", "tree"), confirmed=True).outcome is Outcome.COMMITTED
    assert [change.unchecked for change in workspace.history()] == [0, 0, 1]
    assert ask(workspace, ":Sheep rdfs:subClassOf [ owl:someValuesFrom :Tree ]")


@pytest.mark.parametrize("seed", range(3))
def test_where_the_gate_spares_hermit_it_agrees_with_it(load, seed):
    require_java()
    rng = random.Random(seed)
    names = [f"C{letter}" for letter in "abcdefghijklmn"]
    text = PREFIXES + ":partOf a owl:ObjectProperty, owl:TransitiveProperty ."
    text += "".join(f":{name} a owl:Class .\n" for name in names)
    text += ":Ca owl:disjointWith :Cb . :Cc owl:disjointWith :Cd ."
    workspace = load(text)
    refused = []
    for _ in range(40):
        low, high = sorted(rng.sample(names, 2), reverse=True)  # one direction, so that no cycle hides a clash
        claim = workspace.queue.claim(low, rng.choice(["is-a", "is-a", "part-of"]), high)
        if (
            workspace.queue.propose(claim, "tester").status is Status.PENDING
            and accept(workspace, claim).outcome is Outcome.REFUSED
        ):
            refused.append(claim)
    assert workspace.check().verdict.level is Level.OK
    workspace.export(workspace.source_path)
    triples = SourceFile.read(workspace.source_path).parsed.triples
    for claim in rng.sample(refused, 2):
        extra = to_triples(
            write_claim(claim, workspace.concepts.profile, workspace.concepts.prefixes, (), None), "extra"
        )
        assert (
            hermit.satisfiability(triples + extra, 60).unsatisfiable
            == set(workspace.check_claim(claim).unsatisfiable)
            != set()
        )
