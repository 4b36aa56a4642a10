"""The calibration curve and the decision curve: whether probabilities can be believed, and whether they are of use."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete
from learnerapp.learn.metrics import risks
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.curves import LIMITS
from learnerapp.plots.specs.marks import Axis, Chart, Line, Mark, Points, Reference, Segments
from learnerapp.plots.specs.overlays import Entry, Overlay, overlay_of, overlay_options
from learnerapp.plots.specs.sources import sentences, trained_card

_NOTHING = np.empty(0)
_SPIKES, _SPIKE_HEIGHT, _ROWS_A_BIN = 100, 0.07, 15
_SHOWN = Parameter(
    "shown",
    N_("Show"),
    N_("Auto is both for one curve, and the smooth curves alone for several."),
    "choice",
    "auto",
    choices=(
        Choice("auto", N_("Auto")),
        Choice("both", N_("Bins and smooth curve")),
        Choice("bins", N_("Bins")),
        Choice("smooth", N_("Smooth curve")),
    ),
)
_BINS = Parameter(
    "bins",
    N_("Number of bins"),
    N_("Each holds about as many rows. Auto is 10, or fewer where the rows are few."),
    "integer",
    None,
    2,
    50,
    automatic=lambda shape: None,
)


_HIGHEST = Parameter(
    "highest",
    N_("Highest threshold"),
    N_("Auto ends where hardly a row has a higher probability, and at 0.9 at most."),
    "number",
    None,
    0.05,
    0.99,
    automatic=lambda shape: None,
)


def _options(view: View) -> tuple[Parameter, ...]:
    return overlay_options(view, needs_probabilities=True)


def _calibration_options(view: View) -> tuple[Parameter, ...]:
    return *_options(view), _SHOWN, _BINS


def _decision_options(view: View) -> tuple[Parameter, ...]:
    return *_options(view), _HIGHEST


def _overlay(view: View, options: Settings) -> Overlay:
    if not options["overlay"] and not trained_card(view).recipe.probabilities:
        raise InputError(
            "chart-needs-probabilities",
            "This model's scores are not probabilities. Select another model, or calibrate this one in Summary.",
        )
    return overlay_of(view, options)


def _calibration(view: View) -> Chart:
    options = complete(_calibration_options(view), view.options)
    overlay = _overlay(view, options)
    alone = len(overlay.entries) == 1
    shown = ("both" if alone else "smooth") if options["shown"] == "auto" else options["shown"]
    marks: list[Mark] = [Reference(), *([_spikes(overlay.entries[0])] if alone else [])]
    any_binned = any_smoothed = False
    for entry in overlay.entries:
        x, y = (_NOTHING, _NOTHING) if shown == "bins" else risks.smooth_calibration(entry.predictions)
        smoothed, binned = bool(len(x)), shown != "smooth" or not len(x)
        any_binned, any_smoothed = any_binned or binned, any_smoothed or smoothed
        name, note = ("", "") if alone else (entry.name, _brief_scores(overlay, entry))
        if smoothed:
            marks.append(Line(x, y, name, entry.color, note=note))
        if binned:
            count = int(options["bins"] or np.clip(len(entry.rows.rows) // _ROWS_A_BIN, 3, 10))
            bins = risks.calibration_bins(entry.predictions, count)
            marks.append(Segments(bins.predicted, bins.low, bins.predicted, bins.high, color=entry.color))
            marks.append(
                Points(bins.predicted, bins.observed, name or _("Bins"), entry.color, in_legend=False)
                if smoothed
                else Line(bins.predicted, bins.observed, name, entry.color, dots=True, note=note)
            )
    if alone:
        scores = {
            "calibration_slope": _("Slope"),
            "calibration_intercept": _("Intercept"),
            "brier": _("Brier score"),
            "log_loss": _("Log loss"),
        }
        entry = overlay.entries[0]
        marks += [
            Line(_NOTHING, _NOTHING, name, Role.TEXT, note=overlay.score(entry, id)) for id, name in scores.items()
        ]
    sure = any(np.isin(e.predictions.scores[:, e.predictions.decision.positive], (0, 1)).any() for e in overlay.entries)
    moved = _("For slope and intercept, a probability of 0 or 1 was moved halfway to the nearest other one.")
    footnote = sentences(
        _("The dashed line is perfect calibration."),
        _("Points are bins of about equal size, with 95% intervals.") if any_binned else "",
        _("Smooth curves are LOWESS fits.") if any_smoothed else "",
        _("Spikes show how the probabilities are spread. In parentheses are 95% intervals.") if alone else "",
        _("The intercept is that with the slope held at 1."),
        moved if sure else "",
        overlay.tuning_note,
    )
    classes = {view.study.dataset.classes[entry.index] for entry in overlay.entries}
    label = _("Predicted probability") if len(classes) > 1 else _("Predicted probability of “{name}”")
    x_axis, y_axis = Axis(label.format(name=min(classes)), limits=LIMITS), Axis(_("Observed proportion"), limits=LIMITS)
    chart = Chart(_("Calibration curve"), x_axis, y_axis, (*marks,), overlay.subtitle, footnote, equal_aspect=True)
    return replace(chart, legend_title="" if alone else _("Slope, intercept, Brier score"), advice=overlay.advice)


def _brief_scores(overlay: Overlay, entry: Entry) -> str:
    ids = ("calibration_slope", "calibration_intercept", "brier")
    return ", ".join(overlay.score(entry, id, with_interval=False) for id in ids)


def _spikes(entry: Entry) -> Segments:
    """A small histogram of the probabilities, along the foot of the plot."""
    counts, edges = np.histogram(entry.predictions.scores[:, entry.predictions.decision.positive], _SPIKES, (0, 1))
    x, foot = (edges[1:] + edges[:-1])[counts > 0] / 2, np.full(np.count_nonzero(counts), LIMITS[0])
    return Segments(x, foot, x, foot + _SPIKE_HEIGHT * counts[counts > 0] / counts.max())


def _decision(view: View) -> Chart:
    options = complete(_decision_options(view), view.options)
    overlay = _overlay(view, options)
    entries, classes = overlay.entries, view.study.dataset.classes
    reached = max(np.quantile(e.predictions.scores[:, e.predictions.decision.positive], 0.99) for e in entries)
    end = float(options["highest"] or np.clip(np.ceil(10 * reached) / 10, 0.1, 0.9))
    x = risks.THRESHOLDS[end >= risks.THRESHOLDS]
    marks: list[Mark] = []
    for entry in entries:
        name = entry.card.title if len(entries) == 1 else entry.name
        marks.append(Line(x, risks.net_benefit(entry.predictions)[: len(x)], name, entry.color))
    # What treating everyone brings depends on how common the class is in the rows.
    groups = list({(entry.rows.id, entry.index): entry for entry in reversed(entries)}.values())[::-1]
    highest = 0.0
    for entry in groups:
        parts = [entry.rows.name] * (len({each.rows.id for each in groups}) > 1)
        parts += [classes[entry.index]] * (len({each.index for each in groups}) > 1)
        benefit, color = risks.benefit_of_treating_all(entry.predictions), entry.color if parts else Role.MUTED
        marks.append(Line(x, benefit[: len(x)], " · ".join([_("Treat all"), *parts]), color, dashed=True))
        highest = max(highest, float(benefit[0]))
    if not highest:
        raise InputError("chart-needs-classes", "A curve needs rows both inside and outside the chosen class.")
    marks.append(Line(x, np.zeros(len(x)), _("Treat none"), Role.TEXT))
    meaning = _(
        "Net benefit is the true positives per row, less the false positives weighted by the odds of the threshold."
    )
    event = _("The event is “{name}”.").format(name=classes[groups[0].index])
    return Chart(
        _("Decision curve"),
        Axis(_("Threshold probability"), limits=(0, end)),
        Axis(_("Net benefit"), limits=(-0.15 * highest, 1.06 * highest)),
        (*marks,),
        overlay.subtitle,
        sentences(event if len(entries) == 1 else "", meaning, overlay.tuning_note),
        advice=sentences(
            _("A model is of use at the thresholds where it lies above both other lines."), overlay.advice
        ),
    )


CALIBRATION = Drawing(_calibration, options=_calibration_options)
DECISION_CURVE = Drawing(_decision, options=_decision_options)
