import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from learnerapp.common.errors import InputError
from learnerapp.learn.ranking import effort, nca
from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset


def rings(rows, width):
    x = np.random.default_rng(0).normal(size=(rows, width))
    return dataset(x, np.hypot(x[:, 0], x[:, 1]) > 1.2)


@pytest.mark.parametrize("classes", [True, False])
def test_the_objective_and_its_gradient_follow_the_definition(classes):
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(size=(270, 9)), random.integers(5, size=(270, 2))])
    y, weights = random.integers(3, size=270), random.uniform(-1, 1, 11)
    apart = np.minimum(np.abs(x[:, None] - x), [np.inf] * 9 + [1, 1])
    losses = -1.0 * (y[:, None] == y) if classes else np.abs(y[:, None] - y)

    def objective(w):
        return np.sum(softmax(-apart @ w**2 - 1e9 * np.eye(270), axis=1) * losses) / 270 + 0.01 * w @ w

    value, gradient = nca.neighborhood(dataset(x, y, classes, (9, 10)), False)[0].objective(weights, 0.01)
    assert value == pytest.approx(objective(weights), abs=1e-6)
    assert gradient == pytest.approx(approx_fprime(weights, objective), abs=1e-6)


def test_tuning_drops_noise_that_a_small_lambda_keeps():
    data, shares = rings(120, 12), []
    tuned = rank(data, "nca", {"tune": True}, progress=shares.append)
    assert set(tuned.order[:2]) == {0, 1}
    assert np.count_nonzero(tuned.scores) < np.count_nonzero(rank(data, "nca", {"lambda": 1e-4}).scores)
    assert rank(data, "nca", {"lambda": tuned.notices[0].arguments["value"]}).scores.tolist() == tuned.scores.tolist()
    assert shares == sorted(shares)


def test_weights_that_all_vanish_are_noted():
    ranking = rank(rings(50, 3), "nca", {"lambda": 100})
    assert ranking.scores.tolist() == [0, 0, 0]
    assert [notice.id for notice in ranking.notices] == ["nca-zero"]


def test_a_large_table_is_sampled_with_a_notice(monkeypatch):
    monkeypatch.setattr(effort, "_NCA_BUDGET", 1)
    ranking = rank(rings(2000, 5), "nca")
    assert set(ranking.order[:2]) == {0, 1}
    assert "500 of the 2000 rows" in str(ranking.notices[0])


def test_huge_raw_values_are_refused():
    with pytest.raises(InputError, match="too large"):
        rank(dataset([[1e40], [0], [1]], [0, 1, 0]), "nca", {"standardize": False})
