import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from kg.logistic import fit, sigmoid


def fit_dense(features, labels, penalty=1.0, offset=0.0):
    labels = labels.astype(features.dtype)
    return fit(features.dot, features.T.dot, labels, np.full_like(labels, offset), penalty)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("rows", "columns", "penalty"), [(500, 8, 1), (30, 200, 300), (40, 3, 0.01)])
def test_the_weights_are_scikit_learns(rows, columns, penalty, dtype):
    rng = np.random.default_rng(rows)
    features = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))  # correlated
    labels = rng.logistic(size=rows) < features[:, 0]
    expected = LogisticRegression(C=1 / penalty, fit_intercept=False, tol=1e-10).fit(features, labels).coef_[0]
    weights = fit_dense(features.astype(dtype), labels, penalty)
    assert (weights.dtype, weights) == (dtype, pytest.approx(expected, abs=2e-3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [0, 4])
def test_without_evidence_the_weights_stay_zero(rows):
    assert fit_dense(np.ones((rows, 2)), np.arange(rows) % 2).tolist() == [0, 0]


@pytest.mark.filterwarnings("error")
def test_an_offset_far_on_the_wrong_side_is_overcome():
    (weight,) = fit_dense(np.full((50, 1), 100.0), np.ones(50), offset=-1000)
    assert sigmoid(100 * weight - 1000) == pytest.approx(1 - weight / 5000, abs=1e-4)


def test_a_preconditioner_saves_products_and_changes_no_weight():
    rng, products = np.random.default_rng(0), []
    features = rng.normal(size=(2000, 30)) * np.logspace(-1, 1, 30)
    labels, offsets = (rng.logistic(size=2000) < features[:, 15]) * 1.0, np.zeros(2000)

    def times(weights):
        products[-1] += 1
        return features @ weights

    results = []
    for preconditioner in (None, np.linalg.inv(0.2 * features.T @ features + np.eye(30)).dot):
        products.append(0)
        results.append(fit(times, features.T.dot, labels, offsets, preconditioner=preconditioner))
    assert results[1] == pytest.approx(results[0], abs=1e-3)
    assert products[1] < products[0] / 2
