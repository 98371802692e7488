import re

import pytest

from kg import Workspace
from kg.curation.changes.additions import AddConcept
from kg.model.change import Change
from kg.model.proposal import Outcome
from tests.support import OBO, accept, exported, import_again, set_setting
from tests.zoo import PREFIXES, ZOO_OBO

RANGES = """\
## Ranges of the zoo
Prefix: allocatedto: <http://purl.obolibrary.org/obo/IAO_0000597>
Prefix: idprefix: <http://purl.obolibrary.org/obo/IAO_0000599>
Prefix: iddigits: <http://purl.obolibrary.org/obo/IAO_0000596>
Ontology: <https://example.org/zoo-idranges.owl>
Annotations: idprefix: "http://purl.obolibrary.org/obo/ZOO_", iddigits: 6
Datatype: idrange:1
    Annotations: allocatedto: "Tester"
    EquivalentTo: xsd:integer[> 0099 , < 102]
Datatype: idrange:2
    Annotations: allocatedto: "https://example.org/editors/2"
    EquivalentTo: xsd:integer[>= 5000, <= 5999]
Datatype: xsd:integer
"""
RANGES_IN_OWL = f"""Prefix(:=<{OBO}>) Ontology(Annotation(:IAO_0000599 "{OBO}ZOO_") Annotation(:IAO_0000596 "6")
    AnnotationAssertion(:IAO_0000597 :r "Tester") DatatypeDefinition(:r DatatypeRestriction(xsd:integer
    xsd:minInclusive "100"^^xsd:integer xsd:maxInclusive "101"^^xsd:integer)))"""


def new(workspace, label, parent="dog"):
    decision = accept(workspace, Change(AddConcept(label, workspace.show(parent).iri, "en")))
    return workspace.show(label).curie if decision.outcome is Outcome.COMMITTED else decision.reasons[0]


@pytest.fixture
def with_ranges(tmp_path):
    def with_ranges(text):
        (tmp_path / "zoo-idranges.owl").write_text(text)
        (tmp_path / "zoo-edit.obo").write_text(ZOO_OBO)
        Workspace.import_file(tmp_path / "zoo-edit.obo", tmp_path / "workspace")
        return Workspace(tmp_path / "workspace")

    return with_ranges


@pytest.mark.parametrize(
    "text",
    [RANGES, RANGES.replace("allocatedto", "owner"), "\ufeff" + RANGES.replace("\n", "\r\n"), RANGES_IN_OWL],
    ids=len,
)
def test_ids_come_from_the_curators_range_until_it_is_full(with_ranges, text):
    workspace = with_ranges(text)
    assert [new(workspace, label) for label in ("pug", "husky")] == ["ZOO:000100", "ZOO:000101"]
    assert "100 to 101 (Tester) is used up" in new(workspace, "collie")


def test_another_editors_range_is_used_only_when_the_settings_say_so(with_ranges):
    workspace = with_ranges(RANGES.replace("Tester", "Someone"))
    assert "no ID range for “tester”" in new(workspace, "pug")
    set_setting(workspace, "curation", curators={"tester": "https://example.org/editors/2"})
    assert new(workspace, "pug") == "ZOO:005000"
    assert b"created_by: https://example.org/editors/2\n" in exported(workspace, "out.obo")
    set_setting(workspace, "curation", id_owner="someone")
    assert new(workspace, "husky") == "ZOO:000100"
    set_setting(workspace, "curation", id_range=[9, 20])
    assert new(workspace, "collie") == "ZOO:000010"


@pytest.mark.parametrize(
    ("old", "new_text", "outcome"),
    [
        (", <= 5999", "", "ZOO:000100"),
        (OBO + "ZOO_", "ZOO:", "ZOO:000100"),
        ("< 102", "< 2", "the range of “Tester” are unreadable or reversed"),
        ("iddigits: 6", "iddigits: 600", "iddigits “600”"),
    ],
)
def test_a_fault_in_the_ranges_stops_only_the_ids_that_depend_on_it(with_ranges, old, new_text, outcome):
    assert outcome in new(with_ranges(RANGES.replace(old, new_text)), "pug")


@pytest.mark.parametrize(
    ("example", "pattern"),
    [
        ("OWLClass_0a1b2c3d_1111_4abc_9def_0123456789a1", "OWLClass_[0-9a-f_]{36}"),
        ("R7bBxvUq3mTzLw9Kd2HsYp", "R[0-9a-f]{21}"),
        ("c_1a2b3c4d", "c_[0-9a-f]{8}"),
    ],
)
def test_random_ids_are_made_at_random(load, example, pattern):
    text = f'{PREFIXES} :{example} a owl:Class ; rdfs:label "dog" .'
    one, other = (new(load(text), "pug") for _ in range(2))
    assert one != other
    assert re.fullmatch(":" + pattern, one)


def test_an_id_is_never_used_twice(load):
    workspace = load(ZOO_OBO + "\n[Term]\nid: ZOO:0020\nname: fern\n", "zoo.obo")
    import_again(workspace, ZOO_OBO)
    assert new(workspace, "pug") == "ZOO:0021"
    workspace.undo(workspace.revision, "tester")
    assert [new(workspace, label) for label in ("husky", "pug")] == ["ZOO:0022", "ZOO:0023"]


@pytest.mark.parametrize(
    ("iris", "expected"),
    [
        ([OBO + name for name in ("ZOO_0000007", "GO_0000001", "GO_0000002")], OBO + "ZOO_0000008"),
        (["a:b/T%201", "a:b/犬\u2028"], "a:b/SeaLion"),
        (["a:b/guide_dog", "a:b/cat"], "a:b/sea_lion"),
        (["a:b#GuideDog", "a:b#SeaLion"], "a:b#SeaLion2"),
        (["a:term/10001-5", "a:term/10007-X", "a:group/7"], "a:term/10008"),
    ],
)
def test_ids_follow_the_ontologys_own_pattern(load, iris, expected):
    classes = "".join(f"<{iri}> a owl:Class ." for iri in iris)
    workspace = load(f"{PREFIXES} <{OBO}zoo/zoo-base.owl> a owl:Ontology . {classes}")
    decision = accept(workspace, Change(AddConcept("sea lion", iris[0], "en")))
    assert workspace.queue.claim_of(decision.proposal).subject == expected
