"""Trying the points of a search plan, from an activity's thread."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from learnerapp.common.errors import LearnerError
from learnerapp.common.parameters import Settings, Value, resolve
from learnerapp.data.problem import Problem
from learnerapp.jobs.activity import Activity
from learnerapp.learn.grids import effective, grid_points
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.search import Search, Strategy, Trial
from learnerapp.session.scheduler import Validator

_FIRST_POINTS = 8


class Searcher:
    """Adds trials to a search. Those that it holds already are not fitted again."""

    def __init__(self, activity: Activity, problem: Problem, search: Search, decision: Decision) -> None:
        self._search, self._problem, self._decision = search, problem, decision
        self._validator = Validator(activity, problem)
        self._metric = find_metric(search.base.task, search.plan.metric)
        self._trials = {self._key(trial.point): self._scored(trial) for trial in search.trials}
        self._order = dict.fromkeys(self._trials)
        if search.untuned:
            self._trials.setdefault(self._key(search.untuned.point), self._scored(search.untuned))
        self._untuned = {axis.parameter: search.base.settings[axis.parameter] for axis in search.plan.axes}

    @property
    def search(self) -> Search:
        """As it stands, also after Cancelled was raised."""
        trials = tuple(self._trials[key] for key in self._order if key in self._trials)
        return replace(self._search, trials=trials, untuned=self._trials.get(self._key(self._untuned)))

    def run(self, on_progress: Callable[[float], None], with_untuned: bool = True) -> None:
        plan = self._search.plan
        beside = [self._untuned] if with_untuned else []
        if plan.strategy is Strategy.GRID:
            self._try(grid_points(self._search.base, plan.axes), beside, on_progress)
            return
        # Optuna takes a while to import, and a grid has no need of it.
        from learnerapp.learn.sampling import Sampler

        sampler, tried = Sampler(plan, self._problem.seed), 0

        def on_round_progress(share: float) -> None:
            on_progress((tried + share * len(points)) / plan.iterations)

        while points := sampler.ask():
            self._try(points, beside, on_round_progress)
            sampler.tell([self._metric.merit(self._trials[self._key(point)].score) for point in points])
            tried += len(points)

    def _key(self, point: Settings) -> tuple[Value, ...]:
        return effective(self._search.base, point)

    def _scored(self, trial: Trial) -> Trial:
        """Earlier trials are scored again too, since the positive class may have changed."""
        if trial.scored is None:
            return trial
        score = self._metric.compute(self._search.predictions(self._problem, trial, self._decision))
        return trial if score == trial.score else replace(trial, score=score)

    def _nearest_first(self, points: dict[tuple[Value, ...], Settings]) -> list[tuple[Value, ...]]:
        """From the model's own settings outward. The far corners of a grid are the slowest, and seldom the best."""
        base, own_key = self._search.base, self._key(self._untuned)
        own = resolve(base.parameters, base.settings, self._validator.shape)

        def distance(key: tuple[Value, ...]) -> float:
            return -1 if key == own_key else sum(_apart(value, own[id]) ** 2 for id, value in points[key].items())

        return sorted(points, key=distance)

    def _try(
        self, points: Sequence[Settings], beside: Sequence[Settings], on_progress: Callable[[float], None]
    ) -> None:
        """The points `beside` are scored for comparison, and are not candidates."""
        self._order |= dict.fromkeys(map(self._key, points))
        new: dict[tuple[Value, ...], Settings] = {}
        for point in (*points, *beside):
            if self._key(point) not in self._trials:
                new.setdefault(self._key(point), point)
        # A search may be stopped at any time, and one with a time limit is likely to be.
        hurried = len(new) if self._search.plan.time_limit else _FIRST_POINTS
        keys = list(dict.fromkeys([*self._nearest_first(new)[:hurried], *new]))
        recipes = [self._search.base.with_settings(new[key]) for key in keys]
        for done, (index, scored) in enumerate(self._validator.validate(recipes, hurried=hurried), 1):
            point = new[keys[index]]
            if isinstance(scored, LearnerError):
                trial = Trial(point, math.nan, None, scored.message)
            else:
                trial = self._scored(Trial(point, math.nan, scored))
            self._trials[keys[index]] = trial
            on_progress(done / len(keys))


def _apart(value: Value, other: Value) -> float:
    if isinstance(value, int | float) and isinstance(other, int | float) and min(value, other) > 0:
        return math.log(value) - math.log(other)
    return float(value != other)
