"""The time from starting the process to the first painted window, against Orange; and to the very first score."""

import sys

from tests.benchmarks.displays import on_display
from tests.benchmarks.measuring import SCRIPTS
from tests.benchmarks.page import both, mebibytes, speed_up, verdict
from tests.benchmarks.peers import peer_python


def rows(bench):
    programs = {"learner": sys.executable, "orange": peer_python(bench.peers, "orange")}
    # The first round fills caches, Orange's list of widgets among them.
    rounds = [[_start(bench, *program) for program in programs.items()] for _ in range(4)][1:]
    ours, theirs = (sorted(runs, key=lambda run: run["seconds"])[1] for runs in zip(*rounds, strict=True))
    yield {
        "Seconds, Learner / Orange": both(ours["seconds"], theirs["seconds"]),
        **speed_up(ours["seconds"], theirs["seconds"], 6),
        "MiB": both(ours["bytes"], theirs["bytes"], mebibytes),
        "Memory target": verdict("half", 2 * ours["bytes"] <= theirs["bytes"]),
    }
    command = sys.executable, SCRIPTS / "work_window.py", bench.folder, "hurried"
    for name in "The first, which compiles", "The second":
        figures = on_display(bench, *command, NUMBA_CACHE_DIR=str(bench.folder / "numba")).output["figures"]
        yield {
            "Start after installing": name,
            "Seconds to the first score": f"{figures['first score']:.2f}",
            "Target": verdict("3 s", figures["first score"] <= 3),
            "To the last": f"{figures['last score']:.2f}",
        }


def _start(bench, name, python):
    # Timed from inside the display, which takes a while to start.
    return on_display(bench, sys.executable, SCRIPTS / "time_first_window.py", python, name).output
