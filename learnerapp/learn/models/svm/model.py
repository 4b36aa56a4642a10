"""Weighted sums of a kernel centered on training rows. Gaussian processes are built on them too."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices
from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.kernels.kernel_functions import Kernel
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.svm.one_vs_one import class_pairs, decode


@saved_as("kernel-expansion")
@dataclass(frozen=True, eq=False)
class KernelExpansion(Fitted):
    """One sum for regression; for classification, one for each pair of classes."""

    kernel: Kernel
    vectors: FloatArray
    """Training rows, in order of class."""
    starts: IntArray
    """Where each class's vectors begin, then their total. Regression has a single class."""
    coefficients: FloatArray
    """Vectors by classes: a vector's weight in the machine that sets its own class against that one."""
    biases: FloatArray
    notices: tuple[Message, ...] = ()

    @property
    def holds_rows(self) -> bool:
        return True

    def score(self, x: FloatArray) -> FloatArray:
        compare, width = self.kernel.form.against(self.vectors), 4 * len(self.vectors) + self.coefficients.shape[1] ** 2
        return by_blocks(lambda rows: self._scores(compare(rows)), x, width)

    def varied(self, x: FloatArray) -> Varied:
        compare = self.kernel.varied(self.vectors, x)
        return (lambda columns, values: self._scores(compare(columns, values))) if compare else super().varied(x)

    def _scores(self, base: FloatArray) -> FloatArray:
        values, classes = self.kernel.of(base), self.coefficients.shape[1]
        groups = (slice(start, end) for start, end in pairwise(self.starts))
        sums = np.stack([values[:, group] @ self.coefficients[group] for group in groups], axis=1)
        if classes == 1:
            return sums[:, 0] + self.biases
        earlier, later = class_pairs(classes)
        return decode(sums[:, earlier, later] + sums[:, later, earlier] + self.biases, classes)

    def check(self, features: int, outputs: int) -> None:
        require(1e-100 < self.kernel.scale < 1e100 and 1e-9 < self.kernel.mixture < 1e9, "the kernel is out of range")
        require_finite(self.vectors, None, features)
        require_indices(self.starts, len(self.vectors) + 1, outputs + 1)
        require_finite(self.coefficients, len(self.vectors), outputs)
        require_finite(self.biases, max(outputs * (outputs - 1) // 2, 1))
