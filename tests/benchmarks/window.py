"""The real window at work: its stalls, Stop and its memory."""

import shutil
import sys

from tests.benchmarks import tables
from tests.benchmarks.displays import on_display
from tests.benchmarks.measuring import SCRIPTS
from tests.benchmarks.page import mebibytes, verdict

_LONGEST_STALL = 0.1
_PHASES = ("Importing", "Scrolling", "Training", "Every panel", "Dialogs", "Steps", "Tuning", "Predicting", "Files")


def rows(bench):
    shapes = {"large": (100_000, 20, 3), "long": (1_000_000, 9, 3), "wide": (200, 5000, 3), "classes": (4000, 20, 20)}
    for name, (length, width, classes) in shapes.items():
        frame = tables.classification(length, width, bench.seed, classes)
        frame.round(4).to_csv(bench.folder / f"{name}.csv", index=False)
    scenarios = ["warm", "iris", "rounds", "crowd", *shapes]
    if census := tables.census():
        shutil.copy(census, bench.folder / "census.csv")
        scenarios.append("census")
    command = sys.executable, SCRIPTS / "work_window.py", bench.folder
    usual = on_display(bench, *command, *scenarios)
    for table, stalls in usual.output["phases"].items():
        yield {
            "Longest stall, ms": table,
            **{phase: f"{1000 * stalls[phase][0]:.0f}" if phase in stalls else "" for phase in _PHASES},
            "Most CPU in one turn": f"{1000 * max(cpu for _wall, cpu in stalls.values()):.0f}",
            "Target": verdict("100 ms", max(wall for wall, _cpu in stalls.values()) <= _LONGEST_STALL),
        }
    figures = usual.output["figures"]
    stop = figures["stop seconds"]
    for name, value in {
        "`all` on iris": f"{figures['all seconds']:.1f} s",
        "Stop, until the workers are idle": f"{stop:.2f} s; {verdict('1 s', stop < 1)}",
        "Memory with the workers warm": f"{mebibytes(figures['idle bytes'])} MiB",
        "Memory after 20 rounds, and after 200": "{} and {} MiB".format(*map(mebibytes, figures["round bytes"])),
        "Peak memory over all the phases": f"{mebibytes(usual.peak_bytes)} MiB",
    }.items():
        yield {"Measure": name, "Result": value}
