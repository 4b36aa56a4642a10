"""ROC and precision-recall curves, of the models, sets of rows and classes that were chosen."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Parameter, complete
from learnerapp.common.types import FloatArray
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.curves import Curve, precision_recall, roc
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Line, Mark, Marker, Points, Reference, show_number
from learnerapp.plots.specs.overlays import Entry, Overlay, overlay_of, overlay_options
from learnerapp.plots.specs.sources import sentences
from learnerapp.study.sets import VALIDATION

LIMITS = (-0.025, 1.025)
_MOST_INTERVALS = 40
_POINTS = Parameter(
    "points", N_("Operating point"), N_("Mark where the model's own predictions stand."), "switch", True
)


@dataclass(frozen=True)
class _Style:
    title: str
    x: str
    y: str
    area: str
    metric: str
    curve: Callable[[Predictions, int], Curve]


_ROC = _Style(N_("ROC curve"), N_("False positive rate"), N_("True positive rate"), N_("AUC {area}"), "auc", roc)
_PRECISION = _Style(
    N_("Precision-recall curve"), N_("Recall"), N_("Precision"), N_("AP {area}"), "average_precision", precision_recall
)


def _options(view: View) -> tuple[Parameter, ...]:
    of_class, *others = overlay_options(view)
    return of_class, _POINTS, *others


def _build(view: View, style: _Style) -> Chart:
    options, study = complete(_options(view), view.options), view.study
    overlay = overlay_of(view, options)
    with_intervals = len(overlay.entries) <= _MOST_INTERVALS
    lines: list[Mark] = []
    points: list[Mark] = []
    absent = []
    for entry in overlay.entries:
        curve = style.curve(entry.predictions, entry.predictions.decision.positive)
        if math.isnan(curve.area):
            absent.append(entry.name)
            continue
        note = _(style.area).format(area=overlay.score(entry, style.metric, with_intervals))
        lines.append(Line(*_vertices(curve, style), entry.name, entry.color, note=note))
        # Test rows take no part in any choice, so only validation data offer the threshold for dragging.
        own = len(study.dataset.classes) == 2 and entry.index == study.positive
        draggable = own and entry.rows.id == VALIDATION and not (options["overlay"] or view.on_test)
        points += [_operating_point(curve, entry, draggable)] if options["points"] else []
    if not lines:
        raise InputError("chart-needs-classes", "A curve needs rows both inside and outside the chosen class.")
    named = any(isinstance(point, Marker) and point.name == _("Operating point") for point in points)
    if not named and any(isinstance(point, Points) for point in points):
        points.append(Points(np.empty(0), np.empty(0), _("Operating point"), Role.TEXT))

    guides = [Reference()] if style is _ROC else []
    if style is _PRECISION and len({(entry.rows.id, entry.index) for entry in overlay.entries}) == 1:
        predictions = overlay.entries[0].predictions
        guides = [Reference(y=float(np.mean(predictions.truth == predictions.decision.positive)))]
    x, y = Axis(_(style.x), limits=LIMITS), Axis(_(style.y), limits=LIMITS)
    footnote = sentences(
        _("In parentheses are 95% intervals.") if with_intervals else "", *_notes(overlay, absent, bool(points))
    )
    marks = (*guides, *lines, *points)
    return Chart(_(style.title), x, y, marks, overlay.subtitle, footnote, equal_aspect=True, advice=overlay.advice)


def _vertices(curve: Curve, style: _Style) -> tuple[FloatArray, FloatArray]:
    """Each precision holds back to the recall before it, so that the area drawn is the average precision."""
    return (curve.x, curve.y) if style is _ROC else (np.repeat(curve.x, 2)[:-1], np.repeat(curve.y, 2)[1:])


def _operating_point(curve: Curve, entry: Entry, draggable: bool) -> Mark:
    if not draggable:
        x, y = np.array(curve.operating_point)[:, None]
        return Points(x, y, entry.name, entry.color, labels=(_("Operating point"),), in_legend=False)
    threshold = entry.predictions.decision.threshold
    name = _("Operating point") if threshold is None else _("Threshold {value}").format(value=show_number(threshold))
    # Where the class is never predicted there is no precision; the handle then waits at the curve's start.
    at = (float(curve.x[0]), float(curve.y[0])) if np.isnan(curve.operating_point).any() else curve.operating_point
    return Marker(curve.x[1:], curve.y[1:], curve.thresholds[1:], at, name, _("Threshold"), entry.color)


def _notes(overlay: Overlay, absent: list[str], with_points: bool) -> list[str]:
    notes = [overlay.tuning_note]
    validated = [entry for entry in overlay.entries if entry.rows.id == VALIDATION]
    if with_points and any(entry.predictions.decision.rule for entry in validated):
        notes.append(
            _("Validation rows are classified by thresholds chosen on other rows, so a point can lie off its curve.")
        )
    if absent:
        notes.append(_("These rows give no curve for: {names}.").format(names=listing(absent, 3)))
    uneven = any(entry.predictions.even_scores is None for entry in validated)
    if uneven and overlay.view.study.problem.split.method is Method.LEAVE_ONE_OUT:
        notes.append(_("Leave-one-out pools the scores of many different models, which can lower the area."))
    return notes


ROC = Drawing(lambda view: _build(view, _ROC), options=_options)
PRECISION_RECALL = Drawing(lambda view: _build(view, _PRECISION), options=_options)
