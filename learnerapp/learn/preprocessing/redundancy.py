"""Finding the predictors that are constant, or nearly repeat an earlier one."""

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.scaling import varies

REDUNDANCY = (
    Parameter(
        "drop_redundant",
        N_("Drop redundant predictors"),
        N_("Leaves out predictors that are constant, and those that nearly repeat an earlier one."),
        "switch",
        False,
    ),
    Parameter(
        "correlation_limit",
        N_("Correlation limit"),
        N_("A predictor is dropped if its correlation with an earlier one that is kept reaches this, in either sign."),
        "number",
        0.99,
        low=0.1,
        high=1,
        only_when=("drop_redundant", (True,)),
        search=lambda shape: (0.8, 1),
    ),
)
_BLOCK = 256


def distinct_predictors(dataset: Dataset, settings: Settings) -> IntArray:
    """Those to keep, ascending. There is always one, since a model needs a column."""
    categorical = np.array([variable.kind is Kind.CATEGORY for variable in dataset.predictors])
    numbers = dataset.x[:, ~categorical]
    if settings["fill"] == "zero":
        # A column of ones and blanks is then no constant.
        np.nan_to_num(numbers, copy=False)
    kept = np.zeros(len(categorical), dtype=bool)
    kept[~categorical] = _distinct_numbers(numbers, settings["correlation_limit"])
    kept[categorical] = _distinct_categories(dataset.x[:, categorical], settings["mark_gaps"])
    return np.flatnonzero(kept) if kept.any() else np.arange(1)


def _distinct_numbers(numbers: FloatArray, limit: float) -> BoolArray:
    """It overwrites `numbers`. A gap counts as the mean, so that a few shared rows never make two columns alike."""
    kept = varies(np.fmin.reduce(numbers), np.fmax.reduce(numbers))
    known = ~np.isnan(numbers)
    numbers -= numbers.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    numbers[~known] = 0
    lengths = np.linalg.norm(numbers, axis=0)
    numbers /= np.where(lengths > 0, lengths, 1)
    for start in range(0, len(kept), _BLOCK):
        stop = min(start + _BLOCK, len(kept))
        alike = abs(numbers[:, start:stop].T @ numbers[:, :stop]) >= limit - 1e-12
        for column, own in enumerate(alike, start):
            kept[column] &= not (own[:column] & kept[:column]).any()
    return kept


def _distinct_categories(codes: FloatArray, gaps_count: bool) -> BoolArray:
    """A category repeats another if it sorts the rows into the same groups, under whatever names."""
    kept, seen = np.zeros(codes.shape[1], dtype=bool), set()
    for index, column in enumerate(codes.T):
        levels, firsts, groups = np.unique(column, return_index=True, return_inverse=True)
        grouping = np.where(np.isnan(column), -1, firsts[groups]).tobytes()
        kept[index] = (gaps_count | ~np.isnan(levels)).sum() > 1 and grouping not in seen
        seen.add(grouping)
    return kept
