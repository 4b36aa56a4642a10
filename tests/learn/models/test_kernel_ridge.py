import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.kernel_ridge.fit import _gradient
from tests.learn.models.presets import blobs, fit, training_set


@pytest.mark.parametrize("classes", [0, 3])
def test_with_the_same_kernel_and_penalty_it_is_scikit_learns(classes):
    x, y = blobs(200, 4, classes)
    model = fit("kernel-ridge", training_set(x[:150], y[:150]), noise_ratio=0.05)
    targets = np.eye(classes)[y[:150]] if classes else y[:150, None]
    peer = KernelRidge(0.05, kernel=Matern(1 / model.gains, nu=2.5)).fit(x[:150], targets - targets.mean(axis=0))
    np.testing.assert_allclose(model.score(x[150:]), peer.predict(x[150:]) + targets.mean(axis=0), atol=1e-6)


def test_it_climbs_the_likelihood_of_a_gaussian_process():
    (x, y), logs = blobs(40, 3, 0), np.array([0.3, -0.2, 0.1, -0.5, 0.4, -2])
    kernel = ConstantKernel(np.exp(logs[4])) * Matern(np.exp(-logs[:3] - logs[3]), nu=2.5) + WhiteKernel(
        np.exp(logs[5])
    )
    peer = GaussianProcessRegressor(kernel, optimizer=None).fit(x, y - y.mean())
    signal, *scales, noise = peer.log_marginal_likelihood(kernel.theta, eval_gradient=True)[1]
    ours = _gradient(Kernel(KernelForm.MATERN_52, 1.0), x, (y - y.mean())[:, None], logs)
    assert ours == pytest.approx([*-np.array(scales), -sum(scales), signal, noise], rel=1e-3)


def test_columns_of_noise_count_for_little():
    gains = fit("kernel-ridge", training_set(*blobs(400, 8, 0))).gains
    assert gains[1:-1].max() < gains[[0, -1]].min() / 2


@pytest.mark.parametrize("classes", [2, 4])
def test_ridge_logistic_regression_is_scikit_learns(classes):
    x, y = blobs(300, 5, classes)
    ours = fit("ridge-logistic-regression", training_set(x, y), **{"lambda": 0.02}).score(x)
    np.testing.assert_allclose(ours, LogisticRegression(C=1 / 6, tol=1e-8).fit(x, y).predict_proba(x), atol=0.01)
