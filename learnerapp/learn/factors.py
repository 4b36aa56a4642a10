"""Forecasts as counted work times a measured factor. `python -m tests.benchmarks.forecasts` fits the factors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from learnerapp.common.parameters import Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.blending.inner_folds import most_evidence
from learnerapp.learn.kernels.rates import CALL, MEASURED, PASS, PRODUCT, SORT
from learnerapp.learn.models.base import Cost, Preset
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.preprocessing.neighbor_filling import donor_count
from learnerapp.learn.preprocessing.power import SAMPLED_ROWS
from learnerapp.learn.ranking.base import Ranker

MIXING = "mixing"


@dataclass(frozen=True)
class PreparationWork:
    options: Settings
    """The settings under which it is done."""
    work: Callable[[Shape], float]


def _by_column(calls: int, sorts: float, shape: Shape) -> float:
    return shape.numbers * (calls * CALL + sorts * shape.rows * SORT)


def _plain_work(shape: Shape) -> float:
    return 30 * CALL + 10 * shape.rows * shape.features * PASS


def _power_work(shape: Shape) -> float:
    return _by_column(1, 1, shape) + _by_column(4, 2, replace(shape, rows=min(shape.rows, SAMPLED_ROWS)))


def _neighbors_work(shape: Shape) -> float:
    gaps, pairs = shape.gap_share * shape.numbers, shape.rows * donor_count(shape.rows, shape.features)
    return _by_column(5, 0, shape) + pairs * (8 * gaps * PASS + 10 * shape.numbers * min(gaps, 1) * PRODUCT)


def _redundancy_work(shape: Shape) -> float:
    return _by_column(1, 1, shape) + shape.rows * shape.numbers**2 * PRODUCT


PREPARATIONS = {
    "preparation": PreparationWork({}, _plain_work),
    "preparation clip": PreparationWork({"transform": "clip"}, partial(_by_column, 1, 0.3)),
    "preparation log": PreparationWork({"transform": "log"}, partial(_by_column, 1, 0.3)),
    "preparation power": PreparationWork({"transform": "power"}, _power_work),
    "preparation quantile": PreparationWork({"transform": "quantile"}, partial(_by_column, 2, 4)),
    "preparation neighbors": PreparationWork({"fill": "knn"}, _neighbors_work),
    "preparation redundancy": PreparationWork({"drop_redundant": True}, _redundancy_work),
}


def factors() -> dict[str, float]:
    return MEASURED["factors"]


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


def preparation_seconds(shape: Shape, settings: Settings) -> float:
    done = {key: own for key, own in PREPARATIONS.items() if own.options.items() <= settings.items()}
    return sum(factors()[key] * own.work(shape) for key, own in done.items())


def mixing_work(shape: Shape) -> float:
    """Of calibrating one member's scores once. Weighing them takes next to nothing beside it."""
    cells = min(shape.rows, most_evidence(shape.classes)) * shape.classes
    return 100 * CALL + cells * (100 * PASS + 10 * shape.classes * PRODUCT) if shape.classes else 0.0


def ranker_seconds(task: Task, ranker: Ranker, shape: Shape, settings: Settings) -> float:
    return factors()[ranker_key(task, ranker)] * ranker.seconds(shape, settings)
