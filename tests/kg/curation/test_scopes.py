import pytest

from kg.curation.changes.additions import AddSynonym
from kg.model.change import Change
from kg.model.concept import SCOPES
from kg.model.proposal import Status
from tests.support import exported, found, sentences
from tests.zoo import FILES, THESAURUS, ZOO, ZOO_OBO

SCOPED_OWL = ZOO + ':Pet <http://www.geneontology.org/formats/oboInOwl#hasBroadSynonym> "companion"@en .'


def mutt(workspace, scope):
    return found(Change(AddSynonym(workspace.show("dog").iri, "mutt", "en", scope)))


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(
    ("name", "content", "has_scopes"),
    [
        ("zoo.obo", ZOO_OBO, True),
        ("scoped.ttl", SCOPED_OWL, True),
        ("plain.ttl", ZOO, False),
        ("thesaurus.ttl", THESAURUS.replace('"Dogs"', '"dog"'), False),
        ("zoo.csv", FILES["zoo.csv"], False),
    ],
    ids=["obo", "oboInOwl", "owl", "skos", "table"],
)
def test_the_scope_that_is_shown_is_the_one_that_is_written(load, name, content, has_scopes, scope):
    workspace, written = load(content, name), scope if has_scopes else "exact"
    workspace.queue.submit([mutt(workspace, scope)])
    assert workspace.queue.get(1).as_json()["scope"] == written
    assert sentences(workspace) == ["“dog” is also called “mutt”" + f" ({written} synonym)" * (written != "exact")]
    revision = workspace.decisions.accept([1], "tester")[0].revision
    assert [name.scope for name in load(exported(workspace, name), name).concepts.named("mutt")] == [written]
    workspace.undo(revision, "tester")
    assert workspace.concepts.named("mutt") == []


def test_a_scope_is_a_reading_and_no_part_of_the_key(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    for scope in ("exact", "broad"):
        workspace.queue.submit([mutt(workspace, scope)])
    assert (workspace.queue.get(1).status, workspace.queue.get(2).claim.scope) == (Status.ARCHIVED, "broad")
    workspace.decisions.reject([2], "tester")
    assert workspace.queue.propose(mutt(workspace, "narrow").claim, "tester").id == 2
