"""How much work each method takes on, and a rough forecast of its time on one core."""

from learnerapp.common.parameters import Settings, Shape

NCA_FOLDS = 5
NCA_LAMBDAS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
"""The values that tuning tries, in units of 1 / rows."""

_FEWEST_QUERIES = 500
_RELIEFF_BUDGET = 2e11
_NCA_BUDGET = 4e9


def _work_a_query(rows: int, features: int) -> int:
    """In differences of one predictor; the rest of the work on a pair of rows costs about 30 of them."""
    return rows * (features + 30)


def relieff_queries(rows: int, features: int) -> int:
    """How many rows are compared with all the others."""
    return min(rows, max(_FEWEST_QUERIES, int(_RELIEFF_BUDGET / _work_a_query(rows, features))))


def nca_queries(rows: int, features: int) -> int:
    return min(rows, max(_FEWEST_QUERIES, int(_NCA_BUDGET / _work_a_query(rows, features))))


def relieff_seconds(shape: Shape, settings: Settings) -> float:
    return 5e-11 * relieff_queries(shape.rows, shape.features) * _work_a_query(shape.rows, shape.features)


def nca_seconds(shape: Shape, settings: Settings) -> float:
    fits = 30 if settings.get("tune") else 1
    return 5e-9 * fits * nca_queries(shape.rows, shape.features) * _work_a_query(shape.rows, shape.features)


def mrmr_seconds(shape: Shape, settings: Settings) -> float:
    return univariate_seconds(shape, settings) + shape.features**2 * (1e-7 + 2e-10 * shape.rows)


def univariate_seconds(shape: Shape, settings: Settings) -> float:
    return shape.features * (1e-4 + 4e-8 * shape.rows)
