import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from learnerapp.learn.kernels.binning import GAP, equal_count_codes, equal_count_edges
from learnerapp.learn.ranking import tails
from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset


@given(st.lists(st.integers(0, 30), max_size=60), st.integers(1, 12))
def test_equal_count_bins(values, bins):
    ordered = sorted(values)
    edges = [ordered[math.ceil(k * len(values) / bins) - 1] for k in range(1, bins)] if values else []
    expected = np.unique([sum(edge < value for edge in edges) for value in values], return_inverse=True)[1].tolist()
    with_gap = np.array([*values, np.nan])
    assert equal_count_codes(with_gap, bins).tolist() == [*expected, GAP]
    assert np.searchsorted(equal_count_edges(with_gap, bins), values).tolist() == expected


def test_scores_match_scipy_with_blank_numbers_left_out_and_blank_categories_as_a_level():
    random = np.random.default_rng(0)
    y = random.choice([0, 2, 3], 90)
    x = np.abs(random.normal(y / 2).round())
    known = random.random(90) > 0.1
    column, levels = np.where(known, x, np.nan)[:, None], np.where(known, x, -1)
    by_class = [x[known & (y == c)] for c in (0, 2, 3)]
    independence = stats.chi2_contingency(stats.contingency.crosstab(levels, y).count, correction=False)
    for data, method, test in [
        (dataset(column, y), "anova", stats.f_oneway(*by_class)),
        (dataset(column, y), "kruskal", stats.kruskal(*by_class)),
        (dataset(column, y, categories=(0,)), "chi2", independence),
        (dataset(column, y, categories=(0,)), "anova", independence),
        (dataset(column, y, False, (0,)), "ftest", stats.f_oneway(*(y[levels == v] for v in np.unique(levels)))),
    ]:
        assert rank(data, method).scores[0] == pytest.approx(-math.log(test.pvalue))


def test_tails_far_below_the_smallest_float():
    assert tails.chi_square_score(5000, 2) == pytest.approx(2500)
    assert tails.chi_square_score(5000, 1) == pytest.approx(-special.log_ndtr(-math.sqrt(5000)) - math.log(2))
    assert tails.f_score(0.5, 2, 10_000) == pytest.approx(5000 * math.log(2))


def test_the_series_agree_with_scipy_where_both_work(monkeypatch):
    monkeypatch.setattr(tails, "_UNDERFLOW", 1)
    assert tails.chi_square_score(1200, 9) == pytest.approx(-stats.chi2.logsf(1200, 9))
    assert tails.chi_square_score(115_000, 100_000) == pytest.approx(-stats.chi2.logsf(115_000, 100_000))
    assert tails.f_score(0.99, 9, 100_000) == pytest.approx(-stats.beta.logcdf(0.99, 50_000, 4.5))


@pytest.mark.parametrize("method", ["chi2", "anova", "kruskal"])
def test_strong_predictors_stay_ordered_and_finite(method):
    y = np.arange(20_000) % 2
    x = y[:, None] + np.random.default_rng(0).normal(size=(20_000, 3)) * [1, 0.5, 0]
    ranking = rank(dataset(x, y), method)
    assert ranking.order.tolist() == [2, 1, 0]
    assert 745 < ranking.scores.min() < ranking.scores.max() < math.inf
