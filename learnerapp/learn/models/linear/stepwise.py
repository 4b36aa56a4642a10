"""Stepwise regression by F-tests.

A category's levels enter and leave together. A product enters only after its predictors, and leaves before them.
A product can rest on a few rows, as those of a rare level do. Where errors differ in size, the F-test lets one such
after another in, so a product must also lower the leave-one-out error.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import fdtrc

from learnerapp.common.parameters import Settings
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.gram import independent_columns, solve_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.linear.presets import STEPWISE_COLUMNS
from learnerapp.learn.models.linear.terms import Terms, build_terms, most_correlated, usable_columns

_FEW_ROWS = 5000
"""Among more, a product of two numbers seldom rests on a few rows, and checking each would be slow."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    columns = most_correlated(data, usable_columns(data), STEPWISE_COLUMNS)
    return [_fit(build_terms(data, columns, settings["terms"]), settings) for settings in batch]


def _fit(terms: Terms, settings: Settings) -> Linear:
    means, gram = terms.moments(terms.data.weights)
    rows = len(terms.data.x)
    search = _Search(terms, means, gram)
    # With a column for every row, chance alone would keep terms entering until nothing was left to explain.
    wide = len(terms.columns) >= rows - 1
    if settings["start"] == "linear" and not wide:
        search.enter(np.arange(len(terms.columns)))
    most = rows // 4 if wide else rows - 2
    for _ in range(settings["steps"]):
        if not (search.add(settings["enter"], most) or search.remove(max(settings["enter"], settings["leave"]))):
            break
    kept, values = np.flatnonzero(search.inside), np.zeros(len(terms))
    values[kept] = solve_gram(gram[np.ix_(kept, kept)], gram[kept, -1])
    return terms.model(values, means)


class _Search:
    """The correlation matrix, swept on the terms that are in the model. An effect is a group of terms."""

    def __init__(self, terms: Terms, means: FloatArray, gram: FloatArray) -> None:
        data = terms.data
        unit = np.where(gram.diagonal() > 0, gram.diagonal(), 1) ** -0.5
        self._swept = gram * unit * unit[:, None]
        self._rows, self._terms = len(data.x), terms
        self._means, self._gram = means, gram
        self.inside = np.zeros(len(terms), np.bool_)
        # A predictor is named by its first column, and an effect by two predictors, or by one and -1.
        names = np.arange(len(data.source))
        for column in np.flatnonzero(data.dummy[1:] & (np.diff(data.source) == 0)):
            names[column + 1] = names[column]
        singles = np.column_stack([np.full(len(terms.columns), -1), names[terms.columns]])
        effects, self._effect = np.unique(np.vstack([singles, names[terms.products]]), axis=0, return_inverse=True)
        self._members = [np.flatnonzero(self._effect == effect) for effect in range(len(effects))]
        self._firsts = np.unique(self._effect, return_index=True)[1]
        self._lone = np.bincount(self._effect) == 1
        self._is_product = effects[:, 0] >= 0
        self._barred = np.zeros(len(effects), np.bool_)
        self._parents = np.searchsorted(effects[~self._is_product, 1], effects[self._is_product])

    def enter(self, terms: IntArray) -> None:
        self._sweep(self._estimable(terms), 1)

    def add(self, threshold: float, most: int) -> bool:
        present, error, size = self._present(), self._swept[-1, -1], self.inside.sum()
        allowed = ~present & ~self._barred
        allowed[self._is_product] &= present[self._parents].all(axis=1)
        gains, counts = self._changes(allowed, entering=True)
        candidates = np.flatnonzero((counts > 0) & (size + counts <= most))
        if error < 1e-12 or not len(candidates):
            return False
        gains, counts = gains[candidates], counts[candidates]
        freedom = self._rows - 1 - size - counts
        ratios = gains / counts / (np.maximum(error - gains, 1e-15) / freedom)
        p_values = fdtrc(counts, freedom, ratios)
        order = np.lexsort((-ratios, p_values))
        before = cache(lambda: self._left_out_errors(np.flatnonzero(self.inside)))
        for effect in candidates[order[p_values[order] < threshold]].tolist():
            members = self._members[effect]
            if self._is_product[effect] and (self._rows <= _FEW_ROWS or not self._lone[effect]):
                after = self._left_out_errors(np.append(np.flatnonzero(self.inside), self._estimable(members)))
                self._barred[effect] = np.nansum(after**2 - before() ** 2) >= 0
            if not self._barred[effect]:
                self.enter(members)
                return True
        return False

    def remove(self, threshold: float) -> bool:
        allowed = self._present()
        allowed[self._parents[allowed[self._is_product]]] = False
        losses, counts = self._changes(allowed, entering=False)
        candidates, freedom = np.flatnonzero(counts), self._rows - 1 - self.inside.sum()
        if not len(candidates):
            return False
        ratios = losses[candidates] / counts[candidates] / (max(self._swept[-1, -1], 1e-12) / freedom)
        p_values = fdtrc(counts[candidates], freedom, ratios)
        if p_values.max() <= threshold:
            return False
        members = self._members[candidates[p_values.argmax()]]
        self._sweep(members[self.inside[members]], -1)
        return True

    def _left_out_errors(self, kept: IntArray) -> FloatArray:
        """Each row's error, had these terms been fitted without it. NaN for a row that alone decides a term."""
        data, gram, values = self._terms.data, self._gram[np.ix_(kept, kept)], np.zeros(len(self._terms))
        inverse = solve_gram(gram, np.eye(len(kept)))
        values[kept] = inverse @ self._gram[kept, -1]
        residuals = data.y - self._terms.model(values, self._means).score(data.x)[:, 0]
        rest = 1 - self._terms.leverages(kept, self._means, inverse)
        return residuals / np.where(rest > 1e-8, rest, np.nan)

    def _present(self) -> BoolArray:
        return np.bincount(self._effect[self.inside], minlength=len(self._members)) > 0

    def _estimable(self, terms: IntArray) -> IntArray:
        # Sweeping leaves more rounding than one factorization, hence the wider margin.
        return terms[independent_columns(self._swept[np.ix_(terms, terms)], np.full(len(terms), 100.0))]

    def _changes(self, allowed: BoolArray, entering: bool) -> tuple[FloatArray, IntArray]:
        """For each allowed effect, the change in the sum of squared errors and in the number of terms."""
        changes, counts = np.zeros(len(allowed)), np.zeros(len(allowed), np.int64)
        pivots = np.abs(self._swept.diagonal()[self._firsts])
        lone = allowed & self._lone & (pivots > 1e-9)
        changes[lone], counts[lone] = self._swept[-1, self._firsts[lone]] ** 2 / pivots[lone], 1
        for effect in np.flatnonzero(allowed & ~self._lone):
            members = self._members[effect]
            members = self._estimable(members) if entering else members[self.inside[members]]
            pulls = self._swept[-1, members]
            changes[effect] = abs(pulls @ np.linalg.solve(self._swept[np.ix_(members, members)], pulls))
            counts[effect] = len(members)
        return changes, counts

    def _sweep(self, terms: IntArray, sign: int) -> None:
        """Bring the terms into the model (sign 1) or take them out (sign -1)."""
        inverse = np.linalg.inv(self._swept[np.ix_(terms, terms)])
        solved = inverse @ self._swept[terms]
        self._swept -= np.dot(self._swept[terms].T, solved)
        self._swept[terms], self._swept[:, terms] = sign * solved, sign * solved.T
        self._swept[np.ix_(terms, terms)] = -inverse
        self.inside[terms] = sign > 0
