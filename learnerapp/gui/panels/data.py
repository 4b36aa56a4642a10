"""The session's table with its steps, and a summary and histogram of each column."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from learnerapp.common.i18n import _
from learnerapp.common.types import IntArray
from learnerapp.data.browsing import rows_in_view
from learnerapp.data.overview import overview, role_labels
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import offer_report
from learnerapp.gui.steps.menus import offer_for_columns
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.steps.sheet import Sheet
from learnerapp.gui.steps.step_list import StepPanel, add_step
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.parts import ElidedLabel, column, holder, new_menu, offer, row, search_field, splitter, tip
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import Index, TableModel, TableView
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import find_chart
from learnerapp.plots.specs.marks import Chart
from learnerapp.session.drawing import built
from learnerapp.session.summaries import summaries
from learnerapp.study.figures import FigureSpec

_PLOT = find_chart("distribution")


class DataPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        study, self._host = self.session.study, session_steps(context)
        self._table = study.table
        self._column = study.setup.response or study.table.names[0]
        self._sort, self._descending = "", False
        self._place: Any = None
        """Where to go once the rows are on show."""
        self.view: Sheet = Sheet(
            _("Table"), self._host, self._offer_sorting, lambda menu: self._offer_report(menu, self.view)
        )
        self.cells, self.summary = self.view.cells, TableModel(digits=4)
        self.view.selectionModel().currentColumnChanged.connect(lambda index: self._plot(index.column()))
        self.view.doubleClicked.connect(self._explain)
        self.columns = TableView(_("Columns"), self.summary, squeezes=True)
        self.columns.verticalHeader().hide()
        self.columns.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.columns.selectionModel().currentRowChanged.connect(lambda index: self._plot(index.row()))
        self.columns.clicked.connect(lambda index: self.view.show_column(index.row()))
        self.columns.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.columns.customContextMenuRequested.connect(self._show_menu)
        self.figure = FigureView(context)
        self.stage = Stage(self.figure)
        self.stage.setFixedHeight(190)
        self._arranging = self.background(self._show_rows, context.report)
        self._summarizing = self.background(self.summary.set_table, context.report)
        self._drawing = self.background(self._show, self.stage.show_error)
        self._both = splitter(Qt.Orientation.Vertical, self.view, self.columns)
        self._both.setChildrenCollapsible(True)
        self._both.setSizes([1500, 1000])
        self.search = search_field(_("Find in the table"), lambda text: self._arrange())
        self.search.setMaximumWidth(260)
        self.search.setToolTip(tip(_("Shows the rows that hold a text or a number. Models still learn from all rows.")))
        self.size_label = ElidedLabel("muted")
        empty = _("Right-click a heading, a cell or some rows to change the table. Your file is never changed.")
        self.steps = StepPanel(self._host, _("Steps"), empty=empty)
        top = row(self.search, self.size_label, grow=self.size_label)
        main = holder(column(top, self._both, margin=MARGIN, grow=self._both))
        self.setLayout(with_side(main, self.steps, self.stage, width=280))
        self.setFocusProxy(self.view)

    def receive(self, argument: str) -> None:
        """The id of a step to add, on the selected columns."""
        add_step(self._host, argument, self.view.chosen_columns())

    def refresh(self) -> None:
        study, name, table = self.session.study, self._column, self._table
        names = study.presentation.names
        self.cells.show_names(names)
        self.summary.show_names(names, in_cells=True)
        self.steps.refresh()
        self._arrange()
        self._summarizing.request(
            study.setup,
            lambda activity: overview(summaries(activity, table), role_labels(table, study.setup), with_averages=True),
        )
        view = View(study, options={"column": name})
        self._drawing.request((name, study.problem_or_none, names), lambda activity: built(_PLOT, view))

    def state(self) -> dict[str, Any]:
        sizes = self._both.sizes()
        return {
            "column": self._column,
            "sort": self._sort,
            "descending": self._descending,
            "search": self.search.text(),
            "share": sizes[0] / sum(sizes) if self.cells.table and all(sizes) else None,
            "place": self._place or self.view.place(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        names, share = self._table.names, state.get("share")
        self._column = state["column"] if state.get("column") in names else self._column
        self._sort = state["sort"] if state.get("sort") in names else ""
        self._descending, self._place = bool(state.get("descending")), state.get("place")
        if isinstance(share, float) and 0 < share < 1:
            self._both.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
        self.search.setText(str(state.get("search", "")))

    def _arrange(self) -> None:
        order = self.search.text(), self._sort, self._descending
        self._arranging.request(order, lambda activity: rows_in_view(self._table, *order))

    def _show_rows(self, rows: IntArray) -> None:
        table, text, place = self._table, self.search.text().strip().casefold(), self._place or self.view.place()
        # A text that no cell holds may be the name of a column.
        named = [at for at, name in enumerate(table.names) if text in name.casefold()] if not len(rows) else []
        self.cells.set_roles(table, self.session.study.setup)
        self.cells.marks = {self._sort: " ▼" if self._descending else " ▲"}
        self.cells.set_table(table, None if named else rows)
        self.view.go_to(place if self._place else {**place, "top": 0})
        self._place = None
        if named:
            self.view.selectColumn(named[0])
        size = _("Rows: {rows}; columns: {columns}").format(rows=f"{len(table):,}", columns=len(table.columns))
        found = _("Rows found: {count} of {total}").format(count=f"{len(rows):,}", total=f"{len(table):,}")
        self.size_label.setText(found if text and not named else size)

    def _offer_sorting(self, menu: QMenu, name: str) -> None:
        offer(menu, _("Sort Ascending"), "mdi6.sort-ascending", partial(self._sort_by, name, False))
        offer(menu, _("Sort Descending"), "mdi6.sort-descending", partial(self._sort_by, name, True))
        if self._sort:
            offer(menu, _("Original Order"), "mdi6.sort-variant-remove", partial(self._sort_by, "", False))
        menu.addSeparator()

    def _offer_report(self, menu: QMenu, view: TableView) -> None:
        offer_report(menu, self.context, lambda: self.report_item(view))

    def _sort_by(self, name: str, descending: bool) -> None:
        self._sort, self._descending = name, descending
        self._arrange()

    def _show_menu(self, point: QPoint) -> None:
        if names := [self._table.columns[place].name for place in self.columns.selected_rows()]:
            menu = new_menu(self)
            offer_for_columns(menu, self._host, self._table, names)
            menu.addSeparator()
            self._offer_report(menu, self.columns)
            menu.popup(self.columns.viewport().mapToGlobal(point))

    def _plot(self, column: int) -> None:
        if column >= 0:
            self._column = self._table.columns[column].name
            self.refresh()

    def _show(self, chart: Chart) -> None:
        self.figure.show_figure(chart, FigureSpec(_PLOT.id, options={"column": self._column}))
        self.stage.show_content()

    def _explain(self, index: Index) -> None:
        if self.card and self.card.result:
            self.context.open_panel("one-row", (self.cells.table_row(index.row()), ""))
