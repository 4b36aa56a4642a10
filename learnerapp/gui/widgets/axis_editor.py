"""One axis of a search: whether it is searched, and over which values."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QMenu, QSpinBox

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Value
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import ElidedLabel, button, caption, column, holder, label, popup_below, row, tip
from learnerapp.learn.axis_text import parse_axis
from learnerapp.learn.grids import MOST_POINTS, list_axis, range_axis
from learnerapp.learn.search import SearchAxis

_LIST, _LINEAR, _LOG = range(3)


class AxisEditor(QObject):
    """A row of a grid layout."""

    edited = Signal()

    def __init__(self, grid: QGridLayout, parameter: Parameter) -> None:
        super().__init__(grid)
        self.parameter = parameter
        self._given: SearchAxis | None = None
        """The axis as it was set, which stands until it is edited, so that no digit is lost."""
        self.searched = QCheckBox(caption(parameter.text))
        self.searched.setToolTip(tip(_(parameter.help)))
        self.searched.toggled.connect(self.edited)
        self.body = holder(self._number_fields() if parameter.type in ("integer", "number") else self._choice_fields())
        self.searched.toggled.connect(self.body.setEnabled)
        self.body.setEnabled(False)
        place = grid.rowCount()
        grid.addWidget(self.searched, place, 0)
        grid.addWidget(self.body, place, 1)

    def set_axis(self, axis: SearchAxis, searched: bool, as_range: bool) -> None:
        if self.parameter.type in ("integer", "number"):
            texts = [self.parameter.show(value) for value in axis.values]
            self.values.setText(", ".join(texts))
            self.values.setCursorPosition(0)
            self.low.setText(texts[0])
            self.high.setText(texts[-1])
            self.points.setValue(len(texts))
            self.mode.setCurrentIndex((_LOG if axis.log else _LINEAR) if as_range and axis.range else _LIST)
            self._show_mode()
            self.expanded.hide()
        else:
            for value, action in self._actions.items():
                action.setChecked(value in axis.values)
            self._show_choices()
        self._given = axis
        self.searched.setChecked(searched)

    def axis(self) -> SearchAxis:
        """Raises InputError for what cannot be searched."""
        if self._given:
            return self._given
        if self.parameter.type not in ("integer", "number"):
            return list_axis(self.parameter, [value for value, action in self._actions.items() if action.isChecked()])
        if self.mode.currentIndex() == _LIST:
            return parse_axis(self.parameter, self.values.text(), as_matlab=True)
        return range_axis(
            self.parameter, self.low.text(), self.high.text(), self.points.value(), self.mode.currentIndex() == _LOG
        )

    def _number_fields(self) -> QLayout:
        name = self.parameter.text
        self.mode = ComboBox(name)
        self.mode.addItems([_("List"), _("Linear range"), _("Log range")])
        self.values, self.low, self.high = QLineEdit(), QLineEdit(), QLineEdit()
        self.points = QSpinBox(minimum=2, maximum=MOST_POINTS)
        for field, part in (
            (self.values, _("List")),
            (self.low, _("from")),
            (self.high, _("to")),
            (self.points, _("points")),
        ):
            field.setAccessibleName(f"{name} {part}")
        for line in (self.values, self.low, self.high):
            line.textEdited.connect(self._edit)
        self.points.valueChanged.connect(self._edit)
        self.mode.activated.connect(self._show_mode)
        self.mode.activated.connect(self._edit)
        self._range = holder(row(self.low, label(_("to")), self.high, self.points, label(_("points")), gap=5))
        self.values.setToolTip(
            tip(_("Values such as 1, 2, 5, or a range as in MATLAB: 10:20:90 is 10, 30, 50, 70, 90."))
        )
        self.expanded = ElidedLabel("muted")
        self.expanded.hide()
        self.edited.connect(self._show_expanded)
        fields = column(row(self.values, self._range), self.expanded, gap=2)
        return row(self.mode, fields, grow=fields)

    def _choice_fields(self) -> QLayout:
        values: list[Value] = (
            [choice.id for choice in self.parameter.choices] if self.parameter.choices else [False, True]
        )
        chooser = button(_("Choose…"), lambda: popup_below(menu, chooser))
        menu = QMenu(chooser)
        self._actions = {value: menu.addAction(caption(self.parameter.show(value))) for value in values}
        for action in self._actions.values():
            action.setCheckable(True)
            action.toggled.connect(self._show_choices)
            action.toggled.connect(self._edit)
        self._chosen = ElidedLabel()
        return row(chooser, self._chosen, grow=self._chosen)

    def _show_mode(self) -> None:
        self.values.setVisible(self.mode.currentIndex() == _LIST)
        self._range.setVisible(self.mode.currentIndex() != _LIST)

    def _show_expanded(self) -> None:
        """The values of a range that was typed into the list."""
        texts = []
        if self.mode.currentIndex() == _LIST and {":", "："} & set(self.values.text()):
            with suppress(InputError):
                texts = [self.parameter.show(value) for value in self.axis().values]
        self.expanded.setText(", ".join([*texts[:8], "…", texts[-1]] if len(texts) > 10 else texts))
        self.expanded.setVisible(bool(texts))

    def _show_choices(self) -> None:
        self._chosen.setText(
            ", ".join(self.parameter.show(value) for value, action in self._actions.items() if action.isChecked())
        )

    def _edit(self) -> None:
        self._given = None
        self.edited.emit()
