"""All models side by side: bars with intervals for one measure, or one measure against another."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Choice, Parameter, complete
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.catalogue import Metric, find_metric
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.results import ValidationResult
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Points, show_number
from learnerapp.plots.specs.sources import evaluated_cards, metric_option, rows_name, sentences
from learnerapp.study.intervals import score_intervals
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.study import Card

_Entries = list[tuple[Card, Evaluation]]


@dataclass(frozen=True)
class _Cost:
    choice: Choice
    read: Callable[[ValidationResult], float]
    higher_is_better: bool = False


@dataclass(frozen=True, eq=False)
class _Measure:
    """A metric or a cost, for every model."""

    axis: Axis
    values: FloatArray
    higher_is_better: bool
    metric: Metric | None = None


_COSTS = (
    _Cost(Choice("seconds", N_("Training time (s)")), lambda result: result.seconds),
    _Cost(Choice("speed", N_("Predictions a second")), lambda result: result.predictions_a_second, True),
    _Cost(Choice("size", N_("Model size (kB)")), lambda result: result.size / 1000),
)
_BARS = Choice("none", N_("Nothing (bars)"))


def _options(view: View) -> tuple[Parameter, ...]:
    metric = metric_option(view, *(cost.choice for cost in _COSTS))
    help = N_("A second measure, to see what a better score costs.")
    return metric, Parameter("against", N_("Against"), help, "choice", _BARS.id, choices=(_BARS, *metric.choices))


def _build(view: View) -> Chart:
    options, entries = complete(_options(view), view.options), evaluated_cards(view)
    chosen = [str(options[id]) for id in ("metric", "against") if options[id] != _BARS.id]
    measures = [_measure(view, entries, id, log=len(chosen) > 1) for id in chosen]
    notes = []
    if not view.on_test and any(card.search for card, _result in entries) and any(m.metric for m in measures):
        notes.append(_("Tuned models show their corrected score."))
    undefined = [card.title for i, (card, _r) in enumerate(entries) if any(np.isnan(m.values[i]) for m in measures)]
    if undefined:
        notes.append(_("Not defined for these models: {numbers}.").format(numbers=listing(undefined, 8)))
    if len(measures) == 1:
        return _bars(view, entries, measures[0], notes)
    y, x = measures
    numbers, titles = tuple(card.number for card, _r in entries), tuple(card.title for card, _r in entries)
    points = Points(x.values, y.values, keys=numbers, labels=titles, captions=titles if len(titles) <= 10 else numbers)
    return Chart(_("Model comparison"), x.axis, y.axis, (points,), rows_name(view), sentences(*notes))


def _measure(view: View, entries: _Entries, id: str, log: bool) -> _Measure:
    for cost in _COSTS:
        if cost.choice.id == id:
            values = np.array([cost.read(card.result) if card.result else math.nan for card, _result in entries])
            wide = log and 0 < 20 * values.min() < values.max()
            return _Measure(Axis(cost.choice.text, log=bool(wide)), values, cost.higher_is_better)
    metric = find_metric(view.study.task, id)
    values = np.array([result.values[id] if view.on_test else card.score(id) for card, result in entries])
    axis = Axis(metric_name(view.study, metric), percent=metric.style == "percent")
    return _Measure(axis, np.where(np.isfinite(values), values, np.nan), metric.higher_is_better, metric)


def _bars(view: View, entries: _Entries, measure: _Measure, notes: list[str]) -> Chart:
    order = np.argsort(-measure.values if measure.higher_is_better else measure.values, kind="stable")
    cards, values, metric = [entries[index][0] for index in order], measure.values[order], measure.metric
    low = high = None
    if metric:
        low, high = np.array(_whiskers(view, entries, metric))[order].T
        notes = [_("Whiskers are 95% intervals."), *notes]
    bars = Bars(
        np.arange(len(cards), dtype=np.float64),
        values,
        horizontal=True,
        low=low,
        high=high,
        keys=tuple(card.number for card in cards),
        captions=tuple(map(metric.show if metric else show_number, values)),
    )
    models = Axis(_("Model"), reversed=True, categories=tuple(card.title for card in cards))
    return Chart(_("Model comparison"), measure.axis, models, (bars,), rows_name(view), sentences(*notes))


def _whiskers(view: View, entries: _Entries, metric: Metric) -> list[tuple[float, float]]:
    # A tuned model's validation bar is its corrected score, and so is the middle of its whisker.
    return [
        score_intervals(view.study, card, [metric], result if view.on_test else None)[metric.id]
        for card, result in entries
    ]


COMPARE = Drawing(_build, options=_options)
