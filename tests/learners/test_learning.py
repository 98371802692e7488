import json
from pathlib import Path

import spacy

from kg.documents.document import Document
from kg.documents.reader import read_documents
from kg.model.proposal import Kind, Level, Status
from learners.encoder import Encoder, default_encoder
from learners.learning import learn
from learners.lexicon import Lexicon, Query, bag_of
from learners.substitutions import EFFECTS, SAME, Substitutions
from ontologies import EXAMPLE_DOCUMENTS
from tests.support import EX
from tests.zoo import ZOO


def by_sentence(workspace, status=Status.PENDING):
    return {workspace.concepts.sentence(proposal.claim): proposal for proposal in workspace.queue.find(status)}


def test_the_example_gives_every_kind_of_proposal_and_one_conflict(example):
    proposals = by_sentence(example)
    for sentence, learner in {
        "“celesta” is a kind of “keyboard instrument”": "re-ddbn",
        "“snare wire” is part of “snare drum”": "re-ddbn",
        "“mandolin” is related to “plectrum”": "re-ddbn",
        "“bass flute” is a kind of “flute”": "re-ddbn",
        "“ukulele” is also called “uke”": "abi",
        "“voltage-controlled oscillator” is also called “VCO”": "abi",
    }.items():
        assert proposals[sentence].learner == learner
    conflicts = [sentence for sentence, proposal in proposals.items() if proposal.verdict.level is Level.CONFLICT]
    assert "“saxophone” is a kind of “brass instrument”" in conflicts


def test_every_proposal_quotes_its_documents(example):
    for proposal in example.queue.find():
        assert proposal.evidence
        for evidence in proposal.evidence:
            assert evidence.quote in (EXAMPLE_DOCUMENTS / evidence.document).read_text("utf-8")


def test_a_second_run_repeats_nothing_adds_evidence_and_reuses_embeddings(example):
    before = by_sentence(example)
    rejected, kept = "“bass flute” is a kind of “flute”", "“ukulele” is also called “uke”"
    example.decisions.reject([before[rejected].id], "tester")
    more = Document("more.txt", "The ukulele, also known as the uke, is small.")
    learn(example, [*read_documents([EXAMPLE_DOCUMENTS]), more])
    after = by_sentence(example)
    assert not [sentence for sentence in after if sentence.startswith("“bass flute” is a kind")]
    assert after[kept].id == before[kept].id
    assert "more.txt" in [evidence.document for evidence in after[kept].evidence]

    encoder = Encoder(default_encoder("en"), example.cache)
    assert encoder.encode(["violin", "bass flute"], "").shape == (2, 384)
    assert "_model" not in vars(encoder)


def test_a_tiny_ontology_without_a_trained_pipeline_still_learns(cli, monkeypatch):
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    Path("zoo.ttl").write_text(ZOO)
    Path("notes.txt").write_text("The pug is a dog. The claw is part of the paw. The dog, also called the cur, barks.")
    cli("import", "zoo.ttl")
    result = cli("learn", "notes.txt", "--json")
    assert json.loads(result.stdout)["proposals"] == 3
    assert result.stderr.count("-m spacy download en_core_web_sm") == 1
    assert {
        (p["kind"], p["text"], p["object"], p["learner"]) for p in json.loads(cli("proposals", "--json").stdout)
    } == {
        (Kind.CONCEPT, "pug", EX + "Dog", "wording"),
        (Kind.RELATION, None, EX + "Paw", "wording"),
        (Kind.SYNONYM, "cur", None, "wording"),
    }


def test_a_training_example_is_left_out_of_its_own_features(example):
    concepts = example.concepts
    lexicon = Lexicon(concepts.all_names("en"), concepts.all_edges(), Encoder(default_encoder("en"), example.cache))
    saxophone = lexicon.numbers[concepts.resolve("saxophone")]
    hiding, plain = lexicon.neighbourhoods([lexicon.as_if_new(saxophone, 50), Query("saxophone")])
    assert plain.nearest[0] == saxophone
    assert not [
        concept for concept in [*hiding.nearest, *hiding.contained] if lexicon.label(concept).endswith("saxophone")
    ]

    alto = lexicon.numbers[concepts.resolve("alto saxophone")]
    counts = [
        Substitutions(lexicon).effects(bag_of("alto sax"), bag_of("alto saxophone"), frozenset(left_out))[
            EFFECTS.index(SAME)
        ]
        for left_out in ([], [alto])
    ]
    assert counts[0] > counts[1] > 0
