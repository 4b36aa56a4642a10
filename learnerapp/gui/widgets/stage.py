"""A place for content that says what it is waiting for while there is none."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.gui.widgets.background import Background
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, row
from learnerapp.jobs.activity import Activity

_STEPS = 1000


class ProgressBar(QProgressBar):
    def __init__(self, width: int) -> None:
        super().__init__(textVisible=False)
        self.setFixedWidth(width)
        self.setAccessibleName(_("Progress"))

    def show_share(self, share: float | None) -> None:
        """None is an unknown share."""
        self.setMaximum(0 if share is None else _STEPS)
        self.setValue(round((share or 0) * _STEPS))


class Stage(QStackedWidget):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = ProgressBar(220)
        self._on_click: Callable[[], object] = lambda: None
        self.button = button("", lambda: self._on_click())
        centered = (row(STRETCH, widget, STRETCH) for widget in (self._bar, self.button))
        self._waiting = holder(column(STRETCH, self.message, *centered, STRETCH, margin=24, gap=12))
        self.addWidget(self._waiting)
        self.addWidget(content)
        self.show_message("")

    @property
    def ready(self) -> bool:
        return self.currentWidget() is self.content

    def show_content(self) -> None:
        self.setCurrentWidget(self.content)

    def show_message(self, text: str, action: str = "", on_click: Callable[[], object] = lambda: None) -> None:
        """With a button for the next step, if `action` names one."""
        self.message.setText(text)
        self.button.setText(action)
        self.button.setVisible(bool(action))
        self._on_click = on_click
        self._bar.hide()
        self.setCurrentWidget(self._waiting)

    def show_error(self, error: LearnerError) -> None:
        self.show_message(str(error))

    def show_background(self, background: Background, again: Callable[[], object]) -> None:
        """Its progress while it runs, or a way to start `again` once it has been cancelled."""

        def try_again() -> None:
            background.forget()
            again()

        if background.cancelled:
            self.show_message(_("It was cancelled."), _("Try Again"), try_again)
        elif background.activity and background.activity.title and not background.answered:
            self.show_activity(background.activity)

    def show_activity(self, activity: Activity) -> None:
        """Its title and progress, and Cancel. Call it again as the activity goes on."""
        self.show_message(activity.caption, _("Cancel"), activity.cancel)
        self._bar.show_share(activity.share)
        self._bar.show()
