"""The measured factors of the forecasts."""

import pytest

from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.tasks import Task
from learnerapp.learn.factors import algorithm_key, factors, model_cost, ranker_key
from learnerapp.learn.models.catalogue import PRESETS, find_preset
from learnerapp.learn.ranking.catalogue import rankers


def test_every_algorithm_and_ranker_has_a_factor():
    keys = {*map(algorithm_key, PRESETS), *(ranker_key(task, ranker) for task in Task for ranker in rankers(task))}
    assert set(factors()) == keys, "Run python -m tests.benchmarks.forecasts"
    assert all(0.05 < factor < 20 for factor in factors().values())


def test_a_factor_scales_the_times_and_not_the_memory(monkeypatch):
    preset, shape = find_preset(Task.REGRESSION, "coarse-tree"), Shape(1000, 10)
    monkeypatch.setitem(factors(), "regression model fine-tree", 3)
    settings = resolve(preset.parameters, complete(preset.parameters, {}), shape)
    counted, cost = preset.algorithm.cost(shape, settings), model_cost(preset, shape, settings)
    assert (cost.seconds, cost.more_seconds) == pytest.approx((3 * counted.seconds, 3 * counted.more_seconds))
    assert cost.bytes == counted.bytes
