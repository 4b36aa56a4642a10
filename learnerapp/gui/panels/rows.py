"""The rows behind a point or a cell that was clicked."""

from functools import partial

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.types import IntArray
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.steps.menus import exclude_rows
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import STRETCH, ElidedLabel, button, column, holder, row, tip
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.plots.specs.marks import Pick
from learnerapp.study.rows import place_of, rows_table
from learnerapp.study.study import Card


class RowsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._test_file = ""
        self._rows = np.zeros(0, np.int64)
        self.model = TableModel(digits=6)
        self.view = TableView(_("Rows"), self.model)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.doubleClicked.connect(self._explain)
        self._title = ElidedLabel("section")
        self.explain_button = button(_("Explain This Row"), self._explain, "mdi6.magnify-scan")
        self.exclude_button = button(_("Exclude Selected"), partial(self._exclude, False), Exclude.icon)
        self.exclude_all_button = button(_("Exclude All"), partial(self._exclude, True), Exclude.icon)
        for each in (self.exclude_button, self.exclude_all_button):
            each.setToolTip(tip(_("Leave these rows out of the table, as a step that can be undone.")))
        self.view.selectionModel().selectionChanged.connect(self.refresh)
        saving = button(_("Save…"), self._save, "mdi6.table-arrow-right")
        tools = row(self.exclude_button, self.exclude_all_button, self.explain_button, STRETCH, saving)
        self.stage = Stage(holder(column(self._title, tools, self.view, margin=MARGIN)))
        self.stage.show_message(
            _("Click a point in a plot, or a cell of the confusion matrix, to see its rows. Hold Ctrl to pick several.")
        )
        self._finding = self.background(self._show, self.stage.show_error)
        self.setLayout(column(self.stage))

    def receive(self, argument: tuple[Pick, Card | None, str]) -> None:
        """What was picked, the card that the plot showed, and the rows' test file if they are from one."""
        pick, card, test_file = argument
        study, self._test_file = self.session.study, test_file
        self._title.setText("   ·   ".join(pick.description.splitlines()))
        self._finding.request(
            pick, lambda activity: (rows_table(study, card, pick.rows, test_file), np.unique(pick.rows))
        )
        self.refresh()

    def refresh(self) -> None:
        self.model.show_names(self.session.study.presentation.names)
        self.explain_button.setVisible(bool(self.card and self.card.result))
        self.exclude_button.setVisible(not self._test_file)
        self.exclude_all_button.setVisible(not self._test_file and len(self._rows) > 1)
        self.exclude_button.setEnabled(self._finding.answered and self.view.selectionModel().hasSelection())
        self.exclude_all_button.setEnabled(self._finding.answered)

    def _exclude(self, every: bool) -> None:
        study, rows = self.session.study, self._rows if every else self._rows[self.view.selected_places()]
        exclude_rows(session_steps(self.context), study.table, rows, study.steps)

    def _show(self, found: tuple[Table, IntArray]) -> None:
        table, self._rows = found
        self.model.set_table(table)
        self.view.selectRow(0)
        self.stage.show_content()

    def _explain(self) -> None:
        if self.model.table and self.card and self.card.result:
            number = self.model.table.columns[0].values[max(0, self.view.currentIndex().row())]
            place = int(number) - 1 if self._test_file else place_of(self.session.study.table, int(number))
            self.context.open_panel("one-row", (place, self._test_file))

    def _save(self) -> None:
        if self.model.table:
            save_table(self.context, self.model.table, file_stem(self.context, _("Rows")))
