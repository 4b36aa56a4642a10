"""Rankings that fit a model to all the predictors together: a random forest, or the lasso."""

import math
from dataclasses import replace
from hashlib import sha256

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear import elastic_net, lasso_logistic
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.tree.growing import Grower, Limits
from learnerapp.learn.models.tree.model import LEAF, Tree
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.effort import FOREST_HELD_ROWS, FOREST_ROWS, forest_predictors

_MOST_LEVELS = 50


def forest(dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
    """Out-of-bag permutation importance (Breiman, 2001), as a share of the response's variance."""
    data, owners, notices = _training_set(dataset, seed)
    grower, random, targets = Grower(data, level_sets=True), np.random.default_rng(seed), _targets(data)
    rises, scored = np.zeros(data.source[-1] + 1), 0
    limits = Limits(len(data.y), 1 if data.classes else 3, predictors=forest_predictors(len(rises), data.classes))
    # Rows of one group are drawn together, or a row's own replicates would vouch for whatever tells groups apart.
    units = np.arange(len(data.y))
    if data.groups is not None and np.ptp(data.groups):
        units = np.unique(data.groups, return_inverse=True)[1]
    count = units.max() + 1
    for done in range(settings["trees"]):
        progress(done / settings["trees"])
        draws = np.bincount(random.integers(count, size=count), minlength=count)[units]
        drawn, held = np.flatnonzero(draws), np.flatnonzero(draws == 0)
        draws[random.permutation(drawn)[FOREST_ROWS:]] = 0
        if len(held := random.permutation(held)[:FOREST_HELD_ROWS]) > 1:
            tree = grower.grow(data.y, data.weights, limits, draws)[0]
            rises += _rises_in_error(tree, data.x[held], targets[held], data.source)
            scored += 1
    scores = (rises / max(scored, 1) / targets.var(axis=0).sum())[owners]
    return Ranking("forest", settings, scores, columns.best_first(scores), notices)


def _rises_in_error(tree: Tree, x: FloatArray, targets: FloatArray, source: IntArray) -> FloatArray:
    """Of the mean squared error, when each row takes one predictor from the row before it. Rows are in random order."""
    rises, usual = np.zeros(source[-1] + 1), np.sum((tree.score(x) - targets) ** 2)
    bounds, before = source.searchsorted(np.arange(len(rises) + 1)), np.arange(len(x)) - 1
    for predictor in np.unique(source[tree.columns[tree.columns != LEAF]]).tolist():
        own = x[:, bounds[predictor] : bounds[predictor + 1]]
        values = own.copy()
        own[:] = values[before]
        rises[predictor] = np.sum((tree.score(x) - targets) ** 2) - usual
        own[:] = values
    return rises / len(x)


def lasso(dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
    """The spread of each predictor's part in the lasso's sum. Of those left out, the next to enter comes first."""
    data, owners, notices = _training_set(dataset, seed)
    progress(0.0)
    [preset] = (lasso_logistic if data.classes else elastic_net).PRESETS
    # Too few rows to hold any out leave nothing to choose by.
    strength = settings["lambda"] or (None if len(data.y) >= 2 * max(data.classes, 3) else 0.1)
    [model] = preset.algorithm.fit(data, [{"lambda": strength, "l1_ratio": 1.0}])
    assert isinstance(model, Linear)
    if model.chosen_lambda:
        notices += (message("chosen-lambda", "Cross-validation chose lambda = {value}.", value=model.chosen_lambda),)
    count = data.source[-1] + 1
    spreads, pulls = np.zeros((2, count))
    for predictor in np.unique(data.source[model.coefficients.any(axis=1)]).tolist():
        own = data.source == predictor
        spreads[predictor] = math.sqrt((data.x[:, own] @ model.coefficients[own]).var(axis=0).sum())
    np.maximum.at(pulls, data.source, np.abs(data.x.T @ (_targets(data) - model.score(data.x))).max(axis=1))
    if not spreads.any():
        text = message(
            "lasso-zero", "The lasso kept no predictor, so they are in the order of their own links with the response."
        )
        notices += (text,)
    return Ranking("lasso", settings, spreads[owners], np.lexsort((-pulls[owners], -spreads[owners])), notices)


def _targets(data: TrainingSet) -> FloatArray:
    return (data.y[:, None] == np.arange(data.classes)).astype(np.float64) if data.classes else data.y[:, None]


def _training_set(dataset: Dataset, seed: int) -> tuple[TrainingSet, IntArray, tuple[Message, ...]]:
    """Numbers as z-scores and categories as 0/1 columns; and each predictor's source, which exact copies share."""
    x, notices = columns.filled(dataset)
    blocks: list[FloatArray] = []
    known: dict[tuple[bytes, bool], int] = {}
    dummy, owners = [], []
    for values, is_category in zip(x.T, columns.categorical(dataset).tolist(), strict=True):
        owners.append(known.setdefault((sha256(values.tobytes()).digest(), is_category), len(blocks)))
        if owners[-1] == len(blocks):
            blocks.append(_levels(values) if is_category else columns.z_scores(values)[:, None])
            dummy.append(is_category)
    source = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    y = columns.level_codes(dataset.y).astype(np.float64) if dataset.classes else columns.z_scores(dataset.y)
    classes = int(y.max()) + 1 if dataset.classes else 0
    data = TrainingSet(np.hstack(blocks), y, classes, np.ones(len(y)), source, np.array(dummy)[source], seed)
    return replace(data, groups=dataset.groups), np.array(owners), notices


def _levels(values: FloatArray) -> FloatArray:
    """A column for each level, with the rarest of very many sharing the last."""
    codes = columns.level_codes(values)
    places = np.minimum(np.argsort(columns.best_first(np.bincount(codes).astype(np.float64))), _MOST_LEVELS - 1)
    return np.eye(places.max() + 1)[places[codes]]
