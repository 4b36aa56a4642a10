"""A density for each class and predictor, multiplied together."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray, IntArray
from learnerapp.learn.models.base import LARGEST_KEPT_SUM, Fitted, Varied
from learnerapp.learn.models.linear.model import Link


@saved_as("naive-bayes", centers="centres")
@dataclass(frozen=True, eq=False)
class NaiveBayes(Fitted):
    """Each class has a mixture of bell curves for each numeric column, and a share for each level of a category."""

    log_priors: FloatArray
    log_shares: FloatArray
    """Columns by classes; 0 for a column that is not a level."""
    numeric: IntArray
    widths: FloatArray
    """Classes by numeric columns: the standard deviation of every curve in the mixture."""
    starts: IntArray
    """Where each mixture begins in `centers`, in the order of `widths`, and then where the last ends."""
    centers: FloatArray
    """Ascending within a mixture."""
    masses: FloatArray

    @property
    def holds_rows(self) -> bool:
        return len(self.centers) > self.widths.size

    def score(self, x: FloatArray) -> FloatArray:
        return np.ascontiguousarray(Link.SOFTMAX.apply(self._logs(x)))

    def varied(self, x: FloatArray) -> Varied:
        logs = self._logs(x)
        if np.abs(logs).max(initial=0) > LARGEST_KEPT_SUM:
            return super().varied(x)
        everything = np.arange(x.shape[1])

        def scores(columns: Columns, values: FloatArray) -> FloatArray:
            part = self._of_columns(everything[columns])
            return Link.SOFTMAX.apply(logs + (part._logs(values) - part._logs(x[:, columns])))

        return scores

    def _logs(self, x: FloatArray) -> FloatArray:
        from learnerapp.learn.models.naive_bayes.mixtures import add_log_densities

        logs = np.ascontiguousarray((x @ self.log_shares + self.log_priors).T)
        columns = np.ascontiguousarray(x.T[self.numeric], np.float64)
        add_log_densities(columns, self.widths, self.starts, self.centers, self.masses, logs)
        return logs.T

    def _of_columns(self, columns: IntArray) -> "NaiveBayes":
        own, numeric = np.nonzero(self.numeric[:, None] == columns)
        mixtures = (np.arange(len(self.widths))[:, None] * len(self.numeric) + own).ravel()
        sizes = self.starts[mixtures + 1] - self.starts[mixtures]
        starts = np.append(0, sizes.cumsum())
        curves = np.arange(starts[-1]) + np.repeat(self.starts[mixtures] - starts[:-1], sizes)
        widths, shares = self.widths.take(own, axis=1), self.log_shares[columns]
        return NaiveBayes(self.log_priors, shares, numeric, widths, starts, self.centers[curves], self.masses[curves])

    def check(self, features: int, outputs: int) -> None:
        require_finite(self.log_priors, outputs)
        require_finite(self.log_shares, features, outputs)
        require_indices(self.numeric, features, None)
        require_finite(self.widths, outputs, len(self.numeric))
        require_finite(self.centers, None)
        require_finite(self.masses, len(self.centers))
        require((self.widths > 0).all() and (self.masses > 0).all(), "a width or a mass is not positive")
        require_shape(self.starts, self.widths.size + 1, dtype=np.int64)
        require_indices(self.starts, len(self.centers) + 1, None)
        require((np.diff(self.starts) > 0).all(), "a mixture is empty")
