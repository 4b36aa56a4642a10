"""Penalized linear models by scikit-learn's stochastic gradient solvers, which end near the best fit and not on it."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDClassifier, SGDRegressor

from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.costs import sgd_passes
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.linear.units import narrowing_units
from learnerapp.learn.models.sklearn_adapter import fit_linear


def fit_stochastically(data: TrainingSet, loss: str, strength: float, lasso: bool, epsilon: float = 0.0) -> Linear:
    """The loss is "log_loss", or one of SGDRegressor's, or "hinge" for two classes. `epsilon` is in standard units."""
    rows, squared = len(data.x), loss == "squared_error"
    # One step size must suit every column.
    units = narrowing_units(data.x.std(axis=0), strength, lasso, neglect=0.01)
    common = {"max_iter": sgd_passes(rows, data.x.shape[1]), "random_state": data.seed % 2**32}
    if loss == "log_loss":
        # SGDClassifier would set each class against the rest, which is another model.
        solver = LogisticRegression(C=1 / (strength * rows), l1_ratio=float(lasso), solver="saga", **common)
    else:
        scaled = (data.x - data.x.mean(axis=0)) / units
        curvatures = data.weights * (1 + np.einsum("ij,ij->i", scaled, scaled))
        solver = (SGDClassifier if data.classes else SGDRegressor)(
            loss,
            penalty="l1" if lasso else "l2",
            alpha=strength,
            epsilon=epsilon,
            learning_rate="invscaling",
            power_t=0.2 if squared else 0.5,
            eta0=1 / curvatures.max() if squared else 10 / curvatures.mean(),
            tol=None,
            **common,
        )
    return replace(fit_linear(solver, data, units), notices=())
