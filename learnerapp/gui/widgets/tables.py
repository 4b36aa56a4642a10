"""Table views: one for any model, and a model for a Table of any length."""

from collections.abc import Callable, Mapping, Sequence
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
from learnerapp.learn.headings import ColumnHeading

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_MOST_CELLS_COPIED = 200_000
_COLUMNS_MEASURED, _ROWS_MEASURED = 30, 20
_LONG_TEXT, _NARROWEST, _PADDING = 180, 90, 22


def heading_of(model: QAbstractItemModel, column: int) -> str:
    """Without the line about the column that may stand under its name."""
    return str(model.headerData(column, Qt.Orientation.Horizontal, Role.DisplayRole) or "").partition("\n")[0]


class _Header(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.wrapped = False

    def wrap(self, wrapped: bool) -> None:
        """Over two lines."""
        self.wrapped = wrapped
        self.setDefaultAlignment(Qt.AlignmentFlag(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap * wrapped))

    def widths(self, column: int) -> tuple[int, int]:
        """That a heading needs on one line, and on two."""
        words, width = heading_of(self.model(), column).split(" "), self.fontMetrics().horizontalAdvance
        halves = (max(width(" ".join(words[:at])), width(" ".join(words[at:]))) for at in range(len(words)))
        whole = self.sectionSizeHint(column)
        return whole, whole - width(" ".join(words)) + min(halves)

    def sizeHint(self) -> QSize:
        """Qt would measure 200 sections on every reset, which is slow for headings; they are all equally high."""
        if not self.count():
            return super().sizeHint()
        return self.sectionSizeFromContents(0) + QSize(0, self.wrapped * self.fontMetrics().height())


class TableView(QTableView):
    """Ctrl+C copies the selection for a spreadsheet."""

    widest_column = 320

    def __init__(self, name: str, model: QAbstractTableModel, squeezes: bool = False) -> None:
        """One that `squeezes` makes up for too little width: it wraps its headings, and shortens a column of text."""
        super().__init__(wordWrap=False)
        self._squeezes, self._header = squeezes, _Header()
        self._widths: list[tuple[int, int]] = []
        """Of each column that was measured: at ease, and squeezed."""
        self.setAlternatingRowColors(True)
        self.setHorizontalHeader(self._header)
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
        model, self._widths = self.model(), []
        self._header.wrap(False)
        for column in range(min(model.columnCount(), _COLUMNS_MEASURED)):
            cells = [model.index(row, column) for row in range(min(model.rowCount(), _ROWS_MEASURED))]
            tick = 24 if cells and cells[0].data(Role.CheckStateRole) is not None else 0
            easy, tight = self._header.widths(column)
            for cell_easy, cell_tight in map(self.text_widths, cells):
                easy, tight = max(easy, cell_easy + _PADDING), max(tight, cell_tight + _PADDING)
            self._widths.append((min(easy, self.widest_column) + tick, min(tight, self.widest_column) + tick))
        self.set_widths()

    def width_needed(self) -> int:
        """To show every column at ease."""
        return sum(easy for easy, _tight in self._widths) + 2 * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._squeezes and event.size().width() != event.oldSize().width():
            self.set_widths()

    @property
    def squeezed(self) -> bool:
        return self._squeezes and sum(easy for easy, _tight in self._widths) > self.viewport().width()

    def set_widths(self) -> None:
        squeezed = self.squeezed
        widths = [pair[squeezed] for pair in self._widths]
        if squeezed:
            ends_in_text = self._header.stretchLastSection() and widths[-1] > _LONG_TEXT
            yielding = -1 if ends_in_text else 0
            if (left := self.viewport().width() - sum(widths) + widths[yielding]) >= _NARROWEST:
                widths[yielding] = min(self._widths[yielding][0], left)
        self._header.wrap(False)
        wrapped = squeezed and any(width < self._header.sectionSizeHint(at) for at, width in enumerate(widths))
        self._header.wrap(wrapped)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.updateGeometries()

    def text_widths(self, index: Index) -> tuple[int, int]:
        """At ease, and squeezed."""
        width = self.fontMetrics().horizontalAdvance(index.data() or "")
        return width, width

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
        self.headings: Mapping[str, ColumnHeading] = {}
        """Shown in place of these columns' names. Set them before the table."""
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
        if self.table is None or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        across = orientation == Qt.Orientation.Horizontal
        name = self.table.columns[section].name if across and section < self.columnCount() else ""
        if heading := self.headings.get(name):
            saved = _("In saved files: {name}").format(name=heading.saved_name)
            return str(heading.title) if role == Role.DisplayRole else tip(str(heading.meaning), saved)
        if role == Role.ToolTipRole:
            return None
        if across:
            return self._displayed(name, not self._names_in_cells) or None
        return str(self.table.row_number(self.table_row(section))) if section < self.rowCount() else None

    def _displayed(self, text: str, is_name: bool) -> str:
        if not (is_name and self.names):
            return text
        with displaying(self.names):
            return displayed_term(text)


_ANSWERED = frozenset(map(int, (Role.DisplayRole, Role.TextAlignmentRole, Role.ForegroundRole, Role.ToolTipRole)))
