"""The table in which each input is fixed or given a range, and each response its limits."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind, show_value
from learnerapp.gui.style import current_theme, tint
from learnerapp.gui.widgets.parts import check_state, tip
from learnerapp.gui.widgets.tables import ROOT, Index, Role, TableView

NAME, FIXED, LOW, HIGH, WHOLE = range(5)


class RangesModel(QAbstractTableModel):
    """What was typed is kept by name, so it outlasts a change of model."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.variables: Sequence[Variable] = ()
        self.fixed: dict[str, str] = {}
        self.ranges: dict[str, tuple[str, ...]] = {}
        self.whole: dict[str, bool] = {}
        self._inputs = 0
        self._usually_whole: Collection[str] = ()

    def set(self, inputs: Sequence[Variable], responses: Sequence[Variable], usually_whole: Collection[str]) -> None:
        self.beginResetModel()
        self.variables, self._inputs, self._usually_whole = (*inputs, *responses), len(inputs), usually_whole
        self.endResetModel()

    def clear(self) -> None:
        self.beginResetModel()
        self.fixed, self.ranges, self.whole = {}, {}, {}
        self.endResetModel()
        self.edited.emit()

    def chosen(self) -> tuple[dict[str, str], dict[str, tuple[str, ...]], dict[str, bool]]:
        """As a Goal has them. A fixed value overrides a range."""
        fixed = {v.name: text for v in self.variables if (text := self.fixed.get(v.name))}
        ranges = {v.name: own for v in self.variables if v.name not in fixed and any(own := self.allowed(v))}
        numbers = (v.name for v in self.variables[: self._inputs] if v.kind is Kind.NUMBER and v.name not in fixed)
        return fixed, ranges, {name: self.whole[name] for name in numbers if name in self.whole}

    def allowed(self, variable: Variable) -> tuple[str, ...]:
        own = self.ranges.get(variable.name, ())
        return tuple(label for label in own if label in variable.levels) if variable.levels else (*own, "", "")[:2]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.variables)

    def columnCount(self, parent: Index = ROOT) -> int:
        return WHOLE + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        name, help = (
            (_("Column"), ""),
            (_("Fixed at"), _("Type a value to keep it at. Leave it empty to let it vary.")),
            (_("Lowest"), _("An input stays within its training range, unless you type another.")),
            (_("Highest"), _("An input stays within its training range, unless you type another.")),
            (_("Whole numbers"), ""),
        )[section]
        return name if role == Role.DisplayRole else tip(help) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual, is_fixed = super().flags(index), bool(self.fixed.get(self.variables[index.row()].name))
        if index.column() > FIXED and is_fixed:
            return Qt.ItemFlag.NoItemFlags
        if index.column() == WHOLE and self._has_tick(index.row()):
            return usual | Qt.ItemFlag.ItemIsUserCheckable
        return usual | Qt.ItemFlag.ItemIsEditable if NAME < index.column() < WHOLE else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        variable, column, is_input = self.variables[index.row()], index.column(), index.row() < self._inputs
        if column == NAME:
            name = variable.label if is_input else _("Predicted {response}").format(response=variable.label)
            if role == Role.ForegroundRole and not is_input:
                return QColor(current_theme().accent)
            return name if role == Role.DisplayRole else tip(name) if role == Role.ToolTipRole else None
        if column > FIXED and self.fixed.get(variable.name):
            return None
        if column == WHOLE:
            if role != Role.CheckStateRole or not self._has_tick(index.row()):
                return None
            return check_state(self.whole.get(variable.name, variable.name in self._usually_whole))
        text = self.fixed.get(variable.name, "") if column == FIXED else self._range_text(variable, column)
        if role == Role.ForegroundRole and not text:
            return tint(current_theme().muted, 0.7)
        if role == Role.DisplayRole:
            return text or _hint(variable, column, is_input)
        return text if role == Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        variable, column = self.variables[index.row()], index.column()
        name, allowed = variable.name, self.allowed(variable)
        if column == WHOLE:
            self.whole[name] = Qt.CheckState(value) == Qt.CheckState.Checked
        elif column == FIXED:
            self.fixed[name] = value.strip()
        elif variable.levels:
            # Choosing a label adds it or takes it away, and choosing none allows them all.
            self.ranges[name] = tuple(
                each for each in variable.levels if value and (each in allowed) != (each == value)
            )
        else:
            self.ranges[name] = (value.strip(), allowed[1]) if column == LOW else (allowed[0], value.strip())
        self.dataChanged.emit(self.index(index.row(), FIXED), self.index(index.row(), WHOLE))
        self.edited.emit()
        return True

    def _has_tick(self, row: int) -> bool:
        return row < self._inputs and self.variables[row].kind is Kind.NUMBER

    def _range_text(self, variable: Variable, column: int) -> str:
        allowed = self.allowed(variable)
        return listing(allowed, 8) if variable.levels else allowed[column - LOW]


def _hint(variable: Variable, column: int, is_input: bool) -> str:
    """What holds while a cell is empty."""
    if column == FIXED:
        return _("varies") if is_input else ""
    if variable.kind is Kind.CATEGORY:
        return _("any of: {labels}").format(labels=listing(variable.levels))
    end = variable.low if column == LOW else variable.high
    return show_value(float(f"{end:.9g}"), variable.kind, ()) if is_input else _("no limit")


class RangesTable(TableView):
    def __init__(self) -> None:
        self.ranges = RangesModel()
        super().__init__(_("Inputs and limits"), self.ranges)
        self.setItemDelegate(_Editors(self))
        self.setEditTriggers(TableView.EditTrigger.AllEditTriggers)
        self.verticalHeader().hide()
        for place in range(WHOLE):
            self.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.ranges.modelReset.connect(self._span_labels)
        self.clicked.connect(self._open)

    def _open(self, index: Index) -> None:
        """One click opens a cell, and drops its list down."""
        if index.flags() & Qt.ItemFlag.ItemIsEditable and not self.indexWidget(index):
            self.edit(index)
        if isinstance(editor := self.indexWidget(index), QComboBox):
            editor.showPopup()

    def _span_labels(self) -> None:
        self.clearSpans()
        for row, variable in enumerate(self.ranges.variables):
            if variable.levels:
                self.setSpan(row, LOW, 1, WHOLE - LOW + 1)


class _Editors(QStyledItemDelegate):
    """A list for a category, and a text field for anything else."""

    def __init__(self, table: RangesTable) -> None:
        super().__init__(table)
        self._ranges = table.ranges

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        variable = self._ranges.variables[index.row()]
        if not variable.levels:
            return super().createEditor(parent, option, index)
        editor, is_range = QComboBox(parent), index.column() > FIXED
        editor.setAccessibleName(variable.label)
        editor.setPlaceholderText(index.data())
        editor.addItem(_("(any)"), "")
        for label in variable.levels:
            editor.addItem(f"✓ {label}" if is_range and label in self._ranges.allowed(variable) else label, label)

        def choose() -> None:
            self._ranges.setData(self._ranges.index(row, column), editor.currentData())
            self.closeEditor.emit(editor)

        row, column = index.row(), index.column()
        editor.activated.connect(choose)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not isinstance(editor, QComboBox):
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        """A list has made its change as soon as an item was chosen."""
        if not isinstance(editor, QComboBox):
            super().setModelData(editor, model, index)
