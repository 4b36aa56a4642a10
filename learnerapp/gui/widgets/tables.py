"""Table views: one for any model, and a model for a Table of any length."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QPushButton, QTableView

from learnerapp.common.display_names import DisplayNames, displayed_term, displaying
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.types import IntArray
from learnerapp.data.building import text_column
from learnerapp.data.table import Kind, Table, show_rounded
from learnerapp.export.tables import as_tsv
from learnerapp.gui.style import current_theme
from learnerapp.gui.widgets.parts import button, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_MOST_CELLS_COPIED = 200_000
_COLUMNS_MEASURED, _ROWS_MEASURED = 30, 20
_WIDEST, _NARROWEST = 320, 90


def heading_of(model: QAbstractItemModel, column: int) -> str:
    """Without the line about the column that may stand under its name."""
    return str(model.headerData(column, Qt.Orientation.Horizontal, Role.DisplayRole) or "").partition("\n")[0]


class _Header(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        """Qt would measure 200 sections on every reset, which is slow for headings; they are all one line high."""
        if not self.count():
            return super().sizeHint()
        return self.sectionSizeFromContents(0)


class TableView(QTableView):
    """Ctrl+C copies the selection for a spreadsheet."""

    def __init__(self, name: str, model: QAbstractTableModel, names_yield: bool = False) -> None:
        """With `names_yield`, the first column is shortened where that brings all the others into view."""
        super().__init__(wordWrap=False)
        self._names_yield, self._names_width, self._others_width = names_yield, 0, 0
        self.setAlternatingRowColors(True)
        self.setHorizontalHeader(_Header())
        self.verticalHeader().setHighlightSections(False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        model.setParent(self)
        self.setModel(model)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint a heading, Qt would ask of every cell below or beside it whether it is selected.
            header.setSelectionModel(QItemSelectionModel(model, header))
        model.modelReset.connect(self.fit_columns)

    def fit_columns(self) -> None:
        """From the first cells only, so that it costs the same for any table."""
        model, widths = self.model(), []
        for column in range(min(model.columnCount(), _COLUMNS_MEASURED)):
            cells = [model.index(row, column) for row in range(min(model.rowCount(), _ROWS_MEASURED))]
            widest = max(
                [self.text_width(cell) + 22 for cell in cells] + [self.horizontalHeader().sectionSizeHint(column)]
            )
            ticked = cells and cells[0].data(Role.CheckStateRole) is not None
            widths.append(min(widest, _WIDEST) + (24 if ticked else 0))
            self.setColumnWidth(column, widths[-1])
        self._names_width, self._others_width = (widths[0], sum(widths[1:])) if widths else (0, 0)
        self._fit_names()

    def width_needed(self) -> int:
        """To show every column whole."""
        return self._names_width + self._others_width + 2 * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def _fit_names(self) -> None:
        if self._names_yield and self._names_width:
            left = self.viewport().width() - self._others_width
            self.setColumnWidth(0, min(self._names_width, left) if left >= _NARROWEST else self._names_width)

    def text_width(self, index: Index) -> int:
        return self.fontMetrics().horizontalAdvance(index.data() or "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def selected_rows(self) -> list[int]:
        return list(self.selected_places().tolist())

    def selected_places(self) -> IntArray:
        """The same as an array, for long tables."""
        selected = np.zeros(self.model().rowCount(), bool)
        for part in self.selection():
            selected[part.top() : part.bottom() + 1] = True
        return np.flatnonzero(selected)

    def selected_columns(self) -> list[int]:
        return sorted({column for part in self.selection() for column in range(part.left(), part.right() + 1)})

    def selection(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.count())]

    def copy(self) -> None:
        """The selected rows and columns, or all if nothing is selected, under their headings."""
        model = self.model()
        rows = self.selected_rows() or range(model.rowCount())
        columns = self.selected_columns() or range(model.columnCount())
        if len(rows) * len(columns) > _MOST_CELLS_COPIED:
            raise InputError(
                "too-much-to-copy", "That is too much to copy. Select fewer cells, or save the table instead."
            )
        if columns:
            QApplication.clipboard().setText(as_tsv(self._cells(rows, columns)))

    def _cells(self, rows: Sequence[int], columns: Sequence[int]) -> Table:
        model = self.model()
        headings = [heading_of(model, column) for column in columns]
        texts = ([model.index(row, column).data() or "" for row in rows] for column in columns)
        return Table("", tuple(map(text_column, headings, texts)))


def copy_button(view: TableView, notify: Callable[[str], object], role: str = "") -> QPushButton:
    """For the whole table."""

    def copy() -> None:
        view.clearSelection()
        view.copy()
        notify(_("The table has been copied."))

    return button(_("Copy"), copy, "mdi6.content-copy", role)


class TableModel(QAbstractTableModel):
    def __init__(self, digits: int = 15) -> None:
        super().__init__()
        self.table: Table | None = None
        self._digits = digits
        self.rows: IntArray | None = None
        self.names: DisplayNames = {}
        self._names_in_cells = False

    def show_names(self, names: DisplayNames, in_cells: bool = False) -> None:
        """The display names for its headings, or for a table that lists columns, for those in its first column."""
        if names != self.names:
            self.layoutAboutToBeChanged.emit()
            self.names, self._names_in_cells = names, in_cells
            self.layoutChanged.emit()

    def set_table(self, table: Table | None, rows: IntArray | None = None) -> None:
        """With `rows`, those only."""
        self.beginResetModel()
        self.table, self.rows = table, rows
        self.endResetModel()

    def table_row(self, row: int) -> int:
        return row if self.rows is None else int(self.rows[row])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if self.table is None or parent.isValid() else len(self.table if self.rows is None else self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if self.table is None else len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.table is None or role not in _ANSWERED:
            return None
        column, row = self.table.columns[index.column()], self.table_row(index.row())
        value = column.values[row]
        if role == Role.TextAlignmentRole:
            return RIGHT if column.kind is Kind.NUMBER else None
        if role == Role.ForegroundRole:
            return None if value == value else QColor(current_theme().warning)
        if role == Role.ToolTipRole:
            return tip(column.typed(row))
        if column.kind is Kind.NUMBER and value == value and not column.has_spellings and value % 1:
            return show_rounded(value, self._digits)
        return self._displayed(column.typed(row), self._names_in_cells and index.column() == 0)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.table is None or role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            name = self.table.columns[section].name if section < self.columnCount() else ""
            return self._displayed(name, not self._names_in_cells) or None
        return str(self.table.row_number(self.table_row(section))) if section < self.rowCount() else None

    def _displayed(self, text: str, is_name: bool) -> str:
        if not (is_name and self.names):
            return text
        with displaying(self.names):
            return displayed_term(text)


_ANSWERED = frozenset(map(int, (Role.DisplayRole, Role.TextAlignmentRole, Role.ForegroundRole, Role.ToolTipRole)))
