"""The results table: its columns, and their values for each card."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.units import show_bytes, show_seconds, show_speed
from learnerapp.data.building import text_column
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import ValidationResult
from learnerapp.study.intervals import score_intervals
from learnerapp.study.metric_choice import metric_name, shown_metrics
from learnerapp.study.sets import VALIDATION, RowSet
from learnerapp.study.study import Card, Status, Study

STATUS_LABELS = {
    Status.DRAFT: N_("Draft"),
    Status.QUEUED: N_("Queued"),
    Status.TRAINING: N_("Training…"),
    Status.TRAINED: N_("Trained"),
    Status.FAILED: N_("Failed"),
    Status.STOPPED: N_("Stopped"),
}


@dataclass(frozen=True)
class Measure:
    """A numeric column. Its text is already translated."""

    id: str
    label: str
    help: str
    value: Callable[[Card], float | None]
    """None where the card has no such result, and NaN where the result is undefined."""
    show: Callable[[float], str]
    higher_is_better: bool
    default: bool = False
    why_undefined: str = ""
    ideal: float | None = None
    metric: Metric | None = None
    set_id: str = ""
    """Of the rows that it scores; empty for such as a spread or a training score."""
    interval: Callable[[Card], Limits] | None = None
    """Of a card that has a value. It can take a while, so the window asks in the background."""

    def text(self, card: Card, limits: Limits | None = None) -> str:
        value = self.value(card)
        if value is not None and self.metric and limits:
            return self.metric.show_with(value, limits)
        return "" if value is None else self.show(value)


def measures(study: Study) -> list[Measure]:
    main = study.metric
    tuned = any(card.search for card in study.trained)
    tested = {id for card in study.cards for id in card.tests}
    columns = []
    for metric in shown_metrics(study):
        of = partial(_metric_measure, metric, metric_name(study, metric))
        scores = of("", "{metric}", lambda card: card.scores, metric.default_column or metric is main)
        columns.append(_on_set(study, scores, VALIDATION))
        if metric is main:
            columns.append(of("_spread", _("{metric} (SD across folds)"), _spread, False))
            columns.append(of("_training", _("{metric} (training)"), _training, False))
            columns.append(of("_raw", _("{metric} (uncorrected)"), _uncorrected, tuned))
        for each in study.test_sets:
            suffix, label = _test_column(study, each)
            scores = of(suffix, label, partial(_test, each.id), each.id in tested and metric is main)
            columns.append(_on_set(study, scores, each.id))
    return [
        *columns,
        Measure(
            "seconds",
            _("Training time"),
            _("The time spent fitting, added up over the folds."),
            _of_result(lambda result: result.seconds),
            show_seconds,
            higher_is_better=False,
            default=True,
        ),
        Measure(
            "predictions_a_second",
            _("Predictions a second"),
            _("How fast the model scored the held-out rows, on one core."),
            _of_result(lambda result: result.predictions_a_second),
            show_speed,
            higher_is_better=True,
        ),
        Measure(
            "size",
            _("Model size"),
            _("The memory that one fold's model takes."),
            _of_result(lambda result: result.size),
            show_bytes,
            higher_is_better=False,
        ),
    ]


def ranked(study: Study) -> list[Card]:
    """All cards, best first."""
    metric = study.metric
    return sorted(study.cards, key=lambda card: -metric.merit(card.score(metric.id)))


def place(measure: Measure, card: Card, worst_first: bool = False) -> float:
    """A key that sorts the best first, and those without a value last either way."""
    value = measure.value(card)
    if value is None or math.isnan(value):
        return math.inf
    if measure.ideal is not None:
        return -abs(value - measure.ideal) if worst_first else abs(value - measure.ideal)
    return -value if measure.higher_is_better != worst_first else value


def describe_settings(recipe: Recipe) -> str:
    """The settings in which a recipe departs from its preset."""
    changed = (p for p in recipe.parameters if p.applies(recipe.settings) and recipe.settings[p.id] != p.default)
    parts = [_("{name}: {value}").format(name=_(p.label), value=p.show(recipe.settings[p.id])) for p in changed]
    if recipe.predictors is not None:
        parts.append(_("Fixed predictors: {count}").format(count=len(recipe.predictors)))
    if recipe.costs is not None:
        parts.append(_("Custom costs"))
    return _("; ").join(parts)


def own_threshold(card: Card) -> float | None:
    """The decision threshold behind a trained card's scores, unless that is the usual one."""
    return card.result.validation.predictions.decision.threshold if card.result else None


