"""Elastic Net: least squares under a mixture of the lasso and ridge penalties."""

from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.inner_folds import fold_count, inner_folds
from learnerapp.learn.models.linear.costs import penalized_seconds, table_bytes
from learnerapp.learn.models.linear.presets import FAMILY
from learnerapp.learn.models.parameters import VALIDATED_LAMBDA

_L1_RATIO = Parameter(
    "l1_ratio",
    N_("Share of lasso"),
    N_("At 1 the penalty is all lasso. Smaller shares mix in ridge, which keeps correlated predictors together."),
    "number",
    0.5,
    low=0.01,
    high=1,
    search=lambda shape: (0.05, 1),
    grid=lambda shape: (0.1, 0.5, 0.9, 1.0),
)


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from sklearn.linear_model import ElasticNetCV

    from learnerapp.learn.models.linear.lasso import fit_elastic_net
    from learnerapp.learn.models.sklearn_adapter import fit_linear

    strength, l1_ratio = batch[0]["lambda"], batch[0]["l1_ratio"]
    if strength is not None:
        return [fit_elastic_net(data, strength, l1_ratio)] * len(batch)
    # From the lambda that zeroes every coefficient, down to a share of it that a wide table can bear.
    share = 1e-4 if len(data.x) > data.x.shape[1] else 1e-2
    search = ElasticNetCV(l1_ratio=l1_ratio, eps=share, alphas=25, cv=inner_folds(data), tol=1e-3)
    fit_linear(search, data)
    strength = float(f"{search.alpha_:.3g}")
    return [replace(fit_elastic_net(data, strength, l1_ratio), chosen_lambda=strength)] * len(batch)


def _cost(shape: Shape, settings: Settings) -> Cost:
    fits = 1 if settings["lambda"] else 1 + 2 * fold_count(shape.rows, shape.features, 0)
    return Cost(fits * penalized_seconds("least-squares", shape, {"penalty": "lasso"}), 2 * table_bytes(shape))


PRESETS = (
    Preset(
        "elastic-net",
        N_("Elastic Net"),
        N_("Mixes lasso and ridge, and chooses the penalty itself. For many correlated predictors."),
        Task.REGRESSION,
        FAMILY,
        Algorithm((VALIDATED_LAMBDA, _L1_RATIO), _fit, _cost, library="sklearn"),
        in_matlab=False,
    ),
)
