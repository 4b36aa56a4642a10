"""Three views of one set of Shapley values: by size, row by row, and along one predictor."""

from dataclasses import replace

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import UNSEEN, Variable
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Kind, show_value
from learnerapp.explain.exact_shapley import OutputScale
from learnerapp.explain.shapley import Shapley, explain_rows
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.explaining import (
    SHOWN,
    STRONGEST,
    THOROUGH,
    chosen_output,
    class_options,
    output_name,
    predictor_option,
    sample_note,
    top_note,
)
from learnerapp.plots.specs.marks import Axis, Bars, Chart, ColorScale, Points, Reference, show_number
from learnerapp.plots.specs.sources import UNSEEN_NAME, PlottedRows, fitted_pipeline, gap_note, sentences, trained_card

_MOST_STACKED = 10
_SWARM_BINS = 60
_MOST_POINTS = 3_000


def value_text(variable: Variable, value: float) -> str:
    """Such as "Mass = 12.5"."""
    if np.isnan(value):
        text = _("(missing)")
    elif variable.kind is Kind.NUMBER:
        text = f"{value:.6g} {displayed(variable.name, variable.unit).unit}".rstrip()
    elif variable.kind is Kind.CATEGORY and value == UNSEEN:
        text = _(UNSEEN_NAME)
    else:
        text = show_value(value, variable.kind, variable.levels)
    return f"{displayed(variable.name).name} = {text}"


def method_note(shapley: Shapley) -> str:
    exact, estimated = _("Exact against {count} reference rows."), _("Estimated against {count} reference rows.")
    return (exact if shapley.exact else estimated).format(count=shapley.references)


def _request(view: View) -> Request:
    thorough = THOROUGH.parse(view.options.get(THOROUGH.id, False))
    return Request(
        (thorough,), Call(explain_rows, view.study.problem, fitted_pipeline(view), bool(thorough), job_progress)
    )


def _footnote(view: View, *more: str) -> str:
    rows, shapley = view.analysis
    several = shapley.scale is OutputScale.LOG_ODDS and len(view.study.dataset.classes) > 2
    odds = _("A class's odds are against the geometric mean of the other classes.") if several else ""
    return sentences(sample_note(len(rows), len(view.study.problem.split.rows)), method_note(shapley), odds, *more)


def _left_out(view: View, sizes: FloatArray, rest: FloatArray, shown: int) -> list[str]:
    """`sizes` are the predictors' mean absolute values, and `rest` the values that the others share."""
    others: int = view.analysis[1].others
    text = _("The {count} least influential were valued as one, at {size} on average.")
    size = np.abs(rest).sum() / len(rest)
    shared = text.format(count=others, size=show_number(size)) if size > 1e-9 * sizes.max() else ""
    return [top_note(shown, len(view.study.dataset.predictors)), shared]


def _output_name(view: View, output: int) -> str:
    dataset, scale = view.study.dataset, view.analysis[1].scale
    if scale is OutputScale.LOG_ODDS:
        return _("Log odds of {name}").format(name=dataset.classes[output])
    name = output_name(dataset, trained_card(view).recipe.probabilities, output)
    return f"ln({name})" if scale is OutputScale.LOG else name


def _value_axis(view: View, output: int) -> Axis:
    return Axis(_("Shapley value: {output}").format(output=_output_name(view, output)))


def _drawn(view: View) -> tuple[IntArray, Shapley, str]:
    """The rows that get a point, their values, and a note if those are not all."""
    rows, shapley = view.analysis
    if len(rows) <= _MOST_POINTS:
        return rows, shapley, ""
    own = sample_rows(np.arange(len(rows)), _MOST_POINTS, view.study.setup.seed)
    some = replace(shapley, x=shapley.x[own], values=shapley.values[own], scores=shapley.scores[own])
    return rows[own], some, _("{count} of the rows are drawn.").format(count=len(own))


def _predictor_axis(view: View, predictors: IntArray) -> Axis:
    names = tuple(view.study.dataset.predictors[index].name for index in predictors)
    return Axis(_("Predictor"), reversed=True, categories=names, limits=(-0.6, len(names) - 0.4))


def _importance(view: View) -> Chart:
    options: Settings = complete((SHOWN, THOROUGH), view.options)
    shapley: Shapley = view.analysis[1]
    dataset = view.study.dataset
    # The values of two classes mirror each other.
    several, output = len(dataset.classes) > 2, view.study.positive if dataset.classes else 0
    outputs = slice(None) if several else slice(output, output + 1)
    sizes = np.abs(shapley.values[:, :, outputs]).mean(axis=0)
    totals = sizes.sum(axis=1)
    order = np.argsort(-totals, kind="stable")[: options["shown"]]
    axis = _predictor_axis(view, shapley.predictors[order])
    stacked = several and len(dataset.classes) <= _MOST_STACKED
    parts = sizes[order].T if stacked else totals[None, order]
    bases = parts.cumsum(axis=0) - parts
    bars = tuple(
        Bars(axis.places, parts[index], name, index, horizontal=True, base=bases[index], keys=axis.categories)
        for index, name in enumerate(dataset.classes if stacked else [""])
    )
    label = _("Mean absolute Shapley value: {output}").format(output=_output_name(view, output))
    return Chart(
        _("Shapley importance"),
        Axis(_("Mean absolute Shapley value, summed over the classes") if several else label),
        axis,
        bars,
        trained_card(view).title,
        _footnote(view, *_left_out(view, totals, shapley.rest[:, outputs], len(order))),
        legend_title=dataset.response.label,
    )


