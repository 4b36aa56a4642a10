"""A linear model as the sums that a reader is shown: what each one stands for, and its terms in original units."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.data.dataset import Dataset
from learnerapp.explain.factors import one_line, symbol
from learnerapp.explain.original_units import Polynomial, in_original_units
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.svm.one_vs_one import OneVsOne
from learnerapp.learn.pipeline import Pipeline


class Meaning(Enum):
    QUANTITY = auto()
    LOG_ODDS = auto()
    """A sum for each class, which is 0 for the class that the others are set against."""
    SCORES = auto()
    CONTESTS = auto()
    """A sum for each pair of classes, where a positive value favors the later."""


@dataclass(frozen=True, eq=False)
class Equation:
    meaning: Meaning
    polynomial: Polynomial
    names: tuple[str, ...]
    """What each sum is called."""
    shown: tuple[int, ...]
    """The sums that are written out; the others follow from them."""
    reach: float
    """What an error in a sum is measured against: the response's range on the sum's scale, or 1 for classes."""
    factor: float | None = None
    """Where the log of the response was fitted, the response is this times the exponential of the sum."""


def equation_of(dataset: Dataset, pipeline: Pipeline, decision: Decision) -> Equation:
    model = pipeline.fitted.machines if isinstance(pipeline.fitted, OneVsOne) else pipeline.fitted
    if not isinstance(model, Linear):
        raise InputError("no-equation", "Only linear models have an equation, and only single trees have rules.")
    table = np.vstack([model.intercepts, model.coefficients])
    classes = [one_line(dataset.classes[index]) for index in pipeline.seen]
    shown = list(range(table.shape[1]))
    if not classes:
        meaning, names = Meaning.QUANTITY, [symbol(dataset.response.name)]
    elif isinstance(pipeline.fitted, OneVsOne):
        contest = _("margin({later} against {earlier})")
        names = [contest.format(later=later, earlier=earlier) for earlier, later in combinations(classes, 2)]
        meaning = Meaning.CONTESTS
    elif model.link is Link.SOFTMAX:
        base = shown.pop(1 - decision.positive if decision.classes == 2 else 0)
        table = table - table[:, [base]]
        meaning, names = Meaning.LOG_ODDS, [f"ln(P({name}) / P({classes[base]}))" for name in classes]
    else:
        meaning, names = Meaning.SCORES, [_("score({name})").format(name=name) for name in classes]
    polynomial = in_original_units(pipeline.preparation, dataset.predictors, table, model.products)
    factor = pipeline.log_response.factor if pipeline.log_response else None
    low, high = dataset.response.low, dataset.response.high
    reach = 1 if classes else (high - low) / (2 * high if factor else 1)
    return Equation(meaning, polynomial, tuple(names), tuple(shown), reach, factor)
