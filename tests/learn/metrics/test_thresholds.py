"""Thresholds by a rule: the same as scikit-learn's ROC curve gives, and never chosen by the row that they classify."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.intervals import interval
from learnerapp.learn.metrics.predictions import ThresholdRule
from learnerapp.learn.metrics.thresholds import validated
from learnerapp.study.thresholds import parse_threshold, spell_threshold
from tests.learn.metrics.examples import predictions, random_predictions, repeated

YOUDEN = ThresholdRule()


def under(rule, scored):
    return validated(scored, replace(scored.decision, rule=rule))


@pytest.mark.parametrize("seed", range(8))
def test_the_threshold_for_new_rows_is_the_best_point_of_the_roc_curve(seed):
    scored = random_predictions(seed, 61, 2, positive=seed % 2)
    member, scores = scored.truth == seed % 2, scored.scores[:, seed % 2]
    fpr, tpr, _cuts = roc_curve(member, scores, drop_intermediate=False)

    def point(rule):
        called = scores >= under(rule, scored).decision.threshold
        return called[~member].mean(), called[member].mean()

    assert np.diff(point(YOUDEN))[0] == pytest.approx(max(tpr - fpr))
    for wanted in (0.5, 0.9, 1):
        assert point(ThresholdRule("sensitivity", wanted))[0] == fpr[tpr >= wanted].min()
        assert point(ThresholdRule("sensitivity", wanted))[1] >= wanted
        assert point(ThresholdRule("specificity", wanted))[1] == tpr[1 - fpr >= wanted].max()


ROWS = np.arange(60)
SCHEMES = {
    "folds": random_predictions(0, 60, 2, folds=ROWS % 5),
    "holdout": random_predictions(0, 60, 2),
    "leave-one-out": random_predictions(0, 60, 2, folds=ROWS),
    "groups": random_predictions(0, 60, 2, units=ROWS // 4),
    "repeats": repeated(random_predictions(0, 60, 2, folds=ROWS % 5), 3),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_unit_has_no_say_in_its_own_threshold(scheme):
    scored = SCHEMES[scheme]
    before, moved_others = under(YOUDEN, scored).thresholds, False
    for unit in np.unique(scored.units):
        own = scored.units == unit
        flipped = replace(
            scored, truth=np.where(own, 1 - scored.truth, scored.truth), scores=scored.scores + own[:, None]
        )
        after = under(YOUDEN, flipped).thresholds
        assert np.array_equal(after[own], before[own])
        moved_others |= not np.array_equal(after, before)
    assert moved_others


def test_a_useless_model_stays_useless():
    honest, flattered = [], []
    for seed in range(60):
        scored = under(YOUDEN, random_predictions(seed, 60, 2, skill=0, folds=ROWS % 5))
        honest.append(pooled(scored)["balanced_accuracy"])
        flattered.append(pooled(replace(scored, thresholds=None))["balanced_accuracy"])
    assert np.mean(honest) == pytest.approx(0.5, abs=0.02)
    assert np.mean(flattered) > 0.56


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_interval_of_the_auc_does_not_depend_on_the_threshold(scheme):
    auc, scored = find_metric(Task.CLASSIFICATION, "auc"), SCHEMES[scheme]
    assert interval(under(ThresholdRule("sensitivity", 1), scored), auc, 0) == pytest.approx(interval(scored, auc, 0))


def test_where_the_other_rows_lack_a_class_the_usual_rule_holds():
    scored = under(YOUDEN, predictions([0, 1, 1, 1], [[3, 0], [0, 1], [0, 1], [0, 1]], folds=[0, 0, 1, 1]))
    assert np.isnan(scored.thresholds[0])
    assert scored.predicted.tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("given", [0.3, "youden", "sensitivity:0.95", "specificity:0.8"])
def test_a_threshold_is_read_as_it_is_written(given):
    assert spell_threshold(parse_threshold(given)) == given


@pytest.mark.parametrize("given", ["best", "sensitivity", "sensitivity:90", "youden:1", "nan"])
def test_anything_else_is_refused(given):
    with pytest.raises(InputError, match="must be a number, youden"):
        parse_threshold(given)
