"""Calibration and decision curves, against scikit-learn, statsmodels and counting."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from statsmodels.nonparametric.smoothers_lowess import lowess

from learnerapp.learn.metrics import risks
from learnerapp.learn.metrics.curves import against_the_rest
from learnerapp.learn.metrics.evaluation import per_class, pooled
from tests.learn.metrics import test_calibration as examples
from tests.learn.metrics.examples import random_predictions, repeated

COHORT = examples.cohort(0, 300)


def test_bins_are_scikit_learns_with_wilson_intervals_that_repeats_do_not_narrow():
    bins = risks.calibration_bins(COHORT, 10)
    observed, predicted = calibration_curve(COHORT.truth, COHORT.scores[:, 1], n_bins=10, strategy="quantile")
    assert (bins.predicted, bins.observed) == (pytest.approx(predicted), pytest.approx(observed))
    expected = [binomtest(round(30 * share), 30).proportion_ci(method="wilsoncc") for share in observed]
    for found in (bins, risks.calibration_bins(repeated(COHORT, 3), 10)):
        assert np.column_stack([found.low, found.high]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("rows", "tolerance"), [(300, 1e-6), (6000, 2e-3)])
def test_the_smooth_curve_is_lowess(rows, tolerance):
    scored = examples.cohort(0, rows)
    x, y = risks.smooth_calibration(scored)
    assert y == pytest.approx(np.clip(lowess(scored.truth, scored.scores[:, 1], it=0, xvals=x), 0, 1), abs=tolerance)


def test_a_few_distinct_probabilities_get_a_bin_each_and_no_curve():
    scored = examples.risks([0, 0, 1, 0, 1, 1], np.array([0.2, 0.2, 0.2, 0.7, 0.7, 0.7]))
    assert risks.calibration_bins(scored, 10).observed == pytest.approx([1 / 3, 2 / 3])
    assert not len(risks.smooth_calibration(scored)[0])


def test_net_benefit_counts_those_at_the_threshold_as_treated():
    scored = examples.risks(COHORT.truth, COHORT.scores[:, 1].round(1))
    events = scored.truth == 1
    for at, threshold in enumerate(risks.THRESHOLDS):
        treated, odds = scored.scores[:, 1] >= threshold, threshold / (1 - threshold)
        assert risks.net_benefit(scored)[at] == pytest.approx(
            np.mean(treated & events) - np.mean(treated & ~events) * odds
        )
    everyone = examples.risks(COHORT.truth, np.ones(300))
    assert risks.benefit_of_treating_all(scored) == pytest.approx(risks.net_benefit(everyone))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("probabilities", [False, True])
def test_a_class_against_the_rest_keeps_its_scores(classes, probabilities):
    scored = random_predictions(0, 100, classes, probabilities=probabilities)
    for index in range(classes):
        values = pooled(against_the_rest(scored, index))
        assert {id: values[id] for id in per_class(scored)} == pytest.approx(
            {id: v[index] for id, v in per_class(scored).items()}
        )
