"""Stepwise regression by F-tests.

A category's levels enter and leave together. A product enters only after its predictors, and leaves before them.
A product can rest on a few rows, as those of a rare level do. Where errors differ in size, the F-test lets one such
after another in, so a product must also lower the leave-one-out error.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import fdtrc

from learnerapp.common.parameters import Settings
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.gram import solve_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.linear.presets import STEPWISE_COLUMNS
from learnerapp.learn.models.linear.sweeping import SweptMatrix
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
    add = partial(search.add, settings["enter"], most, settings["check_products"])
    for _ in range(settings["steps"]):
        if not (add() or search.remove(max(settings["enter"], settings["leave"]))):
            break
    kept, values = np.flatnonzero(search.inside), np.zeros(len(terms))
    values[kept] = solve_gram(gram[np.ix_(kept, kept)], gram[kept, -1])
    return terms.model(values, means)


class _Search:
    """The correlation matrix, swept on the terms that are in the model. An effect is a group of terms."""

    def __init__(self, terms: Terms, means: FloatArray, gram: FloatArray) -> None:
        data = terms.data
        self._unit = np.where(gram.diagonal() > 0, gram.diagonal(), 1) ** -0.5
        correlations = gram * self._unit
        correlations *= self._unit[:, None]
        self._swept = SweptMatrix(correlations)
        self._fit: tuple[FloatArray, FloatArray] | None = None
        """The residuals and leverages of the present terms, where they are known."""
        self._rows, self._terms = len(data.x), terms
        self._means, self._gram = means, gram
        self.inside = np.zeros(len(terms), np.bool_)
        # A predictor is named by its first column, and an effect by two predictors, or by one and -1.
        names = np.arange(len(data.source))
        for column in np.flatnonzero(data.dummy[1:] & (np.diff(data.source) == 0)):
            names[column + 1] = names[column]
        singles = np.column_stack([np.full(len(terms.columns), -1), names[terms.columns]])
        effects, self._effect = np.unique(np.vstack([singles, names[terms.products]]), axis=0, return_inverse=True)
        self._by_effect = np.argsort(self._effect, kind="stable")
        self._lone = np.bincount(self._effect) == 1
        self._is_product = effects[:, 0] >= 0
        self._barred = np.zeros(len(effects), np.bool_)
        self._parents = np.searchsorted(effects[~self._is_product, 1], effects[self._is_product])

    def enter(self, terms: IntArray) -> None:
        self._sweep(self._estimable(terms), 1)
        self._fit = None

    def add(self, threshold: float, most: int, check_products: bool) -> bool:
        present, error, size = self._present(), self._swept.response[-1], self.inside.sum()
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
        for effect in candidates[order[p_values[order] < threshold]].tolist():
            members = self._estimable(np.flatnonzero(self._effect == effect))
            if not (check_products and self._is_product[effect]) or (self._rows > _FEW_ROWS and self._lone[effect]):
                self.enter(members)
                return True
            if self._lowers_left_out_error(members):
                self._sweep(members, 1)
                return True
            self._barred[effect] = True
        return False

    def remove(self, threshold: float) -> bool:
        allowed = self._present()
        allowed[self._parents[allowed[self._is_product]]] = False
        losses, counts = self._changes(allowed, entering=False)
        candidates, freedom = np.flatnonzero(counts), self._rows - 1 - self.inside.sum()
        if not len(candidates):
            return False
        ratios = losses[candidates] / counts[candidates] / (max(self._swept.response[-1], 1e-12) / freedom)
        p_values = fdtrc(counts[candidates], freedom, ratios)
        if p_values.max() <= threshold:
            return False
        self._sweep(np.flatnonzero(self.inside & (self._effect == candidates[p_values.argmax()])), -1)
        self._fit = None
        return True

    def _lowers_left_out_error(self, terms: IntArray) -> bool:
        """If it does, the fit with these terms is remembered, and they must enter."""
        kept, weights = np.flatnonzero(self.inside), self._terms.data.weights
        residuals, leverages = self._fit or self._fit_anew(kept)
        rows = self._swept.rows(terms)
        # What the terms in the model leave unexplained of the new ones.
        mixtures = np.vstack([-rows[:, kept].T, np.eye(len(terms))])
        both = np.append(kept, terms)
        remainders = self._terms.sums(both, self._means, mixtures * self._unit[both, None])
        solved = remainders @ np.linalg.inv(rows[:, terms])
        after = residuals - solved @ rows[:, -1] / self._unit[-1], leverages + weights * np.vecdot(solved, remainders)
        lowers = np.nansum(_left_out(*after) ** 2 - _left_out(residuals, leverages) ** 2) < 0
        self._fit = after if lowers else (residuals, leverages)
        return bool(lowers)

    def _fit_anew(self, kept: IntArray) -> tuple[FloatArray, FloatArray]:
        inverse = solve_gram(self._gram[np.ix_(kept, kept)], np.eye(len(kept)))
        fitted = self._means[-1] + self._terms.sums(kept, self._means, inverse @ self._gram[kept, -1:])[:, 0]
        return self._terms.data.y - fitted, self._terms.leverages(kept, self._means, inverse)

    def _present(self) -> BoolArray:
        return np.bincount(self._effect[self.inside], minlength=len(self._is_product)) > 0

    def _estimable(self, terms: IntArray) -> IntArray:
        return terms[self._swept.gains(terms, np.array([0, len(terms)]), entering=True)[1]]

    def _changes(self, allowed: BoolArray, entering: bool) -> tuple[FloatArray, IntArray]:
        """For each allowed effect, the change in the sum of squared errors and in the number of terms."""
        terms = self._by_effect[(allowed[self._effect] & (self.inside != entering))[self._by_effect]]
        effects = self._effect[terms]
        changes, usable = self._swept.gains(terms, effects.searchsorted(np.arange(len(allowed) + 1)), entering)
        return changes, np.bincount(effects[usable], minlength=len(allowed))

    def _sweep(self, terms: IntArray, sign: int) -> None:
        self._swept.sweep(terms, sign)
        self.inside[terms] = sign > 0


def _left_out(residuals: FloatArray, leverages: FloatArray) -> FloatArray:
    """Each row's error, had the model been fitted without it. NaN for a row that alone decides a term."""
    return residuals / np.where(leverages < 1 - 1e-8, 1 - leverages, np.nan)
