"""Ridge Logistic Regression, which chooses its penalty by the log loss of held-out rows.

Auto fits it some fifty times, which this plain descent does before scikit-learn has been imported.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.kernels.rates import CALL, PASS
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.inner_folds import best_step, fold_count
from learnerapp.learn.models.linear.costs import table_bytes
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.linear.presets import FAMILY
from learnerapp.learn.models.parameters import VALIDATED_LAMBDA

_STRENGTHS = (10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5)
_TOLERANCE = 1e-3
_USUAL_STEPS = 25


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    def fit(strength: float | None) -> Linear:
        if strength is not None:
            return _fit_one(data, strength)
        chosen = _STRENGTHS[best_step(data, lambda part, x: (_fit_one(part, each).score(x) for each in _STRENGTHS))]
        return replace(_fit_one(data, chosen), chosen_lambda=chosen)

    return [fit(settings["lambda"]) for settings in batch]


def _fit_one(data: TrainingSet, strength: float) -> Linear:
    from learnerapp.learn.models.linear.descent import descend, logistic_loss

    x = data.x.copy()
    means = center_columns(x, data.weights)
    loss, start = logistic_loss(data.y.astype(np.int64), data.weights), np.zeros((data.classes, x.shape[1] + 1))
    # Of two classes each takes half the log odds, and so half the penalty that the log odds would bear.
    table = descend(x, [loss], 0, start, _TOLERANCE, strength * (2 if data.classes == 2 else 1))
    return Linear(table[:, :-1].T.copy(), table[:, -1] - table[:, :-1] @ means, Link.SOFTMAX)


def _cost(shape: Shape, settings: Settings) -> Cost:
    fits = 1 if settings["lambda"] else 1 + 6 * fold_count(shape.rows, shape.features, shape.classes)
    step = 5 * CALL + shape.rows * (shape.features * (0.5 + shape.classes / 20) + 6 * shape.classes) * PASS
    seconds = fits * _USUAL_STEPS * step
    return Cost(seconds, 3 * table_bytes(shape), more_seconds=seconds)


PRESETS = (
    Preset(
        "ridge-logistic-regression",
        N_("Ridge Logistic Regression"),
        N_("Logistic regression that shrinks every coefficient, and chooses the penalty itself."),
        Task.CLASSIFICATION,
        FAMILY,
        Algorithm((VALIDATED_LAMBDA,), _fit, _cost, frozenset({"lambda"})),
        in_matlab=False,
    ),
)
