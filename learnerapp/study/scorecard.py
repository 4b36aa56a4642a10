"""One trained model's scores as small tables of text, for the window and for reports."""

import math
from dataclasses import dataclass

from learnerapp.common.i18n import _
from learnerapp.common.units import show_bytes, show_seconds, show_speed
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.evaluation import TOTALS, per_class
from learnerapp.learn.validation import TRAINING_SAMPLE
from learnerapp.study.metric_choice import metric_name, shown_metrics
from learnerapp.study.study import Card, Study

_CLASS_METRICS = ("precision", "recall", "specificity", "npv", "f1", "auc", "average_precision")


@dataclass(frozen=True)
class Cell:
    text: str
    help: str = ""


Grid = list[list[Cell]]
"""The first row and the first column are headings."""


def metric_grid(study: Study, card: Card, everything: bool = False) -> Grid:
    """The usual metrics, or all, on the validation, training and test rows."""
    assert card.result is not None
    validation = card.result.validation
    columns = [(Cell(_("Validation"), _("Pooled over all held-out rows.")), validation.values)]
    if card.search and card.search.corrected:
        corrected = Cell(_("Corrected"), _("The validation score without the luck of having won the search."))
        columns = [(corrected, card.scores), (Cell(_("Uncorrected"), columns[0][0].help), validation.values)]
    if not all(map(math.isnan, validation.spread.values())):
        columns.append(
            (Cell(_("SD across folds"), _("How much the score varies from fold to fold.")), validation.spread)
        )
    training = Cell(_("Training"), _("On the rows that the models of up to five folds learned from."))
    if training_is_sampled(card):
        training = Cell(_("Training (sample)"), _("On up to 1,000 of the rows that the folds' models learned from."))
    # A total over a sample cannot be compared with one over all rows.
    columns.append((training, {id: value for id, value in card.result.training.values.items() if id not in TOTALS}))
    about = _("On the test rows, after fitting on the training rows.")
    columns += [(Cell(each.name, about), test.values) for each, test in study.tests_of(card)]
    grid = [[Cell(_("Metric")), *(heading for heading, _values in columns)]]
    for metric in shown_metrics(study):
        if everything or metric.default_column or metric is study.metric:
            cells = (
                _cell(metric, values[metric.id]) if metric.id in values else Cell("") for _heading, values in columns
            )
            grid.append([Cell(metric_name(study, metric), _(metric.help)), *cells])
    return grid


def training_is_sampled(card: Card) -> bool:
    assert card.result is not None
    training = card.result.training.predictions
    return len(training.rows) == TRAINING_SAMPLE - TRAINING_SAMPLE % (int(training.folds[-1]) + 1)


def class_grid(study: Study, card: Card) -> Grid:
    """Each class against the rest, on the validation rows. Empty for regression."""
    assert card.result is not None
    values = per_class(card.result.validation.predictions)
    shown = [find_metric(study.task, id) for id in _CLASS_METRICS if id in values]
    if not shown:
        return []
    return [
        [Cell(_("Class")), *(Cell(_(metric.name), _(metric.help)) for metric in shown)],
        *(
            [Cell(name), *(_cell(metric, values[metric.id][index]) for metric in shown)]
            for index, name in enumerate(study.dataset.classes)
        ),
    ]


def costs_text(card: Card) -> str:
    assert card.result is not None
    return _("Training took {time}. The model takes {size} and predicts about {speed} rows a second.").format(
        time=show_seconds(card.result.seconds),
        size=show_bytes(card.result.size),
        speed=show_speed(card.result.predictions_a_second),
    )


def _cell(metric: Metric, value: float) -> Cell:
    return Cell(metric.show(value), _(metric.why_undefined) if math.isnan(value) else "")
