"""The columns that an experimenter sets, as they were before any formula, and what training saw of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.invariants import require
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind
from learnerapp.learn.uncertainty.novelty import NoveltyDetector

_MOST_PARTS, _ROUNDING = 60, 0.03


@saved_as("input-space")
@dataclass(frozen=True, eq=False)
class InputSpace:
    variables: tuple[Variable, ...]
    whole: tuple[str, ...] = ()
    """Those that take whole numbers, unless the user says otherwise."""
    novelty: NoveltyDetector | None = None
    mixture: tuple[str, ...] = ()
    """Those that add up to the same `total` in every row."""
    total: float = 0.0

    def check(self) -> None:
        require(all(abs(v.low) + abs(v.high) < np.inf and v.low <= v.high for v in self.variables), "a bad range")
        require({*self.mixture} <= {v.name for v in self.variables} and np.isfinite(self.total), "a bad mixture")
        if self.novelty:
            self.novelty.check(self.variables)


def find_mixture(x: FloatArray, variables: Sequence[Variable]) -> tuple[tuple[str, ...], float]:
    """The columns whose sum is the same in every row, but for rounding, and that sum."""
    parts = np.flatnonzero([v.kind is Kind.NUMBER and 0 <= v.low < v.high for v in variables])
    x = x[:, parts][~np.isnan(x[:, parts]).any(axis=1)]
    if not 2 <= len(parts) <= min(len(x) // 2, _MOST_PARTS):
        return (), 0.0
    weights = np.linalg.lstsq(x, np.ones(len(x)))[0]
    chosen = abs(weights / weights[(weights * x.mean(axis=0)).argmax()] - 1) < 0.2
    sums = x[:, chosen].sum(axis=1)
    if chosen.sum() < 2 or sums.std() > _ROUNDING * x[:, chosen].std(axis=0).mean():
        return (), 0.0
    # The shortest number that the sums allow, such as 100.
    totals = (float(f"{sums.mean():.{digits}g}") for digits in range(1, 18))
    total = next(total for total in totals if abs(total - sums.mean()) <= sums.std() + 1e-12 * total)
    return tuple(variables[index].name for index in parts[chosen]), total
