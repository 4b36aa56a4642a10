"""A table as a spreadsheet shows it: with roles in its headings, menus, and a place that can be found again."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from learnerapp.common.display_names import displaying
from learnerapp.common.i18n import _
from learnerapp.data.overview import role_labels
from learnerapp.data.problem import Setup
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.icons import icon
from learnerapp.gui.steps.hosts import StepHost
from learnerapp.gui.steps.menus import offer_for_cell, offer_for_columns, offer_for_rows
from learnerapp.gui.widgets.parts import new_menu, offer, tip
from learnerapp.gui.widgets.tables import Role, TableModel, TableView

_MOST_RANGES = 20


class RolesModel(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Mapping[str, str] = {}
        """By column, what follows its role."""
        self._roles: Mapping[str, str] = {}
        self._responses: set[str] = set()
        self._target = icon("mdi6.target")

    def set_roles(self, table: Table, setup: Setup) -> None:
        self._roles, self._responses = role_labels(table, setup), set(setup.targets)
        if self.columnCount():
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or self.table is None or section >= self.columnCount():
            return super().headerData(section, orientation, role)
        column = self.table.columns[section]
        if role == Role.DisplayRole:
            with displaying(self.names):
                return f"{column.label}\n{self._roles.get(column.name, '')}{self.marks.get(column.name, '')}".rstrip()
        if role == Role.ToolTipRole:
            return tip(column.label, _(KIND_LABELS[column.kind]), _("Right-click to change it."))
        return self._target if role == Role.DecorationRole and column.name in self._responses else None


class Sheet(TableView):
    def __init__(
        self,
        name: str,
        host: StepHost,
        more: Callable[[QMenu, str], object] = lambda menu, name: None,
        for_cells: Callable[[QMenu], object] = lambda menu: None,
    ) -> None:
        """`more` adds to the menu of a column, and `for_cells` to that of the selected cells."""
        self.cells = RolesModel()
        super().__init__(name, self.cells)
        self._host, self._more, self._for_cells = host, more, for_cells
        self.horizontalHeader().setDefaultSectionSize(110)
        menus: dict[QWidget, Callable[[QPoint], None]] = {
            self: self._cell_menu,
            self.horizontalHeader(): self._column_menu,
            self.verticalHeader(): self._row_menu,
        }
        for widget, show in menus.items():
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show)

    def chosen_columns(self) -> list[str]:
        """Those with a selected cell, unless whole rows are selected."""
        table, places = self.cells.table, self.selected_columns()
        return [] if table is None or len(places) == len(table.columns) else [table.columns[at].name for at in places]

    def show_column(self, place: int) -> None:
        start = self.horizontalHeader().sectionPosition(place)
        if not 0 <= start - self.horizontalOffset() <= self.viewport().width() - self.columnWidth(place):
            self.horizontalScrollBar().setValue(start)

    def place(self) -> dict[str, Any]:
        """The scroll position and the selection, by row numbers and names, as JSON values."""
        table, last = self.cells.table, self.cells.rowCount() - 1
        if table is None:
            return {}
        ranges = []
        for part in self.selection()[:_MOST_RANGES]:
            rows, columns = (part.top(), part.bottom()), (part.left(), part.right())
            numbers = None if rows == (0, last) else [table.row_number(self.cells.table_row(row)) for row in rows]
            names = None if columns == (0, len(table.columns) - 1) else [table.columns[at].name for at in columns]
            ranges.append([numbers, names])
        return {"top": self.verticalScrollBar().value(), "left": self.horizontalScrollBar().value(), "ranges": ranges}

    def go_to(self, place: Mapping[str, Any]) -> None:
        """As far as those rows and columns are still there. `place` may come from a file, and hold anything."""
        table, model, selection = self.cells.table, self.cells, QItemSelection()
        assert table is not None
        numbers = table.row_numbers() if model.rows is None else table.row_numbers()[model.rows]
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            for rows, names in place["ranges"][:_MOST_RANGES]:
                with suppress(ValueError, IndexError):
                    ends = [int(np.flatnonzero(numbers == int(row))[0]) for row in rows or ()] or (0, len(numbers) - 1)
                    sides = [table.names.index(name) for name in names or ()] or (0, len(table.columns) - 1)
                    selection.select(model.index(min(ends), min(sides)), model.index(max(ends), max(sides)))
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.updateGeometries()
            self.verticalScrollBar().setValue(min(int(place["top"]), len(numbers)))
            self.horizontalScrollBar().setValue(min(int(place["left"]), self.horizontalHeader().length()))

    def _whole(self, column: int) -> bool:
        rows = self.cells.rowCount()
        return any(part.left() <= column <= part.right() and part.height() == rows for part in self.selection())

    def _column_menu(self, point: QPoint) -> None:
        header = self.horizontalHeader()
        if (column := header.logicalIndexAt(point)) >= 0:
            if not self._whole(column):
                self.selectColumn(column)
            menu = new_menu(self)
            self._offer_for_columns(menu, column)
            menu.popup(header.mapToGlobal(point))

    def _row_menu(self, point: QPoint) -> None:
        header = self.verticalHeader()
        if (row := header.logicalIndexAt(point)) >= 0:
            if not any(part.top() <= row <= part.bottom() for part in self.selection()):
                self.selectRow(row)
            self._rows_menu().popup(header.mapToGlobal(point))

    def _cell_menu(self, point: QPoint) -> None:
        index, table = self.indexAt(point), self.cells.table
        if not index.isValid() or table is None:
            return
        if not self.selectionModel().isSelected(index):
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if self._whole(index.column()) and self.chosen_columns() and self.cells.rowCount() > 1:
            self._offer_for_columns(menu := new_menu(self), index.column())
        else:
            menu = self._rows_menu()
            offer_for_cell(menu, self._host, table.columns[index.column()], self.cells.table_row(index.row()))
            menu.addSeparator()
            self._offer_for_columns(menu.addMenu(icon("mdi6.table-column"), _("Column")), index.column())
        offer(menu, _("Copy"), "mdi6.content-copy", self.copy)
        self._for_cells(menu)
        menu.popup(self.viewport().mapToGlobal(point))

    def _rows_menu(self) -> QMenu:
        assert self.cells.table is not None
        menu, places, rows = new_menu(self), self.selected_places(), self.cells.rows
        offer_for_rows(menu, self._host, self.cells.table, places if rows is None else rows[places])
        return menu

    def _offer_for_columns(self, menu: QMenu, clicked: int) -> None:
        table = self.cells.table
        assert table is not None
        name = table.columns[clicked].name
        every = self._whole(clicked) and len(self.selected_columns()) == len(table.columns)
        self._more(menu, name)
        offer_for_columns(menu, self._host, table, table.names if every else self.chosen_columns() or [name])
