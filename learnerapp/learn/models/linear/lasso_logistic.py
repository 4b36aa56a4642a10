"""Lasso Logistic Regression, which chooses its penalty by the log loss of held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.inner_folds import best_step, fold_count
from learnerapp.learn.models.linear.costs import penalized_seconds, table_bytes
from learnerapp.learn.models.linear.presets import FAMILY
from learnerapp.learn.models.parameters import VALIDATED_LAMBDA

_HALVINGS = 12


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.logistic import fit_lasso

    if batch[0]["lambda"] is not None:
        return [fit_lasso(data, batch[0]["lambda"])] * len(batch)
    strength = float(f"{_choose_lambda(data):.3g}")
    return [replace(fit_lasso(data, strength), chosen_lambda=strength)] * len(batch)


def _choose_lambda(data: TrainingSet) -> float:
    """Halve the lambda that zeroes every coefficient, for as long as the loss falls."""
    from learnerapp.learn.models.linear.logistic import fit_lasso

    truth = data.y[:, None] == np.arange(data.classes)
    pulls = (data.weights * (truth - np.average(truth, axis=0, weights=data.weights)).T) @ (data.x - data.x[0])
    largest = float(np.abs(pulls).max()) / len(data.y) or 1.0

    def path(part: TrainingSet, held: FloatArray) -> Iterator[FloatArray]:
        model = None
        for step in range(1, _HALVINGS + 1):
            yield (model := fit_lasso(part, largest / 2**step, 1e-3 / 2 ** (step / 2), model)).score(held)

    return largest / 2 ** (1 + best_step(data, path))


def _cost(shape: Shape, settings: Settings) -> Cost:
    folds = 0 if settings["lambda"] else fold_count(shape.rows, shape.features, shape.classes)
    seconds = (1 + 2 * folds) * penalized_seconds("logistic", shape, {"penalty": "lasso"})
    return Cost(seconds, (2 + folds / 2) * table_bytes(shape))


PRESETS = (
    Preset(
        "lasso-logistic-regression",
        N_("Lasso Logistic Regression"),
        N_("Logistic regression that drops the least useful predictors, and chooses the penalty itself."),
        Task.CLASSIFICATION,
        FAMILY,
        Algorithm((VALIDATED_LAMBDA,), _fit, _cost, library="sklearn"),
        in_matlab=False,
    ),
)
