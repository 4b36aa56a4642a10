"""Units in which a penalized fit is all but the same, and which suit solvers that stall on columns of mixed sizes."""

import numpy as np

from learnerapp.common.types import FloatArray


def narrowing_units(spreads: FloatArray, strength: float, lasso: bool, neglect: float) -> FloatArray:
    """What to divide the columns by. A column is narrowed only as far as its penalty stays below `neglect`."""
    widest = strength / neglect if lasso else (strength / neglect) ** 0.5
    return np.maximum(spreads / max(widest, 1), 1)
