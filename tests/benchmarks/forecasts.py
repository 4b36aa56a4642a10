"""Forecasts against CPU time. Run as a module, it fits resources/forecasts.json; as a section, it checks that file."""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from platformdirs import user_cache_path
from scipy.optimize import least_squares
from threadpoolctl import threadpool_limits

from learnerapp import Session
from learnerapp.common.parameters import complete, resolve
from learnerapp.learn.blending.inner_folds import most_evidence
from learnerapp.learn.blending.mixing import Evidence, learn_mixing
from learnerapp.learn.factors import MIXING, PREPARATIONS, algorithm_key, factors, mixing_work, ranker_key
from learnerapp.learn.fitting import fit_batch, prepare
from learnerapp.learn.forecasts import ranking_shape, shape_of_rows
from learnerapp.learn.kernels import rates
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.catalogue import find_preset, presets
from learnerapp.learn.ranking.catalogue import find_ranker, rank, rankers
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE
from tests.benchmarks.tables import classification, many_classes, regression

_LONGEST = 0.2
"""Counted seconds. A table's rows are halved until the work is within it."""
_FEWEST_ROWS = 100
_ROUNDS = 400
"""For the fit, where a model would choose its own. Auto sets them, so the factor must hold for one round."""
_SHORTEST, _NOTICEABLE = 0.005, 0.05
"""Seconds, below which a timing is left out of the fit, and out of the check."""
_PULL = 0.5
"""Of each factor toward 1, in timings. It settles what the rates explain, and keeps one odd timing from deciding."""


class Timing(NamedTuple):
    key: str
    count: Callable[[], float]
    """The seconds by the rates, before the factor."""
    taken: float


def rows(bench):
    return [row for name, frames in _checked_tables(bench.peers, bench.seed) for row in _summary(name, timings(frames))]


def _checked_tables(peers, seed):
    yield "Generated", [classification(12_000, 40, seed, classes=4), regression(12_000, 40, seed)]
    names = "modeldata/cells", "modeldata/credit_data", "modeldata/ames", "Ecdat/Computers"
    yield "Real", [table.frame(peers) for table in KEPT_ASIDE if table.name in names]


def _summary(name, timed):
    cases = [(own.count(), factors()[own.key] * own.count(), own.taken) for own in timed]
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


def _fitted_tables(peers):
    yield from (classification(120_000, 8, 0, classes=2), classification(4000, 120, 0), classification(200, 3000, 0))
    yield from (
        many_classes(3000, 20, 0, 50),
        regression(120_000, 8, 0),
        regression(4000, 120, 0),
        regression(200, 3000, 0),
    )
    names = "wa_churn", "hpc_data", "lending_club", "deliveries", "hotel_rates", "meats"
    yield from (table.frame(peers) for table in DEVELOPMENT if table.name.removeprefix("modeldata/") in names)


def fit(timed):
    """The rates and the factors together, by robust least squares of the log ratios."""
    names, keys = list(rates.MEASURED["rates"]), sorted({own.key for own in timed})
    timed = [own for own in timed if max(own.count(), own.taken) > _SHORTEST]
    work = np.transpose([_work(timed, name) for name in names])
    owners, taken = [keys.index(own.key) for own in timed], np.array([own.taken for own in timed]).clip(_SHORTEST / 10)

    def errors(logs):
        of_rates, of_factors = np.split(logs, [len(names)])
        return np.append(np.log(work @ np.exp(of_rates) / taken) + of_factors[owners], _PULL**0.5 * of_factors)

    start = np.append(np.log(list(rates.MEASURED["rates"].values())), np.zeros(len(keys)))
    found = (float(f"{value:.2g}") for value in np.exp(least_squares(errors, start, loss="soft_l1").x))
    return {"rates": {name: next(found) for name in names}, "factors": dict(zip(keys, found, strict=True))}


def _work(timed, rate):
    """How much of one kind each timing counts: its seconds if that rate were 1, and the others 0."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("learnerapp.learn.")]
    with ExitStack() as stack:
        for name in rates.MEASURED["rates"]:
            for module in [module for module in modules if vars(module).get(name) is rates.MEASURED["rates"][name]]:
                stack.enter_context(patch.object(module, name, float(name == rate)))
        return [own.count() for own in timed]


@threadpool_limits.wrap(limits=1)
def timings(frames, rounds=None):
    """Each kind of work once on each table of its task. An algorithm's presets take turns."""
    timed, turns = [], defaultdict(int)
    for frame in frames:
        with Session(frame, response=frame.columns[-1], seed=0, jobs=1) as session:
            study = session.study
        table, alike = _Table(study, rounds), defaultdict(list)
        for preset in presets(study.task):
            alike[algorithm_key(preset)].append(partial(table.model, preset))
        for ranker in rankers(study.task):
            alike[ranker_key(study.task, ranker)].append(partial(table.ranker, ranker))
        alike |= {key: [partial(table.preparation, key)] for key in PREPARATIONS}
        alike |= {MIXING: [table.mixing]} if study.dataset.classes else {}
        for key, works in alike.items():
            timed.append(Timing(key, *_time(works[turns[key] % len(works)], len(study.problem.split.rows))))
            turns[key] += 1
    return timed


