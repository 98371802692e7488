"""SKOS's condition S27, by all the properties that bear on it."""

import pytest

from kg.errors import RefusedError
from kg.model.proposal import Level, Outcome
from kg.reasoning.report import Check
from tests.support import accept, lines, real_data
from tests.zoo import THESAURUS

ABOVE = [
    ":c03 skos:broaderTransitive :c02 .",
    ":c02 skos:narrowerTransitive :c03 .",
    ":c03 skos:broadMatch :c02 .",
    ":c03 skos:broadMatch <urn:x> . :c02 skos:narrowMatch <urn:x> .",
]


def breaches(workspace):
    return [fault.reason for fault in workspace.check().faults if fault.check is Check.SKOS]


@pytest.mark.parametrize("above", ABOVE)
def test_check_the_gate_and_updates_follow_every_way_up(load, above):
    for related in (":c01 skos:related :c03 .", ":c03 skos:relatedMatch :c01 ."):
        assert ["(S27)" in reason for reason in breaches(load(THESAURUS + above + related))] == [True]
        with pytest.raises(RefusedError, match="S27"):
            load(THESAURUS + related + "<urn:x> a skos:Concept .").update(f"INSERT DATA {{ {above} }}", "tester")
    workspace = load(THESAURUS + above)
    assert breaches(workspace) == []
    assert workspace.check_claim(workspace.queue.claim("Cats", "related-to", "Animals")).verdict.level is Level.CONFLICT
    assert accept(workspace, ("Cats", "related-to", "Kennels")).outcome is Outcome.COMMITTED


def test_a_refusal_names_each_statement_on_the_way(load):
    workspace = load(THESAURUS + ":c04 skos:broaderTransitive :c03 .")
    assert lines(accept(workspace, ("Cats", "is-a", "Dogs")).reasons)[1:] == [
        "“Kennels” has the broaderTransitive “Cats”.",
        "“Cats” is narrower than “Dogs” (this change).",
        "“Dogs” is narrower than “Animals”.",
        "“Animals” is related to “Kennels”.",
    ]


def test_the_shared_case(load):
    assert len(breaches(load(real_data("../cases/skos-s27/o.ttl").read_bytes()))) == 3
