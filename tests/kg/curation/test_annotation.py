import pytest

from kg import InputError
from tests.support import difference, exported, import_again, set_setting
from tests.zoo import THESAURUS, ZOO, ZOO_OBO

SOURCE = ZOO_OBO.replace("default-namespace", 'subsetdef: pet_slim "Pets"\ndefault-namespace')
LINK = "https://tracker.example/zoo/issues/7"


def annotate(workspace, relation, text, subject="paw", **fields):
    change = workspace.editing.change("annotate", subject=subject, relation=relation, text=text, **fields)
    return workspace.editing.make(change, "tester")


@pytest.mark.parametrize(
    ("relation", "text", "line"),
    [
        ("comment", "Not a hoof.", "+comment: Not a hoof."),
        ("Subset", "pet_slim", "+subset: pet_slim"),
        ("tracker", LINK, f'+property_value: IAO:0000233 "{LINK}" xsd:anyURI'),
    ],
)
def test_an_annotation_goes_from_a_proposal_through_the_file_to_its_undo(load, cli, relation, text, line):
    workspace = load(SOURCE, "zoo.obo")
    assert f"Give “paw” the {relation.lower()}" in cli("propose", "paw", relation, text, "-w", workspace.path).stdout
    revision = workspace.decisions.accept([1], "tester")[0].revision
    assert difference(SOURCE, merged := exported(workspace, "zoo.obo")) == [line]
    assert (import_again(workspace, merged).merged, annotate(workspace, relation, text).outcome) == (
        [1],
        "already-stated",
    )
    workspace.undo(revision, "tester")
    assert (exported(workspace, "zoo.obo").decode(), workspace.queue.order()) == (SOURCE, [1])


def test_an_annotation_is_replaced_or_removed_and_a_bad_one_refused(load):
    workspace = load(SOURCE, "zoo.obo")
    annotate(workspace, "comment", "First.")
    assert "allows one for each term" in annotate(workspace, "comment", "Second.").reasons[0]
    assert "no longer “Other.”" in annotate(workspace, "comment", "Second.", old="Other.").reasons[0]
    assert "The ontology has: pet_slim." in annotate(workspace, "subset", "wild").reasons[0]
    with pytest.raises(InputError, match="http or https"):
        annotate(workspace, "tracker", "issue 7")
    annotate(workspace, "comment", "Second.", old="First.")
    assert difference(SOURCE, exported(workspace, "out.obo")) == ["+comment: Second."]
    annotate(workspace, "comment", "", old="Second.")
    assert exported(workspace, "out.obo").decode() == SOURCE


def test_a_thesaurus_gets_notes_in_its_own_words(load):
    workspace = load(THESAURUS)
    annotate(workspace, "comment", "Tame ones.", "Dogs"), annotate(workspace, "tracker", LINK, "Dogs")
    written = exported(workspace, "out.ttl").decode()
    assert ('skos:note "Tame ones."@en' in written, f"rdfs:seeAlso <{LINK}>" in written) == (True, True)


def test_a_comment_is_no_definition_where_those_are_in_rdfs_comment(load):
    set_setting(workspace := load(ZOO), "ontology", definition="http://www.w3.org/2000/01/rdf-schema#comment")
    assert annotate(workspace, "comment", "Ask Ada.").outcome == "committed"
    assert (workspace.show("paw").definition, b"Ask Ada." in exported(workspace, "out.ttl")) == (None, True)
