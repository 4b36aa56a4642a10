"""Starting the program as its launcher does."""

import subprocess
import sys

from learnerapp.data.samples import SAMPLES
from learnerapp.gui import app

_START = """
import sys
from pathlib import Path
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
app.default_home = lambda: Path(sys.argv[1])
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
