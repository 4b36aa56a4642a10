"""Starts a program as its launcher does, and says when its main window has been painted. Argument: PROGRAM"""

import sys


def report_painting(window_class, timer_class):
    # The timer fires once the window's children have been painted too.
    window_class.paintEvent = lambda window, event: timer_class.singleShot(0, lambda: print("painted", flush=True))


def learner():
    from PySide6.QtCore import QTimer

    from learnerapp.cli.main import main
    from learnerapp.gui.window import Window

    report_painting(Window, QTimer)
    main([])


def orange():
    from Orange.canvas import __main__ as launcher
    from Orange.canvas.mainwindow import MainWindow
    from PyQt6.QtCore import QTimer

    # These would go online.
    launcher.check_for_updates = launcher.pull_notifications = launcher.send_usage_statistics = lambda: None
    report_painting(MainWindow, QTimer)
    launcher.main(["orange-canvas", "--no-splash", "--no-welcome"])


{"learner": learner, "orange": orange}[sys.argv[1]]()
