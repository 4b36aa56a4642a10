"""Views of a dataset's columns that the ranking methods share."""

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind
from learnerapp.learn.kernels.binning import GAP, equal_count_codes


def varying(x: FloatArray) -> BoolArray:
    """Which columns hold two different known values."""
    return np.fmax.reduce(x, axis=0, initial=-np.inf) > np.fmin.reduce(x, axis=0, initial=np.inf)


def categorical(dataset: Dataset) -> BoolArray:
    return np.array([variable.kind is Kind.CATEGORY for variable in dataset.predictors])


def level_codes(values: FloatArray) -> IntArray:
    """The categories that occur, numbered from 0, or GAP."""
    known = ~np.isnan(values)
    codes = np.full(len(values), GAP)
    codes[known] = np.unique(values[known], return_inverse=True)[1]
    return codes


def discrete(values: FloatArray, is_category: bool, bins: int) -> IntArray:
    """Categories as they are and numbers in equal-count bins, numbered from 0, or GAP."""
    return level_codes(values) if is_category else equal_count_codes(np.ascontiguousarray(values), bins)


def best_first(scores: FloatArray) -> IntArray:
    return np.argsort(-scores, kind="stable")


def filled(dataset: Dataset) -> tuple[FloatArray, tuple[Message, ...]]:
    """A copy of the predictors for measuring distances. A gap is the column's median, or a category of its own."""
    x = np.array(dataset.x, order="C")
    gaps = np.isnan(x)
    for j in np.flatnonzero(gaps.any(axis=0)):
        known = x[~gaps[:, j], j]
        x[gaps[:, j], j] = known.max() + 1 if dataset.predictors[j].kind is Kind.CATEGORY else np.median(known)
    notice = message(
        "ranking-gaps",
        "In {rows} rows with gaps, a missing number was taken as its column's median, "
        "and a missing category as a category of its own.",
        rows=int(gaps.any(axis=1).sum()),
    )
    return x, (notice,) if gaps.any() else ()


def unit_range(values: FloatArray) -> FloatArray:
    """Each column moved and scaled to run from 0 to 1."""
    moved = values - values.min(axis=0)
    span = moved.max(axis=0)
    return np.divide(moved, np.where(span > 0, span, 1), out=moved)


def many_levels(dataset: Dataset) -> tuple[Message, ...]:
    """A warning about categories so fine that they seem to explain any response."""
    names = [
        dataset.predictors[j].name
        for j in np.flatnonzero(categorical(dataset))
        if level_codes(dataset.x[:, j]).max() >= max(20, len(dataset) / 10)
    ]
    notice = message(
        "ranking-many-levels",
        "These predictors have few rows in each category, which flatters their scores: {names}.",
        names=listing(names),
    )
    return (notice,) if names else ()
