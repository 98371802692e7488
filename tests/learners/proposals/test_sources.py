"""What every source of proposals promises. One that is added to SOURCES is tested here too."""

from math import isfinite

import pytest

from kg.curation.changes.additions import AddRelation
from kg.documents.document import Document
from kg.documents.term_list import ListedTerm, as_document
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.model.change import Change, is_placeholder
from kg.model.concept import RELATED_TO
from kg.model.proposal import Finding
from learners.learning import learn
from learners.pipeline import SOURCES, Pipeline
from learners.proposals.definitions import DefinitionSource
from learners.proposals.logical_definitions import LogicalDefinitionSource
from learners.proposals.mappings import MappingSource
from learners.proposals.terms import TermListSource


class StandIn:
    """The least that a source can be."""

    def findings(self, context):
        first, *_, last = context.ontology.leaves
        yield Finding(Change(AddRelation(first, RELATED_TO, last)), 0.5, "stand-in")


def term_list(workspace, _):
    terms = [ListedTerm(text, 1) for text in ("pocket trumpet", "contrabass sax", "qwzx")]
    workspace.library.add_documents([document := as_document("terms.txt", terms)])
    return TermListSource(document, terms)


def mappings(_, folder):
    (folder / "band.obo").write_text("ontology: band\n\n[Term]\nid: BAND:1\nname: Violins\n")
    return MappingSource(resolve(SourceFile.read(folder / "band.obo"), {}, fetch=False))


def definitions(workspace, _):
    workspace.editing.make(workspace.editing.change("add-concept", text="nose flute", object="flute"), "tester")
    text = "A nose flute is a flute that the player blows through one nostril."
    learn(workspace, workspace.library.add_documents([Document("flutes.txt", text)]).digests)
    return DefinitionSource()


def logical_definitions(workspace, _):
    editing, names = workspace.editing, ("flute", "violin", "trumpet", "piano", "guitar")
    editing.make(editing.add("case"), "tester")
    for name in names:
        expression = f"case and 'part of' some {name}" * (name != names[-1])
        editing.make(editing.add(f"{name} case", parents=["case"], equivalent_to=expression), "tester")
    return LogicalDefinitionSource()


MAKERS = {type(source).__name__: lambda *_, source=source: source for source in (*SOURCES, StandIn())}
MAKERS |= {"TermListSource": term_list, "MappingSource": mappings, "DefinitionSource": definitions}
MAKERS |= {"LogicalDefinitionSource": logical_definitions}


@pytest.mark.parametrize("name", MAKERS)
def test_a_source_gives_repeatable_findings_that_the_queue_takes(name, example, tmp_path, brief_training):
    source, context = MAKERS[name](example, tmp_path), Pipeline.of(example).context()
    before = example.revision, example.queue.order()
    findings = list(source.findings(context))
    assert findings, "The example's documents must give each source something to find."
    assert list(source.findings(context)) == findings
    assert (example.revision, example.queue.order()) == before
    for finding in findings:
        assert finding.learner
        assert all(map(isfinite, finding.signals.values()))
        for one in (finding, *finding.alternatives):
            assert 0 <= one.confidence <= 1
            assert all(iri in context.ontology.names_of or is_placeholder(iri) for iri in one.claim.concepts)
        for evidence in finding.evidence:
            assert evidence.quote in example.library.get(evidence.digest).text
            assert all(0 <= start < end <= len(evidence.quote) for start, end in evidence.marks)

    example.queue.submit(findings)
    assert max(findings, key=lambda finding: finding.confidence).claim in [p.claim for p in example.queue.find()]
    assert example.queue.submit(findings).total() == 0


def test_learn_runs_a_source_that_is_added_to_the_list(example, monkeypatch):
    monkeypatch.setattr("learners.pipeline.SOURCES", [*SOURCES, StandIn()])
    assert learn(example, []).proposals == 1
    assert "stand-in" in {proposal.learner for proposal in example.queue.find()}


def test_a_context_loads_nothing_until_a_source_asks(zoo, monkeypatch):
    monkeypatch.delattr(Pipeline, "training_inputs")
    assert [finding.learner for finding in StandIn().findings(Pipeline.of(zoo).context())] == ["stand-in"]
