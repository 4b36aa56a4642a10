import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from learnerapp.learn.metrics.curves import MOST_POINTS, precision_recall, roc
from tests.learn.metrics.examples import predictions, random_predictions


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_curves_match_scikit_learn_with_ties(seed, classes):
    result = random_predictions(seed, 40, classes)
    member, scores = result.truth == 1, result.scores[:, 1]
    if classes > 2:
        scores = scores - np.delete(result.scores, 1, axis=1).max(axis=1)
    curve = roc(result, 1)
    np.testing.assert_allclose(
        [curve.x, curve.y, curve.thresholds], sk.roc_curve(member, scores, drop_intermediate=False)
    )
    assert curve.area == pytest.approx(np.trapezoid(curve.y, curve.x))
    precision, recall, _thresholds = sk.precision_recall_curve(member, scores)
    curve = precision_recall(result, 1)
    np.testing.assert_allclose([curve.x[:0:-1], curve.y[:0:-1]], [recall[:-1], precision[:-1]])
    assert curve.area == pytest.approx(np.diff(curve.x) @ curve.y[1:])


@pytest.mark.parametrize("draw", [roc, precision_recall])
def test_a_threshold_puts_the_operating_point_on_its_point_of_the_curve(draw):
    curve = draw(random_predictions(0, 60, 2), 1)
    moved = draw(random_predictions(0, 60, 2, positive=1, threshold=curve.thresholds[9]), 1)
    assert moved.operating_point == pytest.approx((curve.x[9], curve.y[9]))


def test_long_curves_are_thinned_and_keep_their_shape():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=30_000)
    scores = np.minimum(random.normal(size=len(truth)) + truth, 1)
    curve = roc(predictions(truth, np.column_stack([-scores, scores])), 1)
    assert len(curve.x) <= MOST_POINTS
    assert (curve.x[0], curve.y[0], curve.x[-1], curve.y[-1]) == (0, 0, 1, 1)
    assert curve.thresholds[1] == 1
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(sk.roc_auc_score(truth, scores), abs=1e-4)


@pytest.mark.parametrize("draw", [roc, precision_recall])
def test_an_absent_class_has_no_curve(draw):
    curve = draw(predictions([0, 0], [[1, 0], [0, 1]]), 1)
    assert len(curve.x) == 0
    assert math.isnan(curve.area)
