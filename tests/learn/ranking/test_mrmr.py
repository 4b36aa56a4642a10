import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.feature_selection import f_classif
from sklearn.metrics import mutual_info_score

from learnerapp.learn.ranking import mrmr
from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset


def by_definition(a, b, a_is_category):
    """From the whole table, cut recursively."""
    table = np.zeros((a.max() + 1, b.max() + 1))
    known = (a >= 0) & (b >= 0)
    np.add.at(table, (a[known], b[known]), 1)

    def halves(span):
        middle = (span.start + span.stop) // 2
        return [slice(span.start, middle), slice(middle, span.stop)] if middle > span.start else [span]

    def information(across, down):
        cell, parts = table[across, down], list(itertools.product(halves(across), halves(down)))
        if not cell.any():
            return 0
        expected = np.array([table[part].size * cell.mean() for part in parts])
        statistic = np.sum(([table[part].sum() for part in parts] - expected) ** 2 / expected)
        if statistic > {1: math.inf, 2: 4.709, 4: 8.947}[len(parts)]:
            return sum(information(*part) for part in parts)
        return cell.sum() * math.log(cell.sum() * table.sum() / table[across].sum() / table[:, down].sum())

    starts = [slice(level, level + 1) for level in range(len(table))] if a_is_category else [slice(0, len(table))]
    return sum(information(start, slice(0, table.shape[1])) for start in starts) / table.sum()


@given(st.integers(0, 10_000), st.sampled_from([30, 700]), st.sampled_from([0, 0.15, 3]))
def test_information_follows_the_definition_with_gaps_and_ties(seed, rows, strength):
    random = np.random.default_rng(seed)
    y = random.normal(size=rows)
    x = strength * y[:, None] + random.normal(size=(rows, 3))
    x[:, 1:] = np.abs(x[:, 1:].round())
    x[random.random(x.shape) < 0.1] = np.nan
    variables = mrmr.code(dataset(x, y, False, categories=(2,)))
    expected = [by_definition(variables.codes[j], variables.codes[-1], j == 2) for j in range(3)]
    assert mrmr.relevance(variables, False) == pytest.approx(expected, abs=1e-10)


def test_between_categories_it_is_the_plain_mutual_information():
    x, y = np.random.default_rng(0).integers([[40], [3]], size=(2, 300))
    variables = mrmr.code(dataset(x[:, None], y, categories=(0,)))
    assert mrmr.relevance(variables, True)[0] == pytest.approx(mutual_info_score(x, y))


@pytest.mark.parametrize("classes", [True, False])
def test_the_look_ahead_finds_symmetric_effects(classes):
    x = np.random.default_rng(1).uniform(-1, 1, (600, 10))
    radius = np.hypot(x[:, 6], x[:, 8])
    data = dataset(x, radius > 0.8 if classes else radius, classes)
    assert set(rank(data, "mrmr").order[:2]) == {6, 8}
    assert rank(data, "mrmr", {"as_matlab": True}).scores[[6, 8]].tolist() == [0, 0]


def test_a_copy_falls_behind_a_weaker_predictor_that_adds_something():
    x = np.random.default_rng(0).normal(size=(500, 2))
    assert rank(dataset(x[:, [0, 0, 1]], x @ [2, 1], False), "mrmr").order.tolist() == [0, 2, 1]


def test_ranking_to_a_depth_picks_the_same_leaders():
    random = np.random.default_rng(0)
    signal = random.normal(size=200)
    data = dataset(signal[:, None] + random.normal(size=(200, 30)), signal > 0)
    whole, shallow = rank(data, "mrmr"), rank(data, "mrmr", depth=5)
    assert shallow.order[:5].tolist() == whole.order[:5].tolist()
    assert sorted(shallow.order) == list(range(30))
    assert np.count_nonzero(shallow.scores) == 5


def test_useless_columns_wait_for_the_strong_ones_or_else_are_named():
    x, y = make_classification(10_000, 200, n_informative=10, n_redundant=0, n_classes=3, shuffle=False, random_state=0)
    # The other two informative columns say next to nothing by themselves.
    assert set(rank(dataset(x, y), "mrmr").order[:8]) == set(np.argsort(-f_classif(x, y)[0])[:8])
    ranking = rank(dataset(x, y), "mrmr", {"as_matlab": True})
    useless = [f"x{index + 1}" for index in ranking.order[:10] if index >= 10]
    assert useless
    assert [notice.arguments["names"] for notice in ranking.notices] == [", ".join(useless)]
    assert rank(dataset(x[:, :10], y), "mrmr").notices == ()
