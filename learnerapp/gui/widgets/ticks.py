"""Choosing among many columns: a table with a tick in each row, a filter, and ticking in bulk."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from learnerapp.common.i18n import _
from learnerapp.data.table import Table
from learnerapp.gui.widgets.parts import Item, button, check_state, column, row, search_field, tip
from learnerapp.gui.widgets.tables import Index, Role, TableModel, TableView


class Ticks(TableModel):
    """A table whose first column has a tick box in each row, and whose rows can be filtered by that column."""

    ticks_changed = Signal(list, bool)
    """The names that the user has ticked, or unticked."""

    def __init__(self) -> None:
        super().__init__(digits=4)
        self.ticked: set[str] = set()
        self.locked: set[str] = set()
        self._anchor = 0

    def name(self, row: int) -> str:
        assert self.table is not None
        return self.table.columns[0].text(self.table_row(row))

    def show_matching(self, table: Table, text: str) -> None:
        names = table.columns[0]
        matches = [text.strip().casefold() in level.casefold() for level in names.levels]
        self.set_table(table, np.flatnonzero(np.array(matches)[names.codes]))

    def set_ticked(self, names: Iterable[str]) -> None:
        self.ticked = set(names)
        if self.rowCount():
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 0))

    def tick(self, names: Iterable[str], on: bool) -> None:
        free = [name for name in names if name not in self.locked]
        self.set_ticked(self.ticked.union(free) if on else self.ticked.difference(free))
        self.ticks_changed.emit(free, on)

    def flags(self, index: Index) -> Qt.ItemFlag:
        free = index.isValid() and index.column() == 0 and self.name(index.row()) not in self.locked
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable if free else super().flags(index)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.CheckStateRole and index.column() == 0:
            return check_state(self.name(index.row()) in self.ticked)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.tick_row(index.row(), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True

    def tick_row(self, row: int, on: bool) -> None:
        """With Shift, also those between it and the one before."""
        shifted = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        first, last = sorted((min(self._anchor, self.rowCount() - 1) if shifted else row, row))
        self._anchor = row
        self.tick(map(self.name, range(first, last + 1)), on)


class TickList(QWidget):
    def __init__(self, name: str, *tools: Item) -> None:
        super().__init__()
        self.model = Ticks()
        self.view = TableView(name, self.model, squeezes=True)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.filter = search_field(
            _("Filter by name"), lambda text: self.set_table(self.model.table) if self.model.table else None
        )
        self.tick = button(_("Tick"), lambda: self.model.tick(self.chosen(), True))
        self.untick = button(_("Untick"), lambda: self.model.tick(self.chosen(), False))
        for each in (self.tick, self.untick):
            each.setToolTip(tip(_("The selected rows, or all that are listed if none is selected.")))
        self.setLayout(column(row(self.filter, self.tick, self.untick, *tools, gap=4), self.view, gap=4))

    def set_table(self, table: Table) -> None:
        scrolled = self.view.verticalScrollBar().value()
        self.model.show_matching(table, self.filter.text())
        self.view.verticalScrollBar().setValue(scrolled)

    def chosen(self) -> list[str]:
        """The names in the selected rows, or in all."""
        return [self.model.name(row) for row in self.view.selected_rows() or range(self.model.rowCount())]
