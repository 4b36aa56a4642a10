"""What a Gaussian process predicts with."""

from dataclasses import dataclass

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.svm.model import KernelExpansion


@saved_as("gaussian-process")
@dataclass(frozen=True, eq=False)
class GaussianProcess(Fitted):
    """The posterior mean: a trend, plus a kernel expansion of the columns over their length scales."""

    trend: Linear
    length_scales: FloatArray
    expansion: KernelExpansion
    noise: float
    """The standard deviation of the response around the process."""

    @property
    def holds_rows(self) -> bool:
        return True

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        return {"kernel_scale": self.length_scales, "noise": self.noise}

    def score(self, x: FloatArray) -> FloatArray:
        return self.trend.score(x) + self.expansion.score(x / self.length_scales)

    def varied(self, x: FloatArray) -> Varied:
        trend, process = self.trend.varied(x), self.expansion.varied(x / self.length_scales)
        return lambda columns, values: trend(columns, values) + process(columns, values / self.length_scales[columns])

    def check(self, features: int, outputs: int) -> None:
        require_finite(self.length_scales, features)
        require(outputs == 1 and (self.length_scales > 0).all(), "the length scales are out of range")
        self.trend.check(features, 1)
        self.expansion.check(features, 1)
