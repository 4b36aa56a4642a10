"""The rows behind a point or a cell that was clicked."""

from learnerapp.common.i18n import _
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, holder, row
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.plots.specs.marks import Pick
from learnerapp.study.rows import place_of, rows_table
from learnerapp.study.study import Card


class RowsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._of_test_file = False
        self.model = TableModel(digits=6)
        self.view = TableView(_("Rows"), self.model)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.doubleClicked.connect(self._explain)
        self._title = ElidedLabel("section")
        self.explain_button = button(_("Explain This Row"), self._explain, "mdi6.magnify-scan")
        tools = row(
            self._title, self.explain_button, button(_("Save…"), self._save, "mdi6.table-arrow-right"), grow=self._title
        )
        self.stage = Stage(holder(column(tools, self.view, margin=MARGIN)))
        self.stage.show_message(_("Click a point in a plot, or a cell of the confusion matrix, to see its rows."))
        self._finding = self.background(self._show, lambda error: self.stage.show_message(str(error)))
        self.setLayout(column(self.stage))

    def receive(self, argument: tuple[Pick, Card | None, bool]) -> None:
        """What was picked, the card that the plot showed, and whether the rows are a test file's."""
        pick, card, of_test_file = argument
        study, self._of_test_file = self.session.study, of_test_file
        self._title.setText("   ·   ".join(pick.description.splitlines()))
        self._finding.request(pick, lambda activity: rows_table(study, card, pick.rows, of_test_file))

    def refresh(self) -> None:
        self.explain_button.setVisible(bool(self.card and self.card.result))

    def _show(self, table: Table) -> None:
        self.model.set_table(table)
        self.view.selectRow(0)
        self.stage.show_content()

    def _explain(self) -> None:
        if self.model.table and self.card and self.card.result:
            number = self.model.table.columns[0].values[max(0, self.view.currentIndex().row())]
            place = int(number) - 1 if self._of_test_file else place_of(self.session.study.table, int(number))
            self.context.open_panel("one-row", (place, self._of_test_file))

    def _save(self) -> None:
        if self.model.table:
            save_table(self.context, self.model.table, file_stem(self.context, _("Rows")))
