"""Log densities of one-dimensional mixtures of bell curves."""

import math

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

_REACH = 16.0
"""A curve lower than exp(-_REACH) times the nearest one is left out."""


@compiled(error_model="numpy")
def add_log_densities(
    columns: FloatArray, widths: FloatArray, starts: IntArray, centers: FloatArray, masses: FloatArray, logs: FloatArray
) -> None:
    """Add to logs[class, row] the log density of each of columns[:, row], but for a constant."""
    for k in range(len(widths)):
        for column in range(len(columns)):
            mixture = k * len(columns) + column
            first, end = starts[mixture], starts[mixture + 1]
            scale, log_width = math.sqrt(0.5) / widths[k, column], math.log(widths[k, column])
            previous, log_density = math.nan, 0.0
            for row in range(columns.shape[1]):
                value = columns[column, row]
                if end - first == 1:
                    log_density = -(((value - centers[first]) * scale) ** 2)
                elif value != previous:
                    previous, log_density = value, _log_sum(value, scale, centers[first:end], masses[first:end])
                logs[k, row] += log_density - log_width


@compiled(error_model="numpy")
def _log_sum(value: float, scale: float, centers: FloatArray, masses: FloatArray) -> float:
    """Curves are summed relative to the nearest, so that a value far from them all does not underflow."""
    below, above = 0, len(centers) - 1
    while above - below > 1:
        middle = (below + above) // 2
        if centers[middle] <= value:
            below = middle
        else:
            above = middle
    nearest = below if value - centers[below] <= centers[above] - value else above
    least, total = ((value - centers[nearest]) * scale) ** 2, masses[nearest]
    for step in (-1, 1):
        i = nearest + step
        while 0 <= i < len(centers):
            excess = ((value - centers[i]) * scale) ** 2 - least
            if excess > _REACH:
                break
            total += masses[i] * math.exp(-excess)
            i += step
    return math.log(total) - least
