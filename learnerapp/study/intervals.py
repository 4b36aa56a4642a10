"""The 95% intervals of a card's scores, for every place that shows them. Keep these calls off the window's thread."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.curves import against_the_rest
from learnerapp.learn.metrics.intervals import Limits, intervals
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.study.study import Card, Study

_known: WeakKeyDictionary[Evaluation, dict[bool, dict[str, Limits]]] = WeakKeyDictionary()
"""By whether they are round corrected scores. Tables and plots ask again as each model finishes."""
_of_classes: WeakKeyDictionary[Evaluation, dict[int, Evaluation]] = WeakKeyDictionary()


def class_evaluation(evaluation: Evaluation, index: int) -> Evaluation:
    """What to give score_intervals() for one class against the rest. Its values are not worked out."""
    decision = evaluation.predictions.decision
    if (decision.classes, decision.positive) == (2, index):
        return evaluation
    known = _of_classes.setdefault(evaluation, {})
    if index not in known:
        known[index] = Evaluation(against_the_rest(evaluation.predictions, index))
    return known[index]


def score_intervals(
    study: Study, card: Card, metrics: Iterable[Metric], evaluation: Evaluation | None = None
) -> dict[str, Limits]:
    """By metric id, of `card.scores`, which are corrected if it was tuned; or of one of the card's evaluations.

    Both limits are NaN where there is no interval.
    """
    assert card.result is not None
    search = card.search if evaluation is None else None
    corrected, metrics = search.corrected if search else None, tuple(metrics)
    evaluation = evaluation or card.result.validation
    known = _known.setdefault(evaluation, {}).setdefault(corrected is not None, {})
    if search and corrected:
        known[search.plan.metric] = corrected.low, corrected.high
    if new := [metric for metric in metrics if metric.id not in known]:
        known |= intervals(evaluation.predictions, new, study.problem.seed, corrected.values if corrected else None)
    return {metric.id: known[metric.id] for metric in metrics}
