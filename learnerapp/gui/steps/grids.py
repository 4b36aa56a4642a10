"""The editors that are small tables: old and new values, names and units, and statistics."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.steps.aggregate import STATISTICS
from learnerapp.data.steps.base import Argument, Entry
from learnerapp.data.steps.fields import Fields, unit_counts, value_counts
from learnerapp.gui.steps.editors import Editor, Surroundings
from learnerapp.gui.widgets.parts import column, tip
from learnerapp.gui.widgets.tables import ROOT, Index, Role, TableView

Line = list[Any]
"""A row of a grid. Its first cell names it; True and False are tick boxes, and None is nothing."""


class Grid(QAbstractTableModel):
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
            return (Qt.CheckState.Checked if cell else Qt.CheckState.Unchecked) if role == Role.CheckStateRole else None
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
        field.textChanged.connect(lambda: self.commitData.emit(field))
        return field


class GridView(TableView):
    """Typing in a cell takes effect at once."""

    def __init__(self, name: str, grid: Grid) -> None:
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


class GridEditor(Editor):
    grows = True

    def __init__(self, argument: Argument, around: Surroundings, grid: Grid, take: Callable[[], object]) -> None:
        super().__init__(argument, around)
        self.grid, self.view = grid, GridView(self.title, grid)
        self.filter = QLineEdit(placeholderText=_("Filter by name"), clearButtonEnabled=True)
        self.filter.setAccessibleName(self.filter.placeholderText())
        self.filter.textChanged.connect(self._narrow)
        grid.edited.connect(take)
        self.setLayout(column(self.filter, self.view, gap=4))
        self.setFocusProxy(self.view)

    def _fill(self, lines: list[Line]) -> None:
        self.grid.lines = lines
        self._narrow()

    def _narrow(self) -> None:
        text = self.filter.text().strip()
        self.grid.show_lines([line for line in self.grid.lines if text.casefold() in line[0].casefold()])


class ValuesEditor(GridEditor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        of_units = argument.entry is Entry.FACTORS
        old, new = (_("Unit"), _("Factor")) if of_units else (_("Value"), _("New value"))
        grid = Grid((old, _("Cells"), new, _("Gap")), [2])
        super().__init__(argument, around, grid, self._take)
        self.filter.setPlaceholderText(_("Find a value, or type one that is not listed"))
        self._count = unit_counts if of_units else value_counts
        self._map: dict[str, str | None] = {}
        self._counting = around.dialog.background(self._list, around.dialog.show_error)

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        self._map, table = dict(fields[self.name]), self.around.table
        names = [name for name in fields["columns"] if name in table]
        self._counting.request(names, lambda activity: self._count([table.column(name) for name in names]))

    def _list(self, counts: list[tuple[str, int]]) -> None:
        known, new = dict.fromkeys(self._map, "") | {value: f"{count:,}" for value, count in counts}, self._map
        self._fill([[old, count, new.get(old) or "", new.get(old, "") is None] for old, count in known.items()])

    def _narrow(self) -> None:
        super()._narrow()
        text, shown = self.filter.text().strip(), self.grid.shown
        if text and all(line[0] != text for line in shown):
            self.grid.show_lines([*shown, [text, "", "", False]])

    def _take(self) -> None:
        self._map = {
            old: None if gap else new.strip() for old, _count, new, gap in self.grid.lines if gap or new.strip()
        }
        self._tell(self._map)


class NamesEditor(GridEditor):
    """It edits the units too."""

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around, Grid((_("Column"), _("New name"), _("Unit")), [1, 2]), self._take)

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        if self.grid.lines:
            return
        names, units, first = fields[self.name], fields["units"], {*self.around.chosen, *fields[self.name]}
        columns = sorted(self.around.table.columns, key=lambda each: each.name not in first)
        self._fill([[c.name, names.get(c.name, ""), units.get(names.get(c.name, c.name), c.unit)] for c in columns])
        self.view.setCurrentIndex(self.grid.index(0, 1))

    def _take(self) -> None:
        lines, table = self.grid.lines, self.around.table
        names = {old: " ".join(new.split()) for old, new, _unit in lines if new.strip()}
        units = {names.get(old, old): unit for old, _new, unit in lines if unit != table.column(old).unit}
        self.edited.emit({self.name: names, "units": units})


class StatisticsEditor(GridEditor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        grid = Grid((_("Column"), *(_(statistic.label) for statistic in STATISTICS.values())), ())
        super().__init__(argument, around, grid, lambda: self._tell(self._ticked()))
        self.view.horizontalHeader().sectionClicked.connect(self._tick_all)
        self.view.horizontalHeader().setToolTip(tip(_("Click a heading to tick or untick all that are listed.")))

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        ticked = fields[self.name]
        if ticked != self._ticked() or not self.grid.lines:
            self._fill(
                [
                    [
                        c.name,
                        *(id in ticked.get(c.name, ()) if c.kind in s.kinds else None for id, s in STATISTICS.items()),
                    ]
                    for c in self.around.table.columns
                ]
            )

    def _ticked(self) -> dict[str, tuple[str, ...]]:
        lines = (line for line in self.grid.lines if True in line)
        return {name: tuple(id for id, on in zip(STATISTICS, ticks, strict=True) if on) for name, *ticks in lines}

    def _tick_all(self, place: int) -> None:
        lines = [line for line in self.grid.shown if isinstance(line[place], bool)]
        on = not all(line[place] for line in lines)
        for line in lines:
            line[place] = on
        self.view.viewport().update()
        self.grid.edited.emit()
