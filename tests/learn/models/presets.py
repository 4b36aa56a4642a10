"""Fitting a preset straight to prepared rows."""

import numpy as np

from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.tasks import Task
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.catalogue import find_preset


def training_set(x, y, weights=None, source=None, seed=0):
    """Whole-number labels make it classification. Columns that share a source are a category's levels."""
    x, y = np.ascontiguousarray(x, float), np.asarray(y)
    classes = int(y.max()) + 1 if y.dtype.kind in "iub" else 0
    weights = np.ones(len(y)) if weights is None else weights / np.mean(weights)
    source = np.arange(x.shape[1]) if source is None else np.asarray(source)
    return TrainingSet(x, y.astype(float), classes, weights, source, np.bincount(source)[source] > 1, seed)


def shape_of(data):
    spread = 1.0 if data.classes else float(data.y.std()) or 1.0
    return Shape(*data.x.shape, data.classes, spread, predictors=len(set(data.source)))


def settings_for(preset, data, **given):
    return resolve(preset.parameters, complete(preset.parameters, given), shape_of(data))


def fit(id, data, **given):
    preset = find_preset(Task.CLASSIFICATION if data.classes else Task.REGRESSION, id)
    [model] = preset.algorithm.fit(data, [settings_for(preset, data, **given)])
    model.check(data.x.shape[1], max(data.classes, 1))
    return model


def errors(model, data):
    return np.count_nonzero(model.score(data.x).argmax(axis=1) != data.y)


def edge(model, data):
    """The mean of the true class's score minus the best other score."""
    scores, truth = model.score(data.x), data.y[:, None] == np.arange(data.classes)
    return np.mean(scores[truth] - np.where(truth, -np.inf, scores).max(axis=1))


def iris():
    """Fisher's table; scikit-learn's copy follows the paper, as MATLAB's does."""
    from sklearn.datasets import load_iris

    return training_set(*load_iris(return_X_y=True))


def blobs(rows, columns, classes, seed=0):
    """Overlapping classes, or for 0 classes a curved response. Values are exact in single precision."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    if classes:
        y = random.permutation(rows) % classes
        x += 2 * np.cos(np.outer(y + 1, np.arange(1, columns + 1)) * 1.7) / np.sqrt(min(columns, 3))
    else:
        y = 10 + 2 * x[:, 0] + np.sin(2 * x[:, -1]) + 0.2 * random.normal(size=rows)
    return x.astype(np.float32).astype(float), y
