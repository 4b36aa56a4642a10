"""Curves, filling from neighbors and dropping redundant predictors, against scikit-learn and pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import KNNImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, PowerTransformer, QuantileTransformer, RobustScaler, StandardScaler

from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.redundancy import distinct_predictors
from tests.learn.preprocessing.tables import absorbances, dataset_of, learned

RANDOM = np.random.default_rng(0)
SKEWED = np.column_stack([RANDOM.lognormal(size=150), 2000 - RANDOM.gamma(2, 5, 150), RANDOM.gamma(3, 1e-7, 150)])
TRAINING, NEW = SKEWED[:100], SKEWED[100:]


def test_the_power_transform_is_scikit_learns_on_robustly_scaled_columns():
    theirs = make_pipeline(RobustScaler(), PowerTransformer(standardize=False)).fit(TRAINING).transform(NEW)
    np.testing.assert_allclose(learned(TRAINING, transform="power").transform(NEW), theirs, rtol=3e-3, atol=2e-3)


def test_the_quantile_transform_is_scikit_learns_but_for_its_ends():
    theirs = QuantileTransformer(n_quantiles=100, output_distribution="normal").fit(TRAINING)
    preparation = learned(TRAINING, transform="quantile")
    for rows, tolerance in ((TRAINING, 1e-9), (NEW, 0.02)):
        expected, ours = theirs.transform(rows), preparation.transform(rows)
        np.testing.assert_allclose(ours[abs(expected) < 2.3], expected[abs(expected) < 2.3], atol=tolerance)
        assert abs(ours).max() < 2.6


@pytest.mark.parametrize("transform", ["power", "quantile"])
@given(rows=st.integers(1, 40), seed=st.integers(0, 999))
def test_curves_keep_the_order_of_awkward_columns_and_stay_finite(transform, rows, seed):
    random = np.random.default_rng(seed)
    plain = random.normal(size=rows)
    wild, rare = np.append(plain[1:], 1e100), np.where(random.random(rows) < 0.8, 0, abs(plain))
    x = np.column_stack([np.full(rows, 0.1), np.full(rows, np.nan), plain > 0, 1e100 * plain, 1e9 + plain, wild, rare])
    preparation = learned(x, transform=transform)
    probes = np.sort(np.vstack([np.nan_to_num(x), np.full(7, 1e300), np.full(7, -1e300)]), axis=0)
    curved = preparation.transform(probes)
    assert np.isfinite(curved).all() and (curved[1:] >= curved[:-1]).all()
    assert len(np.unique(preparation.transform(x)[:, 4])) == rows
    for column in (2, 3, 4, 6):
        curve = preparation.steps[1]
        back = curve.backward(column, curve.forward(column, x[:, column]))
        np.testing.assert_allclose(back, x[:, column], atol=1e-6 * np.ptp(x[:, column]))


def test_bins_of_equal_width_are_cut_on_the_curve():
    curved = learned(TRAINING, transform="power").transform(TRAINING)
    expected = KBinsDiscretizer(4, encode="ordinal", strategy="uniform").fit_transform(curved)
    np.testing.assert_array_equal(
        learned(TRAINING, transform="power", binning="width", bins=4).transform(TRAINING), expected
    )


@pytest.mark.parametrize("neighbors", [1, 5])
def test_neighbors_fill_gaps_as_scikit_learn_does_on_z_scores(neighbors):
    random = np.random.default_rng(1)
    x = random.normal(size=(150, 3)) @ random.normal(size=(3, 8)) * np.logspace(-3, 4, 8)
    x[random.random(x.shape) < 0.15] = x[-1] = np.nan
    scaler = StandardScaler().fit(x[:100])
    imputer = KNNImputer(n_neighbors=neighbors).fit(scaler.transform(x[:100]))
    ours = learned(x[:100], fill="knn", fill_neighbors=neighbors, mark_gaps=False).transform(x)
    np.testing.assert_allclose(ours, scaler.inverse_transform(imputer.transform(scaler.transform(x))))


def test_tied_neighbors_all_count_and_an_empty_column_is_still_filled():
    x = np.array([[0, 1, np.nan], [0, 2, np.nan], [0, 6, np.nan], [5, 100, np.nan]])
    preparation = learned(x, fill="knn", fill_neighbors=1)
    assert preparation.transform(np.array([[0.1, np.nan, np.nan]])).tolist() == [[0.1, 3, 0]]
    assert np.isfinite(preparation.transform(np.array([[1e300, np.nan, 1]]))).all()


def test_a_large_table_leaves_only_some_of_its_rows_in_the_model():
    assert learned(RANDOM.normal(size=(5000, 2)), fill="knn").steps[0].donors.shape == (2000, 2)


@pytest.mark.parametrize("limit", [0.5, 0.9, 1])
def test_redundant_predictors_are_those_that_pandas_finds(limit):
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(30, 4)) @ random.normal(size=(4, 300)))
    frame[0], frame[7], frame[290] = 0.1, np.nan, 5 - 3 * frame[1]
    correlations, kept = frame.corr().abs().round(12).to_numpy(), []
    for column in frame:
        if frame[column].nunique() > 1 and not (correlations[column, kept] >= limit).any():
            kept.append(column)
    assert 290 not in kept
    assert learned(frame, drop_redundant=True, correlation_limit=limit).used.tolist() == kept


def test_redundant_categories_blanks_that_mean_zero_and_nothing_but_constants():
    dataset = dataset_of([[0, 0, 2, 0], [0, 1, 0, 1], [np.nan, 2, 1, 1], [0, 0, 2, 0]])
    dataset = replace(dataset, predictors=(Variable("c", Kind.CATEGORY, ("a", "b", "c")),) * 4)
    settings = {"fill": "median", "correlation_limit": 0.99}
    assert distinct_predictors(dataset, settings | {"mark_gaps": False}).tolist() == [1, 3]
    assert distinct_predictors(dataset, settings | {"mark_gaps": True}).tolist() == [0, 1, 3]
    marks = [[3, 1], [1, np.nan], [2, 1], [5, np.nan]]
    assert learned(marks, drop_redundant=True).used.tolist() == [0]
    assert learned(marks, drop_redundant=True, fill="zero").used.tolist() == [0, 1]
    assert learned(np.ones((4, 3)), drop_redundant=True).used.tolist() == [0]


@pytest.mark.parametrize("transform", ["power", "quantile"])
def test_a_step_with_a_cut_array_fails_its_check(transform):
    frame = absorbances()
    for method in ("msc", "derivative1"):
        preparation = learned(frame, spectra=method, fill="knn", transform=transform, select="ftest", top=5)
        for index, step in enumerate(preparation.steps):
            arrays = {name: value for name, value in vars(step).items() if isinstance(value, np.ndarray)}
            for name, array in arrays.items():
                steps = list(preparation.steps)
                steps[index] = replace(step, **{name: array[:0]})
                with pytest.raises(ValueError, match=r"disagree|out of|missing"):
                    replace(preparation, steps=tuple(steps)).check(dataset_of(frame).predictors)
