"""Neural networks, and the optimizer that trains them."""

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import rosen, rosen_der
from scipy.special import expit, log_softmax
from sklearn.neural_network import MLPClassifier, MLPRegressor

from learnerapp.learn.kernels.lbfgs import minimize
from learnerapp.learn.models.network.backpropagation import RELU, SIGMOID, TANH, Backpropagation
from tests.learn.models.presets import blobs, errors, fit, training_set


def test_lbfgs_finds_the_bottom_of_rosenbrocks_valley():
    assert minimize(lambda x: (rosen(x), rosen_der(x)), np.full(10, -1.2), 150, 1e-8) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(("outputs", "sparse"), [(1, 0), (3, 0), (1, 2), (3, 1)])
@pytest.mark.parametrize(("code", "bend"), [(RELU, lambda v: np.maximum(v, 0)), (TANH, np.tanh), (SIGMOID, expit)])
def test_the_gradient_matches_finite_differences(code, bend, outputs, sparse):
    random = np.random.default_rng(0)
    x, shares, point = (
        random.normal(size=(700, 2)),
        random.uniform(size=700) / 700,
        random.normal(size=27 + 4 * outputs),
    )
    x[random.random(700) < 0.9, :sparse] = 0
    targets = np.eye(3)[random.integers(3, size=700)][:, :outputs]

    def loss(point):
        values = x
        for index, layer in enumerate(
            [point[:12].reshape(4, 3), point[12:27].reshape(3, 5), point[27:].reshape(-1, 4)]
        ):
            values = (bend(values) if index else values) @ layer[:, :-1].T + layer[:, -1]
        losses = (values - targets) ** 2 / 2 if outputs == 1 else -targets * log_softmax(values, axis=1)
        return shares @ losses.sum(axis=1)

    value, gradient = Backpropagation([2, 4, 3, outputs], code, x, targets, shares, sparse)(point)
    assert value == pytest.approx(loss(point), rel=1e-5)
    expected = [(loss(point + step) - loss(point - step)) / 2e-7 for step in 1e-7 * np.eye(len(point))]
    assert gradient == pytest.approx(expected, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_penalized_network_reaches_scikit_learns_fit(classes):
    x, y = blobs(200, 2, classes)
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    y = y if classes else (y - y.mean()) / y.std(ddof=1)
    options = {"activation": "tanh", "solver": "lbfgs", "alpha": 10, "tol": 1e-8, "max_iter": 2000, "random_state": 0}
    peer = (MLPClassifier if classes else MLPRegressor)(hidden_layer_sizes=(10,), **options).fit(x, y)
    model = fit("narrow-neural-network", training_set(x, y), activation="tanh", **{"lambda": 0.05})
    assert model.score(x) == pytest.approx(peer.predict_proba(x) if classes else peer.predict(x)[:, None], abs=0.03)


def test_rare_levels_and_repeated_columns_lead_to_scikit_learns_fit_too():
    random = np.random.default_rng(0)
    numbers, levels = random.normal(size=(300, 2)), np.eye(12)[np.where(np.arange(300) < 55, np.arange(300) % 11, 11)]
    numbers = (numbers - numbers.mean(axis=0)) / numbers.std(axis=0)
    x = np.column_stack([numbers, levels, 1 - levels[:, 0], numbers[:, 0], np.zeros(300)])
    y = np.tanh(numbers[:, 0]) + levels @ random.normal(0, 2, 12)
    y = (y - y.mean()) / y.std(ddof=1)
    options = {"activation": "tanh", "solver": "lbfgs", "alpha": 3, "tol": 1e-9, "max_iter": 5000, "random_state": 0}
    peer = MLPRegressor(hidden_layer_sizes=(10,), **options).fit(x, y)
    model = fit("narrow-neural-network", training_set(x, y), activation="tanh", **{"lambda": 0.01})
    assert model.score(x)[:, 0] == pytest.approx(peer.predict(x), abs=0.05)


def test_what_no_training_row_shows_has_no_say_in_a_prediction():
    x, y = blobs(30, 200, 0)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    model = fit("medium-neural-network", training_set(x, y))
    assert model.score(x + 10 * null_space(x)[:, :30].T) == pytest.approx(model.score(x), abs=1e-6)
    assert model.score(x)[:, 0] == pytest.approx(y, abs=0.02 * y.std())


def test_raw_units_do_no_harm():
    x, y = blobs(700, 3, 0)
    raw = x * [1e5, 1, 30] + [0, 2000, -1e6]
    model = fit("bilayered-neural-network", training_set(raw, 1e6 * y))
    assert [len(layer.intercepts) for layer in model.hidden] == [10, 10]
    assert np.std(model.score(raw)[:, 0] / 1e6 - y) < 0.25


def test_weights_settle_rows_that_contradict_each_other():
    x = np.tile([[0.0], [1.0]], (20, 1))
    y = np.arange(40) // 2 % 2
    data = training_set(x, y, np.where(y == x[:, 0], 3.0, 1.0))
    model = fit("narrow-neural-network", data)
    assert model.score(x[:2])[:, 1] == pytest.approx([0.25, 0.75], abs=0.01)
    assert errors(model, data) == 20


def test_the_dropout_network_follows_a_step_that_a_plain_network_blurs():
    random = np.random.default_rng(0)
    x = random.normal(size=(1600, 3))
    truth = 3.0 * (x[:, 0] > 0) + x[:, 1] * x[:, 2]
    data = training_set(x[:800], truth[:800] + random.normal(0, 0.3, 800))
    coded, plain = (fit("dropout-neural-network", data, ranges=count).score(x[800:])[:, 0] for count in (16, 1))
    assert np.std(coded - truth[800:]) < min(0.5, 0.9 * np.std(plain - truth[800:]))
