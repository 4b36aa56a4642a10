"""The form for any list of parameters."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QListView, QScrollArea, QWidget

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Choice, Parameter, Settings, Value, join_several, split_several
from learnerapp.gui.widgets.parts import caption, column, holder, label, tip

LABEL_WIDTH, _STACKED_WIDTH = 110, 170
_FEW_CHOICES, _TALLEST_LIST = 3, 170


class ComboBox(QComboBox):
    """It does not grow with long names, and scrolling past it does not change it."""

    def __init__(self, name: str) -> None:
        super().__init__(minimumContentsLength=10, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)

    def addItems(self, texts: Sequence[str]) -> None:
        super().addItems(texts)
        if len(texts) > self.maxVisibleItems() and isinstance(view := self.view(), QListView):
            # Qt would otherwise measure every one of thousands of columns' names.
            view.setUniformItemSizes(True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()


class CheckList(QScrollArea):
    """A tick box for each choice, and one for them all where they are many."""

    edited = Signal(str)

    def __init__(self, choices: Sequence[Choice]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.boxes = {choice.id: QCheckBox(caption(choice.text)) for choice in choices}
        for box, choice in zip(self.boxes.values(), choices, strict=True):
            box.setToolTip(tip(choice.text))
            box.clicked.connect(lambda: self._emit(id for id, each in self.boxes.items() if each.isChecked()))
        self.every = QCheckBox(_("All"))
        self.every.clicked.connect(lambda on: self._emit(self.boxes if on else ()))
        content = holder(column(self.every, *self.boxes.values(), gap=2))
        self.every.setVisible(len(choices) > _FEW_CHOICES)
        self.setWidget(content)
        self.setFixedHeight(min(content.sizeHint().height(), _TALLEST_LIST) + 2 * self.frameWidth())

    def show_value(self, value: Value) -> None:
        chosen = set(split_several(value))
        for id, box in self.boxes.items():
            box.setChecked(id in chosen)
        self.every.setChecked(chosen == self.boxes.keys())

    def _emit(self, ids: Iterable[str]) -> None:
        self.edited.emit(join_several(ids))


class ParameterForm(QWidget):
    """It shows the parameters that apply, and emits only values that have passed their checks."""

    edited = Signal(str, object)
    """A parameter's id, and its new value."""

    def __init__(self, stacked: bool = False) -> None:
        """`stacked` puts each label above its field, for narrow places."""
        super().__init__()
        self.values: dict[str, Value] = {}
        self.fields: dict[str, QWidget] = {}
        self._parameters: tuple[Parameter, ...] = ()
        self._stacked = stacked
        self._error = label(role="error", wrap=True)
        self._error.hide()
        self._column = column(self._error)
        self.setLayout(self._column)
        self._new_page()

    @property
    def valid(self) -> bool:
        """False while a field holds text that was refused."""
        return self._error.isHidden()

    def set(self, parameters: Sequence[Parameter], values: Settings) -> None:
        """Values that are not given take their defaults."""
        parameters = tuple(parameters)
        values = {parameter.id: values.get(parameter.id, parameter.default) for parameter in parameters}
        if (parameters, values) == (self._parameters, self.values):
            return
        if parameters != self._parameters:
            self._build(parameters)
        self.values = values
        self._show()

    def show_automatic(self, texts: Mapping[str, str]) -> None:
        """By id, what to show in place of "Auto"."""
        for parameter in self._parameters:
            if parameter.automatic and isinstance(field := self.fields[parameter.id], QLineEdit):
                field.setPlaceholderText(texts.get(parameter.id, _("Auto")))

    def commit(self) -> bool:
        """Take what has been typed, as leaving the field would. False if something was refused."""
        typed = [(p, field) for p in self._parameters if isinstance(field := self.fields[p.id], QLineEdit)]
        for parameter, field in typed:
            self._take_text(parameter, field)
        return self.valid

    def _new_page(self) -> None:
        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setVerticalSpacing(4 if self._stacked else 6)
        policy = QFormLayout.RowWrapPolicy
        self._form.setRowWrapPolicy(policy.WrapAllRows if self._stacked else policy.WrapLongRows)
        self._page = holder(self._form)
        self._column.insertWidget(0, self._page)

    def _build(self, parameters: tuple[Parameter, ...]) -> None:
        for field in self.fields.values():
            field.blockSignals(True)
        # A field may be in the middle of emitting, so the old ones are deleted later.
        self._page.hide()
        self._page.deleteLater()
        self._new_page()
        self._parameters, self.fields = parameters, {}
        for parameter in parameters:
            field = self.fields[parameter.id] = self._field(parameter)
            field.setAccessibleName(parameter.text)
            field.setToolTip(tip(_(parameter.help)))
            if parameter.type == "switch":
                self._form.addRow(field)
            else:
                name = label(parameter.text, wrap=self._stacked)
                # So that the fields of forms that stand above one another line up.
                name.setMinimumWidth(_STACKED_WIDTH if self._stacked else max(LABEL_WIDTH, name.sizeHint().width()))
                name.setToolTip(field.toolTip())
                self._form.addRow(name, field)
        self._page.show()

    def _field(self, parameter: Parameter) -> QWidget:
        if parameter.type == "switch":
            box = QCheckBox(caption(parameter.text))
            box.clicked.connect(lambda: self._take(parameter, box.isChecked()))
            return box
        if parameter.type == "choice":
            combo = ComboBox(parameter.text)
            combo.addItems([choice.text for choice in parameter.choices])
            combo.activated.connect(lambda index: self._take(parameter, parameter.choices[index].id))
            return combo
        if parameter.type == "several":
            ticks = CheckList(parameter.choices)
            ticks.edited.connect(partial(self._take, parameter))
            return ticks
        line = QLineEdit(placeholderText=_("Auto") if parameter.automatic else "")
        line.editingFinished.connect(partial(self._take_text, parameter, line))
        return line

    def _take_text(self, parameter: Parameter, line: QLineEdit) -> None:
        if line.text() == _text(parameter, self.values[parameter.id]):
            self._error.setVisible(not self.valid and self._error.property("about") != parameter.id)
            return
        try:
            self._take(parameter, parameter.parse(line.text()))
        except InputError as error:
            self._error.setText(str(error))
            self._error.setProperty("about", parameter.id)
            self._error.show()

    def _take(self, parameter: Parameter, value: Value) -> None:
        changed = value != self.values[parameter.id]
        self.values = self.values | {parameter.id: value}
        self._show()
        if changed:
            self.edited.emit(parameter.id, value)

    def _show(self) -> None:
        self._error.hide()
        for parameter in self._parameters:
            field, value = self.fields[parameter.id], self.values[parameter.id]
            if isinstance(field, QCheckBox):
                field.setChecked(bool(value))
            elif isinstance(field, QComboBox):
                field.setCurrentIndex([choice.id for choice in parameter.choices].index(str(value)))
            elif isinstance(field, CheckList):
                field.show_value(value)
            elif isinstance(field, QLineEdit):
                field.setText(_text(parameter, value))
            self._form.setRowVisible(field, parameter.applies(self.values))


def _text(parameter: Parameter, value: Value) -> str:
    return "" if value is None else parameter.show(value)
