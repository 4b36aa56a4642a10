"""Choosing the points of a random or Bayesian search."""

import math
from collections.abc import Sequence

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from learnerapp.common.parameters import Settings
from learnerapp.learn.search import Plan, SearchAxis, Strategy

_ROUND = 4
"""Points proposed at once. It is fixed, so that the search does not depend on the number of workers."""
_RANDOM_START = 8


class Sampler:
    def __init__(self, plan: Plan, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        bayesian = plan.strategy is Strategy.BAYES
        sampler = (
            optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_START)
            if bayesian
            else optuna.samplers.RandomSampler(seed=seed)
        )
        self._study = optuna.create_study(sampler=sampler, direction="maximize")
        self._space = {axis.parameter: _distribution(axis) for axis in plan.axes}
        self._round = _ROUND if bayesian else plan.iterations
        self._left = plan.iterations
        self._asked: list[optuna.Trial] = []

    def ask(self) -> list[Settings]:
        """The next round of points; none once the iterations are spent."""
        self._asked = [self._study.ask(self._space) for _ in range(min(self._round, self._left))]
        self._left -= len(self._asked)
        return [trial.params for trial in self._asked]

    def tell(self, merits: Sequence[float]) -> None:
        """How good each point of the last round was; larger is better."""
        for trial, merit in zip(self._asked, merits, strict=True):
            if math.isfinite(merit):
                self._study.tell(trial, merit)
            else:
                self._study.tell(trial, state=optuna.trial.TrialState.FAIL)


def _distribution(axis: SearchAxis) -> BaseDistribution:
    low, high = axis.values[0], axis.values[-1]
    if axis.range and isinstance(low, int) and isinstance(high, int):
        return IntDistribution(low, high, log=axis.log)
    if axis.range and isinstance(low, float) and isinstance(high, float):
        return FloatDistribution(low, high, log=axis.log)
    return CategoricalDistribution(axis.values)
