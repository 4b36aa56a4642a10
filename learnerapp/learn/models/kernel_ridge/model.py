"""What kernel ridge predicts with."""

from dataclasses import dataclass

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.kernels.kernel_functions import Kernel
from learnerapp.learn.models.base import Fitted, Varied


@saved_as("kernel-ridge")
@dataclass(frozen=True, eq=False)
class KernelRidge(Fitted):
    """intercepts + kernel(x * gains, vectors) @ coefficients."""

    kernel: Kernel
    gains: FloatArray
    vectors: FloatArray
    """Training rows, times the gains."""
    coefficients: FloatArray
    """Vectors by outputs."""
    intercepts: FloatArray
    noise: float
    """Its variance, as a share of the signal's."""

    @property
    def holds_rows(self) -> bool:
        return True

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        return {"noise_ratio": self.noise}

    def score(self, x: FloatArray) -> FloatArray:
        compare, width = self.kernel.form.against(self.vectors), 8 * len(self.vectors)
        sums = by_blocks(lambda rows: self.kernel.of(compare(rows * self.gains)) @ self.coefficients, x, width)
        return sums + self.intercepts

    def varied(self, x: FloatArray) -> Varied:
        if (compare := self.kernel.varied(self.vectors, x * self.gains)) is None:
            return super().varied(x)
        return lambda columns, values: (
            self.kernel.of(compare(columns, values * self.gains[columns])) @ self.coefficients + self.intercepts
        )

    def check(self, features: int, outputs: int) -> None:
        require(self.kernel.scale == 1 and self.kernel.mixture == 1, "the kernel is out of range")
        require_finite(self.gains, features)
        require_finite(self.vectors, None, features)
        require_finite(self.coefficients, len(self.vectors), outputs)
        require_finite(self.intercepts, outputs)
