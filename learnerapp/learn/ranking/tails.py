"""-ln p of chi-square and F statistics, exact even where p is too small for a float."""

import math

import numpy as np
from scipy.special import betainc, betaln, chdtrc

_UNDERFLOW = 1e-280
_PERFECT = 1e-24
"""An unexplained share below this is rounding. The floor keeps scores finite, and perfect predictors tied."""


def chi_square_score(statistic: float, freedom: int) -> float:
    if freedom < 1 or statistic <= 0:
        return 0.0
    if (p := chdtrc(freedom, statistic)) > _UNDERFLOW:
        return abs(math.log(p))
    # The asymptotic series of the upper incomplete gamma function.
    a, x = freedom / 2, statistic / 2
    series = 1 + np.cumprod((a - np.arange(1, 100 + 2 * math.sqrt(a))) / x).sum()
    return x + math.lgamma(a) - (a - 1) * math.log(x) - math.log(series)


def f_score(unexplained: float, between: int, within: int) -> float:
    """From the share of the sum of squares that lies within the groups, and the two degrees of freedom."""
    if between < 1 or within < 1 or unexplained >= 1:
        return 0.0
    a, b, x = within / 2, between / 2, max(unexplained, _PERFECT)
    if (p := betainc(a, b, x)) > _UNDERFLOW:
        return abs(math.log(p))
    # The hypergeometric series of the incomplete beta function, whose terms shrink at least this fast.
    slowest = x * max(1, (a + b) / (a + 1))
    k = np.arange(1 + 40 / -math.log(slowest))
    series = 1 + np.cumprod(x * (a + b + k) / (a + 1 + k)).sum()
    return float(math.log(a) + betaln(a, b) - a * math.log(x) - b * math.log1p(-x) - math.log(series))