def marked_name(card: Card, name: str) -> str:
    """For tables that set models side by side, where a threshold of its own would pass for a difference in skill."""
    if (threshold := own_threshold(card)) is None:
        return name
    return _("{name} (threshold {threshold})").format(name=name, threshold=f"{threshold:.4g}")


def column_intervals(cards: Sequence[Card], columns: Sequence[Measure]) -> dict[tuple[str, str], Limits]:
    """By card number and column id."""
    pairs = ((card, measure) for card in cards for measure in columns if measure.value(card) is not None)
    return {(card.number, measure.id): measure.interval(card) for card, measure in pairs if measure.interval}


def results_table(cards: Sequence[Card], columns: Sequence[Measure], with_intervals: bool = False) -> Table:
    numbers, limits = [], column_intervals(cards, columns) if with_intervals else {}
    for measure in columns:
        numbers.append(Column(measure.label, Kind.NUMBER, np.array([measure.value(card) for card in cards], float)))
        if with_intervals and measure.interval:
            ends = np.array([limits.get((card.number, measure.id), (None, None)) for card in cards], float)
            for at, name in enumerate((_("{metric}, lower 95% limit"), _("{metric}, upper 95% limit"))):
                numbers.append(
                    Column(name.format(metric=measure.label), Kind.NUMBER, ends.reshape(-1, 2)[:, at].copy())
                )
    return Table(
        _("Results"),
        (
            text_column(_("Model number"), [card.number for card in cards]),
            text_column(_("Model"), [marked_name(card, card.name) for card in cards]),
            text_column(_("Status"), [_(STATUS_LABELS[card.status]) for card in cards]),
            *numbers,
            text_column(_("Changed settings"), [describe_settings(card.recipe) for card in cards]),
        ),
    )


def _metric_measure(
    metric: Metric, name: str, suffix: str, label: str, values: Callable[[Card], Mapping[str, float]], default: bool
) -> Measure:
    return Measure(
        metric.id + suffix,
        label.format(metric=name),
        _(metric.help),
        lambda card: values(card).get(metric.id),
        metric.show,
        metric.higher_is_better and suffix != "_spread",
        default,
        _(metric.why_undefined),
        None if suffix == "_spread" else metric.ideal,
        metric,
    )


def _on_set(study: Study, measure: Measure, set_id: str) -> Measure:
    def interval(card: Card) -> Limits:
        assert measure.metric is not None
        return score_intervals(study, card, [measure.metric], card.tests.get(set_id))[measure.metric.id]

    return replace(measure, set_id=set_id, interval=interval)


def _spread(card: Card) -> Mapping[str, float]:
    return card.result.validation.spread if card.result else {}


def _training(card: Card) -> Mapping[str, float]:
    return card.result.training.values if card.result else {}


def _uncorrected(card: Card) -> Mapping[str, float]:
    return card.result.validation.values if card.result and card.search else {}


def _test(set_id: str, card: Card) -> Mapping[str, float]:
    return card.tests[set_id].values if set_id in card.tests else {}


def _test_column(study: Study, tested: RowSet) -> tuple[str, str]:
    """The suffix of its id, and its label. A session's only test set, or else its test share, is plain "_test"."""
    if len(study.test_files) + bool(study.setup.test_share) == 1:
        return "_test", _("{metric} (test)")
    name = tested.name.replace("{", "{{").replace("}", "}}")
    return f"_test_{tested.id}" if tested.file else "_test", _("{metric} ({set})").replace("{set}", name)


def _of_result(value: Callable[[ValidationResult], float]) -> Callable[[Card], float | None]:
    return lambda card: value(card.result) if card.result else None
