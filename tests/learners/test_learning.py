import json
import shutil
from pathlib import Path

import pytest
import spacy

from kg import Workspace
from kg.documents.document import Document
from kg.model.change import Kind
from kg.model.proposal import Level, Status
from learners.extraction import parse_cache
from learners.learning import learn, learn_library
from learners.models import training
from learners.models.holdout import RejectedPair
from learners.models.prediction import Predictor
from learners.pipeline import Pipeline
from learners.proposals.edges import EdgeSource
from ontologies import EXAMPLE_DOCUMENTS
from tests.support import EX, traces
from tests.zoo import ZOO


def by_sentence(workspace, status=Status.PENDING):
    return {workspace.concepts.sentence(proposal.claim): proposal for proposal in workspace.queue.find(status)}


def learn_from(workspace, *texts):
    documents = [Document(f"more {number}.txt", text) for number, text in enumerate(texts)]
    return learn(workspace, workspace.library.add_documents(documents).digests)


@pytest.fixture
def parsed(monkeypatch):
    """The texts that reach spaCy."""
    texts, parse = [], parse_cache.parse_texts
    monkeypatch.setattr(parse_cache, "parse_texts", lambda own, *more: texts.extend(own) or parse(own, *more))
    return texts


def test_the_example_gives_every_kind_of_proposal_and_one_conflict(example):
    proposals = by_sentence(example)
    for sentence, learner in {
        "“celesta” is a kind of “keyboard instrument”": "re-ddbn",
        "“snare wire” is part of “snare drum”": "re-ddbn",
        "“mandolin” played with “plectrum”": "re-ddbn",
        "“bass flute” is a kind of “flute”": "re-ddbn",
        "“ukulele” is also called “uke”": "abi",
        "“voltage-controlled oscillator” is also called “VCO”": "abi",
    }.items():
        assert proposals[sentence].learner == learner
    conflicts = [sentence for sentence, proposal in proposals.items() if proposal.verdict.level is Level.CONFLICT]
    assert "“saxophone” is a kind of “brass instrument”" in conflicts


def test_every_proposal_quotes_its_documents_and_adds_something(example):
    for proposal in example.queue.find():
        assert proposal.evidence
        for evidence in proposal.evidence:
            assert evidence.quote in example.library.get(evidence.digest).text
            assert (EXAMPLE_DOCUMENTS / evidence.document).exists()
        assert proposal.claim.kind is not Kind.RELATION or not example.queue.is_entailed(proposal.claim.edge)


def test_a_second_run_reads_only_what_is_new_and_trains_nothing(example, parsed, monkeypatch):
    monkeypatch.setattr("learners.pipeline.train", None)
    before = by_sentence(example)
    assert learn(example, example.library.add([EXAMPLE_DOCUMENTS]).digests).proposals == 0
    assert by_sentence(example) == before
    more = "The ukulele, also known as the uke, is small. The sizzle cymbal is a cymbal. The violin is linked to maple."
    learn_from(example, more)
    after, kept = by_sentence(example), "“ukulele” is also called “uke”"
    assert parsed == [more]
    assert after[kept].id == before[kept].id
    assert "more 0.txt" in [evidence.document for evidence in after[kept].evidence]
    assert "“sizzle cymbal” is a kind of “cymbal”" in after


def test_a_second_run_places_a_term_again_only_for_a_new_quote(example, monkeypatch):
    learn_from(example, *(f"On day {day} we played the nose flute." for day in range(5)))
    monkeypatch.setattr("learners.models.cache._GROWTH", 10)
    placed, place = [], Predictor.place_terms
    monkeypatch.setattr(Predictor, "place_terms", lambda *given: placed.extend(given[1]) or place(*given))
    learn_from(example, "She sold her nose flute.")
    assert "nose flute" not in placed
    learn_from(example, "The nose flute is a kind of woodwind instrument.")
    assert "nose flute" in placed


def test_a_recurring_kind_of_a_concept_is_proposed_however_odd_it_looks(example):
    learn_from(example, *(f"The {who} restored a Zwxqian oboe." for who in ("museum", "owner", "maker")))
    assert "“Zwxqian oboe” is a kind of “oboe”" in by_sentence(example)


def test_an_unnamed_association_offers_the_relations_that_fit(example):
    learn_from(example, "The tuba is associated with bronze.")
    findings = {
        example.concepts.sentence(one.claim): one for one in EdgeSource().findings(Pipeline.of(example).context())
    }
    assert (
        example.concepts.sentence(findings["“tuba” is related to “bronze”"].alternatives[0].claim)
        == "“tuba” made of “bronze”"
    )


def test_an_edge_is_proposed_at_the_most_specific_place(example):
    learn_from(example, "The celesta is a pitched percussion instrument. The celesta is a percussion instrument.")
    proposals = by_sentence(example)
    assert "“celesta” is a kind of “percussion instrument”" not in proposals


def test_an_interrupted_run_keeps_what_it_has_parsed(example, parsed, monkeypatch):
    monkeypatch.setattr(parse_cache, "_CHARACTERS_AT_ONCE", 1)
    texts, parse = ["The gong is loud.", "The bell is soft.", "The drum is big."], parse_cache.parse_texts

    def fail_on_the_last(own, *more):
        if own == texts[-1:]:
            raise KeyboardInterrupt
        return parse(own, *more)

    with monkeypatch.context() as failing, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        failing.setattr(parse_cache, "parse_texts", fail_on_the_last)
        learn_from(example, *texts)
    learn_from(example, *texts)
    assert parsed == texts


