import json
from pathlib import Path

import pytest

from learners.evaluation.metrics import RankedPrediction, calibration_error, ranking_metrics
from learners.evaluation.sampling import HoldoutSampler


def test_figures_count_ranks_and_the_surest_answers():
    answers = [RankedPrediction.of([("a", 0.9), ("b", 0.1)], right) for right in ({"a"}, {"b"}, {"c"})]
    no_synonym = RankedPrediction.of([("a", 0.95)], set())
    figures = ranking_metrics([no_synonym, *answers])
    assert figures == pytest.approx({"items": 3, "rank_1": 1 / 3, "top_5": 2 / 3, "top_100": 1 / 3})
    assert calibration_error(
        [RankedPrediction(0.9, 1), RankedPrediction(0.9, 2), RankedPrediction(0.1, None)]
    ) == pytest.approx(0.3)


def test_development_and_test_hide_different_things(instruments):
    one, other = (
        HoldoutSampler(instruments.ontology, 0, flag).leaves_synonyms_and_associations() for flag in (False, True)
    )
    for own, others in zip(vars(one).values(), vars(other).values(), strict=True):
        assert own and others and set(own).isdisjoint(others)


def test_evaluate_reports_and_plots_and_changes_nothing(example, cli, brief_training):
    before = [proposal.as_json() for proposal in example.queue.find()]
    figures = json.loads(cli("evaluate", "-w", example.path, "--plot", "plot.svg", "--json").stdout)
    parent = figures["tasks"]["parent"]
    assert parent["Re-DDBN"]["rank_1"] > parent["nearest label"]["rank_1"]
    assert figures["end_to_end"]["all"]["proposed"] > 0.3
    assert 0 < figures["calibration"]["all"]["error"] < 0.4
    assert Path("plot.svg").read_text().count("<path") > 20
    assert [proposal.as_json() for proposal in example.queue.find()] == before


def test_a_tiny_ontology_or_a_wrong_plot_gets_a_clear_answer(load, cli):
    tiny = load("[Term]\nid: T:1\nname: dog\n\n[Term]\nid: T:2\nname: pug\nis_a: T:1\n", "tiny.obo")
    assert "too few edges" in cli("evaluate", "-w", tiny.path).stderr
    assert ".png, .svg or .pdf" in cli("evaluate", "-w", tiny.path, "--plot", "plot.docx").stderr
