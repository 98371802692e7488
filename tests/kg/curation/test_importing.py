import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddConcept
from kg.model.change import Change
from kg.model.proposal import Status
from tests.support import EX, OBO, accept, ask, exported, import_again, propose
from tests.zoo import ZOO, ZOO_OBO

CAT = ':Cat a owl:Class ; rdfs:label "cat"@en .\n'


def test_the_same_file_again_changes_nothing_wherever_it_lies(zoo, tmp_path):
    accept(zoo, ("dog", "synonym", "cur"))
    assert not import_again(zoo, ZOO).changed
    assert not Workspace.import_file(zoo.source_path.rename(tmp_path / "moved.ttl"), zoo.path).changed
    assert (zoo.revision, zoo.source_path) == (2, tmp_path / "moved.ttl")
    assert "cur" in zoo.show("dog").synonyms


def test_a_newer_version_keeps_decisions_and_passes_changes_through_the_gate_again(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    accept(zoo, Change(AddConcept("puppy", EX + "Dog", "en")))
    accept(zoo, ("puppy", "synonym", "pup"))
    clashing = accept(zoo, ("sponge", "is-a", "animal"))
    zoo.decisions.reject([propose(zoo, "dog", "synonym", "mutt").id], "tester")
    waiting = propose(zoo, "claw", "is-a", "tree")
    assert waiting.verdict.level == "ok"

    newer = ':Dog skos:altLabel "cur"@en . :Sponge rdfs:subClassOf :Plant . :Claw rdfs:subClassOf :Animal .\n'
    result = import_again(zoo, ZOO + newer)
    assert (result.merged, result.applied_again, result.returned) == ([1], [2, 3], [clashing.proposal])
    assert "back in the queue" in result.warnings[0]
    assert [(p.id, p.verdict.level) for p in zoo.queue.find()] == [(4, "conflict"), (waiting.id, "conflict")]
    [reason] = zoo.queue.get(clashing.proposal).verdict.reasons
    assert ("accepted before" in reason, "are disjoint" in reason) == (True, True)
    assert len(zoo.queue.find(Status.REJECTED)) == 1
    assert zoo.show("pup").iri == EX + "Puppy"
    assert not ask(zoo, ":Sponge rdfs:subClassOf :Animal")
    assert exported(zoo, "zoo.ttl").count(b'"cur"') == 1


def test_changes_in_an_open_pull_request_come_out_as_the_same_lines(load, monkeypatch):
    workspace = load(ZOO_OBO, "zoo.obo")
    accept(workspace, Change(AddConcept("puppy", OBO + "ZOO_0002", "en")))
    accept(workspace, ("puppy", "synonym", "pup"))
    branch = exported(workspace, "zoo.obo").decode()
    monkeypatch.setattr("kg.storage.journal.decisions.now", lambda: "2099-01-01T00:00:00+00:00")
    for name in ("foot", "hand"):
        assert import_again(workspace, ZOO_OBO.replace("paw", name)).applied_again == [1, 2]
        assert exported(workspace, "zoo.obo").decode() == branch.replace("paw", name)


def test_a_change_that_was_merged_and_then_removed_goes_back_to_the_queue(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    accept(zoo, Change(AddConcept("puppy", EX + "Dog", "en")))
    merged = exported(zoo, "zoo.ttl").decode()
    assert import_again(zoo, merged).merged == [1, 2]
    assert import_again(zoo, merged.replace('"puppy"', '"young dog"')).returned == []
    assert import_again(zoo, ZOO + CAT).returned == [1, 2]
    assert "cur" not in zoo.show("dog").synonyms
    assert [p.verdict.reasons for p in zoo.queue.find()] == [("It was merged, and zoo.ttl no longer has it.",)] * 2
    zoo.decisions.accept([1, 2], "tester")
    assert ("cur" in zoo.show("dog").synonyms, zoo.show("puppy").iri) == (True, EX + "Puppy")
    assert zoo.queue.get(1).verdict.reasons == ()


def test_a_concept_that_a_colleague_added_under_another_id_counts_as_merged(zoo):
    accept(zoo, Change(AddConcept("puppy", EX + "Dog", "en")))
    accept(zoo, ("puppy", "synonym", "pup"))
    result = import_again(zoo, ZOO + ':YoungDog a owl:Class ; rdfs:label "Puppy"@en ; rdfs:subClassOf :Dog .')
    assert (result.merged, result.applied_again, zoo.show("pup").iri) == ([1], [2], EX + "YoungDog")


def test_an_undo_waits_for_its_own_merge(zoo):
    revision = accept(zoo, ("dog", "synonym", "cur")).revision
    merged = exported(zoo, "zoo.ttl").decode()
    import_again(zoo, merged)
    zoo.undo(revision, "tester")
    import_again(zoo, merged + CAT)
    assert "cur" not in zoo.show("dog").synonyms
    assert exported(zoo, "zoo.ttl").decode() == ZOO + CAT
    import_again(zoo, ZOO + CAT)
    import_again(zoo, merged)
    assert "cur" in zoo.show("dog").synonyms


def test_another_ontology_needs_replace(zoo):
    propose(zoo, "dog", "synonym", "cur")
    with pytest.raises(InputError, match="replace=True"):
        import_again(zoo, ZOO_OBO)
    assert zoo.revision == 1
    import_again(zoo, ZOO_OBO, replace=True)
    assert zoo.show("dog").curie == "ZOO:0002"
    assert zoo.concepts.profile.dialect == "obo"
    assert (len(zoo.queue.find()), len(zoo.queue.find(Status.ARCHIVED))) == (0, 1)
    assert not ask(zoo, f"<{EX}Dog> ?p ?o")


def test_an_undo_is_applied_again_when_the_file_got_the_change_meanwhile(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    revisions = [
        accept(workspace, c).revision
        for c in (Change(AddConcept("pug", OBO + "ZOO_0002", "en")), ("pug", "synonym", "mops"))
    ]
    branch = exported(workspace, "zoo.obo").decode()
    for revision in reversed(revisions):
        workspace.undo(revision, "tester")
    assert import_again(workspace, branch.replace("paw", "foot")).applied_again == [1, 2]
    assert exported(workspace, "zoo.obo").decode() == ZOO_OBO.replace("paw", "foot")


@pytest.mark.parametrize(("label", "merged"), [("pug dog", [1, 2]), ("fern", [])])
def test_a_concept_whose_label_a_reviewer_touched_up_is_merged(load, label, merged):
    workspace = load(ZOO_OBO, "zoo.obo")
    accept(workspace, Change(AddConcept("pug", OBO + "ZOO_0002", "en")))
    accept(workspace, ("pug", "is-a", "animal"))
    assert import_again(workspace, exported(workspace, "zoo.obo").replace(b"pug", label.encode())).merged == merged


def test_a_label_that_a_colleague_has_used_elsewhere_is_named(zoo):
    accept(zoo, Change(AddConcept("cat", EX + "Pet", "en")))
    result = import_again(zoo, ZOO + CAT.replace(":Cat", ":Felis"))
    assert (result.applied_again, "“cat” is already a name of" in result.warnings[0]) == ([1], True)


def test_a_returned_change_is_merged_when_the_file_has_it_once_more(zoo):
    accept(zoo, Change(AddConcept("puppy", EX + "Dog", "en")))
    accept(zoo, ("puppy", "synonym", "pup"))
    branch = exported(zoo, "zoo.ttl")
    import_again(zoo, branch)
    assert import_again(zoo, ZOO).returned == [1, 2]
    assert (import_again(zoo, branch).merged, zoo.queue.find()) == ([1, 2], [])
