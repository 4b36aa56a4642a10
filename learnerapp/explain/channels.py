"""What a linear model makes of each numeric predictor, such as a spectrum's channels: its coefficient and its VIP."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.explain.coefficients import quantity_values
from learnerapp.explain.factors import Quantity, levels, quantities
from learnerapp.explain.inference import training_set
from learnerapp.explain.linear_equation import equation_of
from learnerapp.learn.fitting import class_weights
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.linear.pls import importance_in_projection
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Slopes:
    names: tuple[str, ...]
    """Of the model's sums."""
    values: FloatArray
    """Sums by the dataset's predictors; 0 for one that is not in the equation."""
    spreads: FloatArray
    """The standard deviation of what each coefficient multiplies."""


def slopes_of(problem: Problem, pipeline: Pipeline, decision: Decision) -> Slopes:
    equation, count = equation_of(problem.dataset, pipeline, decision), len(problem.dataset.predictors)
    polynomial, deviations = equation.polynomial, quantity_values(problem, pipeline).std(axis=0, ddof=1)
    if len(polynomial.terms[-1]) > 1:
        raise InputError("slopes-products", "This model has products of predictors, so none has just one coefficient.")
    values, spreads = np.zeros((len(equation.shown), count)), np.zeros(count)
    for (index,), own in zip(polynomial.terms[1:], polynomial.coefficients[1:, equation.shown], strict=True):
        if isinstance(factor := polynomial.factors[index], Quantity):
            values[:, factor.predictor], spreads[factor.predictor] = own, deviations[index]
    return Slopes(tuple(equation.names[output] for output in equation.shown), values, spreads)


@dataclass(frozen=True, eq=False)
class Vip:
    """For each column that a PLS model was fitted to: the numbers, and then each level of the categories."""

    names: tuple[str, ...]
    predictors: IntArray
    values: FloatArray
    components: int


def vip_of(problem: Problem, recipe: Recipe, pipeline: Pipeline) -> Vip:
    preparation, predictors = pipeline.preparation, problem.dataset.predictors
    if recipe.preset_id != "pls" or preparation.mixed:
        raise InputError("vip-model", "VIP is defined for a PLS model of the predictors themselves, without PCA.")
    data = training_set(problem, recipe, pipeline)
    if data.classes:
        labels = data.y.astype(np.int64)
        data = replace(data, weights=class_weights(recipe, pipeline.seen, np.bincount(labels))[labels])
    names = [each.variable.name for each in quantities(preparation, predictors)]
    names += (f"{level.variable.name} = {level.label}" for level in levels(preparation, predictors))
    values, components = importance_in_projection(data, pipeline.hyperparameters["components"])
    return Vip(tuple(names), preparation.source, values, components)
