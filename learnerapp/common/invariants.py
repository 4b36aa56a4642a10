"""Small checks from which a fitted model's check() is built. Each raises ValueError."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def require_shape(array: NDArray[Any], *shape: int | None, dtype: type[np.generic] = np.float64) -> None:
    """The array has this type and these lengths, where None stands for any length."""
    require(array.dtype == dtype and array.ndim == len(shape), "an array has the wrong type")
    require(all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)), "sizes disagree")


def require_finite(array: NDArray[Any], *shape: int | None, dtype: type[np.generic] = np.float64) -> None:
    """As require_shape(), and every entry is a finite number."""
    require_shape(array, *shape, dtype=dtype)
    require(np.isfinite(array).all(), "a number is not finite")


def require_indices(array: NDArray[Any], limit: int, *shape: int | None, dtype: type[np.generic] = np.int64) -> None:
    """As require_shape(), and every entry is from 0 to limit - 1."""
    require_shape(array, *shape, dtype=dtype)
    require(((array >= 0) & (array < limit)).all(), "an index is out of range")
