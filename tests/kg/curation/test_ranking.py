import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit

from kg.curation.proposals.ranking import confidences
from kg.model.signals import Signals
from tests.claims import concept
from tests.support import found


def sample(chance, count, truth):
    """Proposals whose real chance is the prior corrected by `truth`."""
    features = chance.normal(size=(count, len(truth))) * (chance.random((count, len(truth))) < 0.3)
    priors = chance.uniform(0.05, 0.95, count)
    rows = [Signals(p, list(map(str, x.nonzero()[0])), x[x != 0]) for p, x in zip(priors, features, strict=True)]
    return rows, features, logit(priors), expit(logit(priors) + features @ truth)


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_is_the_regularised_optimum(seed):
    chance = np.random.default_rng(seed)
    rows, features, offsets, _ = sample(chance, 5 + 40 * seed, chance.normal(size=12))
    labels = chance.choice([0, 0.5, 1], len(rows))

    def loss(weights):
        odds = offsets + features @ weights
        return np.sum(np.logaddexp(0, odds) - labels * odds) + weights @ weights / 2

    expected = expit(offsets + features @ minimize(loss, np.zeros(12)).x)
    assert confidences(list(zip(rows, labels, strict=True)), rows) == pytest.approx(expected, abs=1e-3)


def test_decisions_bring_confidences_to_the_real_chances():
    chance = np.random.default_rng(7)
    truth = chance.normal(size=20)
    (decided, _, _, odds), (pending, _, offsets, real) = sample(chance, 2000, truth), sample(chance, 500, truth)
    learnt = confidences(list(zip(decided, (chance.random(2000) < odds) * 1.0, strict=True)), pending)
    assert np.abs(learnt - real).mean() < 0.05 < 0.15 < np.abs(expit(offsets) - real).mean()


def test_a_prior_stands_until_a_decision_bears_on_it():
    pending = [Signals(0.0, ["a"], [1]), Signals(0.123456789, [], []), Signals(1.0, ["b"], [1])]
    assert confidences([], pending) == [0.0, 0.123456789, 1.0]
    rejections = [(Signals(1.0, ["b"], [1]), 0.0)] * 30
    assert confidences(rejections, pending)[:2] == [0.0, 0.123456789]
    assert (confidences(rejections, pending)[2] < 0.5, confidences(rejections, [])) == (True, [])


@pytest.fixture
def ranked(zoo):
    """Proposals 1 and 2 are alike. Returns a function that gives the confidence of 2."""
    pug = found(concept("Dog"), 0.8, concept("Pet"), signals={"dog": 1})
    collie = found(concept("Dog", "collie"), 0.5, signals={"dog": 1})
    zoo.queue.submit([pug, collie, found(concept("Tree", "oak"), 0.45, signals={"tree": 1})])
    return lambda: zoo.queue.get(2).confidence


def test_a_rejection_reorders_the_queue_until_it_is_reopened(zoo, ranked):
    zoo.decisions.reject([1], "tester")
    assert [proposal.id for proposal in zoo.queue.find()] == zoo.queue.order() == [3, 2]
    lowered = ranked()
    zoo.queue.submit([found(concept("Dog", "collie"), 0.5, signals={"dog": 1})])
    assert ranked() == lowered
    zoo.decisions.reopen([1])
    assert [proposal.confidence for proposal in zoo.queue.find()] == [0.8, 0.5, 0.45]


@pytest.mark.parametrize("label", [1, 0.5])
def test_an_acceptance_counts_until_it_is_undone(zoo, ranked, label):
    decisions = zoo.decisions
    decision = decisions.accept([1], "tester")[0] if label == 1 else decisions.accept_alternative(1, 1, "tester")
    assert [ranked()] == confidences([(Signals(0.8, ["dog"], [1]), label)], [Signals(0.5, ["dog"], [1])]) != [0.5]
    zoo.undo(decision.revision, "tester")
    assert ranked() == 0.5


def test_deciding_leaves_the_ranking_to_the_next_reader(zoo, ranked):
    script = f"""import sys, kg, kg.cli.review
workspace = kg.Workspace({str(zoo.path)!r})
workspace.decisions.reject([1], "tester"), workspace.decisions.accept([3], "tester")
print("kg.curation.proposals.ranking" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
    assert ranked() < 0.5
