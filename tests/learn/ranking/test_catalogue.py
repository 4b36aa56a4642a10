"""What every ranking method must do."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import Shape
from learnerapp.common.tasks import Task
from learnerapp.common.threads import using_threads
from learnerapp.learn.ranking.catalogue import RANKERS, find_ranker, rank
from tests.learn.ranking.datasets import dataset

every_method = pytest.mark.parametrize(
    ("method", "classes"), [(ranker.id, task is Task.CLASSIFICATION) for ranker in RANKERS for task in ranker.tasks]
)


def mixed(classes, rows=200):
    """A constant, noise, a telling date, an empty column, a telling category and a useless one; all with gaps."""
    random = np.random.default_rng(0)
    signal, level = random.normal(size=rows), random.integers(3, size=rows)
    y = signal + 2 * (level == 1)
    x = np.column_stack([y * 0, random.normal(size=rows), 19_000 + signal, y * np.nan, level, np.arange(rows) % 4])
    x[random.random(x.shape) < 0.05] = np.nan
    return dataset(x, y > 0.7 if classes else y, classes, categories=(4, 5))


@every_method
def test_mixed_columns_with_gaps(method, classes):
    data, shares = mixed(classes), []
    before = data.x.copy()
    ranking = rank(data, method, progress=shares.append)
    assert set(ranking.order[:2]) == {2, 4}
    assert ranking.order[-2:].tolist() == [0, 3]
    assert ranking.scores[[0, 3]].tolist() == [0, 0]
    assert (np.diff(ranking.scores[ranking.order[:-2]]) <= 0).all()
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1
    np.testing.assert_array_equal(data.x, before)
    assert find_ranker(data.task, method).seconds(Shape(200, 6), ranking.settings) > 0


@every_method
def test_units_do_not_matter(method, classes):
    data = mixed(classes)
    scaled = dataset(data.x * [1, 1e-150, 1e150, 1, 1, 1], data.y if classes else data.y * 1e9, classes, (4, 5))
    assert rank(scaled, method).scores == pytest.approx(rank(data, method).scores, rel=1e-3, abs=1e-6)


@every_method
def test_ties_keep_column_order(method, classes):
    data = mixed(classes)
    order = rank(dataset(data.x[:, [1, 2, 2]], data.y, classes), method).order
    assert order.tolist().index(1) < order.tolist().index(2)


@every_method
@given(seed=st.integers(0, 10_000), rows=st.integers(1, 14))
def test_tiny_folds_that_lack_classes_and_levels(method, classes, seed, rows):
    random = np.random.default_rng(seed)
    x = random.choice([-1, 0, 3, 7, np.nan], (rows, 4))
    ranking = rank(dataset(x, random.choice([1, 4, 5], rows), classes, categories=(1, 2)), method)
    assert sorted(ranking.order) == [0, 1, 2, 3]
    assert np.isfinite(ranking.scores).all()


@every_method
def test_five_thousand_predictors(method, classes):
    x = np.random.default_rng(0).normal(size=(40, 5000))
    y = np.arange(40) % 2
    x[:, 4321] += 8 * y
    assert rank(dataset(x, y, classes), method).order[0] == 4321


@every_method
def test_categories_with_a_level_for_every_row(method, classes):
    data = mixed(classes, 300)
    x = np.column_stack([data.x[:, 2], np.arange(300), np.arange(300)[::-1]])
    ranking = rank(dataset(x, data.y, classes, categories=(1, 2)), method)
    assert ranking.order[0] == 0 or [notice.id for notice in ranking.notices] == ["ranking-many-levels"]


def test_a_constant_response_is_noted():
    ranking = rank(dataset([[1], [2], [3]], [1, 1, 1]), "relieff")
    assert [notice.id for notice in ranking.notices] == ["ranking-constant"]


def test_bad_requests_are_refused_plainly():
    with pytest.raises(InputError, match="mrmr, relieff, nca, ftest"):
        rank(mixed(False), "chi2")
    with pytest.raises(InputError, match="Number of neighbors must be a whole number"):
        rank(mixed(True), "relieff", {"neighbors": 0})


@pytest.mark.parametrize("classes", [True, False])
@pytest.mark.parametrize(
    ("method", "settings", "shape"),
    [("relieff", {}, (900, 6)), ("nca", {}, (500, 4)), ("nca", {"tune": True}, (40, 3)), ("mrmr", {}, (12_000, 30))],
)
def test_threads_change_no_score(method, settings, shape, classes):
    random = np.random.default_rng(0)
    signal = random.normal(size=shape[0])
    data = dataset(signal[:, None] + random.normal(size=shape), signal > 0 if classes else signal, classes)
    with using_threads(3):
        shared = rank(data, method, settings)
    np.testing.assert_array_equal(shared.scores, rank(data, method, settings).scores)
