"""A chart in the window, with the ways to edit it and to take it out."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.figure import FigureDialog, copy_caption, copy_figure
from learnerapp.gui.dialogs.figure_editor import FigureEditor
from learnerapp.gui.dialogs.names import ask_display_names
from learnerapp.gui.exporting import save_table
from learnerapp.gui.icons import icon
from learnerapp.gui.reporting import REPORT_ICON, add_to_report
from learnerapp.gui.widgets.parts import button
from learnerapp.gui.widgets.side_column import OutputButtons
from learnerapp.plots.qt.view import ChartView
from learnerapp.plots.specs.editing import as_edited, with_display_names
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import PaperFigure, for_paper
from learnerapp.plots.specs.tabulate import chart_table
from learnerapp.session.presentation import set_edits
from learnerapp.study.figures import EVERY_FIGURE, FigureSpec
from learnerapp.study.report_items import ReportItem


class FigureView(ChartView):
    """It follows the theme and the user's edits. Its context menu has all its commands, and buttons() the main ones."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self.spec = FigureSpec("")
        """Names the figure on show."""
        self._built: Chart | None = None
        self._printed: Chart | None = None
        self._presentation = self._session.study.presentation
        self._commands = (
            (_("Edit Figure…"), "mdi6.pencil-outline", self.edit),
            (_("Copy Figure"), "mdi6.content-copy", self.copy),
            (_("Save Figure…"), "mdi6.image-outline", self.save),
            (_("Save Its Data…"), "mdi6.table-arrow-right", self.save_data),
            (_("Add to Report"), REPORT_ICON, self.add_to_report),
            (_("Add to Combined Figure"), "mdi6.view-dashboard-outline", self.combine),
        )
        in_menu_only = (
            (_("Copy Caption"), "mdi6.text-short", lambda: self._built and copy_caption(context, self.paper())),
            (_("Display Names…"), "mdi6.label-outline", lambda: ask_display_names(context)),
        )
        for text, icon_name, command in (*self._commands, *in_menu_only):
            action = QAction(icon(icon_name), text, self)
            action.triggered.connect(lambda _checked=False, command=command: command())
            if command == self.copy:
                action.setShortcut(QKeySequence.StandardKey.Copy)
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.addAction(action)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.label_chosen.connect(self.edit)
        context.theme_changed.connect(self._follow_theme)
        context.changed.connect(self._follow_edits)
        self._follow_theme()

    def show_figure(self, chart: Chart, spec: FigureSpec, printed: Chart | None = None) -> None:
        """`chart` is as its plot built it. `printed` stands in for it on paper, if it shows a state of the window."""
        study = self._session.study
        self.spec = replace(spec, response=str(study.setup.response) if study.setup.responses else "")
        self._built, self._printed, self._presentation = chart, printed or chart, study.presentation
        self.set_chart(as_edited(study, chart, spec))

    def buttons(self, *more: QPushButton) -> OutputButtons:
        return OutputButtons(*(button(text, command, name, "flat") for text, name, command in self._commands), *more)

    def paper(self) -> PaperFigure:
        assert self._printed is not None
        return for_paper(self._session.study, self._printed, self.spec)

    def edit(self, part: str = "", text: str = "") -> None:
        if self._printed is None:
            return
        study, chart, spec = self._session.study, self._printed, self.spec
        every = study.presentation.edits

        def printed(edits: Settings) -> PaperFigure:
            presentation = replace(study.presentation, edits={**every, spec.key: edits})
            return for_paper(replace(study, presentation=presentation), chart, spec)

        edits, keep = (
            (every.get(EVERY_FIGURE, {}), every.get(spec.key, {})),
            partial(set_edits, self._session, spec.key),
        )
        editor = FigureEditor(self._context, with_display_names(study, chart), *edits, printed, keep)
        self._context.show(editor)
        editor.go_to(part, text)

    def copy(self) -> None:
        if self._built:
            copy_figure(self._context, self.paper())

    def save(self) -> None:
        if self._built:
            self._context.show(FigureDialog(self._context, self.paper()))

    def save_data(self) -> None:
        if self._built:
            save_table(self._context, chart_table(self._built), self._built.title)

    def add_to_report(self) -> None:
        if self._built:
            add_to_report(self._context, ReportItem(figure=self.spec))

    def combine(self) -> None:
        if self._built:
            self._context.open_panel("combined", self.spec)

    def _follow_edits(self) -> None:
        if self._built and self._presentation is not self._session.study.presentation:
            self.show_figure(self._built, self.spec, self._printed)

    def _follow_theme(self) -> None:
        self.set_theme(self._context.theme)
