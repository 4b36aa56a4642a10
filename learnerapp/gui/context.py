"""What every part of the window shares: the session, the workers, the theme, and ways to reach the user."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.messages import Message
from learnerapp.gui.preferences import Preferences
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.cluster import ClusterExecutor
from learnerapp.jobs.job import Executor
from learnerapp.jobs.runner import Runner
from learnerapp.plots.qt.theme import LIGHT

if TYPE_CHECKING:
    from learnerapp.gui.steps.session_steps import SessionSteps
    from learnerapp.session.project import Project
    from learnerapp.session.session import LiveSession
    from learnerapp.storage.session_file import SessionFile
    from learnerapp.study.study import Study

_REFRESH_INTERVAL_MS = 40
_WORKING_INTERVAL_MS = 250
"""While models train, every repainting holds up their results."""


class Context(QObject):
    changed = Signal()
    """The session or the running work has changed. Many changes in a row give one signal."""
    session_replaced = Signal(str)
    """With the layout that was saved with it, if any."""
    session_switched = Signal()
    """The data have changed, or another response is on show."""
    theme_changed = Signal()
    panel_requested = Signal(str, object)
    notified = Signal(str)
    failed = Signal(object)
    _woken = Signal()
    _cluster_changed = Signal(object)

    def __init__(self, window: QWidget, preferences: Preferences, executor: Executor) -> None:
        super().__init__(window)
        self.window = window
        self.preferences = preferences
        self.theme = LIGHT
        self.cluster = ClusterExecutor(executor)
        self.runner = Runner(self.cluster, self._woken.emit)
        self._project: Project | None = None
        self.file: SessionFile | None = None
        self.saved: tuple[Study, ...] = ()
        """The studies as they were last saved, opened or begun."""
        self.saving: Activity | None = None
        """The latest save."""
        self.revising: SessionSteps | None = None
        """Makes the changes to the session's table, once one has been asked for."""
        self.layout: Callable[[], str] = str
        self._closed = False
        self._refresh = QTimer(self, singleShot=True, interval=_REFRESH_INTERVAL_MS)
        self._refresh.timeout.connect(self.refresh_now)
        self._painted = QTimer(self, singleShot=True, interval=1)
        self._painted.timeout.connect(self.runner.may_run.set)
        self._woken.connect(self._pump, Qt.ConnectionType.QueuedConnection)
        self.runner.changed.connect(self.refresh_soon)
        self.runner.starting.connect(self._hold_activities)
        self._cluster_changed.connect(self._show_cluster, Qt.ConnectionType.QueuedConnection)
        self.cluster.changed.connect(self._cluster_changed.emit)

    @property
    def current(self) -> "LiveSession | None":
        return None if self._project is None else self._project.session

    @property
    def project(self) -> "Project":
        """For the parts that exist only while a session is open."""
        assert self._project is not None
        return self._project

    @property
    def session(self) -> "LiveSession":
        """The work on the response that is on show."""
        return self.project.session

    @property
    def study(self) -> "Study":
        return self.session.study

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def modified(self) -> bool:
        return self._project is not None and self._project.studies != self.saved

    def open_session(self, project: "Project", file: "SessionFile | None" = None, layout: str = "") -> None:
        if self._project:
            self._project.close()
        self._project, self.file, self.saved = project, file, project.studies
        self.revising = None
        project.changed.connect(self.refresh_soon)
        project.failed.connect(self.report)
        project.switched.connect(self.session_switched.emit)
        self.session_replaced.emit(layout)
        self.refresh_now()

    def refresh_soon(self) -> None:
        interval = _WORKING_INTERVAL_MS if self.current and self.current.working else _REFRESH_INTERVAL_MS
        if not self._refresh.isActive() or self._refresh.interval() > interval:
            self._refresh.start(interval)

    def refresh_now(self) -> None:
        self._refresh.stop()
        self._hold_activities()
        self.changed.emit()

    def _hold_activities(self) -> None:
        """Until what changes has been painted: two busy threads take far longer than one after the other."""
        self.runner.may_run.clear()
        self._painted.start()

    def open_panel(self, id: str, argument: object = None) -> None:
        """Bring a panel to the front. An argument is handed to its receive()."""
        self.panel_requested.emit(id, argument)

    def notify(self, text: str) -> None:
        """A line in the status bar."""
        self.notified.emit(text)

    def report(self, error: LearnerError) -> None:
        """A message box. LearnerErrors that a slot raises end up here too."""
        self.failed.emit(error)

    def show(self, dialog: QDialog) -> None:
        """Modal, but without a nested event loop, in which the session could change under the caller."""
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def close(self) -> None:
        """End the workers. Whatever they had left to say is dropped."""
        self._closed = True
        self._refresh.stop()
        self.runner.close()

    def _show_cluster(self, news: Message | None) -> None:
        if not self._closed:
            self.refresh_soon()
            if news:
                self.report(LearnerError.of(news))

    def _pump(self) -> None:
        if not self._closed:
            self.runner.pump()
