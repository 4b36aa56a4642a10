"""The list of a table's steps, where each is edited, moved or removed."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget

from learnerapp.common.i18n import N_, _
from learnerapp.data.doubts import OFF, Doubt
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.data.steps.edits import StepList, moving, replacing
from learnerapp.data.steps.other_table import describe_fully
from learnerapp.gui.icons import icon
from learnerapp.gui.steps.files import load_steps, save_steps
from learnerapp.gui.steps.hosts import StepHost
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    label,
    new_menu,
    offer,
    popup_below,
    row,
    tip,
    tool_button,
)

_LONGEST_LINE = 200


def add_step(host: StepHost, id: str, chosen: Sequence[str] = ()) -> None:
    host.when_idle(partial(_open, host, STEPS[id], tuple(chosen), None))


def _open(host: StepHost, kind: type[Step], chosen: tuple[str, ...], old: Step | None) -> None:
    # A second table has a list of steps of its own, so the dialog imports this file.
    from learnerapp.gui.steps.dialog import StepDialog

    host.context.show(StepDialog(host, kind, chosen, old))


def offer_steps(menu: QMenu, host: StepHost, ids: Sequence[str], chosen: Sequence[str] = ()) -> None:
    for kind in map(STEPS.__getitem__, ids):
        action = offer(menu, f"{_(kind.title)}…", kind.icon, partial(add_step, host, kind.id, chosen))
        action.setToolTip(tip(_(kind.help)))


class StepPanel(QWidget):
    def __init__(self, host: StepHost, title: str, brief: bool = False, empty: str = "") -> None:
        """A `brief` one has a low list, and no files. `empty` is said while there are no steps."""
        super().__init__()
        self._host, self._brief = host, brief
        self._steps: StepList | None = None
        self._repairs: list[Doubt] = []
        """Those that are no steps stand below the steps."""
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(1)
        self.list.setAccessibleName(title)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setMinimumHeight(40)
        self.list.itemDoubleClicked.connect(self._edit)
        self.list.currentRowChanged.connect(self._select)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.add_button = button(_("Add a Step"), self._show_menu, "mdi6.plus", "flat")
        self.tools: dict[str, QToolButton] = {}
        for id, name, icon_name, run in (
            ("edit", _("Edit the Step…"), "mdi6.pencil-outline", self._edit),
            ("up", _("Move It Up"), "mdi6.arrow-up", partial(self._move, -1)),
            ("down", _("Move It Down"), "mdi6.arrow-down", partial(self._move, 1)),
            ("remove", _("Remove the Step"), "mdi6.delete-outline", self._remove),
        ):
            self.tools[id] = tool_button(name, icon_name, run)
            self.list.addAction(icon(icon_name), name, self.tools[id].click)
        self.list.actions()[-1].setShortcut(QKeySequence.StandardKey.Delete)
        self.list.actions()[-1].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._empty = label(empty, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        if brief:
            self.list.setFixedHeight(6 * self.fontMetrics().height() + 8)
        tools = row(self.add_button, STRETCH, *self.tools.values(), gap=0)
        layout = column(label(title, "section"), tools, self.list, self._empty, gap=2, grow=self.list)
        layout.setStretchFactor(self._empty, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        steps, marked = self._host.state.steps, self._host.marked
        if (steps, self._host.other_repairs) == (self._steps, self._repairs):
            return
        self._steps, self._repairs = steps, self._host.other_repairs
        self.list.clear()
        numbers = count(1)
        for step in steps:
            text = describe_fully(step)
            shown = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
            shown = shown if step.repairs else f"{next(numbers)}. {shown}"
            item = QListWidgetItem(icon("mdi6.auto-fix" if step.repairs else step.icon), shown)
            item.setToolTip(tip(text, _("An automatic repair. Remove it to undo it.") if step.repairs else ""))
            self.list.addItem(item)
        for doubt in self._repairs:
            self.list.addItem(item := QListWidgetItem(icon("mdi6.auto-fix"), str(doubt.text)))
            item.setToolTip(tip(_("An automatic repair. Remove it to undo it.")))
        alike = (at for at, step in enumerate(steps) if marked and step.describe() == marked.describe())
        self.list.setCurrentRow(max(alike, default=max(len(steps) - 1, 0)))
        for part in (self.list, *self.tools.values()):
            part.setVisible(bool(self.list.count()))
        self._empty.setVisible(not self.list.count() and bool(self._empty.text()))

    def _current(self) -> Step | None:
        place = self.list.currentRow()
        return self._steps[place] if self._steps and 0 <= place < len(self._steps) else None

    def _select(self, place: int) -> None:
        step, own = self._current(), {at for at, each in enumerate(self._steps or ()) if not each.repairs}
        enabled = (bool(step and step.arguments()), {place, place - 1} <= own, {place, place + 1} <= own, place >= 0)
        for tool, action, on in zip(self.tools.values(), self.list.actions(), enabled, strict=True):
            tool.setEnabled(on)
            action.setEnabled(on)

    def _show_menu(self) -> None:
        menu, host = new_menu(self), self._host
        offer_steps(menu, host, list(STEPS))
        if not self._brief:
            menu.addSeparator()
            offer(menu, f"{_('Load Steps')}…", "mdi6.tray-arrow-up", partial(load_steps, host))
            saving = offer(menu, f"{_('Save Steps')}…", "mdi6.tray-arrow-down", partial(save_steps, host))
            saving.setEnabled(any(not step.repairs for step in host.state.steps))
        popup_below(menu, self.add_button)

    def _edit(self) -> None:
        if (step := self._current()) and step.arguments():
            self._host.when_idle(partial(_open, self._host, type(step), (), step))

    def _move(self, by: int) -> None:
        if step := self._current():
            self._host.marked = step
            self._host.edit(N_("Move a Step"), moving(step, by))

    def _remove(self) -> None:
        if step := self._current():
            self._host.edit(N_("Remove the Step"), replacing(step))
        elif self._repairs and (place := self.list.currentRow()) >= 0:
            session_steps(self._host.context).answer(self._repairs[place - len(self._steps or ())].id, OFF)
