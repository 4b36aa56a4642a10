"""The rows' spectra, and a linear model's coefficients and VIP, against wavelength."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete
from learnerapp.common.types import FloatArray
from learnerapp.data.splits.split import sample_rows
from learnerapp.explain.channels import Slopes, Vip, slopes_of, vip_of
from learnerapp.jobs.job import Call
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.spectrum import SPECTRA, WINDOW, learn_spectrum
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.conditions import has_spectrum
from learnerapp.plots.specs.explaining import SHOWN, fit_note, latest_fit, sample_note, top_note
from learnerapp.plots.specs.marks import Axis, Bars, Bundle, Chart, ColorScale, Line, Mark, Reference
from learnerapp.plots.specs.sources import sentences, trained_card
from learnerapp.plots.specs.wavelengths import axis_options, correction_name, wavelengths_of

_MOST_SEGMENTS, _FEWEST_DRAWN, _MOST_CELLS = 25_000, 20, 2_000_000
_SHOW = Parameter(
    "show",
    N_("Show"),
    N_("A mean has a band of one standard deviation to each side."),
    "choice",
    "rows",
    choices=(Choice("rows", N_("Each row")), Choice("means", N_("Means"))),
)
_STANDARDIZED = Parameter(
    "standardized", N_("Standardized"), N_("Each coefficient times its channel's standard deviation."), "switch", False
)


def _spectra_options(view: View) -> tuple[Parameter, ...]:
    help = N_("It changes this plot only. Off shows the spectra as they were measured.")
    correction = replace(SPECTRA, help=help, default=view.study.defaults.settings[SPECTRA.id])
    return *axis_options(view.study.dataset), correction, _SHOW


def _spectra(view: View) -> Chart:
    study, dataset = view.study, view.study.dataset
    options: Settings = complete(_spectra_options(view), view.options)
    along, training = wavelengths_of(dataset, options), study.problem.split.rows
    columns = along.channels.predictors
    rows = sample_rows(training, max(_MOST_CELLS // len(columns), _FEWEST_DRAWN), study.setup.seed)
    values, y = dataset.x[np.ix_(rows, columns)], dataset.y[rows]
    if options[SPECTRA.id] != OFF:
        settings = {**options, WINDOW.id: study.defaults.settings[WINDOW.id]}
        values = learn_spectrum(values, along.channels.positions, settings).apply(values)
    values = np.insert(values, along.cuts, np.nan, axis=1)
    groups = [(code, name, y == code) for code, name in enumerate(dataset.classes) if (y == code).any()]

    marks: list[Mark]
    scale, count, band = None, len(rows), ""
    if options["show"] == "means":
        marks = [_mean(along.x, values[own], name, code) for code, name, own in groups or [(0, "", y == y)]]
        band = _("Bands span one standard deviation to each side of the mean.")
    else:
        count = min(count, max(_MOST_SEGMENTS // len(columns), _FEWEST_DRAWN))
        drawn = np.isin(rows, sample_rows(rows, count, study.setup.seed))
        marks = [
            Bundle(along.x, values[own & drawn], name, code, rows=dataset.table_rows[rows[own & drawn]])
            for code, name, own in groups
        ]
        if not groups:
            scale = ColorScale(dataset.response.label, float(y.min()), float(y.max()))
            marks = [Bundle(along.x, values[drawn], rows=dataset.table_rows[rows[drawn]], values=y[drawn])]
    correction = correction_name(options)
    return Chart(
        _("Spectra"),
        along.axis,
        Axis(_("Signal after {correction}").format(correction=correction) if correction else _("Signal")),
        tuple(marks),
        study.table.name,
        sentences(sample_note(count, len(training)), band),
        scale,
        legend_title=dataset.response.label,
    )


def _mean(x: FloatArray, values: FloatArray, name: str, color: int) -> Line:
    known = np.ma.masked_invalid(values)
    mean, spread = known.mean(axis=0).filled(np.nan), known.std(axis=0, ddof=1).filled(0)
    return Line(x, mean, name, color, mean - spread, mean + spread)


def _model_subtitle(view: View, *more: str) -> str:
    card = trained_card(view)
    return " · ".join(filter(None, (card.title, correction_name(card.recipe.settings), *more)))


def _slope_options(view: View) -> tuple[Parameter, ...]:
    return *axis_options(view.study.dataset), _STANDARDIZED


def _slope_request(view: View) -> Request:
    card = trained_card(view)
    return Request((card.final,), Call(slopes_of, *latest_fit(view), view.study.decision(card)))


def _slopes(view: View) -> Chart:
    options: Settings = complete(_slope_options(view), view.options)
    found: Slopes = view.analysis
    along, scaled = wavelengths_of(view.study.dataset, options), options[_STANDARDIZED.id]
    values, named = along.of(found.values * (found.spreads if scaled else 1)), bool(view.study.dataset.classes)
    lines = (Line(along.x, values[index], name if named else "", index) for index, name in enumerate(found.names))
    axis = Axis(_("Coefficient × standard deviation") if scaled else _("Coefficient"))
    marks: tuple[Mark, ...] = (Reference(y=0.0), *lines)
    return Chart(_("Spectral coefficients"), along.axis, axis, marks, _model_subtitle(view), fit_note(view))


def _vip_options(view: View) -> tuple[Parameter, ...]:
    return axis_options(view.study.dataset) if has_spectrum(view.study) else (SHOWN,)


def _vip_request(view: View) -> Request:
    card, (problem, pipeline) = trained_card(view), latest_fit(view)
    return Request((card.final,), Call(vip_of, problem, card.recipe, pipeline))


def _vip(view: View) -> Chart:
    options: Settings = complete(_vip_options(view), view.options)
    found: Vip = view.analysis
    dataset, axis, title = view.study.dataset, Axis("VIP"), _("Variable importance in projection")
    subtitle = _model_subtitle(view, _("{count} components").format(count=found.components))
    note = sentences(_("The dashed line is at 1, the root mean square of all VIP values."), fit_note(view))
    if has_spectrum(view.study):
        along, values = wavelengths_of(dataset, options), np.full(len(dataset.predictors), np.nan)
        values[found.predictors] = found.values
        # A channel that selection kept without its neighbors would leave no line.
        line = Line(along.x, along.of(values), dots=bool(np.isnan(values[along.channels.predictors]).any()))
        return Chart(title, along.axis, axis, (Reference(y=1.0), line), subtitle, note)
    order = np.argsort(-found.values, kind="stable")[: options["shown"]]
    names = Axis(_("Predictor"), reversed=True, categories=tuple(found.names[index] for index in order))
    marks = (Bars(names.places, found.values[order], horizontal=True), Reference(x=1.0, color=Role.TEXT))
    return Chart(title, axis, names, marks, subtitle, sentences(top_note(len(order), len(found.names)), note))


SPECTRA_PLOT = Drawing(_spectra, options=_spectra_options)
SLOPES = Drawing(_slopes, options=_slope_options, request=_slope_request)
VIP = Drawing(_vip, options=_vip_options, request=_vip_request)
