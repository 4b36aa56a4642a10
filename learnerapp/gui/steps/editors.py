"""An editor for each kind of argument that holds a text or some columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.building import text_column
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.steps.base import Argument, Entry, Step
from learnerapp.data.steps.fields import Fields
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps.formula_box import FormulaBox, function_line
from learnerapp.gui.steps.hosts import StepHost
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import column, label, row, tip, tool_button
from learnerapp.gui.widgets.tables import Index
from learnerapp.gui.widgets.ticks import TickList


@dataclass(frozen=True, eq=False)
class Surroundings:
    dialog: Dialog
    host: StepHost
    table: Table
    """What the step is given."""
    chosen: tuple[str, ...]
    take_first: Callable[[Step, Fields], object]
    """Takes another step, and then opens the dialog again with these fields changed."""


class Editor(QWidget):
    edited = Signal(object)
    """The fields that the user has changed."""
    grows = False

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__()
        self.name, self.title, self.around = argument.name, _(argument.label), around

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        """Show the fields, guesses included. What the user has entered comes back unchanged."""

    def _tell(self, value: Any) -> None:
        self.edited.emit({self.name: value})


class TextEditor(Editor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        self.field = QLineEdit(placeholderText="3, 7, 10-20" if argument.entry is Entry.ROWS else "")
        self.field.setMaxLength(100_000)
        self.field.setAccessibleName(self.title)
        if not argument.required:
            self.field.setPlaceholderText(_("Optional"))
        self.field.textChanged.connect(self._tell)
        self.setLayout(column(self.field))
        self.setFocusProxy(self.field)

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        if fields[self.name] != self.field.text():
            self.field.setText(fields[self.name])


class FormulaEditor(Editor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        names = around.table.names
        self.box = FormulaBox(self.title, names)
        self.box.setPlaceholderText(_("Type [ for a column, or the first letters of a function."))
        self.box.textChanged.connect(lambda: self._tell(self.box.toPlainText()))
        self.box.cursorPositionChanged.connect(self._explain)
        self.about = label(role="muted", wrap=True)
        self.columns = self._offering(_("Insert a column"), names, [quoted(name) for name in names])
        lines = [function_line(name) for name in FUNCTIONS]
        self.functions = self._offering(_("Insert a function"), lines, [f"{name}(" for name in FUNCTIONS])
        self.setLayout(column(self.box, row(self.columns, self.functions, gap=4), self.about, gap=4))
        self.setFocusProxy(self.box)
        self._explain()

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        if fields[self.name] != self.box.toPlainText():
            self.box.setPlainText(fields[self.name])
            self.box.moveCursor(QTextCursor.MoveOperation.End)
        position = error.message.arguments.get("position") if error else None
        self.box.mark(position - 1 if isinstance(position, int) else None)

    def _offering(self, name: str, items: Sequence[str], inserted: Sequence[str]) -> ComboBox:
        def insert(index: int) -> None:
            combo.setCurrentIndex(-1)
            self.box.write(inserted[index])

        combo = ComboBox(name)
        combo.setPlaceholderText(name)
        combo.addItems(items)
        combo.activated.connect(insert)
        return combo

    def _explain(self) -> None:
        name = self.box.function_at_cursor()
        examples = _('Examples: [mass] / [volume], LN([dose]), [site] = "north", SUM([first]:[last])')
        if self.name == "keep":
            examples = _('Examples: [site] = "north", [dose] > 0, AND([total] >= 85, [total] <= 105)')
        self.about.setText(function_line(name) if name else examples)


class ChoiceEditor(Editor):
    """One column, or a type."""

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        of_kinds = argument.entry is Entry.KIND
        self._values: Sequence[str] = list(KIND_LABELS) if of_kinds else around.table.names
        self.combo = ComboBox(self.title)
        self.combo.addItems([_(name) for name in KIND_LABELS.values()] if of_kinds else self._values)
        self.combo.activated.connect(lambda index: self._tell(self._values[index]))
        self.setLayout(column(self.combo))

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        self.combo.setCurrentIndex(self._values.index(fields[self.name]) if fields[self.name] in self._values else -1)


class KeysEditor(Editor):
    """A list to choose from for each key."""

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        self._of_other = argument.entry is Entry.OTHER_KEYS
        self._names: tuple[str, ...] = ()
        self._keys: tuple[str, ...] = ()
        self.combos: list[ComboBox] = []
        self._lists = row(gap=4)
        self.more = tool_button(_("One more column"), "mdi6.plus", self._add)
        self.fewer = tool_button(_("One column fewer"), "mdi6.minus", lambda: self._take(self._keys[:-1]))
        self.setLayout(row(self._lists, self.more, self.fewer, gap=2, grow=self._lists))

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        table = fields.get("prepared") if self._of_other else self.around.table
        names = () if table is None else table.names
        if names != self._names:
            self._names = names
            self._show(())
        self._show(tuple(fields[self.name]))

    def _show(self, keys: tuple[str, ...]) -> None:
        self._keys = keys
        while len(self.combos) > len(keys):
            self.combos[-1].hide()
            self.combos.pop().deleteLater()
        while len(self.combos) < max(1, len(keys)):
            self.combos.append(combo := ComboBox(self.title))
            combo.setMinimumContentsLength(3)
            combo.addItems(self._names)
            combo.activated.connect(lambda: self._take(tuple(each.currentText() for each in self.combos)))
            self._lists.addWidget(combo)
        for combo, key in zip(self.combos, keys or ("",), strict=True):
            combo.setCurrentIndex(self._names.index(key) if key in self._names else -1)
        self.more.setEnabled(len(keys) < len(self._names))
        self.fewer.setEnabled(len(keys) > 1)

    def _add(self) -> None:
        self._take((*self._keys, *[name for name in self._names if name not in self._keys][:1]))

    def _take(self, keys: tuple[str, ...]) -> None:
        self._show(keys)
        self._tell(keys)


class ColumnsEditor(Editor):
    grows = True

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        table = around.table
        self.list = TickList(self.title)
        kinds = {kind: _(name) for kind, name in KIND_LABELS.items()}
        types = text_column(_("Type"), [kinds[each.kind] for each in table.columns])
        self.list.set_table(Table("", (text_column(_("Column"), table.names), types)))
        view = self.list.view
        view.horizontalHeader().hide()
        view.verticalHeader().hide()
        # A click anywhere in a row ticks it, so there is no selection to tell apart from the ticks.
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        view.setMinimumHeight(3 * view.verticalHeader().defaultSectionSize())
        view.pressed.connect(self._press)
        view.clicked.connect(self._click)
        self._before: set[str] | None = None
        self._count = label(role="muted")
        for each, text in ((self.list.tick, _("All")), (self.list.untick, _("None"))):
            each.setText(text)
            each.setToolTip(tip(_("Of the columns that are listed.")))
        self.list.model.ticks_changed.connect(self._take)
        self.setLayout(column(self.list, self._count, gap=2))

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        model, names = self.list.model, fields[self.name]
        if set(names) != model.ticked:
            model.set_ticked(names)
            self._show_ticked()
        self._count.setText(_("Ticked: {count}. Shift+click ticks a range.").format(count=len(names)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The guesses are ticked before the list has its size."""
        self._show_ticked()

    def _show_ticked(self) -> None:
        model, view = self.list.model, self.list.view
        if (
            first := next((row for row in range(model.rowCount()) if model.name(row) in model.ticked), None)
        ) is not None:
            view.scrollTo(model.index(first, 0), view.ScrollHint.PositionAtTop)

    def _press(self) -> None:
        self._before = self.list.model.ticked

    def _click(self, index: Index) -> None:
        model = self.list.model
        if model.ticked is self._before:
            model.tick_row(index.row(), model.name(index.row()) not in model.ticked)

    def _take(self) -> None:
        self._tell(tuple(name for name in self.around.table.names if name in self.list.model.ticked))
