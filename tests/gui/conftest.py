import gc
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from learnerapp.api.inputs import as_table
from learnerapp.common.i18n import set_language
from learnerapp.data.samples import SAMPLES
from learnerapp.gui.app import create_window
from learnerapp.gui.documents import begin_session
from learnerapp.gui.robot import Robot
from tests.data.tables import study_of


@contextmanager
def _opened(qtbot, home, workers):
    window = create_window(home, workers)
    window.resize(1366, 728)
    with qtbot.waitExposed(window):
        window.show()
    yield Robot(window)
    window.close_now()
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def robot(qapp, qtbot, tmp_path):
    """A real window with real workers. The test fails if anything reaches the window's log of faults."""
    # Qt's file dialog keeps a history of folders there.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    with _opened(qtbot, tmp_path / "home", workers=2) as robot:
        log = robot.window.errors.path
        yield robot
    gc.enable()
    gc.collect()
    set_language("en")
    assert not log.exists(), log.read_text(encoding="utf-8")


@pytest.fixture
def second(robot, qtbot):
    """Another window of the same user."""
    with _opened(qtbot, robot.context.preferences.home, workers=1) as other:
        yield other


@pytest.fixture
def drafts(monkeypatch):
    """Sets the presets or groups that new sessions begin with. Auto takes longer than all the quick ones together."""
    return lambda *models: monkeypatch.setattr("learnerapp.study.revision.USUAL", models)


@pytest.fixture
def begin(robot, drafts):
    """Starts a session without the dialog, on a sample's id, a path or a data frame; keywords change the setup."""

    def start(data="iris", trained=False, models=("quick",), **changes):
        table = as_table(next((sample.path for sample in SAMPLES if isinstance(data, str) and sample.id == data), data))
        drafts(*models)
        begin_session(robot.context, [study_of(table, **changes)])
        if trained:
            robot.press("train-all")
        robot.settle()
        return robot.context.session

    return start
