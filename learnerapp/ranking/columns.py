"""Views of a dataset's columns that the ranking methods share."""

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind
from learnerapp.numerics.binning import GAP, equal_count_codes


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
