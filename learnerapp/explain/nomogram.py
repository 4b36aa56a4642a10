"""An additive linear model as scales of points, which a reader adds up to find the prediction."""

import math
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.problem import Problem
from learnerapp.data.table import Kind
from learnerapp.explain.factors import Quantity, quantities, spectra_of
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.pipeline import Pipeline

MOST_SCALES = 25
_MOST_STEPS, _FEWEST_STEPS = 10, 2
_DECISIVE = 8
"""Log odds between a level and the commonest one."""


@dataclass(frozen=True, eq=False)
class PointScale:
    predictor: int
    values: FloatArray
    """Coded as in Dataset.x. NaN is a gap that has an effect of its own."""
    points: FloatArray
    edges: FloatArray | None = None
    """Of a binned number, whose values are then one from each bin."""


@dataclass(frozen=True, eq=False)
class Nomogram:
    """The model's sum is origin + total points / points_a_unit. The longest scale runs from 0 to 100."""

    scales: tuple[PointScale, ...]
    origin: float
    points_a_unit: float
    totals: tuple[float, float]
    """The least and the greatest among the training rows."""
    decisive: tuple[PointScale, ...] = ()
    """Levels whose rows are all of one class. Their points have no limit, and would dwarf all others."""


def nomogram(problem: Problem, pipeline: Pipeline, positive: int) -> Nomogram:
    """The sum is the response, its log, or the log odds of the positive class."""
    model, preparation, x = _checked(pipeline), pipeline.preparation, problem.dataset.x[problem.split.rows]
    contrast = np.where(pipeline.seen == positive, 1.0, -1.0) if pipeline.classes else np.ones(1)
    weights, numbers = model.coefficients @ contrast, quantities(preparation, problem.dataset.predictors)
    base = np.array([np.append(column[~np.isnan(column)], 0)[0] for column in x.T])

    def sums(rows: FloatArray) -> FloatArray:
        return preparation.transform(rows) @ weights + model.intercepts @ contrast

    def effects(scale: PointScale) -> PointScale:
        rows = np.tile(base, (len(scale.values), 1))
        rows[:, scale.predictor] = scale.values
        return replace(scale, points=sums(rows) - usual)

    def scales(steps: dict[int, int]) -> list[PointScale]:
        marked = (_marked(index, x[:, index], pipeline, of.get(index), count) for index, count in steps.items())
        return [effects(_without(scale, decisive.get(scale.predictor))) for scale in marked]

    usual, of = float(sums(base[None])[0]), {quantity.predictor: quantity for quantity in numbers}
    known = [index for index in preparation.used.tolist() if not np.isnan(x[:, index]).all()]
    decisive: dict[int, PointScale] = {}
    if pipeline.classes:
        levels = scales(dict.fromkeys((index for index in known if index not in of), _FEWEST_STEPS))
        y = problem.dataset.y[problem.split.rows]
        decisive = {each.predictor: own for each in levels if (own := _decisive(each, x[:, each.predictor], y))}
    spans = {scale.predictor: np.ptp(scale.points) for scale in scales(dict.fromkeys(known, _MOST_STEPS))}
    longest = max(spans.values(), default=0)
    # A short scale has room for few ticks.
    found = scales({i: round(_MOST_STEPS * span / longest) for i, span in spans.items() if span > 1e-9 * longest})
    if not 0 < len(found) <= MOST_SCALES:
        raise InputError(
            "nomogram-size",
            "A nomogram has room for 1 to {most} predictors, and this model uses {count}.",
            most=MOST_SCALES,
            count=len(found),
        )
    origin = usual + sum(scale.points.min() for scale in found)
    unit = 100 / max(np.ptp(scale.points) for scale in found)
    for scale in decisive.values():
        kept = ~_is_among(x[:, scale.predictor], scale.values)
        x = x[kept] if kept.any() else x
    totals = (sums(x) - origin) * unit
    shifted = tuple(replace(scale, points=(scale.points - scale.points.min()) * unit) for scale in found)
    return Nomogram(
        shifted, float(origin), float(unit), (float(totals.min()), float(totals.max())), tuple(decisive.values())
    )


def _is_among(codes: FloatArray, values: FloatArray) -> BoolArray:
    return np.isin(codes, values) | (np.isnan(codes) & np.isnan(values).any())


def _decisive(scale: PointScale, codes: FloatArray, y: FloatArray) -> PointScale | None:
    classes = [y[_is_among(codes, value)] for value in scale.values[:, None]]
    commonest = scale.points[np.argmax(list(map(len, classes)))]
    found = (abs(scale.points - commonest) > _DECISIVE) & [len(np.unique(own)) == 1 for own in classes]
    return replace(scale, values=scale.values[found], points=scale.points[found]) if found.any() else None


def _without(scale: PointScale, other: PointScale | None) -> PointScale:
    return replace(scale, values=scale.values[~_is_among(scale.values, other.values)]) if other else scale


def round_values(low: float, high: float, steps: int) -> FloatArray:
    """About so many even steps of a round size that cover the range."""
    if not high > low:
        return np.array([low])
    power = 10.0 ** math.floor(math.log10((high - low) / steps))
    step = min(
        (power * factor for factor in (1, 2, 5, 10)), key=lambda size: abs(math.log((high - low) / steps / size))
    )
    return np.arange(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1, dtype=np.float64) * step


def _checked(pipeline: Pipeline) -> Linear:
    model = pipeline.fitted
    if not isinstance(model, Linear) or (pipeline.classes and (model.link, len(pipeline.seen)) != (Link.SOFTMAX, 2)):
        raise InputError("nomogram-model", "A nomogram needs a linear regression, or a logistic one of two classes.")
    if len(model.products) or spectra_of(pipeline.preparation):
        raise InputError(
            "nomogram-not-additive",
            "A nomogram adds up one score for each predictor, so it cannot show products or a corrected spectrum.",
        )
    return model


def _marked(index: int, column: FloatArray, pipeline: Pipeline, quantity: Quantity | None, steps: int) -> PointScale:
    """The values that get a tick. Their points are yet to be worked out."""
    values, edges, steps = np.unique(column[~np.isnan(column)]), None, max(steps, _FEWEST_STEPS)
    if quantity and quantity.edges is not None:
        edges = quantity.edges
        values = np.append(edges, max(values[-1], np.nextafter(edges.max(initial=-np.inf), np.inf)))
    elif quantity and len(values) > (steps + 1 if not (values % 1).any() else 2):
        low, high = values[[0, -1]]
        if quantity.variable.kind is Kind.DATE:
            values = np.linspace(low, high, steps // 3 + 2).round(0 if high - low > 30 else 9)
        elif quantity.curve:
            # A curve may have no values beyond the data, and is read between ticks only where they are close.
            inner = np.quantile(values, np.linspace(0, 1, steps + 1)[1:-1])
            places = (1 - math.floor(math.log10(min(abs(value), high - low) or 1)) for value in inner)
            values = np.unique([low, high, *np.clip(list(map(round, inner.tolist(), places)), low, high)])
        else:
            whole = not (values % 1).any()
            values = round_values(low, high, min(steps, int(high - low)) if whole else steps)
    if any(each.predictor == index and each.marks_gaps for each in pipeline.preparation.encodings):
        values = np.append(values, np.nan)
    return PointScale(index, values, values, edges)
