"""Views of a dataset's columns that the ranking methods share."""

from dataclasses import replace

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.outliers import tame_ranges
from learnerapp.data.table import Kind
from learnerapp.learn.kernels.binning import GAP, equal_count_codes

MANY_GAPS = 0.1
"""From this share on, that a number is missing is learned from."""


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
    """A copy of the predictors for measuring distances or fitting. A gap is the column's median."""
    x = np.array(dataset.x, order="C")
    gaps = np.isnan(x)
    for j in np.flatnonzero(gaps.any(axis=0)):
        x[gaps[:, j], j] = np.median(x[~gaps[:, j], j])
    notice = message(
        "ranking-gaps",
        "In {rows} rows with gaps, a missing number was taken as its column's median.",
        rows=int(gaps.any(axis=1).sum()),
    )
    return x, (notice,) if gaps.any() else ()


def with_blank_levels(dataset: Dataset) -> Dataset:
    """A blank category becomes one more level, as do the many blanks of a column that has only one number."""
    gaps = np.isnan(dataset.x)
    own = np.flatnonzero(
        gaps.any(axis=0) & (categorical(dataset) | (~varying(dataset.x) & (gaps.mean(axis=0) >= MANY_GAPS)))
    )
    if not len(own):
        return dataset
    x = dataset.x.copy()
    x[:, own] = np.where(gaps[:, own], np.fmax.reduce(x[:, own], initial=0) + 1, x[:, own])
    return replace(dataset, x=x)


def tamed(dataset: Dataset) -> tuple[Dataset, tuple[Message, ...]]:
    """With each wild value moved to the nearer end of the others, whose differences it would otherwise hide."""
    variables, values = (*dataset.predictors, dataset.response), [*dataset.x.T, dataset.y]
    ranges = [own for own in tame_ranges(values) if variables[own[0]].kind is Kind.NUMBER]
    if not ranges:
        return dataset, ()
    for index, low, high in ranges:
        values[index] = values[index].clip(low, high)
    notice = message(
        "ranking-wild",
        "For ranking, wild values were taken as the most extreme of the other values in: {names}.",
        names=listing(variables[index].name for index, _low, _high in ranges),
    )
    return replace(dataset, x=np.column_stack(values[:-1]), y=values[-1]), (notice,)


def unit_range(values: FloatArray) -> FloatArray:
    """Each column moved and scaled to run from 0 to 1."""
    moved = values - values.min(axis=0)
    span = moved.max(axis=0)
    return np.divide(moved, np.where(span > 0, span, 1), out=moved)


def z_scores(values: FloatArray) -> FloatArray:
    """Of columns that vary, however large or small their numbers are."""
    values = unit_range(values)
    values /= values.std(axis=0, ddof=1)
    return values - values.mean(axis=0)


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
