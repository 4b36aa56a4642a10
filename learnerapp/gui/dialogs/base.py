"""The frame that the window's dialogs share."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.parts import Item, column, label, row, set_role


class Dialog(QDialog):
    """Subclasses lay_out() their content and override apply()."""

    def __init__(self, context: Context, title: str, action: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent or context.window)
        self.context = context
        self.setWindowTitle(title)
        self.background = Backgrounds(context.runner)
        self.error = label(role="error", wrap=True)
        self.buttons = QDialogButtonBox()
        self.ok = self.buttons.addButton(action or _("OK"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = self.buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self._try_to_apply)
        self.buttons.rejected.connect(self.reject)
        set_role(self.ok, "primary")
        self.cancel.setAutoDefault(False)

    def lay_out(self, *items: Item, width: int, height: int = 0, grow: Item = None, tools: Sequence[Item] = ()) -> None:
        """The size is a wish: the dialog never opens larger than the screen. `tools` stand in its lower left corner."""
        bottom = row(*tools, self.error, self.buttons, grow=self.error)
        self.setLayout(column(*items, bottom, margin=MARGIN + 4, gap=MARGIN, grow=grow))
        # Only now that it is inside the dialog will the dialog remember that Enter presses it.
        self.ok.setDefault(self.ok.autoDefault())
        self.resize(QSize(width, height or self.heightForWidth(width)).boundedTo(self.largest))

    @property
    def largest(self) -> QSize:
        """With room on the screen for its frame."""
        return self.screen().availableSize() - QSize(20, 50)

    def apply(self) -> bool:
        """Carry the dialog out, and say whether it may close. A LearnerError is shown in it, and keeps it open."""
        return True

    def done(self, result: int) -> None:
        self.background.close()
        super().done(result)

    def show_error(self, error: LearnerError | None) -> None:
        self.error.setText(str(error or ""))

    def _try_to_apply(self) -> None:
        try:
            if self.apply():
                self.accept()
        except LearnerError as error:
            self.show_error(error)
