"""Finer columns for the results table: each metric's spread across folds, and its value for one class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.i18n import _
from learnerapp.learn.metrics.catalogue import Metric, find_metric, metrics
from learnerapp.learn.metrics.evaluation import per_class
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.study.intervals import class_evaluation, score_intervals
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.results_table import Measure
from learnerapp.study.study import Card, Study


def with_spreads(study: Study, columns: Sequence[Measure]) -> list[Measure]:
    """Each validation metric followed by its standard deviation across folds."""
    ids = {metric.id for metric in metrics(study.task, len(study.dataset.classes))}
    widened: dict[str, Measure] = {}
    for measure in columns:
        widened.setdefault(measure.id, measure)
        if measure.id in ids:
            widened[f"{measure.id}_spread"] = replace(
                measure,
                id=f"{measure.id}_spread",
                label=_("{metric} SD").format(metric=measure.label),
                help=_("How much the score varies from fold to fold."),
                value=partial(_spread, measure.id),
                higher_is_better=False,
                ideal=None,
                interval=None,
                why_undefined=_("It needs a score from at least two folds."),
            )
    return list(widened.values())


def class_measures(study: Study, index: int) -> list[Measure]:
    """One class against the rest, on the validation rows. It goes through every model's predictions."""
    found = {card.number: per_class(card.result.validation.predictions) for card in study.cards if card.result}

    def value(id: str, card: Card) -> float | None:
        return float(found[card.number][id][index]) if card.result and card.number in found else None

    def interval(metric: Metric, card: Card) -> Limits:
        assert card.result is not None
        return score_intervals(study, card, [metric], class_evaluation(card.result.validation, index))[metric.id]

    shown = (find_metric(study.task, id) for id in next(iter(found.values()), ()))
    return [
        Measure(
            metric.id,
            f"{metric_name(study, metric)} ({study.dataset.classes[index]})",
            _(metric.help),
            partial(value, metric.id),
            metric.show,
            metric.higher_is_better,
            why_undefined=_(metric.why_undefined),
            metric=metric,
            interval=partial(interval, metric),
        )
        for metric in shown
    ]


def _spread(id: str, card: Card) -> float | None:
    return card.result.validation.spread.get(id) if card.result else None
