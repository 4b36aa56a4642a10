"""A table with its caption and its note, and the buttons that copy and save it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from learnerapp.common.i18n import _
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, holder, label
from learnerapp.gui.widgets.side_column import OutputButtons
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView, copy_button


class TitledTable(Stage):
    def __init__(self, context: Context, name: str, *more: QPushButton) -> None:
        model, title, note = TableModel(digits=6), ElidedLabel("section"), label(role="muted", wrap=True)
        view = TableView(name, model)
        super().__init__(holder(column(title, view, note, margin=MARGIN, grow=view)))
        self.model, self.view, self.title, self.note = model, view, title, note
        self._context, self._name = context, name
        self.table: Table | None = None
        view.verticalHeader().hide()
        self.copy_button = copy_button(self.view, context.notify, "flat")
        self.save_button = button(_("Save…"), self._save, "mdi6.table-arrow-right", "flat")
        self.buttons = OutputButtons(self.copy_button, self.save_button, *more)
        """For the panel to place."""
        self.currentChanged.connect(lambda: self.buttons.setEnabled(self.ready))
        self.buttons.setEnabled(False)

    def show_table(self, table: Table, title: str, note: str, leading: Sequence[str] = ()) -> None:
        """The `leading` columns are shown first, where they are in view. They are saved in their own place."""
        self.table, others = table, (each for each in table.columns if each.name not in leading)
        self.model.set_table(replace(table, columns=(*map(table.column, leading), *others)))
        self.title.setText(title)
        self.note.setText(note)
        self.show_content()

    def _save(self) -> None:
        if self.table:
            save_table(self._context, self.table, file_stem(self._context, self._name))
