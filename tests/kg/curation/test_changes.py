"""Every operation can be proposed, checked, committed and undone, alone or with others."""

import pytest

from kg.curation.changes.additions import AddConcept, AddRelation, AddSynonym
from kg.curation.changes.edits import Define, Move, SetLabel
from kg.curation.changes.operation import operation_types
from kg.errors import RefusedError
from kg.model.change import Change, Kind
from kg.model.proposal import Outcome, Status
from tests.claims import concept, synonym
from tests.support import EX, OBO, accept, exported, found, import_again, quotes, sentences
from tests.zoo import ZOO, ZOO_OBO

FIELDS = {
    "add-concept": {"text": "pug", "object": "dog"},
    "add-relation": {"subject": "claw", "relation": "part-of", "object": "paw"},
    "add-synonym": {"subject": "dog", "text": "cur"},
    "add-definition": {"subject": "paw", "text": "A foot."},
    "remove-relation": {"subject": "dog", "relation": "is-a", "object": "pet"},
    "move": {"subject": "tree", "old": "plant", "object": "pet"},
    "remove-name": {"subject": "dog", "text": "hound"},
    "label": {"subject": "dog", "text": "doggy", "old": "dog"},
    "define": {"subject": "paw", "text": "A foot."},
    "annotate": {"subject": "paw", "relation": "comment", "text": "Not a hoof."},
    "synonym": {"subject": "dog", "old": "hound", "text": "gun dog"},
    "logical-definition": {"subject": "claw", "text": "sponge and 'part of' some paw"},
    "retire": {"subject": "sponge"},
    "merge": {"subject": "claw", "object": "paw"},
}


@pytest.mark.parametrize("action", operation_types())
def test_a_learner_can_propose_any_operation_and_it_outlasts_an_import_and_an_undo(zoo, action):
    change = zoo.editing.change(action, **FIELDS[action])
    assert zoo.queue.submit([found(change, evidence=quotes(zoo, "So it is."))]) == {change.kind: 1}
    [proposal] = zoo.queue.find(kind=change.kind)
    assert (proposal.claim, proposal.verdict.level, zoo.check_claim(change).verdict.level) == (change, "ok", "ok")
    revision = zoo.decisions.accept([proposal.id], "tester")[0].revision
    changed = exported(zoo, "out.ttl")
    assert changed.decode() != ZOO and not zoo.queue.submit([found(change)])
    assert "So it is." in exported(zoo, "summary.md").decode()
    assert (import_again(zoo, ZOO + "# Newer.\n").applied_again, import_again(zoo, changed).merged) == ([1], [1])
    zoo.undo(revision, "tester")
    assert [one.as_json() for one in zoo.queue.find()] == [proposal.as_json()]


def test_a_proposed_definition_cites_its_source(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    [quote] = quotes(workspace, "A paw is a foot.")
    workspace.library._db.execute("UPDATE documents SET citation = 'PMID:7'")
    workspace.queue.submit([found(Change(Define(OBO + "ZOO_0003", "A foot.", "en")), evidence=[quote])])
    workspace.decisions.accept([1], "tester")
    assert b'def: "A foot." [PMID:7]' in exported(workspace, "out.obo")


def whole_term(*more):
    new = AddConcept("pug", EX + "Dog", "en")
    return Change(
        new,
        Define(new.subject, "Small.", "en"),
        AddSynonym(new.subject, "mops", "en"),
        *(op(new.subject) for op in more),
    )


def test_operations_build_on_each_other_in_one_revision(zoo):
    change = whole_term(lambda pug: Move(pug, "is-a", EX + "Dog", EX + "Pet"), lambda pug: SetLabel(pug, "Mops", "de"))
    proposal = zoo.queue.propose(change, "tester")
    assert (proposal.claim.kind, proposal.verdict.level, zoo.lookup("pug")) == (Kind.CONCEPT, "ok", [])
    assert zoo.decisions.accept([proposal.id], "tester")[0].revision == 2
    for _ in range(2):
        pug = zoo.show("pug")
        assert (pug.definition, pug.synonyms, pug.parents, len(pug.labels)) == ("Small.", ["mops"], [EX + "Pet"], 2)
        import_again(zoo, ZOO + ':Pug a owl:Class ; rdfs:label "pug mill"@en .')
    assert (pug.iri, zoo.show("pug mill").definition) == (EX + "Pug2", None)
    zoo.undo(2, "tester")
    assert (zoo.lookup("mops"), zoo.unmerged(), zoo.queue.order()) == ([], [], [proposal.id])


def test_one_operation_that_fails_refuses_the_whole_change(zoo):
    decision = accept(zoo, whole_term(lambda pug: AddRelation(pug, "is-a", EX + "Tree")))
    assert (decision.outcome, "disjoint" in decision.reasons[0]) == (Outcome.REFUSED, True)
    with pytest.raises(RefusedError, match="definition"):
        zoo.editing.make(whole_term(lambda pug: Define(pug, "Another.", "en")), "tester")
    assert (zoo.revision, zoo.lookup("pug")) == (1, [])


def test_undoing_an_edited_acceptance_restores_the_proposal_with_its_comments(zoo):
    zoo.queue.submit([found(concept("Pet"), 0.6, synonym("Dog"), evidence=quotes(zoo, "Pugs."), signals={"x": 1.0})])
    zoo.queue.comment(1, "ada", "Before.")
    before = zoo.queue.get(1).as_json()
    [decision] = zoo.decisions.decide(lambda: zoo.decisions.begin_accepting_amended(1, concept("Dog", "mops"), "ada"))
    zoo.queue.comment(decision.proposal, "bo", "After.")
    assert zoo.undoing.take_back([decision.id], "ada") == [1]
    assert [proposal.as_json() for proposal in zoo.queue.find()] == [before]
    assert ([comment.text for comment in zoo.queue.comments(1)], zoo.queue.fates()) == (["Before.", "After."], {})


def test_every_decision_is_in_the_history_and_a_batch_is_undone_as_one(zoo, cli):
    zoo.queue.submit([found(synonym("Dog", name)) for name in ("cur", "mutt", "pooch")])
    zoo.decisions.reject([1, 2], "ada", "Rude.")
    assert "Rejected: “dog” is also called “mutt” (Rude.)" in cli("history", "-w", zoo.path).stdout
    assert (zoo.revision, zoo.changes.get(2).together) == (1, 2)
    reopened = zoo.undoing.undo(3, "bo", batch=True)
    assert ([entry.undoes for entry in reopened], zoo.queue.order()) == ([3, 2], [1, 2, 3])
    with pytest.raises(RefusedError, match="already undone"):
        zoo.undo(2, "bo")
    again = zoo.undoing.undo(reopened[0].revision, "ada", batch=True)
    assert ([entry.reason for entry in again], len(sentences(zoo, Status.REJECTED))) == (["Rude."] * 2, 2)

    import_again(zoo, ZOO + ':Dog skos:altLabel "pooch"@en .')
    assert zoo.decisions.accept([3], "ada")[0].outcome is Outcome.ALREADY_STATED
    assert (zoo.undo(zoo.history()[-1].revision, "ada").kind, zoo.queue.order()) == ("reopening", [3])
    assert "pooch" in zoo.show("dog").synonyms
