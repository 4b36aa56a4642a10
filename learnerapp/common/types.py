"""Types that every layer speaks in."""

from collections.abc import Callable
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1. Cheap enough to call in an outer loop."""


def no_progress(share: float) -> None:
    """The progress callback of a caller that is not watching."""


class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"


BOTH_TASKS = (Task.CLASSIFICATION, Task.REGRESSION)
