"""The confusion matrix, as counts or as rates."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, complete
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.learn.metrics.evaluation import confusion
from learnerapp.learn.metrics.tally import distinct, ratio, true_classes
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale, Heatmap
from learnerapp.plots.specs.sources import UNSEEN_NAME, evaluation_of, model_subtitle, sentences, source_of, tuning_note

_SUMMARY_GAP = 0.3
_MOST_SQUARE_CLASSES = 8
_MOST_PRECISE_CLASSES = 12

_OPTIONS = (
    Parameter(
        "show",
        N_("Show"),
        N_("Numbers of rows, or their shares of each true or each predicted class."),
        "choice",
        "counts",
        choices=(
            Choice("counts", N_("Number of observations")),
            Choice("true", N_("Rates by true class (TPR, FNR)")),
            Choice("predicted", N_("Rates by predicted class (PPV, FDR)")),
        ),
    ),
)


def _build(view: View) -> Chart:
    show = complete(_OPTIONS, view.options)["show"]
    predictions, source = evaluation_of(view).predictions, source_of(view)
    counts = confusion(predictions).astype(np.float64)
    true, predicted = counts.shape
    right = np.eye(true, predicted, dtype=bool)
    x = Axis(_("Predicted class"), categories=source.classes)
    y = Axis(_("True class"), reversed=True, categories=(*source.classes, _(UNSEEN_NAME))[:true])
    cells = true_classes(predictions) * predicted + predictions.predicted.astype(np.int64)
    matrix = Heatmap(counts, _("Observations"), ".0f", rows=source.table_rows[predictions.rows], row_cells=cells)
    repeats, note = len(predictions.rows) // distinct(predictions.rows), ""
    if show == "counts":
        marks = [replace(matrix, shades=_shades(counts / counts.max(), right))]
        if repeats > 1:
            note = _("Each row is counted once in each of the {count} repeats.").format(count=repeats)
    else:
        by_true = show == "true"
        rates = ratio(counts, counts.sum(axis=int(by_true), keepdims=True))
        name = _("Share of the true class") if by_true else _("Share of the predicted class")
        spec = ".1%" if predicted <= _MOST_PRECISE_CLASSES else ".0%"
        matrix = replace(matrix, values=rates, name=name, format=spec, shades=_shades(rates, right))
        hits = (rates * right).sum(axis=int(by_true))
        pair = np.column_stack([hits, 1 - hits])
        shades = _shades(pair, np.broadcast_to([True, False], pair.shape))
        if by_true:
            marks = [matrix, Heatmap(pair, name, spec, shades, left=predicted + _SUMMARY_GAP)]
            x, note = _with_summary(x, _("TPR"), _("FNR")), _("TPR: true positive rate. FNR: false negative rate.")
        else:
            marks = [matrix, Heatmap(pair.T, name, spec, shades.T, top=true + _SUMMARY_GAP)]
            y = _with_summary(y, _("PPV"), _("FDR"))
            note = _("PPV: positive predictive value. FDR: false discovery rate.")
        if np.isnan(hits).any():
            note = sentences(note, _("A class with no such rows has no rates."))
    return Chart(
        _("Confusion matrix"),
        x,
        y,
        tuple(marks),
        model_subtitle(view),
        sentences(note, tuning_note(view)),
        ColorScale("", -1.0, 1.0, diverging=True, bar=False),
        equal_aspect=predicted <= _MOST_SQUARE_CLASSES,
    )


def _shades(shares: FloatArray, right: BoolArray) -> FloatArray:
    """Blue for right and orange for wrong. A single mistake still shows, and cells without one stay blank."""
    strength = np.where(shares > 0, 0.16 + 0.84 * shares, shares)
    return np.where(right, strength, np.where(shares > 0, -strength, np.nan))


def _with_summary(axis: Axis, *names: str) -> Axis:
    first = len(axis.categories) + _SUMMARY_GAP
    return replace(axis, categories=(*axis.categories, *names), positions=(*axis.places.tolist(), first, first + 1))


CONFUSION = Drawing(_build, options=lambda view: _OPTIONS)