def _summary_options(view: View) -> tuple[Parameter, ...]:
    return *class_options(view), SHOWN, THOROUGH


def _summary(view: View) -> Chart:
    options: Settings = complete(_summary_options(view), view.options)
    (rows, shapley, some), dataset, output = _drawn(view), view.study.dataset, chosen_output(view, options)
    values, sizes = shapley.values[:, :, output], np.abs(view.analysis[1].values[:, :, output]).mean(axis=0)
    order = np.argsort(-sizes, kind="stable")[: options["shown"]]
    variables, x = [shapley.variables[index] for index in order], shapley.x.T[order]
    shades = np.concatenate([_standing(variable, column) for variable, column in zip(variables, x, strict=True)])
    swarms = Points(
        values.T[order].ravel(),
        np.concatenate([place + _swarm(own, np.ptp(values)) for place, own in enumerate(values.T[order])]),
        values=shades,
        rows=np.tile(dataset.table_rows[rows], len(order)),
        labels=tuple(value_text(v, value) for v, column in zip(variables, x, strict=True) for value in column),
    )
    gray = (
        _("Open circles are missing values, or predictors of more than two categories.")
        if np.isnan(shades).any()
        else ""
    )
    axis, pairs = _predictor_axis(view, shapley.predictors[order]), [len(own.levels) == 2 for own in variables]
    names = (
        f"{name} = {own.levels[1]}" if pair else name
        for name, own, pair in zip(axis.categories, variables, pairs, strict=True)
    )
    high = _("Of two categories, the one that is named counts as high.") if any(pairs) else ""
    return Chart(
        _("Shapley summary"),
        _value_axis(view, output),
        replace(axis, categories=tuple(names)),
        (Reference(x=0), swarms),
        trained_card(view).title,
        _footnote(view, *_left_out(view, sizes, shapley.rest[:, output], len(order)), some, high, gray),
        ColorScale(_("Predictor value"), 0, 1, ends=(_("Low"), _("High"))),
    )


def _standing(variable: Variable, values: FloatArray) -> FloatArray:
    """From 0 to 1 by rank, so that an outlier does not take the whole color scale."""
    if variable.kind is Kind.CATEGORY:
        return values if len(variable.levels) == 2 else np.full(len(values), np.nan)
    distinct = np.unique(values[~np.isnan(values)])
    ranks = np.searchsorted(distinct, values) / (len(distinct) - 1) if len(distinct) > 1 else 0.5
    return np.where(np.isnan(values), np.nan, ranks)


def _swarm(values: FloatArray, span: float) -> FloatArray:
    """Offsets that set points of nearly the same value side by side."""
    bins = np.round(values / (span or 1) * _SWARM_BINS)
    order = np.argsort(bins, kind="stable")
    turn = np.empty(len(values))
    turn[order] = np.arange(len(values)) - np.searchsorted(bins[order], bins[order])
    offsets = np.ceil(turn / 2) * np.where(turn % 2, 1, -1)
    return 0.36 * offsets / max(np.abs(offsets).max(), 4)


def _dependence_options(view: View) -> tuple[Parameter, ...]:
    return predictor_option(view), *class_options(view), THOROUGH


def _dependence(view: View) -> Chart:
    options: Settings = complete(_dependence_options(view), view.options)
    (rows, shapley, some), dataset, output = _drawn(view), view.study.dataset, chosen_output(view, options)
    names, values = [dataset.predictors[index].name for index in shapley.predictors], shapley.values[:, :, output]
    name = names[np.abs(values).mean(axis=0).argmax()] if options["predictor"] == STRONGEST.id else options["predictor"]
    if name not in names:
        raise InputError(
            "no-shapley-values",
            "“{name}” has too little influence on this model to get Shapley values of its own. "
            "Choose another predictor, or see its partial dependence.",
            name=name,
        )
    axis, x = PlottedRows(dataset, rows, None, "").along(name)
    if (corrected := shapley.variables[names.index(name)].name) != name:
        axis, x = Axis(corrected), shapley.x[:, names.index(name)]
    scores, y_axis = shapley.scores[:, output], _value_axis(view, output)
    label = _output_name(view, output)
    return Chart(
        _("Shapley dependence"),
        axis,
        y_axis,
        (Reference(y=0), Points(x, values[:, names.index(name)], values=scores, rows=dataset.table_rows[rows])),
        trained_card(view).title,
        _footnote(view, some, gap_note(x)),
        ColorScale(label, float(scores.min()), float(scores.max())),
    )


SHAPLEY_IMPORTANCE = Drawing(_importance, options=lambda view: (SHOWN, THOROUGH), request=_request)
SHAPLEY_SUMMARY = replace(SHAPLEY_IMPORTANCE, build=_summary, options=_summary_options)
SHAPLEY_DEPENDENCE = replace(SHAPLEY_IMPORTANCE, build=_dependence, options=_dependence_options)
