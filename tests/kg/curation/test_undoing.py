import shutil

import pytest

from kg import Workspace
from kg.curation.validation.gate import Gate
from kg.errors import RefusedError
from kg.model.proposal import Claim, Status
from tests.claims import concept, synonym
from tests.support import EX, accept, ask, content, exported, graph, import_again, propose
from tests.zoo import THESAURUS, ZOO


def test_undo_reopens_the_proposal_and_can_be_undone(zoo):
    decision = accept(zoo, Claim.of_concept("puppy", EX + "Dog", "en"))
    accepted = exported(zoo, "out.ttl")
    undone = zoo.undo(decision.revision, "tester")
    assert (zoo.queue.get(decision.proposal).status, zoo.lookup("puppy")) == (Status.PENDING, [])
    with pytest.raises(RefusedError, match="already undone"):
        zoo.undo(decision.revision, "tester")
    assert zoo.undo(undone.revision, "tester").undoes == undone.revision
    assert exported(zoo, "out.ttl") == accepted


def test_undoing_an_undo_passes_the_gate(zoo):
    undone = zoo.undo(accept(zoo, ("sponge", "is-a", "animal")).revision, "tester")
    accept(zoo, ("sponge", "is-a", "plant"))
    with pytest.raises(RefusedError, match="are disjoint"):
        zoo.undo(undone.revision, "tester")


def test_undo_is_refused_while_later_changes_depend_on_it(zoo):
    concept = accept(zoo, Claim.of_concept("puppy", EX + "Dog", "en")).revision
    edge = accept(zoo, ("claw", "part-of", "puppy")).revision
    with pytest.raises(RefusedError, match=f"{edge}, “claw” is part of “puppy”"):
        zoo.undo(concept, "tester")
    zoo.undo(edge, "tester")
    import_again(zoo, exported(zoo, "zoo.ttl") + b":Claw rdfs:subClassOf :Puppy .")
    with pytest.raises(RefusedError, match="has since said more"):
        zoo.undo(concept, "tester")


def test_a_declaration_stays_while_another_change_needs_it(zoo):
    first, second = (accept(zoo, (name, "related-to", "tree")).revision for name in ("dog", "paw"))
    zoo.undo(first, "tester")
    assert ask(zoo, "skos:related a owl:AnnotationProperty")
    zoo.undo(second, "tester")
    assert exported(zoo, "zoo.ttl").decode() == ZOO


def test_a_merged_edge_goes_in_each_way_that_it_is_stated(load):
    source = THESAURUS.replace("; skos:narrower :c02 ", "")
    workspace = load(source)
    revision = accept(workspace, ("Cats", "is-a", "Animals")).revision
    import_again(workspace, source + ":c03 skos:broader :c01 .\n:c01 skos:narrower :c03 .\n")
    workspace.undo(revision, "tester")
    assert (workspace.show("Cats").parents, exported(workspace, "zoo.ttl").decode()) == ([], source)


def test_an_edge_that_now_comes_from_a_definition_is_not_undone(zoo):
    revision = accept(zoo, ("sponge", "is-a", "animal")).revision
    import_again(zoo, ZOO + ":Sponge owl:equivalentClass [ owl:intersectionOf ( :Animal :Pet ) ] .")
    with pytest.raises(RefusedError, match="logical definition of “sponge”"):
        zoo.undo(revision, "tester")


def test_a_restriction_that_two_classes_share_stays_for_the_other(zoo, load):
    revision = accept(zoo, ("claw", "part-of", "dog")).revision
    shared = (
        ":Sponge rdfs:subClassOf _:r .\n_:r a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Dog .\n"
    )
    import_again(zoo, ZOO + shared + ":Claw rdfs:subClassOf _:r .\n")
    zoo.undo(revision, "tester")
    assert (exported(zoo, "zoo.ttl").decode(), graph(zoo)) == (ZOO + shared, graph(load(ZOO + shared)))


def test_removals_are_replayed_into_a_new_store_and_index(zoo):
    merged = accept(zoo, ("claw", "part-of", "paw")).revision
    import_again(zoo, exported(zoo, "zoo.ttl"))
    zoo.undo(merged, "tester")
    zoo.undo(accept(zoo, ("dog", "synonym", "cur")).revision, "tester")
    accept(zoo, ("claw", "part-of", "paw"))
    before = graph(zoo), content(zoo)
    shutil.rmtree(zoo.cache)
    assert (graph(rebuilt := Workspace(zoo.path)), content(rebuilt)) == before
    assert rebuilt.lookup("cur") == []


def test_undo_leaves_what_a_colleague_has_said_about_a_property(zoo):
    revision = accept(zoo, ("dog", "related-to", "tree")).revision
    import_again(zoo, exported(zoo, "zoo.ttl") + b'skos:related rdfs:comment "Use sparingly." .\n')
    zoo.undo(revision, "tester")
    assert ask(zoo, 'skos:related a owl:AnnotationProperty ; rdfs:comment "Use sparingly."')


def test_an_undone_concept_does_not_come_back_under_an_id_that_is_taken(zoo):
    undone = zoo.undo(accept(zoo, Claim.of_concept("puppy", EX + "Dog", "en")).revision, "tester")
    import_again(zoo, ZOO + ':Puppy a owl:Class ; rdfs:label "hush puppy"@en .')
    with pytest.raises(RefusedError, match="now uses its ID"):
        zoo.undo(undone.revision, "tester")


def test_a_batch_is_undone_whole_or_not_at_all(zoo):
    proposals = [zoo.queue.propose(claim, "tester").id for claim in (concept("Dog"), synonym("Dog", "cur"))]
    first, second = (decision.revision for decision in zoo.decisions.accept(proposals, "tester"))
    later = accept(zoo, ("pug", "synonym", "mops")).revision
    with pytest.raises(RefusedError, match=f"first: {later}"):
        zoo.undoing.undo(second, "tester", batch=True)
    assert (zoo.revision, zoo.lookup("cur")[0].label) == (later, "dog")
    zoo.undo(later, "tester")
    undone = zoo.undoing.undo(first, "tester", batch=True)
    assert ([change.undoes for change in undone], zoo.lookup("cur"), zoo.lookup("pug")) == ([second, first], [], [])
    assert len(zoo.undoing.undo(undone[0].revision, "tester", batch=True)) == 2
    assert zoo.show("pug").parents == [zoo.show("cur").iri]


def test_a_decision_that_is_withdrawn_while_hermit_runs_does_not_land(zoo, monkeypatch):
    def withdrawing(gate, claim, hermit):
        zoo.undoing.take_back(numbers, "ada")
        return verify(gate, claim, hermit)

    numbers, verify = zoo.decisions.begin_accepting([propose(zoo, "dog", "synonym", "cur").id], "ada"), Gate.verify
    monkeypatch.setattr(Gate, "verify", withdrawing)
    zoo.decisions.commit_pending()
    assert (zoo.decisions.get(numbers[0]).outcome, zoo.revision, zoo.queue.order()) == ("withdrawn", 1, [1])


def test_taking_back_leaves_a_colleagues_later_decision(zoo):
    [mine] = zoo.decisions.reject([propose(zoo, "dog", "synonym", "cur").id], "ada")
    zoo.decisions.reopen([1]), zoo.decisions.reject([1], "bo")
    with pytest.raises(RefusedError, match="bo has decided"):
        zoo.undoing.take_back([mine.id], "ada")
