"""A small model of how far the truth tends to lie below and above a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import UNSEEN, Variable

_PREDICTION_KNOTS, _PREDICTOR_KNOTS = (0.02, 0.25, 0.5, 0.75, 0.98), (0.05, 0.5, 0.95)
_MOST_PREDICTORS, _MOST_LEVELS = 8, 30
_PENALTY, _BEND_PENALTY, _SKEW_PENALTY, _PREDICTOR_PENALTY = 4.0, 5.0, 30.0, 10.0
_EVIDENCE = 4.0
"""The chi-square that a predictor needs, beyond what the best of so many reaches by chance."""
_MOST_LOG_RATIO = 3.0


@saved_as("error-effect")
@dataclass(frozen=True, eq=False)
class ErrorEffect:
    """What one column adds to the log of the scale: straight between knots, and level beyond them."""

    column: int
    """0 is the prediction, and the predictors follow."""
    knots: FloatArray
    """A category has one for each level."""
    values: FloatArray
    """Knots by (below, above). They average 0 over the training rows, which is what a gap gets."""


@saved_as("error-scale")
@dataclass(frozen=True, eq=False)
class ErrorScale:
    usual: FloatArray
    """Below and above."""
    effects: tuple[ErrorEffect, ...]

    def at(self, columns: FloatArray) -> FloatArray:
        """Rows by (below, above), for rows as with_prediction() gives them."""
        logs = np.zeros((len(columns), 2))
        for effect in self.effects:
            for side in range(2):
                values = columns[:, effect.column]
                logs[:, side] += np.where(np.isnan(values), 0, np.interp(values, effect.knots, effect.values[:, side]))
        return self.usual * np.exp(logs.clip(-_MOST_LOG_RATIO, _MOST_LOG_RATIO))

    def of_rows(self, predicted: FloatArray, x: FloatArray, predictors: Sequence[Variable]) -> FloatArray:
        """As at(), reading only the few predictors that it follows."""
        used = [effect.column - 1 for effect in self.effects if effect.column]
        effects = (replace(e, column=e.column and 1 + used.index(e.column - 1)) for e in self.effects)
        columns = with_prediction(predicted, x[:, used], [predictors[index] for index in used])
        return ErrorScale(self.usual, tuple(effects)).at(columns)

    def check(self, predictors: int) -> None:
        require_finite(self.usual, 2)
        for effect in self.effects:
            require(0 <= effect.column <= predictors and effect.knots.size, "an index is out of range")
            require_finite(effect.knots, None)
            require_finite(effect.values, len(effect.knots), 2)


def with_prediction(predicted: FloatArray, x: FloatArray, predictors: Sequence[Variable]) -> FloatArray:
    """The prediction and then the predictors, in which an unseen category is a gap."""
    columns = np.column_stack([predicted, x])
    columns[(columns == UNSEEN) & [False, *(bool(variable.levels) for variable in predictors)]] = np.nan
    return columns


def fit_error_scale(
    columns: FloatArray, predictors: Sequence[Variable], errors: FloatArray, weights: FloatArray
) -> ErrorScale:
    """The penalized likelihood of a normal density with a scale of its own on each side of the prediction."""
    from scipy.optimize import minimize

    unit = float(np.minimum(abs(errors), np.quantile(abs(errors), 0.99)).mean() or abs(errors).mean())
    if not unit:
        return ErrorScale(np.full(2, np.finfo(float).tiny ** 0.25), ())
    # Exact hits would shrink a scale to nothing, and one wild row would blow it up.
    sizes = np.minimum(abs(errors) / unit, max(np.quantile(abs(errors), 0.99) / unit, 1)) + 0.05
    knots = {0: np.unique(np.quantile(columns[:, 0], _PREDICTION_KNOTS))}
    knots |= _telling_predictors(columns[:, 1:], predictors, sizes, weights) if predictors else {}
    bases = [_hats(columns[:, column], own) for column, own in knots.items()]
    means = [np.nanmean(basis, axis=0) for basis in bases]
    design = np.nan_to_num(np.hstack([basis - mean for basis, mean in zip(bases, means, strict=True)]))
    # The terms are the level, the effects, the skew, and how the skew changes with the prediction.
    first, ones = len(knots[0]), np.ones((len(errors), 1))
    skew = np.hstack([ones, design[:, :first]])
    below, above = np.hstack([ones, design, -skew]), np.hstack([ones, design, skew])
    own = np.where(errors[:, None] > 0, above, below)
    penalty = _penalty(first, design.shape[1])

    def loss(terms: FloatArray) -> tuple[float, FloatArray]:
        low, high = below @ terms, above @ terms
        width, misfit = np.logaddexp(low, high), sizes**2 * np.exp(np.minimum(-2 * (own @ terms), 50))
        upper = np.exp(high - width)
        slope = (weights * upper) @ above + (weights * (1 - upper)) @ below - (weights * misfit) @ own
        return weights @ (width + misfit / 2) + terms @ penalty @ terms / 2, slope + penalty @ terms

    terms = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B", tol=1e-6).x
    level, slopes, lean, leans = np.split(terms, np.cumsum([1, design.shape[1], 1]))
    sides, effects = np.array([-1.0, 1.0]), []
    parts = np.split(slopes, np.cumsum([len(mean) for mean in means])[:-1])
    for (column, places), mean, part in zip(knots.items(), means, parts, strict=True):
        values = part[:, None] + sides * (0 if column else leans[:, None])
        effects.append(ErrorEffect(column, places, values - mean @ values))
    return ErrorScale(unit * np.exp(level + sides * lean), tuple(effects))


def _penalty(first: int, width: int) -> FloatArray:
    """A steady trend along the prediction costs little; bends, skew and the predictors need more evidence."""
    bends = np.diff(np.eye(first), 2, axis=0)
    ridge = [0, *[_PENALTY] * first, *[_PREDICTOR_PENALTY] * (width - first), *[_SKEW_PENALTY] * (1 + first)]
    penalty = np.diag(np.array(ridge, np.float64))
    penalty[1 : 1 + first, 1 : 1 + first] += _BEND_PENALTY * bends.T @ bends
    return penalty


def _hats(values: FloatArray, knots: FloatArray) -> FloatArray:
    return np.column_stack([np.interp(values, knots, peak) for peak in np.eye(len(knots))])


def _telling_predictors(
    x: FloatArray, predictors: Sequence[Variable], sizes: FloatArray, weights: FloatArray
) -> dict[int, FloatArray]:
    """By column, the knots of the few predictors that the size of the errors plainly follows."""
    sizes = (sizes - sizes.mean()) / (sizes.std() or 1)
    known = ~np.isnan(x)
    filled = np.where(known, x, x.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1))
    low, middle, high = np.quantile(filled, _PREDICTOR_KNOTS, axis=0)
    evidence = np.zeros(x.shape[1])
    for start, end in ((low, high), (low, middle), (middle, high)):
        ramp = (filled.clip(start, end) - start) / np.where(end > start, end - start, 1)
        evidence = np.maximum(evidence, (sizes @ ramp) ** 2 / np.maximum(ramp.var(axis=0) * len(x), 1e-9))
    evidence *= weights.mean()
    for index, variable in enumerate(predictors):
        if variable.levels:
            codes = x[known[:, index], index].astype(np.int64)
            counts, sums = np.bincount(codes), np.bincount(codes, sizes[known[:, index]])
            between = weights.mean() * (sums**2 / np.maximum(counts, 1)).sum()
            evidence[index] = between - 1.5 * max(len(counts) - 2, 0) if len(variable.levels) <= _MOST_LEVELS else 0
    best = np.argsort(-evidence, kind="stable")[:_MOST_PREDICTORS]
    return {
        int(index) + 1: np.arange(len(predictors[index].levels), dtype=np.float64)
        if predictors[index].levels
        else np.unique([low[index], middle[index], high[index]])
        for index in best[evidence[best] > _EVIDENCE + 2 * np.log(len(predictors))]
    }
