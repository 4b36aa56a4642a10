"""Commands as Qt actions that keep themselves enabled and explained."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.gui.commands.base import Command
from learnerapp.gui.commands.catalogue import COMMANDS
from learnerapp.gui.context import Context
from learnerapp.gui.icons import icon
from learnerapp.gui.pending_edits import EditCommitter
from learnerapp.gui.widgets.parts import caption, tip


class Actions(dict[str, QAction]):
    """By command id."""

    def __init__(self, context: Context, owner: QWidget) -> None:
        super().__init__()
        self._context = context
        self._states: dict[str, tuple[str, bool]] = {}
        for command in COMMANDS.values():
            action = self[command.id] = QAction(icon(command.icon, command.color), caption(_(command.label)), owner)
            action.setShortcut(QKeySequence(command.shortcut))
            action.triggered.connect(partial(self._run, command))
            if command.in_list_only:
                action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            else:
                owner.addAction(action)
        owner.installEventFilter(EditCommitter(owner, [action.shortcut() for action in self.values()]))

    def refresh(self) -> None:
        context = self._context
        task = context.study.task if context.current else Task.CLASSIFICATION
        for command in COMMANDS.values():
            missing, applies = state = command.waiting_for(context), task in command.tasks
            if self._states.get(command.id) != state:
                self._states[command.id] = state
                action = self[command.id]
                action.setVisible(applies)
                action.setEnabled(applies and not missing)
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setToolTip(
                    tip(f"{_(command.label)} ({keys})" if keys else _(command.label), _(command.help), missing)
                )

    def _run(self, command: Command, checked: bool = False) -> None:
        # The action may be a refresh behind.
        if not command.waiting_for(self._context):
            command.run(self._context)
        self._context.refresh_now()
