"""Starting the program as its launcher does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from learnerapp.data.samples import SAMPLES
from learnerapp.gui import app

_START = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from learnerapp.cli.main import main
from learnerapp.gui import app

def watch():
    if dialog := QApplication.activeModalWidget():
        print(type(dialog).__name__)
        QApplication.exit()

def show(window):
    window.show()
    window.repaint()
    print(sorted({"click", "numpy"} & set(sys.modules)))
    QTimer(window, interval=20, timeout=watch).start()

app.Window.show_first = show
os.environ["LEARNERAPP_HOME"] = sys.argv[1]
main(sys.argv[2:])
"""


def test_the_window_shows_before_numpy_loads_and_then_opens_its_file(qapp, tmp_path):
    command = [sys.executable, "-c", _START, tmp_path, SAMPLES[0].path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=100).stdout
    assert printed.split() == ["[]", "NewSessionDialog"]


def test_what_a_thread_loads_touches_no_qt():
    code = "import sys; [*map(__import__, sys.argv[1:])]; print('PySide6' in sys.modules)"
    command = [sys.executable, "-c", code, *app._WITHOUT_QT]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == ["False"]


_BROKEN = """
import ctypes, sys, types
from learnerapp.cli import failed_start
from learnerapp.cli.main import main

def box(owner, text, title, style):
    print(text, file=sys.__stdout__, flush=True)

# As under pythonw.
sys.stdout = sys.stderr = None
failed_start.sys = types.SimpleNamespace(platform="win32", stderr=None)
ctypes.windll = getattr(ctypes, "windll", types.SimpleNamespace())
ctypes.windll.user32 = types.SimpleNamespace(MessageBoxW=box)
exec(sys.argv[1])
main([])
"""


def start_broken(home, code, **environment):
    env = os.environ | {"LEARNERAPP_HOME": str(home)} | environment
    return subprocess.run([sys.executable, "-c", _BROKEN, code], env=env, capture_output=True, text=True, timeout=100)


@pytest.mark.parametrize(
    ("code", "platform", "cause"),
    [
        ("sys.modules['PySide6.QtCore'] = None", "offscreen", "PySide6.QtCore"),
        ("sys.modules['psutil'] = None", "offscreen", "psutil"),
        ("import learnerapp.gui.window as w; w.CentralWidget = lambda *a: 1 / 0", "offscreen", "ZeroDivisionError"),
        pytest.param(
            "import learnerapp.plots.qt.application as a; a.has_display = lambda: True",
            "absent",
            "no Qt platform plugin",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="Qt first waits on a message box of its own"),
        ),
    ],
)
def test_a_failure_before_the_window_gives_a_message_and_a_log_with_no_console(tmp_path, code, platform, cause):
    ended, log = start_broken(tmp_path, code, QT_QPA_PLATFORM=platform), tmp_path / "learnerapp.log"
    assert ended.returncode == 2
    assert ended.stdout.startswith("Learner could not start.") and cause in ended.stdout and str(log) in ended.stdout
    assert cause in log.read_text(encoding="utf-8")


def test_the_log_goes_elsewhere_if_its_folder_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    ended = start_broken(tmp_path / "file", "sys.modules['PySide6'] = None", TMPDIR=str(tmp_path))
    assert "PySide6" in Path(ended.stdout.split("are in ")[1].strip()).read_text(encoding="utf-8")


def test_a_crash_before_the_window_leaves_its_place_in_the_log(tmp_path):
    start_broken(tmp_path, "import os, learnerapp.gui.app as app; app.Pool = lambda workers: os.abort()")
    assert "create_window" in (tmp_path / "learnerapp.log").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a shell")
def test_a_linux_desktop_shows_the_message_in_its_own_dialog(tmp_path):
    (tmp_path / "zenity").write_text(f"#!/bin/sh\necho \"$@\" > '{tmp_path}/shown'\n")
    (tmp_path / "zenity").chmod(0o755)
    os.mkfifo(tmp_path / "shown")
    start_broken(tmp_path, "failed_start.sys = sys; sys.modules['PySide6'] = None", PATH=str(tmp_path))
    shown = subprocess.run(["cat", tmp_path / "shown"], capture_output=True, text=True, timeout=30).stdout
    assert "--text Learner could not start." in shown
