"""The rows and predictions that a view stands for, and the words that say which they are."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, literal_choices
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.pipeline import Pipeline
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.marks import Axis
from learnerapp.study.metric_choice import metric_name, offered_metrics
from learnerapp.study.sets import RowSet
from learnerapp.study.study import Card

UNSEEN_NAME = N_("(not in training)")
ROW = Choice(":row", N_("Row number"))
"""Ids with a colon stand beside columns' names in a choice."""


@dataclass(frozen=True, eq=False)
class PlottedRows:
    """Rows to draw, each once, with the view's model's predictions for them if those were asked for."""

    source: Dataset
    rows: IntArray
    predicted: FloatArray | None
    subtitle: str
    note: str = ""
    row_numbers: IntArray | None = None

    @property
    def truth(self) -> FloatArray:
        return self.source.y[self.rows]

    @property
    def table_rows(self) -> IntArray:
        return self.source.table_rows[self.rows]

    def classes(self) -> list[tuple[int, str]]:
        """The code and name of each class among these rows."""
        codes = np.unique(self.truth).astype(np.int64).tolist()
        named = [(code, self.source.classes[code]) for code in codes if code != UNSEEN]
        return [*named, (UNSEEN, _(UNSEEN_NAME))] if UNSEEN in codes else named

    def along(self, name: str, seed: int = 0) -> tuple[Axis, FloatArray]:
        """An axis for a predictor, the response or ROW, and the rows' places on it. Categories are jittered."""
        if name == ROW.id:
            numbers = self.table_rows + 1 if self.row_numbers is None else self.row_numbers[self.table_rows]
            return Axis(ROW.text, whole=True), numbers.astype(np.float64)
        if name in self.source.names:
            index = self.source.names.index(name)
            return _spread(self.source.predictors[index], self.source.x[self.rows, index], seed)
        return _spread(self.source.response, self.truth, seed)


def _spread(variable: Variable, values: FloatArray, seed: int) -> tuple[Axis, FloatArray]:
    if variable.kind is not Kind.CATEGORY:
        return Axis(variable.label, dates=variable.kind is Kind.DATE), values
    unseen = values == UNSEEN
    names = (*variable.levels, _(UNSEEN_NAME)) if unseen.any() else variable.levels
    jitter = np.random.default_rng(seed).uniform(-0.22, 0.22, len(values))
    axis = Axis(variable.label, categories=names, limits=(-0.5, len(names) - 0.5))
    return axis, np.where(unseen, len(variable.levels), values) + jitter


def trained_card(view: View) -> Card:
    if view.card is None or view.card.result is None:
        raise InputError("chart-needs-model", "Train a model and select it to see this plot.")
    return view.card


def fitted_pipeline(view: View) -> Pipeline:
    """For the plots that need a fitted model, which they are given before they are asked for anything."""
    fitted = trained_card(view).fitted
    assert fitted is not None
    return fitted


def evaluation_of(view: View) -> Evaluation:
    evaluation = trained_card(view).evaluation(view.set_id)
    if evaluation is None:
        raise InputError("chart-needs-test", "Test the selected model to see this plot.")
    return evaluation


def evaluated_cards(view: View) -> list[tuple[Card, Evaluation]]:
    """Every model that has predictions for the view's rows."""
    found = [(card, result) for card in view.study.cards if (result := card.evaluation(view.set_id))]
    if not found and view.on_test:
        raise InputError("chart-needs-tests", "Test some models to see this plot.")
    if not found:
        raise InputError("chart-needs-models", "Train some models to see this plot.")
    return found


def source_of(view: View) -> Dataset:
    return view.row_set.source


def rows_name(view: View) -> str:
    if not view.on_test:
        return _("Validation data")
    return view.row_set.name if view.study.test_files else _("Test data")


def model_subtitle(view: View) -> str:
    return f"{trained_card(view).title} · {rows_name(view)}"


def tuning_note(view: View) -> str:
    if view.on_test or view.card is None or not (view.card.search or view.card.chosen_from):
        return ""
    return _("The settings were chosen on these same rows, so this plot is somewhat optimistic.")


def sentences(*notes: str) -> str:
    return " ".join(filter(None, notes)).replace("。 ", "。")


def gap_note(*coordinates: FloatArray) -> str:
    gaps = int(np.isnan(coordinates).any(axis=0).sum())
    return _("Rows not shown because of a missing value: {count}.").format(count=gaps) if gaps else ""


def predicted_sample(view: View) -> PlottedRows:
    predictions = evaluation_of(view).predictions
    rows, first = np.unique(predictions.rows, return_index=True)
    repeats = _("The predictions are those of the first repeat.") if len(rows) < len(predictions.rows) else ""
    note = sentences(repeats, tuning_note(view))
    return PlottedRows(
        source_of(view), rows, predictions.predicted[first], model_subtitle(view), note, view.row_numbers
    )


def sample_of(view: View, predictions: bool) -> PlottedRows:
    """With predictions if they are wanted and there are any. Test rows appear only in a view of the test data."""
    study = view.study
    if predictions and view.card and view.card.evaluation(view.set_id):
        return predicted_sample(view)
    shown, subtitle = view.row_set, rows_name(view) if view.on_test else study.table.name
    return PlottedRows(shown.source, shown.rows, None, subtitle, row_numbers=view.row_numbers)


def set_choices(sets: Iterable[RowSet]) -> tuple[Choice, ...]:
    return tuple(Choice(each.id, each.name, literal=True) for each in sets)


def predictor_choices(view: View) -> tuple[Choice, ...]:
    return literal_choices(view.study.dataset.names)


def metric_option(view: View, *more: Choice) -> Parameter:
    choices = (*(Choice(m.id, metric_name(view.study, m), literal=True) for m in offered_metrics(view.study)), *more)
    default = view.study.metric.id
    return Parameter("metric", N_("Metric"), N_("The measure to plot."), "choice", default, choices=choices)
