"""Feature weights by neighborhood component analysis, with the penalty given or tuned."""

from itertools import product

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.tasks import Task
from learnerapp.common.threads import in_threads
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.effort import NCA_FOLDS, NCA_LAMBDAS, nca_rows
from learnerapp.learn.ranking.neighborhood import Neighborhood

_MOST_STEPS = 1000
_USUAL_STEPS = 40
_LARGEST_VALUE = 1e15
_ZERO = 1e-4
"""A weight that adds less than this to a typical distance was on its way to 0 when the search stopped."""


def rank(dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
    random = np.random.default_rng(seed)
    data, notices = neighborhood(dataset, settings["standardize"])
    rows = nca_rows(len(dataset), len(dataset.predictors), settings["tune"])
    if rows < len(dataset):
        data = data.take(np.sort(random.choice(len(dataset), rows, replace=False)))
        notice = message(
            "nca-sample",
            "To save time, the weights were learned from a random sample of {sample} of the {rows} rows.",
            sample=rows,
            rows=len(dataset),
        )
        notices += (notice,)
    penalty, done = 1 / rows if settings["lambda"] is None else settings["lambda"], 0.0
    # The optimizer's tiny products would only set more threads spinning.
    with threadpool_limits(1, "blas"):
        if settings["tune"] and rows >= NCA_FOLDS:
            done = 0.95
            penalty = _tune(data, random, lambda share: progress(done * share))
            notices += (message("nca-lambda", "Cross-validation chose lambda = {value}.", value=penalty),)
        weights, converged = fit(data, penalty, lambda share: progress(done + (1 - done) * share))
    if not converged:
        notices += (message("nca-unsettled", "The weights were still changing when NCA reached its limit of steps."),)
    if not weights.any():
        notices += (
            message(
                "nca-zero",
                "Every weight came out as 0, so the order means nothing. Try a smaller lambda, with standardizing on.",
            ),
        )
    scores = np.empty(len(weights))
    scores[np.argsort(columns.categorical(dataset), kind="stable")] = weights
    return Ranking("nca", settings, scores, columns.best_first(scores), notices)


def neighborhood(dataset: Dataset, standardize: bool) -> tuple[Neighborhood, tuple[Message, ...]]:
    x, notices = columns.filled(dataset)
    categorical, classes = columns.categorical(dataset), dataset.task is Task.CLASSIFICATION
    table = np.vstack([_centered(x[:, ~categorical], standardize).T, x[:, categorical].T])
    y = dataset.y if classes else _centered(dataset.y, standardize)
    if max(np.abs(table).max(), np.abs(y).max()) > _LARGEST_VALUE:
        raise InputError("nca-too-large", "These values are too large for NCA as they are. Turn standardizing on.")
    return Neighborhood(table.astype(np.float32, "C"), np.sort(categorical), y.astype(np.float32), classes), notices


def fit(data: Neighborhood, penalty: float, progress: Progress) -> tuple[FloatArray, bool]:
    """The size of each weight, and whether the search converged."""
    steps = 0

    def report(_weights: FloatArray) -> None:
        nonlocal steps
        steps += 1
        progress(steps / (steps + _USUAL_STEPS / 2))

    options = {"maxiter": _MOST_STEPS, "ftol": 1e-8, "gtol": 1e-6, "maxls": 10}
    start = np.ones(len(data.table))
    result = minimize(data.objective, start, (penalty,), "L-BFGS-B", jac=True, callback=report, options=options)
    spreads = np.where(data.categorical, 1, data.table.std(axis=1))
    return np.abs(result.x) * (result.x**2 * spreads > _ZERO), steps < _MOST_STEPS


def _centered(values: FloatArray, standardize: bool) -> FloatArray:
    """Centering changes no difference, and keeps dates and the like within the digits of a float32."""
    return columns.z_scores(values) if standardize else values - values.mean(axis=0)


def _tune(data: Neighborhood, random: np.random.Generator, progress: Progress) -> float:
    """The penalty whose weights predict held-out rows best; of equals, the largest."""
    rows = len(data.y)
    shuffled = random.permutation(rows)
    # Dealing the rows out in order of the response balances the folds.
    dealt = shuffled[np.argsort(data.y[shuffled], kind="stable")]
    penalties = np.array(NCA_LAMBDAS[::-1]) / rows

    def error(trial: tuple[int, float]) -> float:
        fold, penalty = trial
        held_out = dealt[fold::NCA_FOLDS]
        training = np.setdiff1d(dealt, held_out)
        part, whole = data.take(training), data.take(np.append(training, held_out))
        return whole.held_out_error(fit(part, penalty, no_progress)[0], len(training))

    errors = np.zeros(len(penalties))
    for done, own in enumerate(in_threads(error, list(product(range(NCA_FOLDS), penalties)))):
        errors[done % len(penalties)] += own
        progress((done + 1) / NCA_FOLDS / len(penalties))
    return float(penalties[errors.argmin()])
