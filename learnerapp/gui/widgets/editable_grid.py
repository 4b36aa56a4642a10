"""A small table of texts to type and boxes to tick."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from learnerapp.gui.widgets.parts import check_state, tip
from learnerapp.gui.widgets.tables import ROOT, Index, Role, TableView

Line = list[Any]
"""A row of a grid. Its first cell names it; True and False are tick boxes, and None is nothing."""


class EditableGrid(QAbstractTableModel):
    edited = Signal()

    def __init__(self, headings: Sequence[str], typed: Collection[int]) -> None:
        super().__init__()
        self._headings, self.typed = headings, typed
        self.lines: list[Line] = []
        self.shown: list[Line] = []

    def show_lines(self, shown: list[Line]) -> None:
        self.beginResetModel()
        self.shown = shown
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self._headings[section] if (orientation, role) == (Qt.Orientation.Horizontal, Role.DisplayRole) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.isValid() and isinstance(self.shown[index.row()][index.column()], bool):
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() in self.typed else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.shown[index.row()][index.column()]
        if isinstance(cell, bool):
            return check_state(cell) if role == Role.CheckStateRole else None
        if role == Role.ToolTipRole:
            return tip(cell or "")
        return cell if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        line, ticked = self.shown[index.row()], role == Role.CheckStateRole
        value = Qt.CheckState(value) == Qt.CheckState.Checked if ticked else value
        if value != line[index.column()]:
            line[index.column()] = value
            if not any(line is own for own in self.lines):
                self.lines.append(line)
            # Not of a text, or its field would be filled anew under the user's hands.
            if ticked:
                self.dataChanged.emit(index, index)
            self.edited.emit()
        return True


class _LiveDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = QLineEdit(parent)
        # The view fills a field before it owns and shows it.
        field.textChanged.connect(lambda: None if field.isHidden() else self.commitData.emit(field))
        return field


class EditableGridView(TableView):
    """Typing in a cell takes effect at once."""

    def __init__(self, name: str, grid: EditableGrid) -> None:
        super().__init__(name, grid)
        self.setItemDelegate(_LiveDelegate(self))
        self.setEditTriggers(TableView.EditTrigger.AllEditTriggers ^ TableView.EditTrigger.SelectedClicked)
        self.clicked.connect(self.edit_at_once)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setMinimumSectionSize(40)
        for place in range(grid.columnCount()):
            if place == 0 or place in grid.typed:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            else:
                header.resizeSection(place, header.sectionSizeHint(place))
        self.setMinimumWidth(sum(map(header.sectionSizeHint, range(1, grid.columnCount()))) + 130)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """As in a spreadsheet, Enter goes down a row."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif (below := self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)).isValid():
            self.setCurrentIndex(below)

    def edit_at_once(self, index: Index) -> None:
        """Qt would wait to see whether a click on the current cell becomes a double click."""
        if index.flags() & Qt.ItemFlag.ItemIsEditable and not self.indexWidget(index):
            self.edit(index)

    def fit_columns(self) -> None:
        """The header sees to that."""
