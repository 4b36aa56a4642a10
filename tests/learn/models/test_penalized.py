"""Logistic regression, penalized linear models, and the same on random features."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LassoLars, LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

from learnerapp.learn.models.kernel_approximation.model import waves
from tests.learn.models.presets import blobs, errors, fit, iris, training_set


def weighted(rows, columns, classes):
    x, y = blobs(rows, columns, classes)
    random = np.random.default_rng(2)
    return training_set(x + random.normal(size=x.shape), y, random.uniform(0.3, 2, rows))


def deviation(data):
    return np.sqrt(data.weights @ (data.y - np.average(data.y, weights=data.weights)) ** 2 / (len(data.y) - 1))


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_is_the_maximum_likelihood_fit_in_any_units(classes):
    data = weighted(400, 3, classes)
    expected = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(data.x, data.y, data.weights)
    raw = np.column_stack([data.x * [1e4, 1, 1e-4] + [0, 1e5, 0], data.x[:, 0]])
    model = fit("logistic-regression", training_set(raw, data.y.astype(int), data.weights))
    assert model.score(raw) == pytest.approx(expected.predict_proba(data.x), abs=1e-5)
    assert not model.coefficients[:, 0].any()
    assert not model.coefficients[3].any()


def test_logistic_regression_ends_on_separable_classes():
    assert errors(fit("logistic-regression", iris()), iris()) == 2


@pytest.mark.parametrize(("columns", "classes", "ratio"), [(6, 2, 0), (6, 3, 0), (200, 3, 0), (12, 2, 1), (12, 3, 1)])
def test_penalized_logistic_regression_matches_scikit_learn(columns, classes, ratio):
    data = weighted(120, columns, classes)
    peer = LogisticRegression(C=1 / 3.6, l1_ratio=ratio, solver="saga" if ratio else "lbfgs", tol=1e-9, max_iter=9999)
    peer.fit(data.x, data.y, data.weights)
    model = fit("efficient-logistic-regression", data, penalty="lasso" if ratio else "ridge", **{"lambda": 0.03})
    assert model.score(data.x) == pytest.approx(peer.predict_proba(data.x), abs=1e-3)
    assert np.count_nonzero(model.coefficients) == np.count_nonzero(peer.coef_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(12))
def test_ridge_logistic_regression_reaches_the_lowest_loss_on_correlated_columns_of_any_size(seed):
    random = np.random.default_rng(seed)
    columns, classes, strength = (4, 130)[seed % 2], (2, 3, 5)[seed % 3], 10 ** random.uniform(-7, 1)
    x, y = blobs(90, columns, classes)
    x = (x + random.normal(size=x.shape)).cumsum(axis=1) * 10 ** random.uniform(-3, 3, columns) + 1e4
    data = training_set(x, y, random.uniform(0.3, 2, 90))
    model = fit("efficient-logistic-regression", data, **{"lambda": strength})
    centered = x - x.mean(axis=0)
    peer = LogisticRegression(C=1 / (90 * strength), solver="newton-cholesky", tol=1e-10).fit(centered, y, data.weights)

    def loss(chances, coefficients):
        return -data.weights @ np.log(chances[np.arange(90), y]) / 90 + strength * (coefficients**2).sum() / 2

    assert not model.notices
    assert loss(model.score(x), model.coefficients) < loss(peer.predict_proba(centered), peer.coef_) + 1e-7


@pytest.mark.parametrize(("rows", "columns"), [(100, 8), (40, 300)])
def test_ridge_and_lasso_match_scikit_learn(rows, columns):
    data = weighted(rows, columns, 0)
    ridge = Ridge(alpha=1).fit(data.x, data.y, data.weights)
    assert fit("ridge", data).coefficients[:, 0] == pytest.approx(ridge.coef_)
    lasso = Lasso(alpha=0.05 * deviation(data), tol=1e-12, max_iter=99999).fit(data.x, data.y, data.weights)
    model = fit("lasso", data, **{"lambda": 0.05})
    assert model.coefficients[:, 0] == pytest.approx(lasso.coef_, abs=1e-4)
    assert model.intercepts[0] == pytest.approx(lasso.intercept_, abs=1e-4)
    assert np.array_equal(model.coefficients[:, 0] == 0, lasso.coef_ == 0)


@pytest.mark.parametrize(("rows", "columns", "error"), [(150, 5, 1e-3), (40, 90, 1e-3), (260, 400, 0.03)])
def test_efficient_linear_svms_match_libsvm(rows, columns, error):
    data = weighted(rows, columns, 2)
    peer = SVC(kernel="linear", tol=1e-7).fit(data.x, data.y, data.weights)
    scores = fit("efficient-linear-svm", data).score(data.x)
    assert scores[:, 1] == pytest.approx(peer.decision_function(data.x), abs=error)
    data = weighted(rows, columns, 0)
    peer = SVR(kernel="linear", C=deviation(data), epsilon=0.2, tol=1e-7).fit(data.x, data.y, data.weights)
    scores = fit("efficient-linear-svm", data, epsilon=0.2).score(data.x)
    assert scores[:, 0] == pytest.approx(peer.predict(data.x), abs=2 * error)


def test_lasso_svm_comes_close_to_the_linear_programme():
    from scipy.optimize import linprog

    data, strength = weighted(120, 10, 2), 0.05
    signs = 2 * data.y[:, None] - 1
    prices = np.concatenate([np.full(20, strength), [0, 0], data.weights / 120])
    rows = np.hstack([signs * data.x, -signs * data.x, signs, -signs, np.eye(120)])
    model = fit("efficient-linear-svm", data, penalty="lasso", **{"lambda": strength})
    hinge = np.maximum(1 - signs[:, 0] * model.score(data.x)[:, 1], 0)
    reached = data.weights @ hinge / 120 + strength * np.abs(model.coefficients[:, 1]).sum()
    assert reached == pytest.approx(linprog(prices, -rows, -np.ones(120)).fun, rel=5e-3)
    assert not model.coefficients.all()


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("id", "classes"),
    [("efficient-logistic-regression", 3), ("efficient-linear-svm", 2), ("efficient-linear-least-squares", 0)],
)
def test_stochastic_descent_ends_near_the_best_fit(id, classes, penalty):
    data = weighted(400, 5, classes)
    best, near = (fit(id, data, penalty=penalty, solver=solver).score(data.x) for solver in ("batch", "sgd"))
    assert np.abs(near - best).mean() < 0.08 * best.std()


def test_random_features_approximate_the_gaussian_kernel():
    data = weighted(40, 3, 0)
    model = fit("least-squares-kernel", data, features=20_000, kernel_scale=3)
    features = waves(data.x, model.frequencies, model.phases)
    assert features @ features.T == pytest.approx(rbf_kernel(data.x, gamma=1 / 9), abs=0.04)
    assert model.score(data.x)[:, 0] == pytest.approx(Ridge().fit(features, data.y, data.weights).predict(features))


@pytest.mark.parametrize("id", ["svm-kernel", "logistic-regression-kernel"])
def test_kernel_classifiers_follow_a_curved_boundary(id):
    x = np.random.default_rng(0).normal(size=(400, 3))
    data = training_set(x, (x**2).sum(axis=1) > 2.4)
    model = fit(id, data)
    assert len(model.phases) == 128
    assert errors(model, data) < 25


def test_a_weak_lasso_converges_on_spectra():
    random = np.random.default_rng(0)
    bands = np.exp(-((np.linspace(0, 1, 400) - random.uniform(size=(30, 1))) ** 2) / 0.005)
    amounts = random.uniform(size=(60, 30))
    data = training_set(amounts @ bands + 0.002 * random.normal(size=(60, 400)), amounts[:, 0] + amounts[:, 1])
    expected = LassoLars(alpha=1e-4 * deviation(data), max_iter=5000).fit(data.x, data.y).coef_
    assert fit("lasso", data, **{"lambda": 1e-4}).coefficients[:, 0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("strength", [1e-7, 1e-3, 1e-1])
def test_ridge_on_very_many_random_features_is_scikit_learns(strength):
    x, y = blobs(150, 3, 0)
    data = training_set(x + 1e6, y, np.random.default_rng(0).uniform(0.5, 2, 150))
    model = fit("least-squares-kernel", data, features=4096, **{"lambda": strength})
    features = np.cos(data.x @ model.frequencies + model.phases) * np.sqrt(2 / 4096)
    expected = Ridge(strength * 150).fit(features, y, data.weights).predict(features)
    assert model.score(data.x)[:, 0] == pytest.approx(expected, abs=2e-3)
