from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, lars_path
from sklearn.preprocessing import scale

from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset


def straight(rows=300):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 5))
    return x * [1, 100, 0.01, 1, 1], x @ [0.4, -2, 1, 0, 0.2] + random.normal(size=rows)


def z_scores(values):
    return scale(values) * np.sqrt(1 - 1 / len(values))


def test_lasso_scores_are_scikit_learns_standardized_coefficients():
    x, y = straight()
    expected = Lasso(0.05).fit(z_scores(x), z_scores(y)).coef_
    assert rank(dataset(x, y, False), "lasso", {"lambda": 0.05}).scores == pytest.approx(abs(expected), abs=3e-3)
    peer = LogisticRegression(C=1 / (0.02 * len(y)), l1_ratio=1, solver="saga", tol=1e-7).fit(z_scores(x), y > 0)
    assert rank(dataset(x, y > 0), "lasso", {"lambda": 0.02}).scores == pytest.approx(abs(peer.coef_[0]), abs=0.01)


def test_predictors_that_the_lasso_leaves_out_are_in_their_order_of_entry():
    x, y = straight(3000)
    ranking = rank(dataset(x, y, False), "lasso", {"lambda": 0.6})
    assert np.count_nonzero(ranking.scores) == 1
    assert ranking.order.tolist() == lars_path(z_scores(x), z_scores(y), method="lasso")[1]
    assert [notice.id for notice in rank(dataset(x, y, False), "lasso", {"lambda": 9}).notices] == ["lasso-zero"]


def test_a_shuffled_predictor_costs_a_forest_twice_its_share_of_the_variance():
    x = np.random.default_rng(0).integers(2, size=(800, 3))
    scores = rank(dataset(x, x @ [2, 1, 0], False), "forest", {"trees": 30}).scores
    assert scores == pytest.approx([1.6, 0.4, 0], abs=0.08)


def test_a_forest_is_not_flattered_by_many_levels_and_finds_a_symmetric_effect():
    random = np.random.default_rng(0)
    x = np.column_stack([random.integers(45, size=500), random.normal(size=(500, 2))])
    scores = rank(dataset(x, x[:, 2] ** 2 + random.normal(size=500) > 1, categories=(0,)), "forest").scores
    assert scores[2] > 8 * abs(scores[:2]).max()


def test_replicates_do_not_vouch_for_a_predictor_that_only_tells_groups_apart():
    random, groups = np.random.default_rng(0), np.arange(400) // 4
    data = dataset(random.normal(size=(100, 2))[groups], random.normal(size=100)[groups], False)
    parted, whole = (rank(replace(data, groups=own), "forest", {"trees": 40}).scores for own in (None, groups))
    assert parted.min() > 0.6 and whole.max() < 0.3
