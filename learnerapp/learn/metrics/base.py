"""The record that describes a metric."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally


@dataclass(frozen=True, eq=False)
class Metric:
    id: str
    name: str
    help: str
    task: Task
    formula: Callable[[Tally], FloatArray]
    why_undefined: str
    """The reason to give beside "n/a"."""
    higher_is_better: bool = True
    style: Literal["percent", "score", "quantity"] = "percent"
    default_column: bool = False
    """Whether the results table shows it unasked."""
    loss: Callable[[Predictions], FloatArray] | None = None
    """A loss for each prediction, where the mean of one orders models as this metric does."""
    by_class: Callable[[Tally], FloatArray] | None = None
    out_of: Callable[[Tally], FloatArray] | None = None
    """For a score of at most 1: the number of rows of which a share would be as uncertain as it is."""
    is_count: bool = False
    """It counts rows, so `out_of` says all about its uncertainty where those are independent."""
    lowest: float = 0.0
    power: float = 1.0
    """Of the mean loss: a half for its root."""
    relative: int = 0
    """The loss is set against the response's mean deviation to this power."""
    ideal: float | None = None
    """The best value, where both more and less are worse. A useless model can have it, so it cannot choose one."""
    decimals: int = 3
    """Of a score."""
    synonyms: str = ""
    """Other names, in any language, by which a search finds it."""

    def compute(self, predictions: Predictions) -> float:
        """NaN where the metric is undefined."""
        return float(self.measure(Tally(predictions))[0])

    def measure(self, tally: Tally) -> FloatArray:
        """The value on each of the tally's resamples."""
        # A diverged model's errors overflow; that is its result, not a fault.
        with np.errstate(all="ignore"):
            values = self.formula(tally)
        # A score has no unit, so this little is what rounding left of 0.
        return values if self.style == "quantity" else np.where(np.abs(values) < 1e-14, 0.0, values)

    def merit(self, value: float) -> float:
        """A key for sorting: larger is better, and undefined is worst."""
        if math.isnan(value):
            return -math.inf
        if self.ideal is not None:
            return -abs(value - self.ideal)
        return value if self.higher_is_better else -value

    def show(self, value: float) -> str:
        if math.isnan(value):
            return _("n/a")
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        if self.style == "percent":
            return f"{value:z.1%}" if abs(value) < 1e4 else f"{100 * value:.3g}%"
        if self.style == "score" and abs(value) < 1e3:
            return f"{value:z.{self.decimals}f}"
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:z.4g}"

    def show_range(self, low: float, high: float) -> str:
        """Empty where there is none. A dash would run into a minus sign."""
        if math.isnan(low) or math.isnan(high):
            return ""
        ends = {"low": self.show(low), "high": self.show(high)}
        if ends["low"].startswith("-"):
            return _("{low} to {high}").format(**ends)
        return f"{ends['low'].removesuffix('%')}–{ends['high']}"

    def show_with(self, value: float, limits: tuple[float, float] | None) -> str:
        """A value with its interval, as in "0.842 (0.790–0.884)"."""
        span = self.show_range(*limits) if limits else ""
        return f"{self.show(value)} ({span})" if span else self.show(value)
