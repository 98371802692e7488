import numpy as np
import pytest
import torch

from learners.ml.logistic import LogisticModel
from learners.relations.network import RBM, ReDDBN
from learners.synonyms.network import ABI


def exclusive_or(rows, seed):
    """No linear model does better than chance on it."""
    features = np.random.default_rng(seed).normal(size=(rows, 4)).astype(np.float32)
    return features, (features[:, 0] > 0) != (features[:, 1] > 0)


def test_contrastive_divergence_lowers_the_reconstruction_error():
    torch.manual_seed(0)
    data = torch.randn(200, 3) @ torch.randn(3, 20) / 3**0.5
    machine = RBM(20, 50, gaussian=True)
    before = (machine.visible(machine.hidden(data)) - data).square().mean()
    for _ in range(500):
        machine.contrastive_divergence(data)
    assert (machine.visible(machine.hidden(data)) - data).square().mean() < before / 3


def test_re_ddbn_learns_what_no_line_separates():
    features, labels = exclusive_or(600, 0)
    unseen, expected = exclusive_or(500, 1)
    network = ReDDBN.trained(features, labels.astype(np.int64), outputs=2)
    assert (network.probabilities(unseen).argmax(1) == expected).mean() > 0.9


def test_abi_learns_what_no_line_separates_and_its_error_never_rises():
    network = ABI.trained(*exclusive_or(2000, 0))
    unseen, expected = exclusive_or(500, 1)
    assert ((network.scores(unseen) > 0.5) == expected).mean() > 0.9
    errors = [training for training, _ in network.errors]
    assert errors == sorted(errors, reverse=True)


def test_logistic_regression_finds_the_weights_that_made_its_data():
    rng = np.random.default_rng(0)
    features, offset = rng.normal(3, 2, (20_000, 2)).astype(np.float32), rng.normal(size=20_000).astype(np.float32)
    outcomes = rng.logistic(size=20_000) < features @ [1, -0.5] - 1 + offset
    model = LogisticModel.fitted(features, outcomes, offset=offset)
    assert [*model.weights[:, 0].tolist(), model.bias.item()] == pytest.approx([1, -0.5, -1], abs=0.1)
