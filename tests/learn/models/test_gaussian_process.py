"""Gaussian process regression against scikit-learn and MATLAB's published values."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, RationalQuadratic, WhiteKernel

from learnerapp.learn.models.gaussian_process import fit as gaussian_process
from learnerapp.learn.models.gaussian_process import posterior
from tests.learn.models.presets import blobs, fit, training_set

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def rmse(model, x, y):
    return np.sqrt(np.mean((model.score(x)[:, 0] - y) ** 2))


def test_squared_exponential_matches_matlab():
    x = np.linspace(0, 1, 20)
    model = fit("squared-exponential-gpr", training_set(x[:, None], np.sin(2 * np.pi * x) + 0.1 * np.cos(7 * x)))
    assert model.score(np.array([[0.05], [0.33], [0.5]]))[:, 0] == pytest.approx([0.4044, 0.8094, -0.0937], abs=1e-4)


@pytest.mark.parametrize(
    ("kernel", "peer", "isotropic"),
    [
        ("squared-exponential", RBF(), True),
        ("rational-quadratic", RationalQuadratic(), True),
        ("matern-52", Matern(nu=2.5), True),
        ("matern-32", Matern(nu=1.5), True),
        ("exponential", Matern(nu=0.5), True),
        ("squared-exponential", RBF([1, 1, 1]), False),
        ("matern-52", Matern([1, 1, 1], nu=2.5), False),
    ],
)
def test_the_most_likely_fit_matches_scikit_learn(kernel, peer, isotropic):
    x, y = blobs(120, 3, 0)
    y = y - 10 + 0.3 * np.random.default_rng(5).normal(size=120)
    expected = GaussianProcessRegressor(ConstantKernel() * peer + WhiteKernel(0.1)).fit(x[:90], y[:90]).predict(x[90:])
    model = fit("exponential-gpr", training_set(x[:90], y[:90]), kernel=kernel, basis="zero", isotropic=isotropic)
    assert rmse(model, x[90:], expected) < (0.005 if isotropic else 0.03)


def test_a_given_scale_and_noise_are_kept():
    model = fit("matern-52-gpr", training_set(*blobs(60, 2, 0)), kernel_scale=0.7, noise=0.4)
    assert [*model.length_scales, model.noise] == pytest.approx([0.7, 0.7, 0.4])


def test_a_linear_basis_carries_the_trend_beyond_the_rows():
    x, y = blobs(150, 2, 0)
    model = fit("squared-exponential-gpr", training_set(x, y), basis="linear")
    assert model.score(np.array([[50.0, 0.0]]))[0, 0] == pytest.approx(110, abs=8)


def test_detail_too_fine_for_the_scouting_rows_is_found():
    random = np.random.default_rng(0)
    x = random.uniform(size=(900, 2))
    y = np.sin(35 * x[:, 0]) * np.sin(35 * x[:, 1]) + 0.1 * random.normal(size=900)
    assert rmse(fit("squared-exponential-gpr", training_set(x[:700], y[:700])), x[700:], y[700:]) < 0.25


@pytest.mark.parametrize("exact_rows", [1000, 200])
def test_large_tables_use_every_row(exact_rows, monkeypatch):
    x, y = blobs(900, 2, 0)
    data = training_set(x[:600], y[:600])
    exact = rmse(fit("squared-exponential-gpr", data), x[600:], y[600:])
    monkeypatch.setattr(gaussian_process, "LIKELIHOOD_ROWS", 100)
    monkeypatch.setattr(posterior, "LANDMARKS", 80)
    monkeypatch.setattr(posterior, "EXACT_ROWS", exact_rows)
    model = fit("squared-exponential-gpr", data)
    assert len(model.expansion.vectors) <= exact_rows
    assert rmse(model, x[600:], y[600:]) < 1.1 * exact


def test_rounding_from_a_far_outlier_does_not_break_the_factorization():
    x = np.vstack([np.random.default_rng(0).normal(size=(39, 2)), [1e9, -1e9]])
    model = fit("squared-exponential-gpr", training_set(x, x[:, 0] % 1), kernel_scale=1, noise=1e-9)
    assert np.isfinite(model.score(x)).all()


def test_a_scale_for_each_of_more_columns_than_rows_finds_the_useful_one():
    x, y = blobs(40, 60, 0)
    assert fit("matern-52-gpr", training_set(x, y), isotropic=False).length_scales.argmin() in (0, 59)


def test_the_ard_presets_length_scales_are_scikit_learns():
    random = np.random.default_rng(0)
    x = random.normal(size=(120, 3))
    y = np.sin(3 * x[:, 0]) + np.sin(x[:, 1]) + np.sin(0.6 * x[:, 2]) + 0.1 * random.normal(size=120)
    peer = GaussianProcessRegressor(ConstantKernel() * Matern([1, 1, 1], nu=2.5) + WhiteKernel(0.1)).fit(x, y).kernel_
    model = fit("ard-gpr", training_set(x, y), basis="zero")
    assert model.length_scales == pytest.approx(peer.k1.k2.length_scale, rel=0.05)
    assert model.noise == pytest.approx(peer.k2.noise_level**0.5, rel=0.03)


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("preset", ["exponential-gpr", "rational-quadratic-gpr", "ard-gpr"])
def test_the_rough_search_predicts_as_the_exact_one(preset, noise, monkeypatch):
    x, y = blobs(450, 3, 0)
    data = training_set(x[:350], y[:350] + noise * np.random.default_rng(1).normal(size=350))
    exact = fit(preset, data)
    monkeypatch.setattr(gaussian_process, "is_rough", lambda rows, settings: True)
    assert rmse(fit(preset, data), x[350:], exact.score(x[350:])[:, 0]) < 0.06 * exact.noise
