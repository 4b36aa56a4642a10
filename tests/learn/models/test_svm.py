"""Support vector machines against libsvm and MATLAB's published values."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles
from sklearn.svm import SVC, SVR

from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import find_preset
from learnerapp.learn.models.svm import fit as svm
from learnerapp.learn.models.svm import smo
from learnerapp.learn.models.svm.linear_solver import solve_interior, solve_linear
from learnerapp.learn.models.svm.margins import Margins
from tests.learn.models.presets import blobs, errors, fit, iris, shape_of, training_set

LIBSVM = {
    "linear": {"kernel": "poly", "degree": 1, "coef0": 0},
    "quadratic": {"kernel": "poly", "degree": 2, "coef0": 1},
    "cubic": {"kernel": "poly", "degree": 3, "coef0": 1},
    "gaussian": {"kernel": "rbf"},
}


def rings(rows, seed=0):
    return training_set(*make_circles(rows, noise=0.12, factor=0.5, random_state=seed))


def automatic_values(task, id, shape):
    parameters = find_preset(task, id).parameters
    return resolve(parameters, complete(parameters, {}), shape)


def test_linear_svm_matches_matlab_on_iris_petals():
    flowers = iris()
    model = fit("linear-svm", training_set(flowers.x[50:, 2:], flowers.y[50:] == 2), kernel_scale=1)
    assert model.coefficients[:, 1] == pytest.approx([2.18293, 2.25366], abs=1e-5)
    assert model.intercepts[1] == pytest.approx(-14.415, abs=5e-4)


@pytest.mark.parametrize("box", [1e-6, 1e-3, 1e-2, 1, 1e3])
@pytest.mark.parametrize("first_class", [20, 30])
def test_a_short_wide_linear_svm_is_that_of_the_interior_point_method(box, first_class):
    signs = np.where(np.arange(60) < first_class, -1.0, 1.0)
    x = np.random.default_rng(0).normal(size=(60, 300)) + 0.1 * signs[:, None]
    x -= x.mean(axis=0)
    margins = Margins.between(signs, np.full(60, box))
    (coefficients, bias), (exact, exact_bias) = solve_linear(x, margins), solve_interior(x, margins)
    assert np.abs(x @ (coefficients - exact) + bias - exact_bias).max() < 2e-3 * np.ptp(x @ exact)


def test_automatic_epsilon_matches_matlab_on_carsmall(public_table):
    cars = pd.read_csv(public_table("carbig.csv"))
    mpg = cars[cars["Model_Year"].isin([70, 76, 82])].dropna(subset=["MPG", "Horsepower"])["MPG"]
    spread = np.diff(np.percentile(mpg, [25, 75], method="hazen"))[0] / 1.349
    values = automatic_values(Task.REGRESSION, "linear-svm", Shape(len(mpg), 2, 0, spread))
    assert (len(mpg), values["epsilon"], values["box"]) == pytest.approx((93, 0.926612305411, 9.26612305411))


def test_gaussian_scales_have_two_significant_digits():
    ids = [f"{size}-gaussian-svm" for size in ("fine", "medium", "coarse")]
    assert [automatic_values(Task.CLASSIFICATION, id, Shape(9, 34, 2))["kernel_scale"] for id in ids] == [1.5, 5.8, 23]


@pytest.mark.parametrize("kernel", LIBSVM)
@pytest.mark.parametrize("route", ["cached", "computed", "landmarks"])
def test_every_route_matches_libsvm(kernel, route, monkeypatch):
    if route == "computed":
        monkeypatch.setattr(svm, "CACHED_ROWS", 100)
        monkeypatch.setattr(smo, "_WORKING_ROWS", 60)
    if route == "landmarks":
        monkeypatch.setattr(svm, "EXACT_ROWS", 100)
    weights = np.random.default_rng(0).uniform(0.3, 2, 160)
    options = {"C": 2, "gamma": 1 / 9, "tol": 1e-7, **LIBSVM[kernel]}

    x, y = blobs(160, 4, 2)
    data = training_set(x + np.random.default_rng(1).normal(size=x.shape), y, weights)
    expected = SVC(**options).fit(data.x, y, data.weights).decision_function(x)
    scores = fit("linear-svm", data, kernel=kernel, box=2, kernel_scale=3).score(x)
    assert scores == pytest.approx(np.column_stack([-expected, expected]), abs=0.02)

    x, y = blobs(160, 4, 0)
    data = training_set(x, y, weights)
    expected = SVR(epsilon=0.3, **options).fit(x, y, data.weights).predict(x)
    scores = fit("linear-svm", data, kernel=kernel, box=2, kernel_scale=3, epsilon=0.3).score(x)
    assert scores[:, 0] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_many_classes_score_minus_their_mean_hinge_loss(kernel):
    x, y = blobs(200, 3, 4)
    peer = SVC(gamma=0.25, tol=1e-7, decision_function_shape="ovo", **LIBSVM[kernel]).fit(x, y)
    expected = np.zeros((200, 4))
    for (first, second), decision in zip(combinations(range(4), 2), peer.decision_function(x).T, strict=True):
        expected[:, first] -= np.maximum(1 - decision, 0) / 6
        expected[:, second] -= np.maximum(1 + decision, 0) / 6
    model = fit("linear-svm", training_set(x, y), kernel=kernel, kernel_scale=2)
    assert model.score(x) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize(("box", "scale", "unit"), [(1000, 1.4, 1), (1000, 1e-3, 1), (1, 1.4, 1e3)])
def test_a_hard_cubic_problem_still_ends_with_a_good_fit(box, scale, unit):
    circles = rings(400)
    data = training_set(circles.x * unit, circles.y.astype(int))
    assert errors(fit("cubic-svm", data, box=box, kernel_scale=scale), data) < 20


def test_the_default_grid_finds_the_good_region_on_rings():
    data, held_out = rings(200), rings(400, seed=1)
    preset = find_preset(Task.CLASSIFICATION, "coarse-gaussian-svm")
    _, boxes, scales = (parameter.grid and parameter.grid(shape_of(data)) for parameter in preset.parameters)
    batch = [{"kernel": "gaussian", "box": box, "kernel_scale": scale} for box, scale in product(boxes, scales)]
    counts = [errors(model, held_out) for model in preset.algorithm.fit(data, batch)]
    assert min(counts) < 16
    assert errors(fit(preset.id, data), held_out) > 40


def test_an_epsilon_wider_than_the_response_leaves_a_constant():
    x, y = blobs(30, 2, 0)
    model = fit("medium-gaussian-svm", training_set(x, y), epsilon=100)
    assert model.score(x) == pytest.approx((y.min() + y.max()) / 2)


def test_a_polynomial_kernel_on_huge_columns_says_that_it_lost_precision():
    circles = rings(200)
    huge = training_set(circles.x * [1e4, 1], circles.y.astype(int))
    assert [notice.id for notice in fit("cubic-svm", huge).notices] == ["svm-large-values"]
    assert fit("cubic-svm", circles).notices == ()


def test_running_out_of_work_is_announced_unless_landmarks_make_up_for_it(monkeypatch):
    monkeypatch.setattr(svm, "solve_dual", lambda matrix, margins, budget: smo.solve_dual(matrix, margins, 1))
    data = training_set(*blobs(200, 8, 2))
    assert fit("fine-gaussian-svm", data, box=100).notices == ()
    monkeypatch.setattr(svm, "landmark_count", lambda rows: 10)
    assert [notice.id for notice in fit("medium-gaussian-svm", data, box=1e4, kernel_scale=10).notices] == [
        "svm-unsettled"
    ]
