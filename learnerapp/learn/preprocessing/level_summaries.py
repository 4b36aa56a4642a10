"""A category of many levels as a few numbers: how common each level is, and what it says of the response."""

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.models.inner_folds import deal_folds
from learnerapp.learn.preprocessing.encoding import FEW_LEVELS, Encoding

_MANY_LEVELS = 10
_PRIOR_ROWS = 5
"""A level's mean is pulled toward that of all rows, as by so many more rows."""
_FOLDS, _CLASSES, _MARKED_LEVELS = 5, 4, 8


def has_many_levels(dataset: Dataset, predictor: int) -> bool:
    """With several classes a few means say less, so levels keep their own columns for longer."""
    most = FEW_LEVELS if len(dataset.classes) > 2 else _MANY_LEVELS
    return len(dataset.predictors[predictor].levels) > most and len(np.unique(dataset.x[:, predictor])) > most


def learn_level_summary(dataset: Dataset, predictor: int, y: FloatArray) -> tuple[Encoding, FloatArray]:
    """The encoding, and the training rows' columns, in which no row's mean rests on its own response or group."""
    size, codes = len(dataset.predictors[predictor].levels) + 2, dataset.x[:, predictor]
    # After the levels come UNSEEN and the gaps.
    places = Encoding(predictor, np.arange(size - 1), size - 1).columns(codes)
    folds = deal_folds(np.zeros(len(y)), dataset.groups, _FOLDS, 0)

    def by_fold(values: FloatArray | None) -> FloatArray:
        return np.bincount(places * _FOLDS + folds, values, size * _FOLDS).reshape(size, _FOLDS).astype(np.float64)

    counts = by_fold(None)
    totals = counts.sum(axis=1)
    plain, targets = totals[:, None], [y]
    if len(dataset.classes) > 2:
        plain = np.column_stack([totals, np.arange(size)[:, None] == _commonest(totals, _MARKED_LEVELS)])
        targets = [(y == label) * 1.0 for label in _commonest(np.bincount(y.astype(np.int64)), _CLASSES)]
    sums = np.stack([by_fold(target - target.mean()) for target in targets])
    means = sums.sum(axis=2) / (totals + _PRIOR_ROWS)
    others = (sums.sum(axis=2, keepdims=True) - sums) / (totals[:, None] - counts + _PRIOR_ROWS)
    encoding = Encoding(predictor, np.arange(size - 1), size - 1, table=np.column_stack([means.T, plain]))
    return encoding, np.column_stack([others[:, places, folds].T, plain[places]])


def _commonest(counts: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-counts, kind="stable")[:most]
