"""Permutation importance: how much worse a model predicts held-out rows once a predictor is shuffled."""

import math
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import message
from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.explain.corrected import after_correction, corrected_rows
from learnerapp.explain.perturbation import affordable_rows, encoded_model, unaltered, within
from learnerapp.explain.refitting import balanced_order, refit, refitted_folds
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.predictions import Decision, Predictions
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe

_FEWEST_ROWS, _MOST_ROWS = 100, 5_000
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 3, 20
_FITTING_SHARE = 0.3
_STACKED_CELLS = 4_000_000


@dataclass(frozen=True)
class Shuffling:
    metric: str
    thorough: bool = False


@dataclass(frozen=True, eq=False)
class Importance:
    losses: FloatArray
    """Predictors by shuffles: how much worse the metric became."""
    unshuffled: float
    rows: int
    of_rows: int
    models: int


def validation_importance(
    problem: Problem, recipe: Recipe, decision: Decision, shuffling: Shuffling, progress: Progress = no_progress
) -> Importance:
    """Each held-out row is scored by the model of its own fold."""
    folds = refitted_folds(problem.split)
    models = []
    for training, held in folds:
        models.append((refit(problem, recipe, training), held))
        progress(_FITTING_SHARE * len(models) / len(folds))
    return _importance(problem, problem.dataset, models, decision, shuffling, part_of(progress, _FITTING_SHARE, 1))


def importance_on_test(
    problem: Problem,
    recipe: Recipe,
    decision: Decision,
    shuffling: Shuffling,
    fitted: Pipeline | None,
    test_file: Dataset | None,
    progress: Progress = no_progress,
) -> Importance:
    pipeline = fitted or fit_pipeline(problem, recipe, problem.split.rows)
    source = problem.dataset.take(problem.split.test_rows) if test_file is None else test_file
    return _importance(problem, source, [(pipeline, np.arange(len(source)))], decision, shuffling, progress)


def _importance(
    problem: Problem,
    source: Dataset,
    models: list[tuple[Pipeline, IntArray]],
    decision: Decision,
    shuffling: Shuffling,
    progress: Progress,
) -> Importance:
    metric, first = find_metric(source.task, shuffling.metric), models[0][0]
    held = np.concatenate([rows for _pipeline, rows in models])
    folds = np.repeat(np.arange(len(models)), [len(rows) for _pipeline, rows in models])
    first = after_correction(first)
    budget = affordable_rows(first, len(problem.split.rows), shuffling.thorough) / len(first.preparation.used)
    count = min(len(held), within(budget / _FEWEST_SHUFFLES, _FEWEST_ROWS, _MOST_ROWS * (1 + 9 * shuffling.thorough)))
    shuffles = within(budget / count, _FEWEST_SHUFFLES, _MOST_SHUFFLES)
    strata = source.y[held] if decision.classes else np.zeros(len(held))
    chosen = np.sort(balanced_order(strata, problem.seed)[:count])
    rows, folds = held[chosen], folds[chosen]

    def merits(scores: FloatArray) -> FloatArray:
        return np.array(
            [metric.compute(Predictions(rows, folds, rows, source.y[rows], own, decision)) for own in scores]
        )

    # Values are shuffled among all held-out rows, since a fold may be a single row or a single group.
    random = np.random.default_rng(problem.seed)
    donors = np.array([random.permutation(len(rows)) for _shuffle in range(shuffles)])
    parts = [_Fold(models[fold][0], source, rows, np.flatnonzero(folds == fold), donors) for fold in np.unique(folds)]
    usual = np.hstack([part.usual for part in parts])
    unshuffled = float(merits(usual[:1])[0])
    if math.isnan(unshuffled):
        raise InputError(
            "undefined-metric",
            "{metric} is not defined on these rows. {cause} Choose another metric.",
            metric=message("label", metric.name),
            cause=message("label", metric.why_undefined),
        )
    losses = np.zeros((len(source.predictors), shuffles))
    used = np.unique(np.concatenate([part.used for part in parts]))
    for done, predictor in enumerate(used.tolist(), 1):
        scores = np.hstack([part.shuffled(predictor) for part in parts])
        if (scores != usual).any():
            shuffled = merits(scores)
            losses[predictor] = unshuffled - shuffled if metric.higher_is_better else shuffled - unshuffled
        progress(done / len(used))
    return Importance(losses, unshuffled, count, len(held), len(models))


class _Fold:
    """One model with its own of the rows. Scores are shuffles by rows by outputs."""

    def __init__(self, pipeline: Pipeline, source: Dataset, rows: IntArray, own: IntArray, donors: IntArray) -> None:
        self.used, model = pipeline.preparation.chosen, encoded_model(after_correction(pipeline))
        self._columns = dict(zip(self.used.tolist(), model.columns, strict=True))
        self._encoded = model.encode(corrected_rows(source.x[rows], pipeline).take(self.used, axis=1))
        # Where they fit, the rows stand once for each shuffle, and all shuffles are scored in one call.
        stacked = len(donors) if len(donors) * len(own) * len(model.owners) <= _STACKED_CELLS else 1
        self._donors = donors[:, own].reshape(-1, stacked * len(own))
        x = np.tile(self._encoded[own], (stacked, 1))
        self._varied = model.varied(x)
        self.usual = np.tile(unaltered(self._varied, x, model), (len(self._donors), 1)).reshape(
            len(donors), len(own), -1
        )

    def shuffled(self, predictor: int) -> FloatArray:
        if (columns := self._columns.get(predictor)) is None:
            return self.usual
        scores = [self._varied(columns, self._encoded[donors[:, None], columns]) for donors in self._donors]
        return np.concatenate(scores).reshape(self.usual.shape)
