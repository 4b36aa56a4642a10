"""One column's values: a histogram, or the number of rows in each category."""

import math
from collections.abc import Iterator

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, complete, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.table import Column, Kind
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.exploring import column_of
from learnerapp.plots.specs.marks import Axis, Bars, Chart
from learnerapp.plots.specs.sources import gap_note, sentences

_MOST_BINS = 60
_MOST_CATEGORIES = 40
_MOST_STACKED = 10


def column_chart(column: Column, by: Column | None = None) -> Chart:
    """Stacked by the categories of `by`, such as the classes, if they are few enough to tell apart."""
    if np.isnan(column.values).all():
        raise InputError("chart-empty-column", "The column “{name}” has no values.", name=column.name)
    if by is column or (by and not 1 < len(by.levels) <= _MOST_STACKED):
        by = None
    legend, rows, note = by.label if by else "", Axis(_("Count"), whole=True), gap_note(column.values)
    if column.kind is not Kind.CATEGORY:
        axis = Axis(column.label, dates=column.kind is Kind.DATE, whole=_is_whole(column.values))
        title = _("Distribution of {name}").format(name=displayed(column.name).name)
        return Chart(title, axis, rows, histogram_bars(column.values, axis, by), footnote=note, legend_title=legend)

    codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
    counts = np.bincount(codes[codes >= 0], minlength=len(column.levels))
    shown = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
    places = np.arange(len(shown), dtype=np.float64)
    if by:
        stacks = _stacks(codes, len(counts), by)
        bars = [Bars(places, own[shown], name, i, True, base=base[shown]) for i, (name, own, base) in enumerate(stacks)]
    else:
        captions = tuple(f"{count} ({count / counts.sum():.1%})" for count in counts[shown])
        bars = [Bars(places, counts[shown].astype(np.float64), horizontal=True, captions=captions)]
    if len(shown) < len(counts):
        text = _("The {shown} commonest of {count} categories.")
        note = sentences(text.format(shown=len(shown), count=len(counts)), note)
    axis = Axis(column.label, reversed=True, categories=tuple(column.levels[code] for code in shown))
    title = _("Rows by {name}").format(name=displayed(column.name).name)
    return Chart(title, rows, axis, tuple(bars), footnote=note, legend_title=legend)


def histogram_bars(values: FloatArray, axis: Axis, by: Column | None = None) -> tuple[Bars, ...]:
    """Of the values that are not gaps, of which there is at least one."""
    known = ~np.isnan(values)
    start, width = _binning(values[known])
    bins = np.where(known, np.floor((values - start) / width + 1e-9), -1).astype(np.int64)
    edges = start + width * np.arange(bins.max() + 2)
    text = _("From {low} to {high}")
    labels = tuple(text.format(low=axis.show(low), high=axis.show(low + width)) for low in edges[:-1])
    return tuple(
        Bars(edges[:-1] + width / 2, counts, name, color, base=base, width=width, labels=labels)
        for color, (name, counts, base) in enumerate(_stacks(bins, len(labels), by))
    )


def _is_whole(values: FloatArray) -> bool:
    return not np.any(values % 1 > 0)


def _binning(values: FloatArray) -> tuple[float, float]:
    """The first edge and a round width. Whole numbers stand inside bins, never on their edges."""
    low, high = float(values.min()), float(values.max())
    least = (high - low) / min(_MOST_BINS, 2.5 * len(values) ** (1 / 3) + 4) or abs(low) / 10 or 1.0
    power = 10.0 ** math.floor(math.log10(least))
    width = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.8 * least)
    if _is_whole(values):
        width = max(width, 1.0)
        return math.floor(low / width) * width - 0.5, width
    return min(low, math.floor(low / width + 1e-9) * width), width


def _stacks(bins: IntArray, count: int, by: Column | None) -> Iterator[tuple[str, FloatArray, FloatArray]]:
    """Each layer's name, its rows in each bin, and those of the layers below. Gaps are in bin -1."""
    layers: list[tuple[str, BoolArray]] = [("", bins >= 0)]
    if by:
        layers = [(name, by.values == code) for code, name in enumerate(by.levels)]
        if (unknown := np.isnan(by.values) & (bins >= 0)).any():
            layers.append((_("(missing)"), unknown))
    base = np.zeros(count)
    for name, members in layers:
        counts = np.bincount(bins[members & (bins >= 0)], minlength=count).astype(np.float64)
        yield name, counts, base
        base = base + counts


def _options(view: View) -> tuple[Parameter, ...]:
    names = view.study.table.names
    default = view.study.setup.response or names[0]
    return (
        Parameter("column", N_("Column"), N_("The column to plot."), "choice", default, choices=literal_choices(names)),
    )


def _build(view: View) -> Chart:
    study = view.study
    column = study.table.column(str(complete(_options(view), view.options)["column"]))
    if study.problem_or_none is None or study.task is not Task.CLASSIFICATION:
        return column_chart(column)
    response = column_of(study, study.dataset.response.name)
    return column_chart(response if column.name == response.name else column, response)


DISTRIBUTION = Drawing(_build, options=_options)
