"""Correlations between numeric columns, each pair over the rows in which both have a value."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray
from learnerapp.data.table import Table

FEWEST_ROWS = 3
_MOST_RERANKED = 2e8


@dataclass(frozen=True, eq=False)
class Correlations:
    names: tuple[str, ...]
    values: FloatArray
    """NaN where a pair has too few rows, or one of it is constant on them."""
    counts: FloatArray
    """How many rows each pair has."""
    ranked_once: bool
    """Ranks were taken over each column's own values, and not again over the rows that each pair shares."""
    p: FloatArray
    """Two-sided, from Student's t. NaN on the diagonal."""
    adjusted_p: FloatArray
    """By Benjamini and Hochberg's method, over all pairs."""

    @property
    def fewest_rows(self) -> int:
        return int(self.counts.min())


def correlations(table: Table, names: tuple[str, ...], method: str, progress: Progress = no_progress) -> Correlations:
    """`method` is "pearson" or "spearman"."""
    import pandas as pd

    values = {column.name: column.values for column in table.columns}
    frame = pd.DataFrame(np.column_stack([values[name] for name in names]))
    known = frame.notna().to_numpy(dtype=np.float64)
    counts = known.T @ known
    progress(0.2)
    uneven = method == "spearman" and counts.min() < len(table)
    if uneven and known.size * len(names) <= _MOST_RERANKED:
        return _tested(names, frame.corr("spearman", FEWEST_ROWS).to_numpy(), counts, False)
    frame = frame.rank() if method == "spearman" else frame
    centered = (frame - frame.mean()).fillna(0).to_numpy()
    return _tested(names, _pearson(centered, known, counts), counts, bool(uneven))


def _tested(names: tuple[str, ...], values: FloatArray, counts: FloatArray, ranked_once: bool) -> Correlations:
    from scipy import special, stats

    p, adjusted = np.full((2, *values.shape), np.nan)
    pairs = np.nonzero(np.triu(~np.isnan(values), 1))
    p[pairs] = special.betainc(counts[pairs] / 2 - 1, 0.5, np.clip(1 - values[pairs] ** 2, 0, 1))
    adjusted[pairs] = stats.false_discovery_control(p[pairs])
    return Correlations(names, values, counts, ranked_once, np.fmax(p, p.T), np.fmax(adjusted, adjusted.T))


def _pearson(x: FloatArray, known: FloatArray, counts: FloatArray) -> FloatArray:
    """By matrix products, where pandas loops over the pairs. Gaps are 0 in `x`."""
    counts = np.where(counts >= FEWEST_ROWS, counts, np.nan)
    sums, squares = x.T @ known, (x * x).T @ known
    variation = squares - sums**2 / counts
    spread = np.sqrt(np.where(variation > 1e-10 * squares, variation, np.nan))
    return np.clip((x.T @ x - sums * sums.T / counts) / (spread * spread.T), -1, 1)
