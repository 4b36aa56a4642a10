"""Whether a column differs between groups: the usual tests, and standardized differences. Only workers call these."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray

LEVEL = 0.05
_MOST_FOR_SHAPIRO = 5_000
"""Its p-value is not accurate for more."""
_MOST_TABLES, _MOST_SIMULATED_CELLS = 200_000, 4_000_000


@dataclass(frozen=True)
class Comparison:
    method: str
    """ "t", "anova", "mann-whitney", "kruskal", "chi-square", "fisher" or "fisher-simulated"."""
    statistic: float
    """NaN for Fisher's test, which has none."""
    p: float


def look_normal(samples: Sequence[FloatArray]) -> bool:
    """Whether the Shapiro-Wilk test rejects none of them. Fewer than three values, or equal ones, cannot pass."""
    from scipy import stats

    def passes(sample: FloatArray) -> bool:
        if len(sample) < 3 or not np.ptp(sample):
            return False
        sample = np.random.default_rng(0).permutation(sample)[:_MOST_FOR_SHAPIRO]
        return bool(stats.shapiro((sample - sample.mean()) / (np.ptp(sample) or 1)).pvalue >= LEVEL)

    with warnings.catch_warnings(action="ignore"):
        return all(passes(sample) for sample in samples if len(sample))


def compare_numbers(samples: Sequence[FloatArray], by_means: bool) -> Comparison | None:
    """Two-sided, over the groups that have values. None where there is nothing to test."""
    from scipy import stats

    samples = [sample for sample in samples if len(sample)]
    if len(samples) < 2 or not np.ptp(np.concatenate(samples)):
        return None
    two = len(samples) == 2
    with warnings.catch_warnings(action="ignore"):
        if not by_means:
            method, found = (
                ("mann-whitney", stats.mannwhitneyu(*samples)) if two else ("kruskal", stats.kruskal(*samples))
            )
        elif two:
            method, found = "t", stats.ttest_ind(*samples, equal_var=False)
        else:
            method, found = "anova", stats.f_oneway(*samples, equal_var=False)
    known = math.isfinite(found.statistic) and math.isfinite(found.pvalue)
    return Comparison(method, float(found.statistic), float(found.pvalue)) if known else None


def compare_counts(counts: IntArray) -> Comparison | None:
    """Pearson's chi-square where Cochran's rule allows it, and else Fisher's test. `counts` is groups by levels."""
    from scipy import stats

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return None
    pearson = stats.chi2_contingency(counts, correction=False)
    if pearson.expected_freq.min() >= 1 and np.mean(pearson.expected_freq < 5) <= 0.2:
        return Comparison("chi-square", float(pearson.statistic), float(pearson.pvalue))
    if counts.shape == (2, 2):
        return Comparison("fisher", math.nan, float(stats.fisher_exact(counts).pvalue))
    tables = min(_MOST_TABLES, _MOST_SIMULATED_CELLS // counts.size)
    simulation = stats.MonteCarloMethod(n_resamples=tables - 1, rng=np.random.default_rng(0))
    return Comparison("fisher-simulated", math.nan, float(stats.fisher_exact(counts, method=simulation).pvalue))


def difference_of_means(first: FloatArray, second: FloatArray) -> float:
    """In units of the root of the mean variance, without its sign."""
    if min(len(first), len(second)) < 2:
        return math.nan
    return _ratio(abs(first.mean() - second.mean()), math.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2))


def difference_of_shares(first: IntArray, second: IntArray) -> float:
    """The Mahalanobis distance between two groups' shares of the levels, under their mean covariance."""
    if not (first.any() and second.any()):
        return math.nan
    if not (first * second).any():
        return math.inf
    one, other = (counts[first + second > 0][1:] / counts.sum() for counts in (first, second))
    covariance = (np.diag(one + other) - np.outer(one, one) - np.outer(other, other)) / 2
    return math.sqrt((one - other) @ np.linalg.solve(covariance, one - other))


def _ratio(difference: float, spread: float) -> float:
    return float(difference / spread) if spread else math.inf if difference else 0.0
