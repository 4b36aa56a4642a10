"""The session's table, and a summary and histogram of each column."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from learnerapp.common.i18n import _
from learnerapp.data.overview import overview, role_labels
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, row, tip
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import Index, TableModel, TableView
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.distribution import DISTRIBUTION
from learnerapp.plots.specs.marks import Chart
from learnerapp.session.summaries import summaries


class DataPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        table = context.study.table
        self._column = context.study.setup.response or table.names[0]
        self.cells, self.summary = TableModel(), TableModel(digits=4)
        self.view = TableView(_("Table"), self.cells)
        self.view.selectionModel().currentColumnChanged.connect(lambda index: self._plot(index.column()))
        self.view.doubleClicked.connect(self._explain)
        self.columns = TableView(_("Columns"), self.summary)
        self.columns.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.columns.selectionModel().currentRowChanged.connect(lambda index: self._plot(index.row()))
        self.figure = FigureView(context)
        self.figure.setMinimumHeight(140)
        self.stage = Stage(self.figure)
        self._summarizing = self.background(self.summary.set_table, context.report)
        self._drawing = self.background(self._show, lambda error: self.stage.show_message(str(error)))
        below, both = QSplitter(handleWidth=8), QSplitter(Qt.Orientation.Vertical, handleWidth=8)
        for splitter, parts in ((below, (self.columns, self.stage)), (both, (self.view, below))):
            splitter.setProperty("role", "plain")
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes([1000, 1000])
        size = ElidedLabel("muted")
        size.setText(_("Rows: {rows}; columns: {columns}").format(rows=f"{len(table):,}", columns=len(table.columns)))
        self.save_button = button(_("Save Clean Table…"), self._save, "mdi6.table-arrow-right")
        self.save_button.setToolTip(tip(_("The table in standard form: one header row, plain numbers, empty gaps.")))
        self.setLayout(column(row(size, self.save_button, grow=size), both, margin=MARGIN, grow=both))

    def refresh(self) -> None:
        study, name = self.session.study, self._column
        table = study.table
        if self.cells.table is not table:
            self.cells.set_table(table)
        self._summarizing.request(
            study.setup,
            lambda activity: overview(summaries(activity, table), role_labels(table, study.setup), with_averages=True),
        )
        self._drawing.request(
            (name, study.problem_or_none), lambda activity: DISTRIBUTION.build(View(study, options={"column": name}))
        )

    def _plot(self, column: int) -> None:
        if column >= 0:
            self._column = self.session.study.table.names[column]
            self.refresh()

    def _show(self, chart: Chart) -> None:
        self.figure.set_chart(chart)
        self.stage.show_content()

    def _explain(self, index: Index) -> None:
        if self.card and self.card.result:
            self.context.open_panel("one-row", (index.row(), False))

    def _save(self) -> None:
        save_table(self.context, self.session.study.table, file_stem(self.context, _("clean")), clean=True)
