"""Principal components: the variance that each explains, the rows on them, and the columns in them."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.data.table import Column, Kind, Table
from learnerapp.explore.cluster_options import values_of
from learnerapp.explore.clustering import with_columns
from learnerapp.explore.space import MOST_COMPONENTS, Components, principal_components
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.exploring import (
    MOST_SERIES,
    column_of,
    component_axis,
    footnote,
    label_column,
    space_of,
    space_options,
    table_subtitle,
)
from learnerapp.plots.specs.marks import Axis, Bars, Chart, ColorScale, Line, Mark, Points, Reference, Segments

_ENOUGH = 0.95
_MOST_ARROWS = 15
_PLAIN = Choice(":none", N_("None"))
_ACROSS, _UP = (
    Parameter(id, label, N_("The number of a principal component."), "integer", default, low=1, high=MOST_COMPONENTS)
    for id, label, default in (("component_x", N_("X component"), 1), ("component_y", N_("Y component"), 2))
)


def _request(view: View) -> Request:
    space = space_of(view, values_of(space_options(view), view.options))
    return Request((space,), Call(principal_components, view.study.table, space, job_progress))


def _needed(components: Components) -> int:
    """How many explain enough of the variance; more than there are, if those do not."""
    return int(np.searchsorted(components.shares.cumsum(), _ENOUGH)) + 1


def _annotated(view: View) -> Table:
    components: Components = view.analysis
    count = max(_needed(components), *(int(view.options.get(axis.id, 2)) for axis in (_ACROSS, _UP)))
    scores = components.scores.T[:count].copy()
    return with_columns(view.study.table, [Column(f"PC{n}", Kind.NUMBER, own) for n, own in enumerate(scores, 1)])


def _scree(view: View) -> Chart:
    components: Components = view.analysis
    shares, needed = components.shares, _needed(components)
    numbers = np.arange(1.0, len(shares) + 1)
    if needed <= len(shares):
        note = _("Components needed for {share} of the variance: {count}.").format(share=f"{_ENOUGH:.0%}", count=needed)
    else:
        note = _("The first {count} components explain {share}.").format(count=len(shares), share=f"{shares.sum():.1%}")
    return Chart(
        _("Scree plot"),
        Axis(_("Principal component"), whole=True),
        Axis(_("Variance explained"), percent=True),
        (Bars(numbers, shares, _("Each component")), Line(numbers, shares.cumsum(), _("Cumulative"), 1, dots=True)),
        table_subtitle(view, complete(space_options(view), view.options)),
        footnote(components.notices, note),
    )


def _plane_options(view: View) -> tuple[Parameter, ...]:
    return _ACROSS, _UP, *space_options(view)


def _plane(components: Components, options: Settings) -> list[int]:
    count, wanted = len(components.shares), [options[_ACROSS.id] - 1, options[_UP.id] - 1]
    if max(wanted) >= count:
        raise InputError(
            "no-such-component",
            "There is no component {number}: these columns give only {count}.",
            number=max(wanted) + 1,
            count=count,
        )
    return wanted


def _scores_options(view: View) -> tuple[Parameter, ...]:
    choices = (_PLAIN, *literal_choices(view.study.table.names))
    help, default = N_("The column that colors the points."), label_column(view.study) or _PLAIN.id
    return Parameter("color", N_("Color by"), help, "choice", default, choices=choices), *_plane_options(view)


def _scores(view: View) -> Chart:
    options: Settings = complete(_scores_options(view), view.options)
    components: Components = view.analysis
    across, up = _plane(components, options)
    by = None if options["color"] == _PLAIN.id else column_of(view.study, options["color"])
    points, scale = _colored(components.scores[:, across], components.scores[:, up], by)
    return Chart(
        _("PCA scores"),
        component_axis(components, across),
        component_axis(components, up),
        tuple(points),
        table_subtitle(view, options),
        footnote(components.notices),
        scale,
        legend_title=by.label if by else "",
    )


def _colored(x: FloatArray, y: FloatArray, by: Column | None) -> tuple[list[Points], ColorScale | None]:
    rows = np.arange(len(x))
    if by is None or np.isnan(by.values).all():
        return [Points(x, y, rows=rows)], None
    if by.kind is not Kind.CATEGORY:
        low, high = float(np.nanmin(by.values)), float(np.nanmax(by.values))
        ends = (Axis(dates=True).show(low), Axis(dates=True).show(high)) if by.kind is Kind.DATE else None
        return [Points(x, y, values=by.values, rows=rows)], ColorScale(by.label, low, high, ends=ends)
    codes, counts = np.unique(by.values[~np.isnan(by.values)].astype(np.int64), return_counts=True)
    codes = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_SERIES]])
    rest = ~np.isin(by.values, codes)
    points = [Points(x[rest], y[rest], _("Other or missing"), Role.MUTED, rows=rows[rest])] if rest.any() else []
    for code in codes.tolist():
        own = by.values == code
        points.append(Points(x[own], y[own], by.levels[code], code, rows=rows[own]))
    return points, None


def _loadings(view: View) -> Chart:
    options: Settings = complete(_plane_options(view), view.options)
    components: Components = view.analysis
    across, up = _plane(components, options)
    x, y = components.loadings.T[[across, up]]
    longest, rest = np.split(np.argsort(-np.hypot(x, y), kind="stable"), [_MOST_ARROWS])
    origin, names = np.zeros(len(longest)), np.array(components.names, dtype=object)
    marks: list[Mark] = [Reference(x=0), Reference(y=0)]
    if len(rest):
        marks.append(Points(x[rest], y[rest], color=Role.MUTED, labels=tuple(names[rest])))
    marks.append(Segments(origin, origin, x[longest], y[longest], "", 0, arrows=True, captions=tuple(names[longest])))
    note = _("The {count} largest loadings are arrows, and the others points.").format(count=len(longest))
    return Chart(
        _("PCA loadings"),
        component_axis(components, across),
        component_axis(components, up),
        tuple(marks),
        table_subtitle(view, options),
        footnote(components.notices, note if len(rest) else ""),
        equal_aspect=True,
    )


PCA_SCREE = Drawing(_scree, options=space_options, request=_request, annotated=_annotated)
PCA_SCORES = replace(PCA_SCREE, build=_scores, options=_scores_options)
PCA_LOADINGS = replace(PCA_SCREE, build=_loadings, options=_plane_options)
