"""The cost of each kind of mistake."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter
from learnerapp.common.types import FloatArray
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.dialogs.options import apply_options
from learnerapp.gui.widgets.parts import STRETCH, button, label, row
from learnerapp.gui.widgets.tables import RIGHT, ROOT, Index, Role, TableView

_COST = Parameter("cost", N_("Cost"), "", "number", 1.0, low=0, high=1e9)


class CostsDialog(Dialog):
    def __init__(self, context: Context) -> None:
        title, study = _("Misclassification Costs"), context.study
        super().__init__(context, f"{title} – {study.setup.response}" if study.setup.responses else title, _("Apply"))
        classes, costs = context.study.dataset.classes, context.study.defaults.costs
        self._even = 1 - np.eye(len(classes))
        self.model = _Costs(self, classes, (self._even if costs is None else costs).copy())
        self.view = TableView(self.windowTitle(), self.model)
        self.view.setEditTriggers(TableView.EditTrigger.AllEditTriggers)
        self.view.setTabKeyNavigation(True)
        self.view.verticalHeader().setMaximumWidth(200)
        self.view.horizontalHeader().setMinimumSectionSize(70)
        self.view.fit_columns()
        explanation = _(
            "Each row is a true class and each column a predicted class. Raise the cost of the worst mistakes."
        )
        reset = row(button(_("Reset"), self._reset), STRETCH)
        size = min(len(classes), 8)
        self.lay_out(
            label(explanation, wrap=True),
            self.view,
            reset,
            width=420 + 50 * size,
            height=240 + 26 * size,
            grow=self.view,
        )

    def apply(self) -> bool:
        # Taking the focus makes an open cell editor hand over its value.
        self.ok.setFocus()
        if self.error.text():
            return False
        costs = self.model.costs
        apply_options(self.context, {}, costs=None if np.array_equal(costs, self._even) else costs.copy())
        return True

    def _reset(self) -> None:
        self.model.beginResetModel()
        self.model.costs = self._even.copy()
        self.model.endResetModel()
        self.show_error(None)


class _Costs(QAbstractTableModel):
    def __init__(self, dialog: Dialog, classes: tuple[str, ...], costs: FloatArray) -> None:
        super().__init__()
        self._dialog, self._classes, self.costs = dialog, classes, costs

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._classes)

    columnCount = rowCount

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self._classes[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            Qt.ItemFlag.NoItemFlags
            if index.row() == index.column()
            else super().flags(index) | Qt.ItemFlag.ItemIsEditable
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return f"{self.costs[index.row(), index.column()]:g}"
        return RIGHT if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        try:
            self.costs[index.row(), index.column()] = _COST.parse(value)
        except InputError as error:
            self._dialog.show_error(error)
            return False
        self._dialog.show_error(None)
        return True
