from dataclasses import replace

import numpy as np
import pytest

from learnerapp.common.errors import InputError
from learnerapp.data.splits.split import Method
from learnerapp.explain.learning_curve import learning_curve
from learnerapp.explain.refitting import balanced_order
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.recipe import default_recipe
from tests.plots.specs.studies import build, make_study

NUMBERS = make_study(0)
BASELINE = default_recipe(NUMBERS.task)


def test_the_last_step_is_the_ordinary_validation():
    problem, shares = NUMBERS.problem, []
    curve = learning_curve(problem, BASELINE, Decision(), shares.append)
    y = problem.dataset.y
    errors = np.concatenate([y[held] - y[rows].mean() for rows, held in map(problem.split.fold, range(4))])
    assert curve.steps[-1].validation.values["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert [step.rows for step in curve.steps] == [14, 25, 36, 54, 72]
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_one_neighbor_is_perfect_on_its_own_rows_only():
    validation, training = build("learning-curve", make_study(12, 240)).marks
    assert training.y == pytest.approx(1)
    assert validation.y[0] < validation.y[-1] < 1


def test_leave_one_out_is_merged_and_resubstitution_refused():
    problem = NUMBERS.problem
    single = replace(problem.split, method=Method.LEAVE_ONE_OUT, held_in=np.arange(len(problem.split.rows))[None])
    assert learning_curve(replace(problem, split=single), BASELINE, Decision()).folds == 10
    with pytest.raises(InputError, match="held-out rows"):
        learning_curve(replace(problem, split=replace(single, method=Method.RESUBSTITUTION)), BASELINE, Decision())


def test_any_beginning_of_a_balanced_order_is_in_proportion():
    labels = np.repeat([0.0, 1, 2], [90, 9, 1])
    order = balanced_order(labels, 0)
    assert sorted(order) == list(range(100))
    assert set(labels[order[:3]]) == {0, 1, 2}
    assert np.bincount(labels[order[:50]].astype(int)).tolist() == [44, 5, 1]
