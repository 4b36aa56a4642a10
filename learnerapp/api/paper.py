"""A Session's methods that explain models and put them on paper."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnerapp.api.core import SessionCore
from learnerapp.api.inputs import (
    one_of,
    whole_number,
)
from learnerapp.common.display_names import DisplayName
from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.jobs.job import Call, Job
from learnerapp.session.presentation import rename_model, set_display_names
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.sets import VALIDATION

# The plots and the explanations are slow to import, and most programs and commands need neither.
if TYPE_CHECKING:
    from learnerapp.api.explanations import Explanation
    from learnerapp.api.figures import Figure

# A worker draws the figures, so that the caller's process never loads Qt.
_write_report = Lazy("learnerapp.export.reports.writing:write_report")


class PaperMethods(SessionCore):
    def explain(self, model: str | None = None) -> "Explanation":
        """A model's coefficients and their tests, fit statistics, VIF, VIP, Shapley values and LIME, as data frames.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        from learnerapp.api.explanations import Explanation

        return Explanation(self.live, self._card(model), self._run)

    def figure(self, plot: str, model: str | None = None, rows: str = VALIDATION, **options: Any) -> "Figure":
        """A plot as a figure for a paper, to edit and to save.

        Parameters
        ----------
        plot : the id of a plot, such as "roc" or "residuals"; "combined-1" is the session's first combined figure
        model : the number of a model; by default the best
        rows : "validation", "test" or the name of a test table
        **options : the plot's options
        """
        from learnerapp.api.figures import plot_spec

        return self._figure(plot_spec(self.study, plot, model, rows, options))

    def combine(self, figures: Iterable["Figure"], columns: int = 2) -> "Figure":
        """One figure of several, as panels a, b, c.

        Parameters
        ----------
        figures : from figure(), of any of the session's responses
        columns : how many panels stand side by side
        """
        panels = tuple(panel for figure in figures for panel in figure.spec.panels or [figure.spec])
        return self._figure(FigureSpec(COMBINED, panels=panels, columns=whole_number("columns", columns, 1, 4)))

    def rename(self, model: str, name: str) -> None:
        """Name a model in tables, legends and reports.

        Parameters
        ----------
        model : the number of a model
        name : its name; an empty one brings the usual name back
        """
        rename_model(self.live, self._card(model), str(name))

    def set_display_name(self, column: object, name: str | None = None, unit: str | None = None) -> None:
        """Set what plots and reports call a column. Data and results keep its own name, and no value is converted.

        Parameters
        ----------
        column : the column's own name
        name : the name to show; by default its own
        unit : the unit to show; by default its own
        """
        study = self.lives[0].study
        own = study.table.column(one_of("column", column, study.table.names))
        shown = DisplayName(str(name or own.name), own.unit if unit is None else str(unit))
        set_display_names(self._everyone, {**study.presentation.names, own.name: shown})

    def report(self, path: str | os.PathLike[str], model: str | None = None) -> None:
        """Write the report that the window would: Methods, tables and figures.

        Parameters
        ----------
        path : the .docx, .pdf or .html file to write
        model : the number of a model; by default the best
        """
        chosen = [(part.study, None if model is None else str(model)) for part in self._parts(model)]
        job = Job(Call(_write_report, chosen, Path(path).absolute(), others=[live.study for live in self._everyone]))
        self._run(lambda activity: activity.call(job), _("Report"))

    def _figure(self, spec: FigureSpec) -> "Figure":
        from learnerapp.api.figures import Figure

        return Figure(spec, [*dict.fromkeys([self.lives[0], *self._everyone])], self._run)
