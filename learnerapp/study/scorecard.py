"""One trained model's scores as small tables of text, for the window and for reports."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from learnerapp.common.i18n import _
from learnerapp.common.units import show_bytes, show_seconds, show_speed
from learnerapp.data.building import text_column
from learnerapp.data.names import unique_names
from learnerapp.data.table import Table
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.evaluation import TOTALS, per_class
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.validation import TRAINING_SAMPLE
from learnerapp.study.intervals import class_evaluation, score_intervals
from learnerapp.study.metric_choice import metric_name, reported_metrics, shown_metrics
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study

_CLASS_METRICS = ("precision", "recall", "specificity", "npv", "f1", "auc", "average_precision")
_MOST_CLASSES_BOUNDED = 12


@dataclass(frozen=True)
class Cell:
    text: str
    help: str = ""


Grid = list[list[Cell]]
"""The first row and the first column are headings."""


def metric_grid(study: Study, card: Card, everything: bool = False, with_intervals: bool = False) -> Grid:
    """The usual metrics, or all, on the validation, training and test rows. Intervals can take a while."""
    assert card.result is not None
    usual = reported_metrics(study, card)
    shown = [metric for metric in shown_metrics(study) if everything or metric.default_column or metric in usual]

    def scores(heading: Cell, evaluation: Evaluation | None = None) -> list[Cell]:
        limits = score_intervals(study, card, shown, evaluation) if with_intervals else {}
        return plain(heading, evaluation.values if evaluation else card.scores, limits)

    def plain(heading: Cell, values: Mapping[str, float], limits: dict[str, Limits]) -> list[Cell]:
        return [heading, *(_cell(m, values[m.id], limits.get(m.id)) if m.id in values else Cell("") for m in shown)]

    validation, pooled = card.result.validation, _("Pooled over all held-out rows.")
    columns = [[Cell(_("Metric")), *(Cell(metric_name(study, metric), _(metric.help)) for metric in shown)]]
    if card.search and card.search.corrected:
        columns.append(
            scores(Cell(_("Corrected"), _("The validation score without the luck of having won the search.")))
        )
        columns.append(plain(Cell(_("Uncorrected"), pooled), validation.values, {}))
    else:
        columns.append(scores(Cell(_("Validation"), pooled)))
    about = _("On the test rows, after fitting on the training rows.")
    columns += [scores(Cell(each.name, about), test) for each, test in study.tests_of(card)]
    if not all(map(math.isnan, validation.spread.values())):
        spread = Cell(_("SD across folds"), _("How much the score varies from fold to fold."))
        columns.append(plain(spread, validation.spread, {}))
    training = Cell(_("Training"), _("On the rows that the models of up to five folds learned from."))
    if training_is_sampled(card):
        training = Cell(_("Training (sample)"), _("On up to 1,000 of the rows that the folds' models learned from."))
    # A total over a sample cannot be compared with one over all rows.
    columns.append(
        plain(training, {id: value for id, value in card.result.training.values.items() if id not in TOTALS}, {})
    )
    return [list(row) for row in zip(*columns, strict=True)]


def grid_table(name: str, grid: Grid) -> Table:
    headings, _notices = unique_names([cell.text for cell in grid[0]])
    columns = (text_column(heading, [row[at].text for row in grid[1:]]) for at, heading in enumerate(headings))
    return Table(name, tuple(columns))


def training_is_sampled(card: Card) -> bool:
    assert card.result is not None
    training = card.result.training.predictions
    return len(training.rows) == TRAINING_SAMPLE - TRAINING_SAMPLE % (int(training.folds[-1]) + 1)


def class_grid(study: Study, card: Card, set_id: str = VALIDATION, with_intervals: bool = False) -> Grid:
    """Each class against the rest, on a set that the card has been scored on. Empty for regression."""
    evaluation = card.evaluation(set_id)
    assert evaluation is not None
    values = per_class(evaluation.predictions)
    shown = [find_metric(study.task, id) for id in _CLASS_METRICS if id in values]
    if not shown:
        return []
    classes = study.dataset.classes

    def cells(index: int) -> list[Cell]:
        bounded = with_intervals and len(classes) <= _MOST_CLASSES_BOUNDED
        limits = score_intervals(study, card, shown, class_evaluation(evaluation, index)) if bounded else {}
        return [_cell(metric, values[metric.id][index], limits.get(metric.id)) for metric in shown]

    return [
        [Cell(_("Class")), *(Cell(_(metric.name), _(metric.help)) for metric in shown)],
        *([Cell(name), *cells(index)] for index, name in enumerate(classes)),
    ]


def costs_text(card: Card) -> str:
    assert card.result is not None
    return _("Training took {time}. The model takes {size} and predicts about {speed} rows a second.").format(
        time=show_seconds(card.result.seconds),
        size=show_bytes(card.result.size),
        speed=show_speed(card.result.predictions_a_second),
    )


def _cell(metric: Metric, value: float, limits: Limits | None = None) -> Cell:
    return Cell(metric.show_with(value, limits), _(metric.why_undefined) if math.isnan(value) else "")
