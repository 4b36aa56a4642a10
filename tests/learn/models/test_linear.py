"""Least squares, its robust and stepwise forms, and partial least squares."""

import numpy as np
import pytest
from scipy import stats
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from learnerapp.common.parameters import Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import find_preset
from learnerapp.learn.models.linear.presets import PRODUCT_COLUMNS
from learnerapp.learn.models.linear.sweeping import SweptMatrix
from tests.learn.models.presets import blobs, fit, training_set


def predictions(model, x):
    return model.score(x)[:, 0]


@pytest.mark.parametrize("terms", ["linear", "interactions", "quadratic"])
def test_least_squares_matches_scikit_learn_with_weights_and_raw_units(terms):
    z, y = blobs(9000, 4, 0)
    x = z * [1e-3, 1, 10, 1e3] + [0, 5, 2000, 0]
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    table = PolynomialFeatures(1 if terms == "linear" else 2, interaction_only=terms != "quadratic").fit_transform(z)
    expected = LinearRegression().fit(table, y, weights).predict(table)
    model = fit("linear", training_set(x, y, weights), terms=terms)
    assert predictions(model, x) == pytest.approx(expected, abs=1e-6)


def test_first_levels_and_explained_columns_are_left_out():
    x, y = blobs(60, 2, 0)
    levels = np.eye(3)[np.arange(60) % 3]
    table = np.column_stack([x, levels, x[:, 0] - x[:, 1], np.full(60, 0.1)])
    model = fit("linear", training_set(table, y, source=[0, 1, 2, 2, 2, 3, 4]))
    expected = LinearRegression().fit(table[:, [0, 1, 3, 4]], y)
    assert np.flatnonzero(model.coefficients).tolist() == [0, 1, 3, 4]
    assert model.coefficients[[0, 1, 3, 4], 0] == pytest.approx(expected.coef_)
    assert model.intercepts[0] == pytest.approx(expected.intercept_)


def test_products_of_many_columns_are_limited_and_the_cost_says_so():
    x, y = blobs(40, 300, 0)
    model = fit("interactions-linear", training_set(x, y))
    assert len(np.unique(model.products)) == PRODUCT_COLUMNS
    assert 0 in model.products
    algorithm = find_preset(Task.REGRESSION, "interactions-linear").algorithm
    assert str(PRODUCT_COLUMNS) in str(algorithm.cost(Shape(40, 300), {"terms": "interactions", "robust": False}).note)


def test_robust_fit_solves_the_bisquare_equations_and_ignores_outliers():
    random = np.random.default_rng(1)
    x = random.normal(size=(200, 2))
    y = 1 + x @ [2, -3] + 0.1 * random.normal(size=200)
    y[:20] += 50
    model = fit("robust-linear", training_set(x, y))
    assert [*model.intercepts, *model.coefficients[:, 0]] == pytest.approx([1, 2, -3], abs=0.03)
    design, residuals = np.column_stack([np.ones(200), x]), y - predictions(model, x)
    adjusted = np.abs(residuals) / np.sqrt(1 - np.diag(design @ np.linalg.pinv(design)))
    scaled = adjusted / (4.685 * np.median(np.sort(adjusted)[2:]) / 0.6745)
    assert design.T @ (residuals * np.where(scaled < 1, (1 - scaled**2) ** 2, 0)) == pytest.approx(0, abs=1e-4)


def test_stepwise_selects_the_published_model_of_halds_cement():
    x = np.transpose(
        [
            [7, 1, 11, 11, 7, 11, 3, 1, 2, 21, 1, 11, 10],
            [26, 29, 56, 31, 52, 55, 71, 31, 54, 47, 40, 66, 68],
            [6, 15, 8, 8, 6, 9, 17, 22, 18, 4, 23, 9, 8],
            [60, 52, 20, 47, 33, 22, 6, 44, 22, 26, 34, 12, 12],
        ]
    )
    y = [78.5, 74.3, 104.3, 87.6, 95.9, 109.2, 102.7, 72.5, 93.1, 115.9, 83.8, 113.3, 109.4]
    model = fit("stepwise-linear", training_set(x, y), start="constant", terms="linear", enter=0.06)
    assert [*model.intercepts, *model.coefficients[:, 0]] == pytest.approx([52.577, 1.4683, 0.66225, 0, 0], abs=1e-3)


def test_stepwise_keeps_the_hierarchy_and_moves_a_category_as_one():
    random = np.random.default_rng(3)
    x, levels = random.normal(size=(300, 3)), np.eye(3)[random.integers(3, size=300)]
    y = x[:, 0] * x[:, 1] + 2 * levels[:, 2] + 0.3 * random.normal(size=300)
    data = training_set(np.hstack([x, levels]), y, source=[0, 1, 2, 3, 3, 3])
    model = fit("stepwise-linear", data, enter=0.001, leave=0.002)
    assert model.products.tolist() == [[0, 1]]
    assert np.flatnonzero(model.coefficients).tolist() == [0, 1, 4, 5, 6]


def test_stepwise_enters_a_term_exactly_at_its_p_value():
    x, y = blobs(30, 3, 0)
    data, p_value = training_set(x[:, 1:2], y), stats.linregress(x[:, 1], y).pvalue
    assert fit("stepwise-linear", data, start="constant", enter=p_value * 1.001).coefficients.any()
    assert not fit("stepwise-linear", data, start="constant", enter=p_value * 0.999).coefficients.any()


@pytest.mark.parametrize(("rows", "columns", "classes"), [(80, 12, 0), (30, 200, 0), (90, 12, 3)])
def test_pls_matches_scikit_learn(rows, columns, classes):
    x, y = blobs(rows, columns, classes)
    targets = np.eye(classes)[y] if classes else y[:, None]
    expected = PLSRegression(4, scale=False, tol=1e-20, max_iter=5000).fit(x, targets).predict(x + 1)
    assert fit("pls", training_set(x, y), components=4).score(x + 1) == pytest.approx(expected, abs=1e-6)


def test_pls_stops_at_the_rank_of_the_table():
    x, y = blobs(50, 3, 0)
    table = np.hstack([x, x, x @ np.ones((3, 2))])
    model = fit("pls", training_set(table, y), components=8)
    assert predictions(model, table) == pytest.approx(LinearRegression().fit(x, y).predict(x))


def test_delayed_sweeps_leave_what_least_squares_would():
    random = np.random.default_rng(0)
    table = random.normal(size=(300, 121))
    table[:, 119] = table[:, 0] - table[:, 118]
    correlations = np.corrcoef(table.T)
    swept = SweptMatrix(correlations.copy())
    for terms in np.split(np.arange(100), 20):
        swept.sweep(terms, 1)
    swept.sweep(np.arange(10, 15), -1)

    def unexplained(terms):
        return 1 / np.linalg.inv(correlations[np.ix_([*terms, -1], [*terms, -1])])[-1, -1]

    inside = [*range(10), *range(15, 100)]
    gains, usable = swept.gains(np.array([10, 11, 118, 119]), np.array([0, 2, 2, 4]), entering=True)
    after = [unexplained(inside + more) for more in ([10, 11], [], [118])]
    assert swept.response[-1] - gains == pytest.approx(after) and usable.tolist() == [True, True, True, False]
    [loss], _ = swept.gains(np.arange(3), np.array([0, 3]), entering=False)
    assert swept.response[-1] + loss == pytest.approx(unexplained(inside[3:]))
