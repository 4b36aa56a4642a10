"""Figures for a paper, for programs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from learnerapp.api.core import Run
from learnerapp.api.inputs import one_of
from learnerapp.common.errors import InputError
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import Settings, Value, complete, find_parameter
from learnerapp.data.io.frames import to_frame
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.plots.specs import editing
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import PaperFigure
from learnerapp.plots.specs.sizes import COLUMNS_MM, SIZE, figure_size, is_wide
from learnerapp.plots.specs.tabulate import chart_table
from learnerapp.session.figures import draw_in_workers, figure_view, paper_figure, pinned
from learnerapp.session.presentation import set_combined, set_edits
from learnerapp.session.session import LiveSession
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study

_save_figure = Lazy("learnerapp.plots.qt.figures:save_figure")
"""Only a worker imports it, so that the caller's process is left without Qt."""

Limits = tuple[float | None, float | None]


class Figure:
    """A plot, or several as panels, from Session.figure() or Session.combine(). It is drawn anew for each use."""

    def __init__(self, spec: FigureSpec, lives: Sequence[LiveSession], run: Run) -> None:
        """The first of the sessions is that of its response."""
        self.spec, self._lives, self._run = spec, lives, run

    @property
    def caption(self) -> str:
        """What the figure shows: its title, its model and rows, and its notes."""
        return self._paper().caption

    def data(self) -> pd.DataFrame:
        """A row for each point, bar or cell of a single plot. Its columns are named as the axes are."""
        return to_frame(chart_table(self._unedited()))

    def edit(
        self,
        *,
        title: str | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
        color_bar_label: str | None = None,
        legend_title: str | None = None,
        names: Mapping[str, str] | None = None,
        series_colors: Mapping[str, str] | None = None,
        x_limits: Limits | None = None,
        y_limits: Limits | None = None,
        font: str | None = None,
        **style: Any,
    ) -> Self:
        """A copy with these edits, over those that were made in the window.

        Parameters
        ----------
        title : drawn above the plot, and the start of the caption
        x_label : the label of the horizontal axis
        y_label : the label of the vertical axis
        color_bar_label : the label of the color bar
        legend_title : the title of the legend
        names : new text by legend entry or category; an empty one leaves the entry out
        series_colors : a color such as "#d55e00" by legend entry
        x_limits : the low and the high end, as the axis shows them; None fits the data
        y_limits : the same for the vertical axis
        font : a font's family, such as "Times New Roman"
        **style : size (in points), colors ("color-blind", "contrast", "classic" or "grayscale"), legend ("auto",
            "above", "beside", "none" or a corner such as "lower-right"), grid, show_title and show_notes
        """
        chart = self._unedited()
        edits: dict[str, Value] = {editing.FONT: str(font)} if font is not None else {}
        labels = editing.labels_of(chart)
        texts = {"title": title, "x": x_label, "y": y_label, "scale": color_bar_label, "legend": legend_title}
        for part, text in texts.items():
            if text is not None:
                edits[editing.edit_key(one_of("label", part, list(labels)), labels[part])] = str(text)
        edits |= {"show_title": True} if title else {}
        for name, text in (names or {}).items():
            edits[editing.edit_key("name", _entry(name, editing.names_of(chart)))] = str(text)
        for name, color in (series_colors or {}).items():
            if not editing.COLOR.fullmatch(str(color)):
                raise InputError("bad-color", "A color is written as #rrggbb, not as “{color}”.", color=str(color))
            edits[editing.edit_key("color", _entry(name, list(editing.series_of(chart))))] = str(color)
        edits |= _limit_edits(chart, "x", x_limits) | _limit_edits(chart, "y", y_limits)
        edits |= {(own := find_parameter(editing.STYLE, id)).id: own.parse(value) for id, value in style.items()}
        edits = {**self.spec.edits, **edits}
        editing.check_limits(chart, edits)
        return type(self)(replace(self.spec, edits=edits), self._lives, self._run)

    def save(
        self,
        path: str | os.PathLike[str],
        width: str | float | None = None,
        height: float | None = None,
        dpi: int = 600,
    ) -> None:
        """Write the figure to a file.

        Parameters
        ----------
        path : a .png, .tif, .svg or .pdf file
        width : "single", "1.5" or "double" for a journal's columns (85, 130 and 170 mm), or a number of millimeters;
            by default one column, or two for panels side by side and for plots with much text
        height : in millimeters; by default the one that suits the plot
        dpi : the resolution of PNG and TIFF files
        """
        chart = self._paper().chart
        width = width or ("double" if is_wide(chart) else "single")
        size: Settings = {"column": width} if str(width) in COLUMNS_MM else {"column": "other", "width": width}
        size = complete(SIZE, {**size, "height": height, "dpi": dpi})
        call = Call(_save_figure, chart, Path(path).absolute(), *figure_size(size))
        self._run(lambda activity: activity.call(Job(call, Urgency.NOW)))

    def keep(self) -> None:
        """Keep its edits in the session, for the window and reports. A combined figure joins the window's own."""
        live, presentation = self._lives[0], self._lives[0].study.presentation
        if self.spec.kind == COMBINED:
            set_combined(self._lives, [*(each for each in presentation.combined if each != self.spec), self.spec])
        else:
            set_edits(live, self.spec.key, {**presentation.edits.get(self.spec.key, {}), **self.spec.edits})

    def _paper(self) -> PaperFigure:
        studies = [live.study for live in self._lives]
        return self._run(
            lambda activity: paper_figure(studies[0], self.spec, None, studies, draw_in_workers(self._lives, activity))
        )

    def _unedited(self) -> Chart:
        if self.spec.kind == COMBINED:
            return self._paper().chart
        kind, view = figure_view(self._lives[0].study, self.spec)
        return editing.with_display_names(
            view.study, self._run(lambda activity: draw_in_workers(self._lives, activity)(kind, view))
        )


def plot_spec(study: Study, plot: str, model: str | None, rows: str, options: Settings) -> FigureSpec:
    """Raises InputError for a plot, a set or an option that there is not."""
    saved = {f"{COMBINED}-{number}": spec for number, spec in enumerate(study.presentation.combined, 1)}
    kinds = {kind.id: kind for kind in CHARTS if kind.needs == "table" or study.task in kind.tasks}
    if (plot := one_of("plot", plot, [*kinds, *saved])) in saved:
        return saved[plot]
    if rows != VALIDATION and not kinds[plot].for_test:
        raise InputError("plot-not-for-test", "The plot “{name}” is not drawn for test sets.", name=plot)
    card = study.card(str(model)) if model is not None else study.best() if study.trained else None
    spec = pinned(study, kinds[plot], card, str(rows), options)
    kind, view = figure_view(study, spec)
    parameters = kind.drawing.options(view)
    return replace(
        spec, options={(own := find_parameter(parameters, id)).id: own.parse(v) for id, v in options.items()}
    )


def _entry(name: str, entries: list[str]) -> str:
    """A model's entry starts with its number, and either that or the rest will do."""
    found = [entry for entry in entries if name in entry.partition(" ")[::2] and entry[:1].isdigit()]
    return found[0] if name not in entries and len(found) == 1 else one_of("name", str(name), entries)


def _limit_edits(chart: Chart, axis: str, limits: Limits | None) -> dict[str, Value]:
    edits: dict[str, Value] = {}
    for end, value in zip(("low", "high"), limits or (), strict=False):
        parameter = find_parameter(editing.limit_parameters(chart), f"{axis}_{end}")
        edits.update([editing.limit_edit(chart, parameter.id, parameter.parse(value))])
    return edits
