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
    fewest_rows: int
    ranked_once: bool
    """Ranks were taken over each column's own values, and not again over the rows that each pair shares."""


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
        return Correlations(names, frame.corr("spearman", FEWEST_ROWS).to_numpy(), int(counts.min()), False)
    frame = frame.rank() if method == "spearman" else frame
    centered = (frame - frame.mean()).fillna(0).to_numpy()
    return Correlations(names, _pearson(centered, known, counts), int(counts.min()), bool(uneven))


def _pearson(x: FloatArray, known: FloatArray, counts: FloatArray) -> FloatArray:
    """By matrix products, where pandas loops over the pairs. Gaps are 0 in `x`."""
    counts = np.where(counts >= FEWEST_ROWS, counts, np.nan)
    sums, squares = x.T @ known, (x * x).T @ known
    variation = squares - sums**2 / counts
    spread = np.sqrt(np.where(variation > 1e-10 * squares, variation, np.nan))
    return np.clip((x.T @ x - sums * sums.T / counts) / (spread * spread.T), -1, 1)
