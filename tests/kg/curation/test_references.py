"""After a merge or a retirement nothing live refers to the concept, and `check` finds what does in a file."""

import pytest

from kg.model.proposal import Outcome
from kg.operations.verification import verify
from kg.reasoning.report import Check
from tests.support import EX, ask, difference, edit, exported, graph, real_data
from tests.zoo import ZOO, ZOO_OBO

REFERENCES = """
:opposite a owl:AnnotationProperty . <http://www.geneontology.org/formats/oboInOwl#consider> a owl:AnnotationProperty .
:Tree :opposite :Sponge . :Sponge :opposite :Tree . :eats rdfs:seeAlso :Sponge .
:Dog <http://www.geneontology.org/formats/oboInOwl#consider> "https://example.org/zoo/Sponge" .
[] a owl:Axiom ; owl:annotatedSource :Dog ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :Pet ;
    rdfs:seeAlso :Sponge ; rdfs:comment "kept" .
[] a owl:AllDisjointClasses ; owl:members (:Sponge :Pet :Paw :Tree) .
"""


def faults(workspace, check):
    return [fault.reason for fault in workspace.check().faults if fault.check is check]


@pytest.mark.parametrize("name", ["z.ttl", "z.rdf", "z.ofn", "z.owx", "z.jsonld"])
@pytest.mark.parametrize("words", [("merge", "sponge", "claw"), ("retire", "sponge", "claw"), ("retire", "sponge")])
def test_nothing_refers_to_a_retired_concept(load, name, words):
    workspace = load(source := exported(load(ZOO + REFERENCES), name), name)
    before, decision = graph(workspace), edit(workspace, *words)
    assert decision.outcome is Outcome.COMMITTED
    for version in (workspace, load(exported(workspace, name), name)):
        assert not ask(version, '?s ?p ?o FILTER (str(?o) = "https://example.org/zoo/Sponge")')
        assert ask(version, '?note rdfs:comment "kept" . ?list a owl:AllDisjointClasses')
        assert ask(version, f"<{EX}Tree> <{EX}opposite> <{EX}Claw> . <{EX}eats> rdfs:seeAlso <{EX}Claw>") == (
            "claw" in words
        )
        assert ask(version, f"<{EX}Claw> <{EX}opposite> <{EX}Tree>") == ("merge" in words)
        assert faults(version, Check.RETIRED_TARGET) == []
    assert verify(workspace.path).is_sound
    workspace.undo(decision.revision, "tester")
    assert (graph(workspace), exported(workspace, name)) == (before, source)


def test_check_reports_each_reference_to_a_retired_concept(load):
    workspace = load(
        ZOO + REFERENCES + ":Sponge owl:deprecated true . :Dog <http://purl.org/dc/terms/replaces> :Sponge ."
    )
    assert len(found := faults(workspace, Check.RETIRED_TARGET)) == 5
    assert "“tree” has the :opposite “sponge”, though “sponge” (:Sponge) is retired." in found


def test_alternative_ids_and_advice_pass_to_the_heir(load):
    old = "\n[Term]\nid: ZOO:0008\nname: obsolete beast\nis_obsolete: true\nconsider: ZOO:0001\n"
    workspace = load(source := ZOO_OBO + old, "zoo.obo")
    revision = edit(workspace, "merge", "animal", "paw").revision
    export = workspace.export(workspace.source_path)
    changed = [line for line in difference(source, export.data) if "ZOO:0009" in line or "consider" in line]
    assert changed == ["-alt_id: ZOO:0009", "+alt_id: ZOO:0009", "-consider: ZOO:0001", "+consider: ZOO:0003"]
    assert (export.warnings, workspace.show("ZOO:0009").replaced_by) == ([], workspace.show("paw").iri)
    workspace.import_file(workspace.source_path, workspace.path), workspace.undo(revision, "tester")
    assert difference(source, exported(workspace, "zoo.obo")) == []


@pytest.mark.parametrize(("old", "heir"), [("PATO:0000569", "PATO:0000574"), ("PATO:0000070", "PATO:0000117")])
def test_a_merge_in_pato_leaves_the_old_id_only_in_its_own_stanza(load, old, heir):
    workspace = load(real_data("ontologies/obo/pato-simple.obo").read_bytes(), "pato.obo")
    known = set(faults(workspace, Check.RETIRED_TARGET))
    assert edit(workspace, "merge", old, heir).outcome is Outcome.COMMITTED
    text = exported(workspace, "pato.obo").decode()
    clauses = [line for line in text.splitlines() if old in line and not line.startswith(("comment:", "def:"))]
    assert (clauses, "alt_id" in text.split(f"id: {old}\n")[1].split("\n\n")[0]) == ([f"id: {old}"], False)
    assert set(faults(load(text, "pato.obo"), Check.RETIRED_TARGET)) <= known


@pytest.mark.parametrize("more", ["name: foot\n", "\n[Term]\nid: ZOO:0003\nname: foot\n"])
def test_check_reports_an_obo_term_with_two_names(load, more):
    workspace = load(ZOO_OBO.replace("name: paw\n", "name: paw\n" + more), "zoo.obo")
    assert faults(workspace, Check.SEVERAL_LABELS) == ["ZOO:0003 has the names “foot” and “paw”. A term has one."]
