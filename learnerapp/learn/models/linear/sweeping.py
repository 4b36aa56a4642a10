"""The sweep operator (Goodnight, 1979), on a matrix so large that it should seldom be rewritten."""

import numpy as np
from scipy.linalg.blas import dgemm

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

_PENDING = 64
_ALIASED = 1e-9
"""A term adds nothing if others explain all but this share of it. Sweeps round more than one factorization."""


class SweptMatrix:
    """A correlation matrix whose last row is the response's. Its value is base - left @ right.T.

    A sweep only adds columns to `left` and `right`, and many of them go into `base` in one product.
    """

    def __init__(self, correlations: FloatArray) -> None:
        self._base, self._pending = correlations, 0
        self._left, self._right = np.zeros((2, len(correlations), _PENDING))
        self.response = correlations[-1].copy()
        """The last row."""

    def rows(self, terms: IntArray) -> FloatArray:
        return self._base[terms] - self._left[terms, : self._pending] @ self._right[:, : self._pending].T

    def gains(self, terms: IntArray, bounds: IntArray, entering: bool) -> tuple[FloatArray, BoolArray]:
        """How much sweeping each group, terms[bounds[i] : bounds[i + 1]], would change the response's variance.

        Also gives which of the terms could take part.
        """
        gains, usable = np.zeros(len(bounds) - 1), np.zeros(len(terms), np.bool_)
        matrix = self._base, self._left, self._right, self._pending, self.response
        _group_gains(*matrix, terms, bounds, 1.0 if entering else -1.0, gains, usable)
        return gains, usable

    def sweep(self, terms: IntArray, sign: int) -> None:
        """Bring the terms into the model (sign 1) or take them out (sign -1)."""
        rows = self.rows(terms)
        inverse = np.linalg.inv(rows[:, terms])
        solved = inverse @ rows
        self.response -= rows[:, -1] @ solved
        self.response[terms] = sign * solved[:, -1]
        start, stop = self._pending, self._pending + len(terms)
        if stop <= _PENDING:
            self._left[:, start:stop], self._right[:, start:stop], self._pending = rows.T, solved.T, stop
        else:
            left, right = np.hstack([self._left[:, :start], rows.T]), np.hstack([self._right[:, :start], solved.T])
            self._base = dgemm(-1.0, right, left, 1.0, self._base.T, trans_b=True, overwrite_c=True).T
            self._pending = 0
        self._left[terms] = self._right[terms] = 0
        self._base[terms], self._base[:, terms] = sign * solved, sign * solved.T
        self._base[np.ix_(terms, terms)] = -inverse


@compiled(error_model="numpy", fastmath={"reassoc", "contract"})
def _group_gains(
    base: FloatArray,
    left: FloatArray,
    right: FloatArray,
    pending: int,
    response: FloatArray,
    terms: IntArray,
    bounds: IntArray,
    sign: float,
    gains: FloatArray,
    usable: BoolArray,
) -> None:
    """By a Cholesky factor of each group's block, which passes over the terms that earlier ones explain."""
    widest = 0
    for group in range(len(gains)):
        widest = max(widest, bounds[group + 1] - bounds[group])
    factor, pulls, kept = np.empty((widest, widest)), np.empty(widest), np.empty(widest, np.int64)
    for group in range(len(gains)):
        count = 0
        for place in range(bounds[group], bounds[group + 1]):
            term = kept[count] = terms[place]
            for j in range(count + 1):
                entry = base[term, kept[j]]
                for r in range(pending):
                    entry -= left[term, r] * right[kept[j], r]
                entry *= sign
                for k in range(j):
                    entry -= factor[count, k] * factor[j, k]
                factor[count, j] = entry / factor[j, j] if j < count else entry
            if factor[count, count] > _ALIASED:
                factor[count, count] **= 0.5
                pull = response[term]
                for k in range(count):
                    pull -= factor[count, k] * pulls[k]
                pulls[count] = pull / factor[count, count]
                gains[group] += pulls[count] ** 2
                usable[place] = True
                count += 1
