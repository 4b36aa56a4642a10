"""Weighted cross-products of columns, and what least squares needs from them. NumPy only."""

from contextlib import suppress
from functools import reduce
from operator import iadd

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks

_PANEL = 64
_ALIASED = 1e-11
"""A column adds nothing if earlier ones explain all but this share of its variance."""


def weighted_gram(x: FloatArray, weights: FloatArray) -> FloatArray:
    """x' diag(weights) x, without a copy of x."""
    blocks = (x[block] * np.sqrt(weights[block])[:, None] for block in tall_blocks(*x.shape))
    return np.asarray(reduce(iadd, (rows.T @ rows for rows in blocks)))


def tall_blocks(rows: int, width: int) -> list[slice]:
    """Blocks with enough rows that their cross-products take longer to work out than to add up."""
    return list(row_blocks(rows, min(width, 512)))


def center_columns(x: FloatArray, weights: FloatArray) -> FloatArray:
    """Subtract the weighted means in place, and give them. A constant column becomes exactly 0."""
    first = x[0].copy()
    x -= first
    means = weights.astype(x.dtype, copy=False) @ x / float(weights.sum())
    x -= means
    return first + means


def independent_columns(gram: FloatArray, variances: FloatArray | None = None) -> IntArray:
    """In order, each column that the ones kept before it do not explain.

    `variances` are what a column's remainder is compared with; by default the diagonal.
    """
    floors = _ALIASED * (gram.diagonal() if variances is None else variances)
    with suppress(np.linalg.LinAlgError):
        # Usually all are, by a margin that rounding cannot undo.
        if (np.linalg.cholesky(gram).diagonal() ** 2 > 2 * floors).all():
            return np.arange(len(gram))
    factor = np.zeros_like(gram)
    for start in range(0, len(gram), _PANEL):
        end = min(start + _PANEL, len(gram))
        panel = gram[start:end, start:] - factor[:start, start:end].T @ factor[:start, start:]
        for column in range(start, end):
            rest = (
                panel[column - start, column - start :] - factor[start:column, column] @ factor[start:column, column:]
            )
            if rest[0] > floors[column]:
                factor[column, column:] = rest / np.sqrt(rest[0])
    return np.flatnonzero(factor.diagonal())


def solve_gram(gram: FloatArray, right: FloatArray) -> FloatArray:
    """Solve a system with a positive diagonal, whatever the units of its columns and even if it is nearly singular."""
    unit = gram.diagonal() ** -0.5
    scaled = gram * unit[:, None]
    scaled *= unit
    np.fill_diagonal(scaled, 1 + 1e-14)
    return (np.linalg.solve(scaled, (right.T * unit).T).T * unit).T


def solve_ridge(x: FloatArray, y: FloatArray, weights: FloatArray, ridges: list[float]) -> list[FloatArray]:
    """For each ridge, the b that minimizes sum(weights (y - x b)²) + ridge |b|²."""
    if x.shape[1] <= len(x):
        gram, right = weighted_gram(x, weights), (weights * y) @ x
        return [solve_gram(gram + ridge * np.eye(len(gram)), right) for ridge in ridges]
    gram = x @ x.T
    return [solve_gram(gram + np.diag(ridge / weights), y) @ x for ridge in ridges]
