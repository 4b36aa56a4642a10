"""Forecasts against CPU time. Run as a module, it fits resources/forecasts.json; as a section, it checks that file."""

import argparse
import json
import time
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits

from learnerapp import Session
from learnerapp.common.parameters import complete, resolve
from learnerapp.common.progress import no_progress
from learnerapp.learn.factors import FACTORS_FILE, algorithm_key, factors, ranker_key
from learnerapp.learn.fitting import fit_batch, prepare
from learnerapp.learn.forecasts import ranking_shape, shape_of_rows
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.ranking.catalogue import rank, rankers
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE
from tests.benchmarks.tables import classification, regression

_LONGEST = 0.2
"""Counted seconds. A table's rows are halved until the work is within it."""
_FEWEST_ROWS = 100
_ROUNDS = 400
"""For the fit, where a model would choose its own. Auto sets them, so the factor must hold for one round."""
_SHORTEST, _NOTICEABLE = 0.01, 0.05
"""Seconds, below which a timing is left out of the fit, and out of the check."""


class Timing(NamedTuple):
    key: str
    counted: float
    taken: float


def rows(bench):
    generated = [classification(12_000, 40, bench.seed, classes=4), regression(12_000, 40, bench.seed)]
    names = "modeldata/cells", "modeldata/credit_data", "modeldata/ames", "Ecdat/Computers"
    real = [table.frame(bench.peers) for table in KEPT_ASIDE if table.name in names]
    return _summary("Generated", timings(generated)) + _summary("Real", timings(real))


def _summary(name, timed):
    cases = [(own.counted, factors()[own.key] * own.counted, own.taken) for own in timed]
    counted, fitted, taken = np.transpose([case for case in cases if max(case) > _NOTICEABLE])
    return [
        {
            "Tables": name,
            "Forecast": kind,
            "Within 3x": f"{(errors <= 3).sum()} of {len(errors)}",
            "Median error": f"{np.median(errors):.2f}x",
            "Worst": f"{errors.max():.1f}x",
        }
        for kind, forecast in (("as counted", counted), ("with the factors", fitted))
        for errors in [np.maximum(forecast / taken, taken / forecast)]
    ]


def fit(peers):
    generated = [classification(30_000, 15, 0, classes=2), classification(4000, 120, 0)]
    generated += [regression(30_000, 15, 0), regression(4000, 120, 0)]
    names = "modeldata/wa_churn", "modeldata/hpc_data", "modeldata/deliveries", "modeldata/hotel_rates"
    timed = timings(generated + [table.frame(peers) for table in DEVELOPMENT if table.name in names], _ROUNDS)
    FACTORS_FILE.write_text(json.dumps(fitted_factors(timed), indent=1, sort_keys=True) + "\n", encoding="utf-8")


def fitted_factors(timed):
    """Least squares of the log ratios. A ratio of 1 counts among them, so that one odd timing does not decide."""
    ratios = {own.key: [1] for own in timed}
    for own in timed:
        if max(own.counted, own.taken) > _SHORTEST:
            ratios[own.key].append(max(own.taken, _SHORTEST / 10) / own.counted)
    return {key: float(f"{geometric_mean(own):.2g}") for key, own in ratios.items()}


@threadpool_limits.wrap(limits=1)
def timings(frames, rounds=None):
    """Each algorithm and ranker once on each table of its task. An algorithm's presets take turns."""
    timed, turns = [], defaultdict(int)
    for frame in frames:
        with Session(frame, response=frame.columns[-1], seed=0, jobs=1) as session:
            study = session.study
        table, alike = _Table(study, rounds), defaultdict(list)
        for preset in presets(study.task):
            alike[algorithm_key(preset)].append(partial(table.model, preset))
        for ranker in rankers(study.task):
            alike[ranker_key(study.task, ranker)].append(partial(table.ranker, ranker))
        for key, works in alike.items():
            work, first = works[turns[key] % len(works)], turns[key] < len(works)
            timed.append(Timing(key, *_time(work, len(study.problem.split.rows), first)))
            turns[key] += 1
    return timed


def _time(work, size, warm_up):
    while work(size)[0] > _LONGEST and size >= 2 * _FEWEST_ROWS:
        size //= 2
    counted, start = work(size)
    # Loading and compiling code is no part of a forecast.
    if warm_up:
        work(_FEWEST_ROWS)[1]()()
    run, before = start(), time.process_time()
    run()
    return counted, time.process_time() - before


class _Table:
    """For so many of its rows: the counted seconds, and a function that prepares the work and returns it."""

    def __init__(self, study, rounds):
        self._study, self._rounds, self._prepared = study, rounds, {}
        self._sample = cache(self._sample)

    def _sample(self, size):
        problem = self._study.problem
        every = problem.split.rows
        taken = every[:: len(every) // size][:size]
        return problem.dataset.take(taken), shape_of_rows(problem.dataset, taken)

    def model(self, preset, size):
        (dataset, shape), recipe = self._sample(size), self._study.defaults.for_preset(preset.id)
        if recipe.settings.get("learners", 0) is None:
            recipe = recipe.with_settings({"learners": self._rounds})

        def start():
            if (key := (size, recipe.preparation_key)) not in self._prepared:
                self._prepared[key] = prepare(dataset, recipe, 0)
            return partial(_fit_and_score, self._prepared[key], recipe)

        return preset.algorithm.cost(shape, resolve(preset.parameters, recipe.settings, shape)).seconds, start

    def ranker(self, ranker, size):
        settings = complete(ranker.parameters, {})
        counted = ranker.seconds(ranking_shape(self._study.problem, size), settings)
        return counted, lambda: partial(rank, self._sample(size)[0], ranker.id, settings, 0, no_progress)


def _fit_and_score(prepared, recipe):
    [pipeline] = fit_batch(prepared, [recipe], 0)
    by_blocks(pipeline.fitted.score, prepared.x[: len(prepared.x) // 4], prepared.x.shape[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=user_cache_path("learnerapp-peers"), help="holds the real tables")
    fit(parser.parse_args().peers)
