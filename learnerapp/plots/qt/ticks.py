"""Round values at which to mark an axis, and their text."""

import math

import numpy as np

from learnerapp.data.table import SECONDS_A_DAY
from learnerapp.plots.qt.ranges import Span
from learnerapp.plots.specs.marks import Axis

Tick = tuple[float, str]

_DATE_UNITS = (("Y", 365.25), ("M", 30.44), ("D", 1.0), ("h", 1 / 24), ("m", 1 / 1440), ("s", 1 / SECONDS_A_DAY))


def round_ticks(axis: Axis, span: Span, most: int) -> list[Tick]:
    """At most about that many ticks."""
    if axis.dates:
        return _date_ticks(span, most)
    if axis.log:
        return _log_ticks(axis, span, most)
    return _linear_ticks(axis, span, most)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def _multiples(span: Span, step: float) -> list[float]:
    return [count * step for count in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


def _linear_ticks(axis: Axis, span: Span, most: int) -> list[Tick]:
    step = _round_step(max((span[1] - span[0]) / most, 1.0 if axis.whole else 0.0))
    factor, suffix = (100, "%") if axis.percent else (1, "")
    power = math.floor(math.log10(step * factor) + 1e-9)
    largest = math.floor(math.log10(max(abs(span[0]), abs(span[1])) * factor))
    spec = f".{max(0, -power)}f" if -5 < largest < 7 else f".{max(1, largest - power + 1)}g"
    return [(value, format(value * factor, spec).replace("-", "−") + suffix) for value in _multiples(span, step)]


def _log_ticks(axis: Axis, span: Span, most: int) -> list[Tick]:
    decades = span[1] - span[0]
    if decades < 1:
        return _linear_ticks(axis, (10 ** span[0], 10 ** span[1]), max(2, most - 2))
    factors = (1, 2, 5) if decades * 3 <= most else (1,)
    powers = _multiples((span[0] - 1, span[1]), math.ceil(decades / most))
    values = [factor * 10.0**power for power in powers for factor in factors]
    shown = [value for value in values if span[0] - 1e-9 <= math.log10(value) <= span[1] + 1e-9]
    return [(value, f"{value:g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")) for value in shown]


def _date_ticks(span: Span, most: int) -> list[Tick]:
    days = span[1] - span[0]
    unit, length = next((pair for pair in _DATE_UNITS if days >= 2.5 * pair[1]), _DATE_UNITS[-1])
    ends = np.array([round(end * SECONDS_A_DAY) for end in span], "datetime64[s]").astype(f"datetime64[{unit}]")
    first, last = ends.astype(np.int64)
    # Years are counted from 1970, which is no multiple of 20 or 50.
    origin = 1970 if unit == "Y" else 0
    counts = _multiples((first + origin, last + origin), _round_step(max(1.0, days / length / most)))
    moments = (np.array(counts, np.int64) - origin).astype(ends.dtype)
    values = moments.astype("datetime64[s]").astype(np.int64) / SECONDS_A_DAY
    texts = [str(moment).replace("T", " ") + (":00" if unit == "h" else "") for moment in moments]
    return [(float(value), text) for value, text in zip(values, texts, strict=True) if span[0] <= value <= span[1]]
