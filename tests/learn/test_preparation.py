from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.explain.original_units import in_original_units
from learnerapp.learn.fitting import prepare
from learnerapp.learn.models.linear.model import no_products
from learnerapp.learn.preprocessing.base import Transform
from learnerapp.learn.preprocessing.scaling import Scaling
from learnerapp.learn.recipe import default_recipe

RANDOM = np.random.default_rng(0)
NUMBERS = RANDOM.normal(size=(60, 5)) @ RANDOM.normal(size=(5, 5)) * [1, 10, 100, 1, 1] + 7


def learned(x, levels=(), **settings):
    """With `levels`, the last column is a category."""
    predictors = [Variable(f"x{index}", Kind.NUMBER) for index in range(x.shape[1])]
    if levels:
        predictors[-1] = Variable("category", Kind.CATEGORY, tuple(map(str, levels)))
    dataset = Dataset(
        tuple(predictors), Variable("y", Kind.NUMBER), x, np.arange(len(x), dtype=float), np.arange(len(x))
    )
    return prepare(dataset, default_recipe(dataset.task).with_settings(settings), 0).preparation


def test_scaling_comes_from_the_training_rows_alone():
    training, new = NUMBERS[:40], NUMBERS[40:]
    frame = pd.DataFrame(training)
    np.testing.assert_allclose(
        learned(training).transform(new), (new - frame.mean().to_numpy()) / frame.std().to_numpy()
    )
    ranged = learned(training, scaling="range").transform(new)
    np.testing.assert_allclose(ranged, MinMaxScaler().fit(training).transform(new))
    np.testing.assert_array_equal(learned(training, scaling="none").transform(new), new)


@pytest.mark.parametrize(("fill", "expected"), [("median", 2), ("mean", 4), ("zero", 0)])
def test_gaps_are_filled_from_the_training_rows(fill, expected):
    x = np.array([[1.0], [2], [9], [np.nan]])
    new = np.array([[np.nan], [50]])
    assert learned(x, fill=fill, scaling="none").transform(new).tolist() == [[expected, 0, 1], [50, 1, 0]]
    assert learned(x, fill=fill, scaling="none", mark_gaps=False).transform(new).tolist() == [[expected], [50]]
    assert np.isnan(x[3, 0])


def test_a_column_that_training_saw_as_constant_or_empty_has_no_effect():
    x = np.column_stack([NUMBERS[:, 0], np.full(60, 0.1), np.full(60, np.nan)])
    assert learned(x).transform(np.array([[1.0, 500, 500]]))[0, 1:].tolist() == [0, 0]


def test_bins():
    by_width = KBinsDiscretizer(4, encode="ordinal", strategy="uniform").fit_transform(NUMBERS)
    np.testing.assert_array_equal(
        learned(NUMBERS, binning="width", bins=4, scaling="none").transform(NUMBERS), by_width
    )
    by_count = learned(NUMBERS, binning="count", bins=4, scaling="none").transform(NUMBERS)
    np.testing.assert_array_equal(by_count, pd.DataFrame(NUMBERS).apply(pd.qcut, q=4, labels=False))


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [({"pca": "count", "pca_components": 2}, 2), ({"pca": "variance", "pca_variance": 99.9}, 0.999)],
)
def test_principal_components_match_scikit_learn(settings, wanted):
    ours = learned(NUMBERS, scaling="none", **settings).transform(NUMBERS)
    np.testing.assert_allclose(ours, PCA(wanted).fit_transform(NUMBERS), atol=1e-8)


def test_a_missing_or_unseen_category_counts_as_the_commonest():
    preparation = learned(np.array([[0.0], [1], [1], [1], [0]]), levels="abc")
    prepared = preparation.transform(np.array([[0], [1], [2], [UNSEEN], [np.nan]]))
    assert prepared.tolist() == [[1, 0], [0, 1], [0, 1], [0, 1], [0, 1]]


@given(st.integers(2, 3000), st.integers(3, 2000), st.integers(0, 99))
def test_any_category_becomes_at_most_fifty_columns_with_one_set(levels, rows, seed):
    codes = np.floor(levels * np.random.default_rng(seed).random((rows, 1)) ** 3)
    prepared = learned(codes, levels=range(levels)).transform(np.arange(-1.0, levels)[:, None])
    assert prepared.shape[1] <= 50
    assert (prepared.sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    "settings",
    [{}, {"binning": "count"}, {"scaling": "range", "pca": "count"}, {"binning": "width", "pca": "variance"}],
)
def test_the_linear_form_gives_what_the_steps_do(settings):
    preparation = learned(NUMBERS, **settings)
    form, quantities = preparation.linear_form(), NUMBERS
    if form.edges is not None:
        quantities = (NUMBERS[:, :, None] > form.edges).sum(axis=2)
    weights = form.weights if form.mixed else np.diag(form.weights)
    np.testing.assert_allclose(form.offset + quantities @ weights, preparation.transform(NUMBERS), atol=1e-10)


def test_a_step_that_does_not_say_how_it_is_written_gives_no_equation():
    class Logarithm(Scaling):
        name, written = "Logarithm", Transform.written

    preparation = learned(NUMBERS)
    curved = replace(preparation, steps=(*preparation.steps, Logarithm(np.zeros(5), np.ones(5))))
    with pytest.raises(InputError, match="“Logarithm” was applied"):
        in_original_units(curved, (Variable("x", Kind.NUMBER),) * 5, np.ones((6, 1)), no_products())
