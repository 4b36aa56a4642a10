"""The real window at work: its stalls, Stop, its memory, and a first run that has to compile."""

import sys

from tests.benchmarks import tables
from tests.benchmarks.displays import on_display
from tests.benchmarks.measuring import SCRIPTS
from tests.benchmarks.page import mebibytes, verdict

_LONGEST_STALL = 0.1


def rows(bench):
    for name, shape in {"large": (100_000, 20), "long": (1_000_000, 9), "wide": (200, 5000)}.items():
        tables.classification(*shape, bench.seed).round(4).to_csv(bench.folder / f"{name}.csv", index=False)
    command = sys.executable, SCRIPTS / "work_window.py", bench.folder
    usual = on_display(bench, *command, "warm", "iris", "rounds", "large", "long", "wide")
    cold = on_display(bench, *command, "hurried", NUMBA_CACHE_DIR=str(bench.folder / "numba")).output
    for name, (seconds, stall, cpu) in usual.output["phases"].items():
        yield {
            "Phase": name,
            "Seconds": f"{seconds:.1f}",
            "Longest stall, ms": f"{1000 * stall:.0f}",
            "Most CPU in a stall, ms": f"{1000 * cpu:.0f}",
            "Target": verdict("100 ms", stall <= _LONGEST_STALL),
        }
    figures = usual.output["figures"]
    for name, value in {
        "Stop, until the workers are idle": f"{figures['stop seconds']:.2f} s",
        "Memory with the workers warm": f"{mebibytes(figures['idle bytes'])} MiB",
        "Memory after 20 rounds, and after 200": "{} and {} MiB".format(*map(mebibytes, figures["round bytes"])),
        "Peak memory over all the phases": f"{mebibytes(usual.peak_bytes)} MiB",
        "Quick presets on iris, at once after the very first start": f"{cold['figures']['quick seconds']:.1f} s",
    }.items():
        yield {"Measure": name, "Result": value}
