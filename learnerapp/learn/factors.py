"""Forecasts as counted work times a measured factor. `python -m tests.benchmarks.forecasts` fits the factors."""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files

from learnerapp.common.parameters import Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.models.base import Cost, Preset
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.ranking.base import Ranker

FACTORS_FILE = files("learnerapp.resources") / "forecasts.json"


@cache
def factors() -> dict[str, float]:
    return dict(json.loads(FACTORS_FILE.read_bytes()))


@cache
def algorithm_key(preset: Preset) -> str:
    """An algorithm goes by the id of its first preset."""
    first = next((other for other in presets(preset.task) if other.algorithm is preset.algorithm), preset)
    return f"{preset.task} model {first.id}"


def ranker_key(task: Task, ranker: Ranker) -> str:
    return f"{task} ranker {ranker.id}"


def model_cost(preset: Preset, shape: Shape, settings: Settings) -> Cost:
    assert preset.algorithm.cost is not None
    cost, factor = preset.algorithm.cost(shape, settings), factors()[algorithm_key(preset)]
    return replace(cost, seconds=factor * cost.seconds, more_seconds=factor * cost.more_seconds)


def ranker_seconds(task: Task, ranker: Ranker, shape: Shape, settings: Settings) -> float:
    return factors()[ranker_key(task, ranker)] * ranker.seconds(shape, settings)
