"""Running a program that opens a window, with settings of its own and, on Linux, a display of its own."""

import os
import sys

from platformdirs import user_cache_path

from tests.benchmarks.measuring import measure

_SCREEN = "-screen 0 1600x1000x24"


def on_display(bench, *command, **variables):
    homes = {f"XDG_{kind}_HOME": str(bench.folder / kind.lower()) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
    kernels = {"NUMBA_CACHE_DIR": str(user_cache_path("learnerapp", appauthor=False))}
    # The window sets this itself, but our scripts import NumPy before they make one.
    variables["OPENBLAS_THREAD_TIMEOUT"] = "4"
    display = ("xvfb-run", "-a", "-s", _SCREEN) if sys.platform == "linux" else ()
    return measure(*display, *command, env=kernels | os.environ | homes | variables)