def _time(work, size):
    while work(size)[0]() > _LONGEST and size >= 2 * _FEWEST_ROWS:
        size //= 2
    count, start = work(size)
    measure = start()
    # A first run may also load code, or wait for fresh memory.
    taken = measure()
    return count, min(taken, measure()) if taken > 1.3 * count() else taken


def _seconds(function, *arguments):
    before = time.process_time()
    function(*arguments)
    return time.process_time() - before


class _Table:
    """For so many of its rows: the count, and a function that gets ready and returns one that times the work."""

    def __init__(self, study, rounds):
        self._study, self._rounds, self._prepared = study, rounds, {}
        self._sample = cache(self._sample)

    def _sample(self, size):
        problem = self._study.problem
        every = problem.split.rows
        taken = np.sort(np.random.default_rng(0).permutation(every)[:size])
        return problem.dataset.take(taken), shape_of_rows(problem.dataset, taken)

    def model(self, preset, size):
        (dataset, shape), recipe = self._sample(size), self._study.defaults.for_preset(preset.id)
        if recipe.settings.get("learners", 0) is None:
            recipe = recipe.with_settings({"learners": self._rounds})

        def start():
            if (key := (size, recipe.preparation_key)) not in self._prepared:
                self._prepared[key] = prepare(dataset, recipe, 0)
            return partial(_seconds, _fit_and_score, self._prepared[key], recipe)

        return partial(model_count, preset.task, preset.id, shape, recipe.settings), start

    def ranker(self, ranker, size):
        count = partial(_ranker_count, self._study.task, ranker.id, ranking_shape(self._study.problem, size))
        return count, lambda: partial(_seconds, rank, self._sample(size)[0], ranker.id)

    def preparation(self, key, size):
        """An option's time is what it adds."""
        (dataset, shape), plain, options = self._sample(size), self._study.defaults, PREPARATIONS[key].options
        if "fill" in options:
            gaps = np.random.default_rng(0).random(dataset.x.shape) < 0.02
            dataset, shape = replace(dataset, x=np.where(gaps, np.nan, dataset.x)), replace(shape, gap_share=0.02)

        def measure():
            taken = _seconds(_prepare_and_apply, dataset, plain.with_settings(options))
            return taken - _seconds(_prepare_and_apply, dataset, plain) if options else taken

        return partial(_preparation_count, key, shape), lambda: measure

    def mixing(self, size):
        (dataset, shape), classes = self._sample(size), len(self._study.dataset.classes)

        def start():
            y = dataset.y[: most_evidence(classes)]
            scores = np.random.default_rng(0).normal(size=(len(y), classes)) + 3 * (y[:, None] == np.arange(classes))
            return partial(_seconds, learn_mixing, Evidence([[scores]], [False], y, classes, False))

        return partial(mixing_work, shape), start


def model_count(task, preset_id, shape, settings):
    preset = find_preset(task, preset_id)
    return preset.algorithm.cost(shape, resolve(preset.parameters, settings, shape)).seconds


def _ranker_count(task, method, shape):
    ranker = find_ranker(task, method)
    return ranker.seconds(shape, complete(ranker.parameters, {}))


def _preparation_count(key, shape):
    return PREPARATIONS[key].work(shape)


def _fit_and_score(prepared, recipe):
    [pipeline] = fit_batch(prepared, [recipe], 0)
    by_blocks(pipeline.fitted.score, prepared.x[: len(prepared.x) // 4], prepared.x.shape[1])


def _prepare_and_apply(dataset, recipe):
    prepare(dataset, recipe, 0).preparation.transform(dataset.x[: len(dataset) // 4])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=user_cache_path("learnerapp-peers"), help="holds the real tables")
    measured = fit(timings(_fitted_tables(parser.parse_args().peers), _ROUNDS))
    rates.MEASURED_FILE.write_text(json.dumps(measured, indent=1) + "\n", encoding="utf-8")
