"""What a worker does ahead of need, so that importing and compiling are over when training starts."""

import numpy as np

from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.models.base import Algorithm, Preset
from learnerapp.learn.ranking.catalogue import rank
from learnerapp.learn.recipe import default_recipe

_loaded: set[Algorithm] = set()


def load_libraries() -> None:
    """numba loads most of itself with the first kernel that runs."""
    from learnerapp.learn.kernels.exponential import exp32

    exp32(np.float32(0))


def warm_preset(task: Task, preset_id: str) -> None:
    dataset, recipe = _tiny_dataset(task), default_recipe(task, preset_id)
    fit_dataset(dataset, recipe, 0).score(dataset.x)
    _loaded.add(recipe.preset.algorithm)


def warm_ranker(task: Task, method: str) -> None:
    rank(_tiny_dataset(task), method)


def _tiny_dataset(task: Task) -> Dataset:
    x: FloatArray = np.random.default_rng(0).normal(size=(24, 2))
    predictors = (Variable("a", Kind.NUMBER), Variable("b", Kind.NUMBER))
    if task is Task.REGRESSION:
        return Dataset(predictors, Variable("y", Kind.NUMBER), x, x[:, 0].copy(), np.arange(len(x)))
    return Dataset(
        predictors, Variable("y", Kind.CATEGORY, ("0", "1")), x, (x[:, 0] > 0).astype(np.float64), np.arange(len(x))
    )


def load_algorithm(preset: Preset) -> None:
    """So that the time which a model's card shows is that of its fitting alone."""
    if preset.algorithm not in _loaded:
        warm_preset(preset.task, preset.id)
