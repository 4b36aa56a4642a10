from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy

from learnerapp.learn.models.tree.model import LEAF
from learnerapp.learn.models.tree.model import tested_columns as columns_of
from tests.learn.models.presets import fit, training_set


def category(levels, classes, seed, rows=900):
    """A useless number, then one category on which the response depends."""
    random = np.random.default_rng(seed)
    codes = random.integers(levels, size=rows)
    effects = 2 * random.normal(size=(levels, max(classes, 1)))[codes]
    y = (effects + random.gumbel(size=effects.shape)).argmax(axis=1) if classes else effects[:, 0] + random.random(rows)
    x = np.column_stack([random.random(rows), np.eye(levels)[codes]])
    return training_set(x, y, random.uniform(0.5, 2, rows), [0] + [1] * levels)


def impurities(data, sides, criterion):
    """What is left after each division of the rows, up to a constant."""
    targets = np.eye(data.classes)[data.y.astype(int)] if data.classes else data.y[:, None]
    total = 0
    for side in (sides, 1 - sides):
        sums, mass = side @ (targets * data.weights[:, None]), side @ data.weights
        total += mass * entropy(sums, axis=1) if criterion == "deviance" else -(sums**2).sum(axis=1) / mass
    return total


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("levels", "classes", "criterion"),
    [(11, 0, "gini"), (11, 2, "gini"), (11, 2, "deviance"), (9, 4, "gini"), (9, 4, "deviance"), (12, 4, "gini")],
)
def test_the_first_split_is_the_best_of_all_sets(levels, classes, criterion, seed):
    data = category(levels, classes, seed, 400)
    tree = fit("fine-tree", data, max_splits=1, **({"criterion": criterion} if classes else {}))
    every_set = np.arange(1, 2 ** (levels - 1))[:, None] >> np.arange(levels) & 1
    every = impurities(data, every_set @ data.x[:, 1:].T, criterion)
    [found] = impurities(data, data.x[:, columns_of(tree, 0)].sum(axis=1)[None], criterion)
    assert found - every.min() <= (0.02 if levels == 12 else 1e-9) * np.ptp(every)


@pytest.mark.parametrize("classes", [0, 3])
def test_rows_are_scored_by_the_leaf_that_they_were_grown_into(classes):
    data = category(51, classes, 0)
    tree = fit("fine-tree", data, min_leaf=5)
    nodes = np.zeros(len(data.y), int)
    for node in np.flatnonzero(tree.columns != LEAF):
        upper = data.x[:, columns_of(tree, node)].sum(axis=1) >= tree.thresholds[node]
        nodes = np.where(nodes == node, tree.children[node] + upper, nodes)
    leaves = tree.columns == LEAF
    assert np.bincount(nodes)[leaves].tolist() == tree.rows[leaves].tolist() and tree.rows.min() >= 5
    np.testing.assert_array_equal(tree.score(data.x), tree.values[nodes])


@pytest.mark.parametrize("preset", ["coarse-tree", "boosted-trees", "bagged-trees"])
def test_sets_fit_many_levels_in_few_splits(preset):
    data = category(30, 0, 0)
    sets, single = (fit(preset, data, max_splits=3, level_sets=switch) for switch in (True, False))
    assert single.sets is None
    assert np.std(sets.score(data.x)[:, 0] - data.y) < 0.6 * np.std(single.score(data.x)[:, 0] - data.y)


def test_a_useless_category_does_not_crowd_out_a_weak_number():
    roots = []
    for seed in range(20):
        data = category(50, 0, seed, 400)
        y = (data.x[:, 0] > 0.5) * 0.55 + np.random.default_rng(seed).normal(size=400)
        roots.append(fit("fine-tree", replace(data, y=y), max_splits=1).columns[0])
    assert roots.count(0) >= 17


def test_altering_one_level_of_a_set_is_noticed():
    data = category(12, 0, 0)
    tree = fit("fine-tree", data, max_splits=1)
    last = columns_of(tree, 0)[-1]
    assert (tree.varied(data.x.copy())(slice(last, last + 1), np.zeros((900, 1))) != tree.score(data.x)).any()


@pytest.mark.parametrize("bits", [1 << 12, 1 << 62, -1])
def test_a_set_beyond_the_columns_is_refused(bits):
    tree = fit("fine-tree", category(12, 0, 0), max_splits=1)
    with pytest.raises(ValueError, match="no column"):
        replace(tree, sets=np.array([bits, 0, 0])).check(13, 1)
