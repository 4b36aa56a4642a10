"""Multiplying out a linear model's scaling, components and reference levels."""

import math
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.explain.factors import Factor, levels, quantities
from learnerapp.learn.preprocessing.preparation import Preparation

Term = tuple[int, ...]
"""The factors that are multiplied: none for the intercept, one, or two."""

_MOST_PRODUCTS = 20_000_000
_Sum = tuple[IntArray, FloatArray]
"""Factors, counted from 1 with 0 for a constant, and their weights."""


@dataclass(frozen=True, eq=False)
class Polynomial:
    factors: tuple[Factor, ...]
    terms: tuple[Term, ...]
    """The intercept, then single factors, then products."""
    coefficients: FloatArray
    """Terms by outputs."""

    @property
    def used(self) -> list[Factor]:
        return [self.factors[index] for index in sorted({index for term in self.terms for index in term})]

    @property
    def sizes(self) -> FloatArray:
        """About the most that each term can be, in either sign."""
        return np.array([math.prod(self.factors[index].largest for index in term) for term in self.terms])

    def name(self, term: Term) -> str:
        names = [self.factors[index].name for index in term]
        return f"{names[0]}²" if len(term) == 2 and term[0] == term[1] else " × ".join(names)


def in_original_units(
    preparation: Preparation, predictors: tuple[Variable, ...], table: FloatArray, products: IntArray
) -> Polynomial:
    """`table` has a row for the intercept, each prepared column and each product. Terms of all zeros are left out."""
    from scipy.sparse import coo_array

    factors, sums = _prepared_columns(preparation, predictors)
    pairs = [(0, column) for column in range(len(sums))] + (products + 1).tolist()
    used = np.flatnonzero(table.any(axis=1) | (np.arange(len(table)) == 0))
    pairs = [pairs[row] for row in used]
    sizes = [len(sums[first][0]) * len(sums[second][0]) for first, second in pairs]
    if sum(sizes) > _MOST_PRODUCTS:
        raise InputError(
            "equation-too-long", "In the original predictors, this model has too many terms to be written out."
        )
    base = len(factors) + 1
    keys, weights = [], []
    for (left, left_weights), (right, right_weights) in ((sums[first], sums[second]) for first, second in pairs):
        keys.append((np.minimum.outer(left, right) * base + np.maximum.outer(left, right)).ravel())
        weights.append(np.outer(left_weights, right_weights).ravel())
    distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
    columns = np.repeat(np.arange(len(pairs)), sizes)
    coefficients = coo_array((np.concatenate(weights), (rows, columns)), (len(distinct), len(pairs))) @ table[used]
    kept = coefficients.any(axis=1) | (distinct == 0)
    terms = tuple(tuple(index - 1 for index in divmod(key, base) if index) for key in distinct[kept].tolist())
    return Polynomial(tuple(factors), terms, coefficients[kept])


def _prepared_columns(preparation: Preparation, predictors: tuple[Variable, ...]) -> tuple[list[Factor], list[_Sum]]:
    """The factors; and a constant 1, then each prepared column, as a sum of them."""
    factors: list[Factor] = [*quantities(preparation, predictors)]
    sums: list[_Sum] = [(np.array([0]), np.ones(1))]
    form = preparation.linear_form()
    if form.mixed:
        everything = np.arange(len(factors) + 1)
        sums += [(everything, column) for column in np.vstack([form.offset, form.weights]).T]
    else:
        sums += [(np.array([0, j + 1]), pair) for j, pair in enumerate(np.column_stack([form.offset, form.weights]))]
    for level in levels(preparation, predictors):
        if level.slot:
            factors.append(level)
            sums.append((np.array([len(factors)]), np.ones(1)))
        else:
            others = len(factors) + np.arange(1, level.encoding.width)
            sums.append((np.append(0, others), np.append(1, -np.ones(len(others)))))
    return factors, sums