def test_a_run_in_the_wrong_language_and_a_lost_cache_shut_no_document_out(example, brief_training, monkeypatch):
    def cancel(*_):
        raise KeyboardInterrupt

    text = "The zither harp is a kind of string instrument. A zither harp has many strings, and it is loud."
    [digest] = example.library.add_documents([Document("zither.txt", text)]).digests
    with monkeypatch.context() as failing, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        failing.setattr(Pipeline, "training_inputs", cancel)
        learn(example, [digest], "de")
    assert digest not in example.library.languages()
    learnt = set(example.library.languages())
    for cache in example.cache.glob("notes-*"):
        cache.unlink()
    pipeline = Pipeline.of(Workspace(example.path), None)
    pipeline.parse([digest])
    assert set(pipeline.context().corpus.digests) == {*learnt, digest}


def test_learning_from_all_leaves_out_only_what_is_in_another_language(example, monkeypatch, tmp_path):
    (tmp_path / "de.txt").write_text("Die Zither ist ein Instrument, und sie hat viele Saiten.")
    (tmp_path / "en.txt").write_text("The zither is an instrument, and it has many strings.")
    german, english = example.library.add([tmp_path / "de.txt", tmp_path / "en.txt"]).digests
    example.library.set_language([german, english], "de")
    monkeypatch.setattr("learners.learning.learn", lambda _, digests, *__: digests)
    assert {german, english} & set(learn_library(example)) == {english}


def test_a_document_that_was_learnt_from_goes_with_its_parses_and_embeddings(example):
    before = set(by_sentence(example))
    learn_from(example, "The zebedee horn is a kind of brass instrument. A zebedee horn is loud.")
    assert any("zebedee" in sentence for sentence in by_sentence(example))
    assert len(traces(example, "zebede")) > 1
    # The second run may also have added some that the earlier documents support.
    supported = {s for s, one in by_sentence(example).items() if {e.document for e in one.evidence} != {"more 0.txt"}}
    assert example.documents.remove(["more 0.txt"]).proposals > 0
    assert (traces(example, "zebede"), set(by_sentence(example))) == (set(), before | supported)


def test_a_rejection_retrains_the_networks_and_never_returns(example, brief_training, monkeypatch):
    rejected = by_sentence(example)["“bass flute” is a kind of “flute”"]
    examples, train_on = [], training.train_on
    monkeypatch.setattr(training, "train_on", lambda *given: examples.extend(given[2].examples) or train_on(*given))
    before = Pipeline.of(example).predictor().place_terms(["bass flute"])[0].ranked("is-a")[0]
    definition = example.queue.propose(example.queue.claim("flute", "definition", "It is no negative."), "tester")
    example.decisions.reject([rejected.id, definition.id], "tester")
    learn_from(example, "The bass flute is a flute.")
    negative = RejectedPair("bass flute", None, rejected.claim.object, as_synonym=False)
    assert [one.rejected for one in examples if one.rejected] == [negative]
    assert not [sentence for sentence in by_sentence(example) if "“bass flute”" in sentence]
    assert Pipeline.of(example).predictor().place_terms(["bass flute"])[0].probabilities["is-a"][before[0]] != before[1]


def test_each_unknown_term_of_a_list_gets_one_proposal(example, cli):
    terms = ["pocket trumpet", "Violins", "alto saxophones", "contrabass sax", "Pocket Trumpet", "qwzx", "left pedal"]
    Path("terms.csv").write_text("\ufeffTerm;Note\r\n" + "".join(f"{term};\r\n" for term in terms), "utf-8")
    result = json.loads(cli("learn", "--terms", "terms.csv", "-w", example.path, "--json").stdout)
    listed = {p.claim.text: p for p in example.queue.find() if p.evidence[-1].document == "terms.csv"}
    assert set(listed) == {"pocket trumpet", "contrabass sax", "qwzx", "left pedal"}
    assert result["proposals"] == 4
    assert example.concepts.sentence(listed["pocket trumpet"].claim) == "“pocket trumpet” is a kind of “trumpet”"
    assert listed["qwzx"].confidence < listed["pocket trumpet"].confidence
    assert json.loads(cli("learn", "--terms", "terms.csv", "-w", example.path, "--json").stdout)["proposals"] == 0


@pytest.mark.parametrize("arguments", [(), ("notes.txt", "--terms", "notes.txt")])
def test_learn_takes_documents_or_terms(zoo, cli, arguments):
    result = cli("learn", *arguments, "-w", zoo.path)
    assert (result.exit_code, "or else --terms" in result.stderr) == (2, True)


def test_a_tiny_ontology_without_a_trained_pipeline_still_learns(cli, demo_folder, monkeypatch):
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    Path("zoo.ttl").write_text(ZOO)
    Path("notes.txt").write_text("The pug is a dog. The claw is part of the paw. The dog, also called the cur, barks.")
    Path("scan.pdf").write_bytes(b"%PDF-1.4 cut off")
    cli("import", "zoo.ttl")
    shutil.copy(*demo_folder.glob("derived/**/statements-*"), Workspace("workspace").cache)  # it knows no ontology
    result = cli("learn", "notes.txt", "scan.pdf", "--json")
    assert "scan.pdf" in json.loads(result.stdout)["skipped"][0]
    assert result.stderr.count("-m spacy download en_core_web_sm") == 1
    assert {(p["kind"], p["text"], p["object"]) for p in json.loads(cli("proposals", "--json").stdout)} == {
        (Kind.CONCEPT, "pug", EX + "Dog"),
        (Kind.RELATION, None, EX + "Paw"),
        (Kind.SYNONYM, "cur", None),
    }
