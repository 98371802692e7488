import subprocess

import pytest

from kg.errors import AlreadyDecidedError
from kg.model.proposal import Claim, Level, Outcome, Status
from tests.support import COMMAND, EX, accept, lines, propose
from tests.zoo import THESAURUS, ZOO, ZOO_OBO


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("animal", "is-a", "dog"), "equivalent:\n“dog” is a kind of “mammal”.\n“mammal” is a kind of “animal”.\n"),
        (("animal", "part-of", "paw"), "cycle:\n“paw” is part of “mammal”.\n“mammal” is a kind of “animal”.\n"),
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
    zoo.decisions.commit_pending()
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


def test_a_new_concept_has_one_proposal_under_any_parent_and_gets_a_free_iri(zoo):
    earlier = zoo.queue.propose(Claim.of_concept("beast", EX + "Dog", "en"), "tester")
    first = zoo.queue.propose(Claim.of_concept("Beast", EX + "Pet", "en"), "tester")
    assert (zoo.queue.order(), zoo.queue.get(earlier.id).successor) == ([first.id], first.id)
    accept(zoo, first.claim)
    assert zoo.queue.get(first.id).claim.subject == EX + "Beast2"


def test_faults_that_came_with_the_file_block_nothing_else(load):
    workspace = load(ZOO + ":Triffid a owl:Class ; rdfs:subClassOf :Animal, :Plant .")
    assert accept(workspace, ("sponge", "is-a", "animal")).outcome is Outcome.COMMITTED
    assert "already unsatisfiable" in propose(workspace, "Triffid", "is-a", "pet").verdict.reasons[0]
    assert accept(workspace, ("claw", "part-of", "Triffid")).outcome is Outcome.REFUSED


def some(relation, filler):
    return f"[ a owl:Restriction ; owl:onProperty :{relation} ; owl:someValuesFrom :{filler} ]"


def test_a_filler_that_is_disjoint_with_the_range_is_refused(load):
    workspace = load(ZOO + ":grazes a owl:ObjectProperty ; rdfs:subPropertyOf :eats . :eats rdfs:range :Plant .")
    assert lines(accept(workspace, ("sponge", "grazes", "dog")).reasons) == [
        "“sponge” would become unsatisfiable:",
        "“sponge” grazes “dog” (this change).",
        "The range of “eats” is “plant”.",
        "“dog” is a kind of “mammal”.",
        "“mammal” is a kind of “animal”.",
        "“animal” and “plant” are disjoint.",
        "“grazes” implies “eats”.",
    ]


def test_an_equivalence_that_follows_only_through_part_of_is_refused(load):
    definition = f":BodyPart a owl:Class ; owl:equivalentClass {some('partOf', 'Animal')} ; rdfs:subClassOf :Organ ."
    workspace = load(ZOO + definition + ":Organ a owl:Class . :partOf a owl:TransitiveProperty .")
    decision = accept(workspace, ("Organ", "part-of", "dog"))
    assert (decision.outcome, len(lines(decision.reasons))) == (Outcome.REFUSED, 6)
    assert lines(decision.reasons)[0] == "“Body Part” and “Organ” would become equivalent:"


def test_a_cycle_of_parts_is_refused_even_if_part_of_is_not_transitive(zoo):
    accept(zoo, ("claw", "part-of", "paw"))
    assert lines(accept(zoo, ("mammal", "part-of", "claw")).reasons) == [
        "This would close a cycle:",
        "“claw” is part of “paw”.",
        "“paw” is part of “mammal”.",
        "“mammal” is part of “claw” (this change).",
    ]


def test_a_change_that_contradicts_an_individual_is_refused(load):
    workspace = load(ZOO + ':n7 a :Sponge, :Plant ; rdfs:label "Bob" .')
    report = workspace.check_claim(workspace.queue.claim("sponge", "is-a", "animal"))
    assert (report.consistent, lines(report.verdict.reasons)[0]) == (False, "The ontology would become inconsistent:")
    assert "“Bob” is an instance of “sponge”." in lines(report.verdict.reasons)


def test_an_inconsistency_that_came_with_the_file_is_a_warning(load):
    decision = accept(load(ZOO + ":bob a :Dog, :Tree ."), ("sponge", "is-a", "animal"))
    assert (decision.outcome, "already inconsistent" in decision.reasons[0]) == (Outcome.COMMITTED, True)


def test_a_synonym_keeps_its_one_scope(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    assert (
        "“cur” is already a related synonym of “dog”" in propose(workspace, "dog", "synonym", "cur").verdict.reasons[0]
    )
    assert (accept(workspace, ("dog", "synonym", "cur")).outcome, workspace.revision) == (Outcome.ALREADY_STATED, 1)


def test_skos_refuses_a_preferred_label_as_an_alternative_one(load):
    decision = accept(load(THESAURUS), ("Dogs", "synonym", "Dogs"))
    assert (decision.outcome, "labels apart" in decision.reasons[0]) == (Outcome.REFUSED, True)


def test_of_two_processes_that_conflict_together_one_lands(zoo):
    numbers = [propose(zoo, "sponge", "is-a", parent).id for parent in ("animal", "plant")]
    commands = [[COMMAND, "accept", str(number), "-w", zoo.path] for number in numbers]
    curators = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert (sorted(curator.wait() for curator in curators), len(zoo.show("sponge").parents)) == ([0, 1], 1)
