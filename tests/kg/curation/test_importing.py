import pytest

from kg import InputError, Workspace
from kg.model.proposal import Claim, Status
from tests.support import EX, OBO, ZOO, ZOO_OBO, accept, ask, propose


def import_again(workspace, text, **options):
    workspace.source_path.write_text(text)
    return Workspace.import_file(workspace.source_path, workspace.path, **options)


def test_the_same_file_again_changes_nothing(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    assert not import_again(zoo, ZOO).changed
    assert zoo.revision == 2
    assert "cur" in zoo.show("dog").synonyms


def test_a_newer_version_keeps_decisions_and_passes_changes_through_the_gate_again(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    accept(zoo, Claim.of_concept("puppy", EX + "Dog", "en"))
    accept(zoo, ("puppy", "synonym", "pup"))
    clashing = accept(zoo, ("sponge", "is-a", "animal"))
    zoo.decisions.reject([propose(zoo, "dog", "synonym", "mutt").id], "tester")

    result = import_again(zoo, ZOO + ':Dog skos:altLabel "cur"@en . :Sponge rdfs:subClassOf :Plant .\n')
    assert "back in the queue" in result.warnings[0]
    assert [proposal.id for proposal in zoo.queue.find()] == [clashing.proposal]
    assert len(zoo.queue.find(Status.REJECTED)) == 1
    assert zoo.show("pup").iri == EX + "Puppy"
    assert not ask(zoo, ":Sponge rdfs:subClassOf :Animal")
    zoo.export(zoo.source_path)
    assert zoo.source_path.read_text().count('"cur"') == 1


def test_a_change_that_was_taken_back_in_the_file_can_be_proposed_again(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    zoo.export(zoo.source_path)
    Workspace.import_file(zoo.source_path, zoo.path)
    assert propose(zoo, "dog", "synonym", "cur").status is Status.ACCEPTED
    import_again(zoo, ZOO)
    assert "cur" not in zoo.show("dog").synonyms
    accept(zoo, ("dog", "synonym", "cur"))
    assert "cur" in zoo.show("dog").synonyms


def test_a_new_id_that_a_colleague_took_is_not_reused(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    puppy = accept(workspace, Claim.of_concept("puppy", OBO + "ZOO_0002", "en"))
    accept(workspace, ("puppy", "synonym", "pup"))
    result = import_again(workspace, ZOO_OBO + "\n[Term]\nid: ZOO:0010\nname: fern\n")
    assert len(result.warnings) == 2
    assert workspace.show("fern").synonyms == []
    workspace.decisions.accept([puppy.proposal], "tester")
    assert workspace.show("puppy").curie == "ZOO:0011"


def test_another_ontology_needs_replace(zoo):
    propose(zoo, "dog", "synonym", "cur")
    with pytest.raises(InputError, match="--replace"):
        import_again(zoo, ZOO_OBO)
    assert zoo.revision == 1
    import_again(zoo, ZOO_OBO, replace=True)
    assert zoo.show("dog").curie == "ZOO:0002"
    assert zoo.concepts.profile.dialect == "obo"
    assert (len(zoo.queue.find()), len(zoo.queue.find(Status.ARCHIVED))) == (0, 1)
    assert not ask(zoo, f"<{EX}Dog> ?p ?o")
