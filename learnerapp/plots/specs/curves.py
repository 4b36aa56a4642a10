"""ROC and precision-recall curves: of one model for each class, or of all models for one class."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Choice, Parameter, complete, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.curves import Curve, precision_recall, roc
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.plots.specs import sources
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Line, Mark, Marker, Points, Reference, show_number

_AUTOMATIC = Choice(":auto", N_("Auto"))
_EVERY = Choice(":all", N_("All classes"))
_LIMITS = (-0.025, 1.025)


@dataclass(frozen=True)
class _Style:
    title: str
    x: str
    y: str
    area: str
    curve: Callable[[Predictions, int], Curve]


_ROC = _Style(N_("ROC curve"), N_("False positive rate"), N_("True positive rate"), N_("AUC {area}"), roc)
_PRECISION = _Style(N_("Precision-recall curve"), N_("Recall"), N_("Precision"), N_("AP {area}"), precision_recall)


def _options(view: View) -> tuple[Parameter, ...]:
    choices = (_AUTOMATIC, _EVERY, *literal_choices(view.study.dataset.classes))
    class_help = N_("The class that is set against the rest. Auto is the positive class of two, or each of many.")
    overlay_help = N_("Draw one curve for each model, for one class.")
    return (
        Parameter("class", N_("Class"), class_help, "choice", _AUTOMATIC.id, choices=choices),
        Parameter("overlay", N_("Compare all models"), overlay_help, "switch", False),
    )


def _chosen_classes(view: View, choice: str, overlay: bool) -> list[int]:
    classes = view.study.dataset.classes
    if choice in classes:
        return [classes.index(choice)]
    if overlay or (len(classes) == 2 and choice == _AUTOMATIC.id):
        return [view.study.positive]
    return list(range(len(classes)))


def _build(view: View, style: _Style) -> Chart:
    options = complete(_options(view), view.options)
    classes, overlay = view.study.dataset.classes, bool(options["overlay"])
    indices = _chosen_classes(view, str(options["class"]), overlay)
    if overlay:
        cards = enumerate(sources.evaluated_cards(view))
        entries = [(card.title, color, result.predictions, indices[0]) for color, (card, result) in cards]
        subtitle = _("“{name}” against the rest").format(name=classes[indices[0]]) + f" · {sources.rows_name(view)}"
    else:
        entries = [(classes[index], index, sources.evaluation_of(view).predictions, index) for index in indices]
        subtitle = sources.model_subtitle(view)

    lines: list[Mark] = []
    points: list[Mark] = []
    absent = []
    for name, color, predictions, index in entries:
        curve = style.curve(predictions, index)
        if math.isnan(curve.area):
            absent.append(classes[index])
            continue
        note = _(style.area).format(area=f"{curve.area:.3f}")
        lines.append(Line(*_vertices(curve, style), name, color if len(entries) > 1 else 0, note=note))
        draggable = len(classes) == 2 and index == predictions.decision.positive and not (overlay or view.on_test)
        points.append(_operating_point(curve, predictions, name, color if len(entries) > 1 else 0, draggable))
    if not lines:
        raise InputError("chart-needs-classes", "A curve needs rows both inside and outside the chosen class.")
    if any(isinstance(point, Points) for point in points):
        points.append(Points(np.empty(0), np.empty(0), _("Operating point"), Role.TEXT))

    guides = [Reference()] if style is _ROC else []
    if style is _PRECISION and len(indices) == 1:
        guides = [Reference(y=float(np.mean(entries[0][2].truth == indices[0])))]
    x, y = Axis(_(style.x), limits=_LIMITS), Axis(_(style.y), limits=_LIMITS)
    footnote = _footnote(view, absent, overlay)
    return Chart(_(style.title), x, y, (*guides, *lines, *points), subtitle, footnote, equal_aspect=True)


def _vertices(curve: Curve, style: _Style) -> tuple[FloatArray, FloatArray]:
    """Each precision holds back to the recall before it, so that the area drawn is the average precision."""
    return (curve.x, curve.y) if style is _ROC else (np.repeat(curve.x, 2)[:-1], np.repeat(curve.y, 2)[1:])


def _operating_point(curve: Curve, predictions: Predictions, name: str, color: int, draggable: bool) -> Mark:
    """Only validation data offer the threshold for dragging: test rows take no part in any choice."""
    if not draggable:
        x, y = np.array(curve.operating_point)[:, None]
        return Points(x, y, name, color, labels=(_("Operating point"),), in_legend=False)
    threshold = predictions.decision.threshold
    name = _("Operating point") if threshold is None else _("Threshold {value}").format(value=show_number(threshold))
    # Where the class is never predicted there is no precision; the handle then waits at the curve's start.
    at = (float(curve.x[0]), float(curve.y[0])) if np.isnan(curve.operating_point).any() else curve.operating_point
    return Marker(curve.x[1:], curve.y[1:], curve.thresholds[1:], at, name, _("Threshold"), color)


def _footnote(view: View, absent: list[str], overlay: bool) -> str:
    notes = [] if overlay else [sources.tuning_note(view)]
    if overlay and not view.on_test and any(card.search for card in view.study.trained):
        notes.append(_("The curves of tuned models are not corrected for tuning."))
    if absent:
        notes.append(_("These rows give no curve for: {names}.").format(names=listing(absent, 3)))
    if view.study.problem.split.method is Method.LEAVE_ONE_OUT and not view.on_test:
        notes.append(_("Leave-one-out pools the scores of many different models, which can lower the area."))
    return sources.sentences(*notes)


ROC = Drawing(lambda view: _build(view, _ROC), options=_options)
PRECISION_RECALL = Drawing(lambda view: _build(view, _PRECISION), options=_options)
