"""A search's scores: over one or two of its axes, or by iteration."""

import math

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, Value, find_parameter, still_valid
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn import search as searches
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.search import Search, Strategy
from learnerapp.plots.specs.base import Drawing
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale, Heatmap, Highlight, Line, Mark, Points, Reference
from learnerapp.plots.specs.sources import trained_card
from learnerapp.study.study import Card

_VIEWS = (Choice("settings", N_("Scores by setting")), Choice("progress", N_("Best so far")))


def search_options(search: Search) -> tuple[Parameter, ...]:
    axes = sorted(search.plan.axes, key=lambda axis: (len(axis.values) < 2, not axis.range))
    choices = tuple(Choice(axis.parameter, _parameter(search, axis).label) for axis in axes)
    usual = "progress" if search.plan.strategy is not Strategy.GRID and len(axes) > 2 else "settings"
    view = Parameter("view", N_("Show"), N_("How the tried points are drawn."), "choice", usual, choices=_VIEWS)
    if len(axes) == 1:
        return (view,)
    about, shown = N_("A setting of the search."), ("view", ("settings",))
    return (
        view,
        Parameter("x", N_("Across"), about, "choice", choices[0].id, choices=choices, only_when=shown),
        Parameter(
            "y", N_("Up"), about, "choice", choices[1].id, choices=(Choice("", N_("Score")), *choices), only_when=shown
        ),
    )


def search_chart(card: Card, chosen: Settings) -> Chart:
    """A point or a cell picks the index of its trial."""
    search = card.search
    if search is None or search.best is None:
        raise InputError("no-trials", "No point of the search has finished yet.")
    options = still_valid(search_options(search), chosen)
    axes = {axis.parameter: axis for axis in search.plan.axes}
    x, y = axes.get(str(options.get("x")), search.plan.axes[0]), axes.get(str(options.get("y")))
    drawing = _Drawing(search, search.best, card.title)
    if options["view"] == "progress":
        return drawing.progress()
    if y is None or y is x:
        return drawing.curve(x)
    return drawing.heat_map(x, y) if search.plan.strategy is Strategy.GRID else drawing.scatter(x, y)


def _parameter(search: Search, axis: searches.SearchAxis) -> Parameter:
    return find_parameter(search.base.parameters, axis.parameter)


