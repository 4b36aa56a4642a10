"""A Gaussian density for each class. The linear discriminant is a Linear."""

import math
from dataclasses import dataclass

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import LARGEST_KEPT_SUM, Fitted, Varied
from learnerapp.learn.models.linear.model import Link


@saved_as("Gaussian")
@dataclass(frozen=True, eq=False)
class Gaussian:
    """With z = (x - mean) * scales, its log density is height - (rest * |z|² + (z @ axes)² @ precisions) / 2."""

    mean: FloatArray
    scales: FloatArray
    axes: FloatArray
    precisions: FloatArray
    rest: float
    height: float
    """Includes the class's prior, and leaves out what all classes have in common."""

    def log_density(self, x: FloatArray) -> FloatArray:
        z = (x - self.mean) * self.scales
        return self.height - (self.rest * np.einsum("ij,ij->i", z, z) + (z @ self.axes) ** 2 @ self.precisions) / 2

    def varied(self, x: FloatArray) -> Varied:
        """Of the log density."""
        z = (x - self.mean) * self.scales
        squares, turned = np.einsum("ij,ij->i", z, z), z @ self.axes

        def log_density(columns: Columns, values: FloatArray) -> FloatArray:
            old, new = ((own - self.mean[columns]) * self.scales[columns] for own in (x[:, columns], values))
            altered = squares + (new * new - old * old).sum(axis=1), turned + (new - old) @ self.axes[columns]
            return self.height - (self.rest * altered[0] + altered[1] ** 2 @ self.precisions) / 2

        return log_density


@saved_as("quadratic")
@dataclass(frozen=True, eq=False)
class Quadratic(Fitted):
    classes: tuple[Gaussian, ...]

    def score(self, x: FloatArray) -> FloatArray:
        logs = by_blocks(lambda rows: np.column_stack([each.log_density(rows) for each in self.classes]), x, x.shape[1])
        return Link.SOFTMAX.apply(logs)

    def varied(self, x: FloatArray) -> Varied:
        kept = sum(own.axes.shape[1] for own in self.classes)
        if kept > x.shape[1] or max(abs(own.log_density(x)).max(initial=0) for own in self.classes) > LARGEST_KEPT_SUM:
            return super().varied(x)
        each = [own.varied(x) for own in self.classes]
        return lambda columns, values: Link.SOFTMAX.apply(np.column_stack([own(columns, values) for own in each]))

    def check(self, features: int, outputs: int) -> None:
        require(len(self.classes) == outputs > 1, "sizes disagree")
        for each in self.classes:
            require_finite(each.mean, features)
            require_finite(each.scales, features)
            require_finite(each.axes, features, None)
            require_finite(each.precisions, each.axes.shape[1])
            require(math.isfinite(each.rest) and math.isfinite(each.height), "a number is not finite")
