"""How much work each method takes on, and a rough forecast of its time on one core."""

import math

from learnerapp.common.parameters import Settings, Shape
from learnerapp.learn.kernels.rates import CALL, PASS, PRODUCT, SORT, VECTOR

NCA_FOLDS = 5
NCA_LAMBDAS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
"""The values that tuning tries, in units of 1 / rows."""

FOREST_ROWS, FOREST_HELD_ROWS = 5000, 2000
"""The most rows that one tree is grown on, and is scored on."""

_FEWEST_ROWS = 500
_RELIEFF_BUDGET = 1e12
_NCA_BUDGET = 4e9


def _work_a_query(rows: int, features: int) -> int:
    """In differences of one predictor; the rest of the work on a pair of rows costs about 30 of them."""
    return rows * (features + 30)


def relieff_queries(rows: int, features: int) -> int:
    """How many rows are compared with all the others."""
    return min(rows, max(_FEWEST_ROWS, int(_RELIEFF_BUDGET / _work_a_query(rows, features))))


def nca_rows(rows: int, features: int, tune: bool) -> int:
    """How many rows the weights are learned from."""
    budget = _NCA_BUDGET / (10 if tune else 1)
    return min(rows, max(_FEWEST_ROWS, int(math.sqrt(budget / _work_a_query(1, features)))))


def relieff_seconds(shape: Shape, settings: Settings) -> float:
    """Queries go in pairs, which share their loads."""
    neighbors = min(shape.rows, settings["neighbors"] * max(shape.classes, 1))
    each = _work_a_query(shape.rows, shape.features) / 2 * VECTOR + neighbors * (40 + shape.features / 2) * PASS
    return relieff_queries(shape.rows, shape.features) * each


def nca_seconds(shape: Shape, settings: Settings) -> float:
    tune = bool(settings.get("tune"))
    rows = nca_rows(shape.rows, shape.features, tune)
    # The more weights there are, the longer they take to settle.
    steps = min(10 + 1.3 * shape.features, 500) * (30 if tune else 1)
    return steps * (30 * CALL + rows * _work_a_query(rows, shape.features) * VECTOR)


def mrmr_seconds(shape: Shape, settings: Settings) -> float:
    """Only the relevant predictors are compared with each other."""
    relevant = shape.relevant_share * shape.features
    return univariate_seconds(shape, settings) + relevant * (5 * CALL + relevant * (50 + shape.rows / 2) * PASS)


def forest_predictors(features: int, classes: int) -> int:
    """How many are drawn for each split."""
    return math.ceil(math.sqrt(features) if classes else features / 3)


def forest_seconds(shape: Shape, settings: Settings) -> float:
    grown, held = min(0.63 * shape.rows, FOREST_ROWS), min(0.37 * shape.rows, FOREST_HELD_ROWS)
    levels, used = 1.5 * math.log2(grown + 2), min(shape.features, grown / 4)
    growing = levels * (3 * CALL + 5 * grown * (forest_predictors(shape.features, shape.classes) + 3) * PASS)
    scoring = used * (5 * CALL + 3 * held * levels * PASS)
    return univariate_seconds(shape, settings) + settings["trees"] * (growing + scoring + 30 * shape.rows * PASS)


def lasso_seconds(shape: Shape, settings: Settings) -> float:
    cell = 15 * max(shape.classes, 1) * PASS + min(shape.rows, shape.features) * PRODUCT
    # Neighboring channels of a spectrum are so alike that the fit settles slowly.
    row = (30 if shape.spectral else 1) * shape.features * cell + (5000 if shape.classes else 300) * PASS
    fits = 1 if settings.get("lambda") else 10
    return univariate_seconds(shape, settings) + fits * (300 * CALL + shape.rows * row)


def univariate_seconds(shape: Shape, settings: Settings) -> float:
    return shape.features * (4 * CALL + 1.5 * shape.rows * SORT)
