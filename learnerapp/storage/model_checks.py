"""Whether the recipes and fitted models of a file are sound. Each check raises ValueError or InputError."""

from collections.abc import Iterable

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.metrics.predictions import GOALS, Decision
from learnerapp.learn.models.blends import BLEND
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.recipe import Recipe
from learnerapp.storage.data_checks import check_replay, check_variables

_TYPES = {"integer": (int,), "number": (int, float), "choice": (str,), "switch": (bool,)}


def checked_model(model: FinalModel) -> FinalModel:
    check_variables(model.predictors, model.response)
    classes = len(model.response.levels)
    check_recipe(model.recipe, Task.CLASSIFICATION if classes else Task.REGRESSION, classes)
    check_pipeline(model.pipeline, model.predictors, classes)
    check_decision(model.decision, classes)
    require_shape(model.fingerprints, None, dtype=np.int64)
    require(model.rows > 0, "there were no training rows")
    check_replay(model.replay)
    if model.intervals:
        require(not classes, "classes have no intervals")
        model.intervals.check(len(model.predictors))
    if model.class_sets:
        model.class_sets.check(classes)
    if model.novelty:
        model.novelty.check(model.predictors)
    if model.inputs:
        check_variables(model.inputs.variables, Variable("", Kind.NUMBER))
        model.inputs.check()
    for other in model.others:
        require(not other.others, "models are nested")
        checked_model(other)
    return model


def check_values(parameters: Iterable[Parameter], settings: Settings) -> None:
    """Each setting is one of these parameters', and of its type. Today's ranges do not bind an older file."""
    known = {parameter.id: parameter for parameter in parameters}
    require(settings.keys() <= known.keys(), "a setting is unknown")
    for id, value in settings.items():
        parameter = known[id]
        if value is None and parameter.automatic:
            continue
        require(type(value) in _TYPES[parameter.type], "a setting has the wrong type")
        if parameter.type in ("integer", "number"):
            require(abs(value) < 1e100 and (value >= 0 or parameter.low < 0), "a setting is absurd")


def check_recipe(recipe: Recipe, task: Task, classes: int) -> None:
    require(recipe.task is task, "a model is for the other task")
    check_values(recipe.parameters, recipe.settings)
    if recipe.settings["select"] != OFF:
        check_values(find_ranker(task, recipe.settings["select"]).parameters, recipe.ranker_settings)
    recipe.checked(classes)
    require(bool(recipe.members) == (recipe.preset_id == BLEND), "a blend has no members")
    for member in recipe.members:
        require(member.preset_id != BLEND, "blends are nested")
        check_recipe(member, task, classes)
    if mixture := recipe.mixture:
        require(recipe.is_blend and not any(member.blended for member in mixture.recipes), "blends are nested")
        for member in mixture.recipes:
            check_recipe(member, task, classes)
        mixture.mixing.check([member.probabilities for member in mixture.recipes], classes)


def check_decision(decision: Decision, classes: int) -> None:
    require(decision.classes == classes and 0 <= decision.positive < max(classes, 1), "a class is out of range")
    require(classes or not decision.probabilities, "a quantity has probabilities")
    require(0 < decision.beta < 1e6, "beta is out of range")
    require((decision.threshold is None and decision.rule is None) or classes == 2, "a threshold needs two classes")
    if rule := decision.rule:
        require(rule.goal in GOALS and 0 < rule.wanted <= 1, "a threshold's rule is unknown")
    if decision.costs is not None:
        require_finite(decision.costs, classes, classes)


def check_pipeline(pipeline: Pipeline, predictors: tuple[Variable, ...], classes: int) -> None:
    preparation = pipeline.preparation
    if isinstance(pipeline.fitted, Blend):
        require_indices(preparation.numeric, len(predictors), None)
        plain = not (preparation.steps or preparation.encodings or pipeline.log_response)
        require(plain and np.array_equal(preparation.numeric, preparation.used), "a blend has a preparation")
        require(len(pipeline.seen) == classes, "the classes are wrong")
        for member in pipeline.fitted.members:
            check_pipeline(member, tuple(predictors[index] for index in preparation.numeric), classes)
    else:
        preparation.check(predictors)
    require(pipeline.classes == classes, "the model is another's")
    if pipeline.log_response:
        require(not classes, "classes have no logarithm")
        pipeline.log_response.check()
    require_indices(pipeline.seen, classes, None)
    require((np.diff(pipeline.seen) > 0).all() and len(pipeline.seen) >= min(classes, 2), "the classes are wrong")
    pipeline.fitted.check(len(pipeline.preparation.source), max(len(pipeline.seen), 1))