class _Drawing:
    def __init__(self, search: Search, best: int, subtitle: str) -> None:
        self._search, self._best, self._subtitle = search, best, subtitle
        self._metric: Metric = find_metric(search.base.task, search.plan.metric)
        self._scores = np.array([trial.score for trial in search.trials])
        self._merits = np.array([self._metric.merit(score) for score in self._scores])
        self._axis = Axis(_(self._metric.name), percent=self._metric.style == "percent")
        self._keys = tuple(range(len(self._scores)))

    def progress(self) -> Chart:
        steps = np.arange(1.0, len(self._scores) + 1)
        leaders = np.maximum.accumulate(self._merits)
        so_far = np.where(np.isfinite(leaders), leaders if self._metric.higher_is_better else -leaders, np.nan)
        marks = (self._points(steps, self._scores), Line(steps, so_far, _("Best so far"), Role.ACCENT, steps=True))
        return self._chart(
            Axis(_("Iteration"), whole=True),
            self._axis,
            (*marks, *self._guides(steps)),
            1 + len(self._search.plan.axes),
        )

    def curve(self, axis: searches.SearchAxis) -> Chart:
        scale, places = self._numbers(axis)
        distinct, groups = np.unique(places, return_inverse=True)
        tops = self._winners(groups, len(distinct))
        line = Line(distinct, self._scores[tops], color=0, dots=True, keys=tuple(tops.tolist()))
        others = (self._points(places, self._scores),) if len(distinct) < len(places) else ()
        return self._chart(scale, self._axis, (*others, line, *self._guides(places)), 1)

    def heat_map(self, x: searches.SearchAxis, y: searches.SearchAxis) -> Chart:
        (across, columns), (up, rows) = self._categories(x), self._categories(y)
        shape = len(up.categories), len(across.categories)
        tops = self._winners(rows * shape[1] + columns, math.prod(shape)).reshape(shape)
        values = np.where(tops < 0, np.nan, self._scores[tops])
        cells = Heatmap(values, self._axis.label, ".1%" if self._axis.percent else ".4g", keys=tops)
        return self._chart(
            across, up, (cells, Highlight(columns[self._best], rows[self._best], _("Best"))), 2, self._scale()
        )

    def scatter(self, x: searches.SearchAxis, y: searches.SearchAxis) -> Chart:
        (across, xs), (up, ys) = self._numbers(x), self._numbers(y)
        best = Points(xs[[self._best]], ys[[self._best]], _("Best"), Role.ERROR, symbol="ring", keys=(self._best,))
        marks = (Points(xs, ys, values=self._scores, keys=self._keys), best)
        return self._chart(across, up, marks, len(self._search.plan.axes), self._scale())

    def _chart(self, x: Axis, y: Axis, marks: tuple[Mark, ...], shown: int, scale: ColorScale | None = None) -> Chart:
        footnote = _("Validation scores, uncorrected.")
        if shown < len(self._search.plan.axes):
            footnote = _("Validation scores, uncorrected: the best over the settings that are not shown.")
        return Chart(_("Search results"), x, y, marks, self._subtitle, footnote, scale)

    def _scale(self) -> ColorScale:
        # The worst tenth would otherwise take up all the colors.
        low, high = np.nanpercentile(self._scores, [10, 100] if self._metric.higher_is_better else [0, 90]).tolist()
        return ColorScale(
            self._axis.label, low, high, reversed=not self._metric.higher_is_better, percent=self._axis.percent
        )

    def _points(self, x: FloatArray, y: FloatArray) -> Points:
        return Points(x, y, _("Tried"), Role.MUTED, keys=self._keys)

    def _guides(self, places: FloatArray) -> list[Mark]:
        best, untuned = [self._best], self._search.untuned
        marks: list[Mark] = [
            Points(places[best], self._scores[best], _("Best"), Role.ERROR, symbol="ring", keys=(self._best,))
        ]
        return (
            [*marks, Reference(y=untuned.score, name=_("Untuned"))]
            if untuned and math.isfinite(untuned.score)
            else marks
        )

    def _winners(self, groups: IntArray, count: int) -> IntArray:
        """The best trial of each group, or -1; of equals, the first."""
        order = np.argsort(-self._merits, kind="stable")[::-1]
        winners = np.full(count, -1)
        winners[groups[order]] = order
        return winners

    def _values(self, axis: searches.SearchAxis) -> list[Value]:
        return [trial.point[axis.parameter] for trial in self._search.trials]

    def _categories(self, axis: searches.SearchAxis) -> tuple[Axis, IntArray]:
        parameter, values = _parameter(self._search, axis), self._values(axis)
        known = list(dict.fromkeys([*axis.values, *values]))
        if parameter.type != "choice":
            known.sort(key=lambda value: -math.inf if value is None else float(value))
        labels = tuple(
            parameter.show(float(f"{value:.3g}")) if isinstance(value, float) else parameter.show(value)
            for value in known
        )
        return Axis(parameter.text, categories=labels), np.array([known.index(value) for value in values])

    def _numbers(self, axis: searches.SearchAxis) -> tuple[Axis, FloatArray]:
        parameter, values = _parameter(self._search, axis), self._values(axis)
        if parameter.type in ("choice", "switch") or None in values:
            scale, codes = self._categories(axis)
            return scale, codes.astype(np.float64)
        places = np.array(values, dtype=np.float64)
        log = axis.log and bool(places.min() > 0 and places.max() > 20 * places.min())
        return Axis(parameter.text, log=log, whole=parameter.type == "integer"), places


SEARCH = Drawing(
    lambda view: search_chart(trained_card(view), view.options),
    options=lambda view: search_options(view.card.search) if view.card and view.card.search else (),
)
