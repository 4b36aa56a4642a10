"""Whether the recipes and fitted models of a file are sound. Each check raises ValueError or InputError."""

from collections.abc import Iterable, Mapping

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.options import OFF
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.recipe import Recipe
from learnerapp.storage.data_checks import check_variables


def check_model(model: FinalModel) -> None:
    check_variables(model.predictors, model.response)
    classes = len(model.response.levels)
    check_recipe(model.recipe, Task.CLASSIFICATION if classes else Task.REGRESSION, classes)
    check_pipeline(model.pipeline, model.recipe, model.predictors, classes)
    check_decision(model.decision, classes)
    check_metrics(model.validation, model.recipe.task)
    require_shape(model.fingerprints, None, dtype=np.int64)
    require(model.rows > 0, "there were no training rows")


def check_values(parameters: Iterable[Parameter], settings: Settings) -> None:
    """Each setting is one of these parameters', and is as parsing it would leave it."""
    known = {parameter.id: parameter for parameter in parameters}
    require(settings.keys() <= known.keys(), "a setting is unknown")
    for id, value in settings.items():
        parsed = known[id].parse(value)
        same_type = type(parsed) is type(value) or (type(parsed), type(value)) == (float, int)
        require(same_type and parsed == value, "a setting has the wrong type")


def check_recipe(recipe: Recipe, task: Task, classes: int) -> None:
    require(recipe.task is task, "a model is for the other task")
    require(len(recipe.settings) == len(recipe.parameters), "a setting is missing")
    check_values(recipe.parameters, recipe.settings)
    if recipe.settings["select"] != OFF:
        check_values(find_ranker(task, recipe.settings["select"]).parameters, recipe.ranker_settings)
    recipe.checked(classes)


def check_decision(decision: Decision, classes: int) -> None:
    require(decision.classes == classes and 0 <= decision.positive < max(classes, 1), "a class is out of range")
    require(classes or not decision.probabilities, "a quantity has probabilities")
    require(decision.threshold is None or classes == 2, "a threshold needs two classes")
    if decision.costs is not None:
        require_finite(decision.costs, classes, classes)


def check_metrics(values: Mapping[str, float], task: Task) -> None:
    require(values.keys() == {metric.id for metric in metrics(task)}, "a metric is unknown or missing")


def check_pipeline(pipeline: Pipeline, recipe: Recipe, predictors: tuple[Variable, ...], classes: int) -> None:
    _check_preparation(pipeline.preparation, predictors)
    require((pipeline.classes, pipeline.probabilities) == (classes, recipe.probabilities), "the model is another's")
    require_indices(pipeline.seen, classes, None)
    require((np.diff(pipeline.seen) > 0).all() and len(pipeline.seen) >= min(classes, 2), "the classes are wrong")
    require(pipeline.hyperparameters.keys() == {p.id for p in recipe.preset.parameters}, "a setting is missing")
    pipeline.fitted.check(len(pipeline.preparation.source), max(len(pipeline.seen), 1))


def _check_preparation(preparation: Preparation, predictors: tuple[Variable, ...]) -> None:
    require_indices(preparation.numeric, len(predictors), None)
    require(all(0 <= each.predictor < len(predictors) for each in preparation.encodings), "an index is out of range")
    require(len(preparation.used) and np.diff(preparation.used).all(), "a predictor is used twice")
    require(all(predictors[index].kind is not Kind.CATEGORY for index in preparation.numeric), "a kind is wrong")
    count = len(preparation.numeric)
    for numbers in (preparation.fill, preparation.center, preparation.gain):
        require_finite(numbers, count)
    require((preparation.gain >= 0).all(), "a scale is negative")
    if preparation.edges is not None:
        edges = preparation.edges
        require_shape(edges, count, None)
        require((edges > -np.inf).all() and (edges[:, 1:] >= edges[:, :-1]).all(), "bins are out of order")
    if preparation.components is not None:
        require_finite(preparation.components, count, None)
        require(1 <= preparation.numeric_width <= count, "sizes disagree")
    for encoding in preparation.encodings:
        variable = predictors[encoding.predictor]
        require(variable.kind is Kind.CATEGORY, "a kind is wrong")
        require_indices(encoding.slots, len(variable.levels) + 1, len(variable.levels) + 1)
        require(0 <= encoding.gap_slot < encoding.width, "an index is out of range")
