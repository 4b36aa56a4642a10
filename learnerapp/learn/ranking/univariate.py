"""Tests of one predictor at a time, on the rows where it is known. The score is -ln p."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.tails import chi_square_score, f_score

_BINS = 10

_Outcome = tuple[float, float, float, float]
"""-ln p, the statistic, its degrees of freedom, and for F those within the groups."""


@dataclass(frozen=True)
class _Test:
    id: str
    score: Callable[[FloatArray, FloatArray], _Outcome]
    """Of a predictor's known values, and the response in those rows."""
    binned: bool
    """Whether it takes a predictor's bins or categories, not its values."""

    def __call__(self, dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
        categorical = columns.categorical(dataset)
        outcomes = np.zeros((len(categorical), 4))
        for j, values in enumerate(dataset.x.T):
            progress(j / len(outcomes))
            known = ~np.isnan(values)
            values = values[known]
            if self.binned or categorical[j]:
                values = columns.discrete(values, categorical[j], _BINS).astype(np.float64)
            score = _independence if categorical[j] and not self.binned else self.score
            outcomes[j] = score(values, dataset.y[known])
        notices: tuple[Message, ...] = ()
        if categorical.any() and not self.binned:
            notice = message(
                "ranking-categories",
                "This test needs numbers, so these predictors were scored by the chi-square test: {names}.",
                names=listing(dataset.predictors[j].name for j in np.flatnonzero(categorical)),
            )
            notices = (notice,)
        scores = outcomes[:, 0].copy()
        return Ranking(self.id, settings, scores, columns.best_first(scores), notices, outcomes[:, 1:].copy())


def _chi_square(statistic: float, freedom: int) -> _Outcome:
    return chi_square_score(statistic, freedom), max(statistic, 0) if freedom > 0 else np.nan, freedom, np.nan


def _independence(bins: FloatArray, classes: FloatArray) -> _Outcome:
    a, b = bins.astype(np.int64), classes.astype(np.int64)
    rows, per_class = np.bincount(a), np.bincount(b)
    # Only the cells that hold rows are visited, as many levels by many classes make a vast table.
    cells, counts = np.unique(a * len(per_class) + b, return_counts=True)
    shares = counts / rows[cells // len(per_class)] * counts / per_class[cells % len(per_class)]
    freedom = int(np.count_nonzero(rows) - 1) * int(np.count_nonzero(per_class) - 1)
    return _chi_square(len(a) * (shares.sum() - 1), freedom)


def _unexplained(values: FloatArray, groups: IntArray) -> tuple[float, int]:
    """The share of the sum of squares that lies within the groups, and the number of groups."""
    values = columns.unit_range(values)
    sizes = np.bincount(groups)
    within = values - (np.bincount(groups, values) / np.maximum(sizes, 1))[groups]
    total = values.var() * len(values)
    return float(within @ within / total) if total else 1.0, int(np.count_nonzero(sizes))


def _analysis_of_variance(values: FloatArray, groups: FloatArray) -> _Outcome:
    unexplained, count = _unexplained(values, groups.astype(np.int64))
    between, within = count - 1, len(values) - count
    statistic = (1 - unexplained) * within / (unexplained * between) if unexplained * between > 0 else np.inf
    return (
        f_score(unexplained, between, within),
        max(statistic, 0) if min(between, within) > 0 else np.nan,
        between,
        within,
    )


def _analysis_of_ranks(values: FloatArray, classes: FloatArray) -> _Outcome:
    _levels, level, ties = np.unique(values, return_inverse=True, return_counts=True)
    unexplained, count = _unexplained((np.cumsum(ties) - ties / 2)[level], classes.astype(np.int64))
    return _chi_square((len(values) - 1) * (1 - unexplained), count - 1)


chi_square = _Test("chi2", _independence, binned=True)
f_test = _Test("ftest", lambda bins, response: _analysis_of_variance(response, bins), binned=True)
anova = _Test("anova", _analysis_of_variance, binned=False)
kruskal_wallis = _Test("kruskal", _analysis_of_ranks, binned=False)
