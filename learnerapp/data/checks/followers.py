"""The predictors that follow the response most closely, among which a forgotten second response would stand."""

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.split import sample_rows

_SAMPLE_ROWS, _NAMED, _WEAKEST = 1_000, 3, 0.3


def closest_followers(dataset: Dataset) -> Message | None:
    rows = sample_rows(np.arange(len(dataset)), _SAMPLE_ROWS, 0)
    x, y, has_classes = dataset.x[rows], dataset.y[rows], bool(dataset.classes)
    strengths = np.array(
        [_strength(x[:, at], bool(v.levels), y, has_classes) for at, v in enumerate(dataset.predictors)]
    )
    best = [at for at in np.argsort(-strengths, kind="stable")[:_NAMED] if strengths[at] >= _WEAKEST]
    if not best or len(strengths) < 2:
        return None
    return message(
        "followers",
        "Most closely related to “{response}”, from 0 to 1: {predictors}. Leave out any that is itself a result.",
        response=dataset.response.name,
        predictors=", ".join(f"{dataset.predictors[at].name} ({strengths[at]:.2f})" for at in best),
    )


def _strength(x: FloatArray, x_is_label: bool, y: FloatArray, y_is_label: bool) -> float:
    """Cramér's V of two labels, the correlation ratio of a label and a number, or else the correlation's size."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(x) < 5 or not np.ptp(x) or not np.ptp(y):
        return 0.0
    if not (x_is_label or y_is_label):
        return abs(float(np.corrcoef(x, y)[0, 1]))
    labels, other = (x, y) if x_is_label else (y, x)
    codes = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(codes)
    if x_is_label and y_is_label:
        classes = np.unique(other, return_inverse=True)[1]
        counts = np.zeros((len(sizes), classes.max() + 1))
        np.add.at(counts, (codes, classes), 1)
        freedom = min(counts.shape) - 1
        share = ((counts**2 / np.outer(sizes, counts.sum(axis=0))).sum() - 1) / freedom
        chance = (len(sizes) - 1) * classes.max() / freedom / (len(x) - 1)
    else:
        share = (np.bincount(codes, other - other.mean()) ** 2 / sizes).sum() / (len(x) * other.var())
        chance = (len(sizes) - 1) / (len(x) - 1)
    # Many labels explain much of anything.
    return float(np.sqrt(max(share - chance, 0) / (1 - chance))) if chance < 1 else 0.0
