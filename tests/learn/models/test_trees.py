from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from learnerapp.learn.models.tree.growing import Grower, Limits
from learnerapp.learn.models.tree.model import LEAF
from learnerapp.learn.models.tree.rank_sort import sort_rows
from learnerapp.learn.models.tree.splits import new_scratch
from tests.learn.models.presets import blobs, errors, fit, iris, training_set


def test_the_fine_tree_of_iris_is_matlabs():
    data = iris()
    tree = fit("fine-tree", data)
    assert tree.rows.tolist() == [150, 50, 100, 54, 46, 48, 6, 47, 1]
    assert tree.columns[tree.columns != LEAF].tolist() == [2, 3, 2, 3]
    assert tree.thresholds[tree.columns != LEAF] == pytest.approx([2.45, 1.75, 4.95, 1.65])
    assert errors(tree, data) == 3
    assert len(Grower(data).grow(data.y, data.weights, Limits(100, 1, 10))[0].rows) == 11


@pytest.mark.parametrize("criterion, theirs", [("gini", "gini"), ("deviance", "entropy")])
def test_weighted_classification_trees_equal_scikit_learns(criterion, theirs):
    x, y = blobs(5000, 5, 4)
    x[:, 1], x[:, 2] = x[:, 1].round(), x[:, 2] > 1
    data = training_set(x, y, np.random.default_rng(0).uniform(0.2, 3, len(y)))
    tree = Grower(data).grow(data.y, data.weights, Limits(10**6, 20, 50, criterion))[0]
    peer = DecisionTreeClassifier(criterion=theirs, min_samples_leaf=20, min_samples_split=50, random_state=0)
    np.testing.assert_allclose(tree.score(x), peer.fit(x, y, data.weights).predict_proba(x), atol=1e-12)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_weighted_regression_trees_equal_scikit_learns_whatever_the_offset(offset):
    x, y = blobs(600, 4, 0)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    tree = fit("fine-tree", training_set(x, y + offset, weights))
    peer = DecisionTreeRegressor(min_samples_leaf=4, min_samples_split=10, random_state=0).fit(x, y, weights)
    np.testing.assert_allclose(tree.score(x)[:, 0] - offset, peer.predict(x), atol=1e-5)


def test_twoing_picks_the_cut_that_its_formula_ranks_first():
    x, y = blobs(90, 1, 5)

    def twoing(cut):
        sides = [y[x[:, 0] < cut], y[x[:, 0] >= cut]]
        lower, upper = (np.bincount(side, minlength=5) / len(side) for side in sides)
        return len(sides[0]) * len(sides[1]) * np.abs(lower - upper).sum() ** 2

    values = np.sort(x[:, 0])
    tree = fit("fine-tree", training_set(x, y), criterion="twoing", max_splits=1)
    assert tree.thresholds[0] == pytest.approx(max((values[1:] + values[:-1]) / 2, key=twoing))


def test_the_budget_is_spent_level_by_level_on_the_most_gainful_splits():
    x = np.arange(80.0)[:, None]
    steps = np.repeat([0.0, 0, 1, 1, 1000, 1020, 1100, 1120], 10)
    # Best-first growth would spend the third split on a step of 20, not on the step of 1.
    assert set(fit("fine-tree", training_set(x, steps), max_splits=3).thresholds) == {0, 39.5, 59.5, 19.5}
    assert set(fit("fine-tree", training_set(x, steps), max_splits=2).thresholds) == {0, 39.5, 59.5}


@pytest.mark.parametrize("levels", [1, 2, 3, 50, 4096, 4097, 70_000])
def test_any_number_of_rows_is_sorted_by_rank_without_those_of_the_last(levels):
    random = np.random.default_rng(levels)
    ranks = random.integers(levels, size=70_000, dtype=np.uint32)
    scratch = new_scratch(len(ranks), 1, 1, np.zeros(1, np.int64))
    keys, spare, tally = scratch.keys, scratch.spare_keys, scratch.tally
    for size in (1, 2, 7, 8, 9, 40, 41, 100, 1000, 5000, 30_000, 70_000):
        members = random.permutation(len(ranks))[:size].astype(np.uint32)
        found = sort_rows(ranks, levels - 1, members, keys, spare, tally)
        expected = np.argsort(ranks[members], kind="stable")[: np.count_nonzero(ranks[members] < levels - 1)]
        assert keys[:found].astype(np.uint32).tolist() == expected.tolist()


def test_a_row_drawn_twice_counts_as_two_rows():
    x, y = blobs(200, 3, 0)
    counts = np.random.default_rng(0).integers(0, 4, 200)
    data, repeated = training_set(x, y), training_set(x.repeat(counts, axis=0), y.repeat(counts))
    drawn = Grower(data).grow(data.y, data.weights, Limits(1000, 8), counts)[0]
    copied = Grower(repeated).grow(repeated.y, repeated.weights, Limits(1000, 8))[0]
    np.testing.assert_allclose(drawn.score(x), copied.score(x))


def test_adjacent_floats_are_told_apart():
    data = training_set(np.repeat([[1.0], [np.nextafter(1, 2)]], 10, axis=0), np.repeat([0, 1], 10))
    assert errors(fit("fine-tree", data), data) == 0


def test_a_first_split_with_no_gain_does_not_hide_exclusive_or():
    data = training_set(np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (10, 1)), np.tile([0, 1, 1, 0], 10))
    assert errors(fit("fine-tree", data), data) == 0


@pytest.mark.parametrize("child", [0, 2, -1, 5, 8])
def test_a_cycle_a_shared_child_or_a_missing_child_is_refused(child):
    tree = fit("fine-tree", iris())
    children = tree.children.copy()
    children[2] = child
    with pytest.raises(ValueError, match="parent"):
        replace(tree, children=children).check(4, 3)
