"""Opening the window from the command line, with a clear message where Qt cannot start."""

import ctypes
import os
import sys
import sysconfig
from pathlib import Path

from learnerapp.cli.failed_start import log_crashes, report_failed_start
from learnerapp.common.errors import InputError
from learnerapp.common.interpreter import tune_for_window
from learnerapp.common.messages import listing

# What Qt's wheels expect of Linux, with the Debian and Ubuntu package of each.
_QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def check_qt_libraries() -> None:
    """Qt would abort, or fail to import, naming at most one of them."""
    if sys.platform != "linux":
        return
    uses_x11 = os.environ.get("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "") == "xcb"
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if uses_x11 else {})
    if missing := {library: package for library, package in needed.items() if not _loads(library)}:
        raise InputError(
            "missing-libraries",
            "Qt needs system libraries that are missing: {libraries}. "
            "On Debian or Ubuntu, install them with: sudo apt install {packages}",
            libraries=listing(missing, len(missing)),
            packages=" ".join(missing.values()),
        )


def open_window(path: Path | None, language: str | None) -> None:
    log_crashes()
    try:
        status = _run(path, language)
    except Exception as error:  # noqa: BLE001 - with no console, nobody would see it
        report_failed_start(error)
        status = 2
    sys.exit(status)


def _run(path: Path | None, language: str | None) -> int:
    from learnerapp.common.limits import check_address_space

    check_address_space()
    check_qt_libraries()
    from learnerapp.plots.qt.application import has_display

    if not has_display() and "QT_QPA_PLATFORM" not in os.environ:
        raise InputError(
            "no-display", "There is no display to open the window on. “learnerapp --help” lists the commands."
        )
    # Both slow the start, and the window wants neither: it collects garbage itself, and the cores are its workers'.
    tune_for_window()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from learnerapp.gui.app import run

    _start_qt()
    return run(path, language)


def _start_qt() -> None:
    """Where Qt cannot use the display it aborts the process, and only its message handler hears why."""
    from learnerapp.plots.qt.application import ensure_application

    def give_up(text: str) -> None:
        report_failed_start(RuntimeError(text))
        os._exit(2)

    ensure_application(on_fatal=give_up)


def _loads(library: str) -> bool:
    # The installers put some of them beside Qt's own, where Qt looks and the system does not.
    if Path(sysconfig.get_path("platlib"), "PySide6/Qt/lib", library).exists():
        return True
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
