"""ROC and precision-recall curves of one class against the rest."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally, ranking_scores, ratio

MOST_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Curve:
    """Empty, with an area of NaN, where the rows lack the class (or, for ROC, all other classes)."""

    x: FloatArray
    y: FloatArray
    thresholds: FloatArray
    """Each point predicts the class from this score upward. Descending, from infinity."""
    area: float
    """AUC or average precision, of the whole curve before thinning."""
    operating_point: tuple[float, float]
    """Where the model's own predictions stand."""


def roc(predictions: Predictions, index: int) -> Curve:
    """True positive rate (y) against false positive rate (x). Tied scores make one diagonal step."""
    thresholds, tp, fp = _sweep(predictions, index)
    tally = Tally(predictions)
    point = 1 - formulas.SPECIFICITY.each(tally)[0, index], formulas.RECALL.each(tally)[0, index]
    return _thinned(ratio(fp, fp[-1:]), ratio(tp, tp[-1:]), thresholds, tally.areas(index).auc[0], point)


def precision_recall(predictions: Predictions, index: int) -> Curve:
    """Precision (y) against recall (x). It starts level with its first point, as nothing is predicted at recall 0."""
    thresholds, tp, fp = _sweep(predictions, index)
    tally = Tally(predictions)
    precision = ratio(tp, tp + fp)
    precision[0] = precision[:2][-1]
    point = formulas.RECALL.each(tally)[0, index], formulas.PRECISION.each(tally)[0, index]
    return _thinned(ratio(tp, tp[-1:]), precision, thresholds, tally.areas(index).average_precision[0], point)


def against_the_rest(predictions: Predictions, index: int) -> Predictions:
    """As two classes, of which this one is the positive. Its curves, probabilities and predictions stay the same."""
    decision = predictions.decision
    if decision.classes == 2 and index == decision.positive:
        return predictions
    own, swept = predictions.scores[:, index], ranking_scores(predictions)[:, index]
    ranking = np.column_stack([-swept, swept])
    return replace(
        predictions,
        truth=(predictions.truth == index).astype(np.float64),
        scores=np.column_stack([1 - own, own]) if decision.probabilities else ranking,
        decision=replace(decision, classes=2, positive=1, threshold=None, costs=None, rule=None),
        even_scores=ranking,
        thresholds=np.where(predictions.predicted == index, -np.inf, np.inf),
    )


def _sweep(predictions: Predictions, index: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Every distinct threshold, with the true and false positives that it gives."""
    scores, level = np.unique(ranking_scores(predictions)[:, index], return_inverse=True)
    member = predictions.truth == index
    tp, fp = (np.bincount(level[rows], minlength=len(scores) + 1)[::-1].cumsum() for rows in (member, ~member))
    return np.append(scores, np.inf)[::-1], tp.astype(np.float64), fp.astype(np.float64)


def _thinned(x: FloatArray, y: FloatArray, thresholds: FloatArray, area: float, point: tuple[float, float]) -> Curve:
    keep = np.full(len(x), not np.isnan(area))
    if keep.any() and len(x) > MOST_POINTS:
        # Both ends of each equal stretch of the path stay, so that corners and long steps are drawn as they are.
        path = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
        crosses = np.diff(np.floor(path / path[-1] * (MOST_POINTS // 2 - 1))) > 0
        keep[1:-1] = crosses[1:] | crosses[:-1]
    return Curve(x[keep], y[keep], thresholds[keep], float(area), (float(point[0]), float(point[1])))
