"""How well a linear model fits its own training rows, and how far its predictors repeat each other."""

import math
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.data.problem import Problem
from learnerapp.explain.coefficients import Coefficients, WaldTests
from learnerapp.explain.factors import Level, levels, quantities
from learnerapp.explain.inference import is_least_squares, training_set
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.linear.terms import Terms, usable_columns
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe

_MOST_COLUMNS = 1000
_ROUNDING, _BOUNDLESS = 1e-15, 1e10


def fit_statistics(problem: Problem, recipe: Recipe, pipeline: Pipeline, found: Coefficients) -> dict[str, float]:
    """By id. The test of the whole model, AIC and BIC are given only where the coefficients' own tests are valid."""
    from scipy import stats

    model = pipeline.fitted
    if not isinstance(model, Linear) or (pipeline.classes and model.link is not Link.SOFTMAX):
        return {}
    data, tested = training_set(problem, recipe, pipeline), isinstance(found.tests, WaldTests)
    rows, scores, count = len(data.y), model.score(data.x), found.estimates.size
    values: dict[str, float] = {"rows": rows}
    if data.classes:
        truth = data.y.astype(np.int64)
        likelihood = np.log(np.maximum(scores[np.arange(rows), truth], 1e-300)).sum()
        null = np.log(np.bincount(truth)[truth] / rows).sum()
        gain, freedom = 2 * (likelihood - null), count - (data.classes - 1)
        if tested:
            values |= {"likelihood_ratio": gain, "df": freedom, "p": stats.chi2.sf(gain, freedom)}
        explained = -np.expm1(-gain / rows)
        values |= {
            "mcfadden_r2": 1 - likelihood / null,
            "cox_snell_r2": explained,
            "nagelkerke_r2": explained / -np.expm1(2 * null / rows),
            "log_likelihood": likelihood,
        }
    else:
        error, total = ((data.y - scores[:, 0]) ** 2).sum(), rows * data.y.var()
        if not total:
            return {}
        values["r2"] = 1 - error / total
        freedom = count - 1 if tested else int(np.count_nonzero(model.coefficients))
        if is_least_squares(recipe) and (left := rows - freedom - 1) > 0:
            values |= {"adjusted_r2": 1 - error / left / (total / (rows - 1)), "residual_sd": (error / left) ** 0.5}
            if tested and freedom:
                ratio = (total - error) / freedom / (error / left)
                values |= {"f": ratio, "df": freedom, "residual_df": left, "p": stats.f.sf(ratio, freedom, left)}
        likelihood = -rows / 2 * (math.log(2 * math.pi * error / rows) + 1) if tested else math.nan
    if tested:
        values |= {"aic": 2 * count - 2 * likelihood, "bic": count * math.log(rows) - 2 * likelihood}
    return {id: float(value) for id, value in values.items()}


@dataclass(frozen=True, eq=False)
class Inflation:
    names: tuple[str, ...]
    factors: FloatArray
    """The VIF, or Fox and Monette's generalized VIF of a category. Infinite where the others determine it."""
    freedom: FloatArray
    """How many columns each has."""

    @property
    def adjusted(self) -> FloatArray:
        """By how much a confidence interval is longer, which can be compared across degrees of freedom."""
        return self.factors ** (0.5 / self.freedom)


def variance_inflation(problem: Problem, recipe: Recipe, pipeline: Pipeline) -> Inflation | None:
    """Of the predictors in the equation, without their products. None for PLS, PCA or too many columns."""
    preparation, model, predictors = pipeline.preparation, pipeline.fitted, problem.dataset.predictors
    if preparation.mixed or recipe.preset_id == "pls" or not isinstance(model, Linear):
        return None
    data = training_set(problem, recipe, pipeline)
    columns, fitted = usable_columns(data), np.flatnonzero(model.coefficients[: data.x.shape[1]].any(axis=1))
    if not is_least_squares(recipe) or "enter" in recipe.settings:
        columns = columns[np.isin(data.source[columns], data.source[np.append(fitted, model.products)])]
    if not 0 < len(columns) < min(len(data.y), _MOST_COLUMNS):
        return None
    gram = Terms(data, columns, model.products[:0]).moments(np.ones(len(data.y)))[1][:-1, :-1]
    correlations = gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))
    sizes, axes = np.linalg.eigh(correlations)
    inverse = axes / np.maximum(sizes, _ROUNDING) @ axes.T
    factors = [*quantities(preparation, predictors), *levels(preparation, predictors)]
    names, found = [], []
    for source in np.unique(data.source[columns]):
        own = np.flatnonzero(data.source[columns] == source)
        block, first = np.ix_(own, own), factors[columns[own[0]]]
        value = np.exp(np.linalg.slogdet(correlations[block])[1] + np.linalg.slogdet(inverse[block])[1])
        found.append((np.inf if inverse[block].max() > _BOUNDLESS else value, len(own)))
        names.append(first.name if isinstance(first, Level) and first.encoding.of_number else first.variable.name)
    return Inflation(tuple(names), *np.array(found).T)
