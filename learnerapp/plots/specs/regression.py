"""A regression model's predictions: beside the response, against it, and as residuals."""

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, complete
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Mark, Points, Reference, Segments
from learnerapp.plots.specs.normality import residual_histogram, residuals_of
from learnerapp.plots.specs.sources import (
    ROW,
    PlottedRows,
    evaluation_of,
    gap_note,
    predicted_sample,
    predictor_choices,
    sample_of,
    sentences,
)

_MOST_ERRORS = 1_000
_PREDICTED = Choice(":predicted", N_("Predicted response"))
_TRUE = Choice(":true", N_("True response"))
_HISTOGRAM = Choice(":histogram", N_("Histogram"))


def _x_option(*choices: Choice) -> Parameter:
    return Parameter("x", N_("X axis"), N_("What runs from left to right."), "choice", choices[0].id, choices=choices)


def _predictions(view: View) -> tuple[PlottedRows, FloatArray]:
    sample = predicted_sample(view)
    assert sample.predicted is not None
    return sample, sample.predicted


def _response_axes(sample: PlottedRows) -> dict[str, Axis]:
    response = sample.source.response
    return {
        _TRUE.id: Axis(response.label_in(_("True {response}"))),
        _PREDICTED.id: Axis(response.label_in(_("Predicted {response}"))),
    }


def _response_options(view: View) -> tuple[Parameter, ...]:
    return (
        _x_option(ROW, *predictor_choices(view)),
        Parameter("predictions", N_("Predictions"), N_("Show what the selected model predicts."), "switch", True),
        Parameter(
            "errors",
            N_("Errors"),
            N_("Join each prediction to its true value."),
            "switch",
            False,
            only_when=("predictions", (True,)),
        ),
    )


def _response(view: View) -> Chart:
    options = complete(_response_options(view), view.options)
    sample = sample_of(view, bool(options["predictions"]))
    (axis, x), truth, predicted = sample.along(str(options["x"])), sample.truth, sample.predicted
    marks: list[Mark] = [Points(x, truth, "" if predicted is None else _("True"), rows=sample.table_rows)]
    notes = [gap_note(x), sample.note]
    if predicted is not None:
        marks.append(Points(x, predicted, _("Predicted"), 1, rows=sample.table_rows))
        if options["errors"]:
            worst = np.argsort(-np.abs(truth - predicted))[:_MOST_ERRORS]
            marks.insert(0, Segments(x[worst], truth[worst], x[worst], predicted[worst], _("Errors")))
            if len(worst) < len(truth):
                notes.append(_("Lines mark the {count} largest errors.").format(count=len(worst)))
    y_axis = Axis(sample.source.response.label)
    return Chart(_("Response plot"), axis, y_axis, tuple(marks), sample.subtitle, sentences(*notes))


def _predicted_actual(view: View) -> Chart:
    sample, predicted = _predictions(view)
    low, high = min(sample.truth.min(), predicted.min()), max(sample.truth.max(), predicted.max())
    limits = (float(low - 0.04 * (high - low)), float(high + 0.04 * (high - low)))
    x, y = (Axis(axis.label, limits=limits) for axis in _response_axes(sample).values())
    values = evaluation_of(view).values
    shown = (find_metric(Task.REGRESSION, id) for id in ("rmse", "r2"))
    scores = ", ".join(f"{_(metric.name)} {metric.show(values[metric.id])}" for metric in shown)
    marks = (
        Points(sample.truth, predicted, _("Observations"), rows=sample.table_rows),
        Reference(name=_("Perfect prediction"), color=Role.TEXT),
    )
    return Chart(_("Predicted vs. actual"), x, y, marks, f"{sample.subtitle} · {scores}", sample.note, None, True)


def _residual_options(view: View) -> tuple[Parameter, ...]:
    return (_x_option(_PREDICTED, _TRUE, ROW, _HISTOGRAM, *predictor_choices(view)),)


def _residuals(view: View) -> Chart:
    against = str(complete(_residual_options(view), view.options)["x"])
    sample, predicted = _predictions(view)
    residual_axis, residuals = residuals_of(sample)
    if against == _HISTOGRAM.id:
        return residual_histogram(sample)
    if against in (_TRUE.id, _PREDICTED.id):
        axis, x = _response_axes(sample)[against], sample.truth if against == _TRUE.id else predicted
    else:
        axis, x = sample.along(against)
    marks = (Points(x, residuals, rows=sample.table_rows), Reference(y=0.0, color=Role.TEXT))
    return Chart(_("Residuals"), axis, residual_axis, marks, sample.subtitle, sentences(gap_note(x), sample.note))


RESPONSE = Drawing(_response, options=_response_options)
PREDICTED_ACTUAL = Drawing(_predicted_actual)
RESIDUALS = Drawing(_residuals, options=_residual_options)
