"""The measured factors of the forecasts."""

from functools import partial

import pytest

from learnerapp import Session
from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.tasks import Task
from learnerapp.learn.factors import MIXING, PREPARATIONS, algorithm_key, factors, model_cost, ranker_key
from learnerapp.learn.forecasts import ranking_shape
from learnerapp.learn.kernels import rates
from learnerapp.learn.models.catalogue import PRESETS, find_preset
from learnerapp.learn.ranking.catalogue import rankers
from tests.benchmarks import forecasts, tables


def test_every_algorithm_and_ranker_has_a_factor():
    keys = {*map(algorithm_key, PRESETS), *(ranker_key(task, ranker) for task in Task for ranker in rankers(task))}
    assert set(factors()) == {*keys, *PREPARATIONS, MIXING}, "Run python -m tests.benchmarks.forecasts"
    assert all(0.05 < factor < 20 for factor in factors().values())


def test_a_factor_scales_the_times_and_not_the_memory(monkeypatch):
    preset, shape = find_preset(Task.REGRESSION, "coarse-tree"), Shape(1000, 10)
    monkeypatch.setitem(factors(), "regression model fine-tree", 3)
    settings = resolve(preset.parameters, complete(preset.parameters, {}), shape)
    counted, cost = preset.algorithm.cost(shape, settings), model_cost(preset, shape, settings)
    assert (cost.seconds, cost.more_seconds) == pytest.approx((3 * counted.seconds, 3 * counted.more_seconds))
    assert cost.bytes == counted.bytes


def test_the_fit_finds_the_rates_of_a_computer_that_is_three_times_as_slow():
    timed = []
    for id in ("fine-tree", "knn", "linear", "narrow-neural-network", "squared-exponential-gpr"):
        preset = find_preset(Task.REGRESSION, id)
        for shape in (Shape(300, 20), Shape(1000, 500), Shape(30_000, 3), Shape(200_000, 30)):
            count = partial(forecasts.model_count, preset.task, id, shape, complete(preset.parameters, {}))
            timed.append(forecasts.Timing(id, count, 3 * count()))
    found = forecasts.fit(timed)
    assert found["rates"] == pytest.approx({name: 3 * rate for name, rate in rates.MEASURED["rates"].items()}, 0.05, 0)
    assert set(found["factors"].values()) == {1}


@pytest.mark.parametrize("linked", [0, 1])
def test_the_share_of_relevant_predictors_is_judged_from_the_table(linked):
    frame = tables.regression(200, 150, 0)
    frame.iloc[:, :-1] += linked * frame[["y"]].to_numpy() / 10
    frame.iloc[::7, :-1:3] = None
    with Session(frame, response="y", seed=0, jobs=1) as session:
        assert ranking_shape(session.study.problem, 200).relevant_share == pytest.approx(linked, abs=0.15)
