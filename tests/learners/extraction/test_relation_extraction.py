"""The relation extractor, and the command that trains it."""

import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from kg import Workspace
from kg.errors import InputError, OntograftError
from learners.cli.train import train
from learners.extraction.sentences.classifier import PairClassifier
from learners.extraction.sentences.extractor import MIN_FOR_ENCODER, RelationExtractor, encoder_for
from learners.extraction.sentences.pairs import RELATION_LABELS, LabelledPair, PhrasePair, RelationLabel, unmarked
from learners.extraction.sentences.seed import examples_of, seed_examples
from learners.extraction.sentences.store import LabelledSentences
from learners.extraction.sentences.training import RelationMetrics, relation_metrics
from learners.extraction.sentences.training import train as train_workspace
from learners.ml.encoder import default_encoder
from tests.support import copy_folder, set_setting
from tests.zoo import ZOO

THINGS = ["anvil", "barge", "comet", "drum", "elk", "fern"]


def pair(marked):
    return next(examples_of(marked, "none")).pair


def run_train(workspace, *arguments):
    app = typer.Typer()
    app.command()(train)
    return CliRunner().invoke(app, ["-w", str(workspace.path), *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def first_use(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sentences")
    (folder / "zoo.ttl").write_text(ZOO)
    Workspace.import_file(folder / "zoo.ttl", folder / "workspace")
    workspace = Workspace(folder / "workspace")
    return workspace, RelationExtractor.of(workspace)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("The [quokka] is a small [marsupial] that lives on islands.", "is-a"),
        ("[Bourrée]: A [dance] in quick time.", "is-a"),
        ("We saw [gemstones] such as opal, [beryl] and garnet.", "is-a reversed"),
        ("It may not harm [gemstones] such as [beryl].", "is-a reversed"),
        ("[Opal], beryl and other [gemstones] were sold.", "is-a"),
        ("The [fret] is part of the [fingerboard].", "part-of"),
        ("[Fret]: A ridge that is part of a [fingerboard].", "part-of"),
        ("A [loom] consists of a frame and a [shuttle].", "part-of reversed"),
        ("[Glare] causes [squinting].", "related-to"),
        ("[Squinting] is caused by [glare].", "related-to reversed"),
        ("The [orca], also known as the [killer whale], hunts seals.", "synonym"),
        ("The [mean sea level] ([MSL]) rose.", "synonym"),
        ("The [quokka] is not a [rodent].", "none"),
        ("The [quokka] may be a [rodent].", "none"),
        ("Is it true that the [quokka] is a [rodent]?", "none"),
        ("We asked whether [glare] causes [squinting].", "none"),
        ("The [quokka] is a non-[migratory animal].", "none"),
        ("The pouch of the [quokka] is a [fold].", "none"),
        ("Fret: A [ridge] that is part of a [fingerboard].", "none"),
        ("We saw gemstones such as [opal] and [beryl].", "none"),
        ("The [orca], also known as the killer whale, hunts [seals].", "none"),
        ("We counted [cavities] in [drivers] with braces.", "none"),
        ("[Opal] is softer than [beryl].", "none"),
    ],
)
def test_the_seed_set_teaches_the_usual_wording(first_use, marked, expected):
    (probabilities,) = first_use[1].predict([pair(marked)])
    assert str(RELATION_LABELS[probabilities.argmax()]) == expected
    assert probabilities.sum() == pytest.approx(1, abs=1e-5)


def test_the_saved_extractor_is_the_same(first_use, monkeypatch):
    workspace, extractor = first_use
    monkeypatch.delattr(RelationExtractor, "trained")
    loaded, pairs = RelationExtractor.of(workspace), [example.pair for example in seed_examples()[:50]]
    assert loaded.fingerprint == extractor.fingerprint
    assert np.array_equal(loaded.predict(pairs), extractor.predict(pairs))
    assert loaded.predict([]).shape == (0, len(RELATION_LABELS))


def test_the_seed_set_is_well_formed():
    examples = seed_examples()
    assert {label for _, label in examples} == set(RELATION_LABELS)
    assert len({pair.text for pair, _ in examples}) > 500
    assert [(p.pieces[1], str(r), p.pieces[3]) for p, r in examples_of("[a] [b] of [c]", "3 is-a 1; 2 part-of 3")] == [
        ("a", "none", "b"),
        ("a", "is-a reversed", "c"),
        ("b", "part-of", "c"),
    ]


def test_a_pair_is_in_order():
    assert unmarked("<e2>a</e2> <e1>b</e1>") == ("a b", (2, 3), (0, 1))
    with pytest.raises(ValueError, match="do not follow"):
        PhrasePair("a b", (2, 3), (0, 1))


def test_a_wrong_direction_is_a_wrong_answer():
    forward, backward, none = RelationLabel("is-a"), RelationLabel("is-a", True), RelationLabel("none")
    assert relation_metrics(
        "is-a", [forward, forward, none, none], [forward, backward, forward, forward]
    ) == RelationMetrics(4, 0.5, 0.25, pytest.approx(1 / 3))


def test_train_teaches_new_wording_until_it_is_forgotten(first_use, tmp_path, monkeypatch):
    workspace = Workspace(copy_folder(first_use[0].path, tmp_path / "workspace"))
    seed = seed_examples()
    few = [next(example for example in seed if example.label == label) for label in RELATION_LABELS]
    monkeypatch.setattr(
        "learners.extraction.sentences.extractor.seed_examples", lambda: few
    )  # all of them take ten seconds
    rows = [
        f"The {one} {verb} the {other}s.,{one},{label},{other}s"
        for one, other in product(THINGS[:5], THINGS[:3])
        for verb, label in (("harbours", "holds"), ("avoids", "Other"))
    ]
    (tmp_path / "mine.csv").write_text("\n".join(["sentence,subject,relation,object", *rows]))

    result = json.loads(run_train(workspace, tmp_path / "mine.csv", "--label", "holds=part-of-reversed", "--json"))
    assert result["labels"]["holds"] == {"examples": 15, "relation": "part-of", "reversed": True}
    assert (result["examples"], result["encoder"], result["held_out"]["part-of"]["f1"]) == (30, None, 1)
    (saved,) = workspace.cache.glob("statements-*")
    saved.write_bytes(b"damaged")
    extractor = RelationExtractor.of(workspace)
    assert extractor.fingerprint != first_use[1].fingerprint
    assert extractor.none_factor > first_use[1].none_factor > 1  # half of these examples state something
    assert (
        str(RELATION_LABELS[extractor.predict([pair("The [kiln] harbours the [grates].")]).argmax()])
        == "part-of reversed"
    )

    assert "no labelled sentences" in run_train(workspace, "--forget")
    assert LabelledSentences(workspace.path).examples() == []
    with pytest.raises(InputError, match="either files"):
        run_train(workspace)


def test_enough_sentences_need_the_encoder_and_none_are_kept_without_it(zoo, monkeypatch):
    assert encoder_for(zoo, MIN_FOR_ENCODER - 1) is None
    assert encoder_for(zoo, MIN_FOR_ENCODER) == "sentence-transformers/all-mpnet-base-v2"
    set_setting(zoo, "learning", encoder=str(zoo.path))
    monkeypatch.setattr("learners.extraction.sentences.extractor.seed_examples", list)
    examples = [LabelledPair(pair(f"[a] is [b] {n}"), RELATION_LABELS[n % 2]) for n in range(MIN_FOR_ENCODER)]
    with pytest.raises(OntograftError, match="cannot be loaded"):
        train_workspace(zoo, {"mine": examples})
    assert LabelledSentences(zoo.path).examples() == []


def test_a_fine_tuned_classifier_learns_any_labels_and_is_saved_whole(tmp_path):
    pairs = [pair(f"[{a}] {verb} [{b}]") for a, b in product(THINGS[:4], repeat=2) for verb in ("loves", "hates")]
    classifier = PairClassifier.trained(pairs, ["warm", "cold"] * 16, default_encoder("en"))
    classifier.save(tmp_path / "model")
    loaded, new = PairClassifier.load(tmp_path / "model"), [pair("[fern] hates [elk]"), pair("[elk] loves [fern]")]
    assert [loaded.labels[best] for best in loaded.probabilities(new).argmax(1)] == ["cold", "warm"]
    assert np.array_equal(loaded.features.rows(new), classifier.features.rows(new))


def test_input_is_checked_without_torch():
    code = "import sys, learners.cli.train; print({'torch', 'spacy'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
