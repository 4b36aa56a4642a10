"""Differences between two models, against SciPy, statsmodels and DeLong's formulas written out."""

import math
from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar

from learnerapp.common.tasks import Task
from learnerapp.learn.metrics.catalogue import METRICS, find_metric
from learnerapp.learn.metrics.pairs import compare_pair
from tests.learn.metrics.examples import predictions, random_predictions, repeated

AUC, RMSE = find_metric(Task.CLASSIFICATION, "auc"), find_metric(Task.REGRESSION, "rmse")


def rivals(seed, rows, classes, noise=0.6, **options):
    """Two equally good models of the same rows."""
    shared, random = random_predictions(seed, rows, classes, **options), np.random.default_rng(seed + 1)
    blurred = (shared.scores + noise * random.normal(size=shared.scores.shape) for _model in range(2))
    return [replace(shared, scores=scores.round(1)) for scores in blurred]


def test_delong_is_the_covariance_of_the_structural_components():
    first, second = rivals(0, 90, 2, positive=1)
    member = first.truth == 1
    wins = np.array([(np.sign(p.scores[member, 1, None] - p.scores[~member, 1]) + 1) / 2 for p in (first, second)])
    covariance = np.cov(wins.mean(axis=2)) / member.sum() + np.cov(wins.mean(axis=1)) / (~member).sum()
    gap, error = wins[0].mean() - wins[1].mean(), math.sqrt([1, -1] @ covariance @ [1, -1])
    found = compare_pair(first, second, AUC, 0)
    assert (found.test, found.difference) == ("delong", pytest.approx(gap))
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, gap, error))
    assert found.p == pytest.approx(2 * stats.norm.sf(abs(gap) / error))


def test_delong_agrees_with_proc():
    """The values are those of roc.test(method="delong") in R's pROC 1.18.0, on the same rows. Many scores are tied."""
    i = np.arange(60)
    y = (i * 7 % 5 < 2) * 1
    markers = i * 37 % 11 + 3 * y, i * 37 % 11 + i * 13 % 7 + 2 * y
    found = compare_pair(*(predictions(y, np.c_[-own, own], positive=1) for own in markers), AUC, 0)
    expected = 0.7008101851851852, 0.6087962962962963, 0.0144532301910066, 0.1695745475867713, 0.0200613615967320
    assert (found.first, found.second, found.low, found.high, found.p) == pytest.approx(expected, rel=1e-9)


def test_delong_agrees_with_a_bootstrap_of_the_mann_whitney_statistic():
    first, second = rivals(3, 150, 2, positive=1)
    scores, random = np.array([first.scores[:, 1], second.scores[:, 1]]), np.random.default_rng(0)
    classes = [np.flatnonzero(first.truth == label) for label in (1, 0)]
    cases, controls = (scores[:, random.choice(rows, (4000, len(rows)))] for rows in classes)
    areas = stats.mannwhitneyu(cases, controls, axis=-1).statistic / math.prod(map(len, classes))
    found = compare_pair(first, second, AUC, 0)
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.std(areas[0] - areas[1]), rel=0.04)


@pytest.mark.parametrize("id", ["accuracy", "recall", "specificity"])
def test_rates_get_mcnemars_test(id):
    first, second = rivals(5, 150, 2)
    counted = {"accuracy": first.truth >= 0, "recall": first.truth == 0, "specificity": first.truth == 1}[id]
    table = stats.contingency.crosstab(*((p.predicted == p.truth)[counted] for p in (first, second))).count
    assert table[0, 1] != table[1, 0]
    found = compare_pair(first, second, find_metric(Task.CLASSIFICATION, id), 0)
    assert found.p == pytest.approx(mcnemar(table, exact=False).pvalue)


@pytest.mark.parametrize("rows", [2, 3, 4, 7, 30, 1001])
def test_errors_get_the_paired_t_test(rows):
    first, second = rivals(rows, rows, 0)
    expected = stats.ttest_rel(*((p.predicted - p.truth) ** 2 for p in (first, second)))
    found = compare_pair(first, second, find_metric(Task.REGRESSION, "mse"), 0)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), rel=1e-3)
    for id in ("mse", "rmse", "r2"):
        assert compare_pair(first, second, find_metric(Task.REGRESSION, id), 0).p == pytest.approx(expected.pvalue)


def test_groups_get_a_cluster_robust_test():
    first, second = rivals(0, 120, 0, units=np.arange(120) // 4)
    gaps = (first.predicted - first.truth) ** 2 - (second.predicted - second.truth) ** 2
    expected = OLS(gaps, np.ones(120)).fit(cov_type="cluster", cov_kwds={"groups": first.units}, use_t=True)
    assert compare_pair(first, second, RMSE, 0).p == pytest.approx(expected.pvalues[0])


@pytest.mark.parametrize("metric", METRICS, ids=lambda metric: metric.id)
def test_repeats_add_nothing_and_a_model_equals_itself(metric):
    first, second = rivals(1, 40, 2 if metric.task is Task.CLASSIFICATION else 0, folds=np.arange(40) % 4)
    once, thrice = (compare_pair(repeated(first, times), repeated(second, times), metric, 0) for times in (1, 3))
    assert asdict(thrice) == pytest.approx(asdict(once), nan_ok=True)
    if not math.isnan(once.difference):
        assert once.low <= once.difference <= once.high
        assert once.p >= once.p_plain
        assert compare_pair(first, first, metric, 0).p == 1


@pytest.mark.parametrize("id", ["auc", "accuracy", "f1"])
def test_copies_within_groups_raise_no_false_alarms(id):
    copies, metric, p_values = np.repeat(np.arange(50), 4), find_metric(Task.CLASSIFICATION, id), []
    for seed in range(150):
        pair = (replace(p.take(copies), rows=np.arange(200)) for p in rivals(2 * seed, 50, 2))
        p_values.append(compare_pair(*pair, metric, 0).p)
    assert np.mean(np.array(p_values) < 0.05) <= 0.09
