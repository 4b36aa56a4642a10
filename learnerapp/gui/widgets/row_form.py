"""One row, typed by hand. It is a table view, so that it copes with thousands of predictors."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind, show_value
from learnerapp.gui.style import current_theme, tint
from learnerapp.gui.widgets.parts import tip
from learnerapp.gui.widgets.tables import ROOT, Index, Role, TableView


class RowModel(QAbstractTableModel):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.predictors: Sequence[Variable] = ()
        self.texts: dict[str, str] = {}

    def set(self, predictors: Sequence[Variable], texts: Mapping[str, str]) -> None:
        self.beginResetModel()
        self.predictors, self.texts = predictors, dict(texts)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.predictors)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        shown = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return (_("Predictor"), _("Value"))[section] if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        variable = self.predictors[index.row()]
        text = self.texts.get(variable.name, "") if index.column() else variable.label
        if role == Role.ToolTipRole:
            return tip(variable.label, _seen(variable))
        if role == Role.ForegroundRole and not text:
            return tint(current_theme().muted, 0.7)
        return text if role == Role.EditRole else text or _seen(variable) if role == Role.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        name = self.predictors[index.row()].name
        if value != self.texts.get(name, ""):
            self.texts = self.texts | {name: value}
            self.dataChanged.emit(index, index)
            self.edited.emit()
        return True


class RowForm(TableView):
    def __init__(self) -> None:
        self.row = RowModel()
        super().__init__(_("Values of the row"), self.row)
        self.setItemDelegate(_Editors(self))
        self.setEditTriggers(TableView.EditTrigger.AllEditTriggers)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setMinimumHeight(120)
        self.setSizeAdjustPolicy(TableView.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumHeight(520)


class _Editors(QStyledItemDelegate):
    """A list for a category, and a text field for anything else."""

    def __init__(self, form: RowForm) -> None:
        super().__init__(form)
        self._row = form.row

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        levels = self._row.predictors[index.row()].levels
        if not levels:
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent)
        editor.addItems(list(dict.fromkeys(["", index.data(Role.EditRole), *levels])))
        editor.setAccessibleName(_("Value"))
        editor.activated.connect(lambda: self.commitData.emit(editor))
        return editor


def _seen(variable: Variable) -> str:
    """What training saw, as a hint."""
    if variable.kind is Kind.CATEGORY:
        return f"({listing(variable.levels, 3)})" if variable.levels else ""
    low, high = (show_value(float(f"{end:.6g}"), variable.kind, ()) for end in (variable.low, variable.high))
    return f"({low} … {high})"
