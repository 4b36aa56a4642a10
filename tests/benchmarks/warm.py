"""Train All on real tables, in the window with its workers warm, against one scikit-learn script."""

import os
import sys
from statistics import geometric_mean

from tests.benchmarks.displays import on_display
from tests.benchmarks.measuring import SCRIPTS
from tests.benchmarks.page import both, verdict
from tests.benchmarks.real import DEVELOPMENT
from tests.benchmarks.training import compile_kernels, scores, shared_presets, side_by_side

_MOST_ROWS = 2000
_TARGET = 10


def rows(bench):
    """LEARNERAPP_TABLES may name a few of the tables, with commas between them."""
    wanted = os.environ.get("LEARNERAPP_TABLES")
    compile_kernels(bench)
    runs = {}
    for table in DEVELOPMENT:
        name = table.name.partition("/")[2]
        if not wanted or name in wanted.split(","):
            frame, folder = table.frame(bench.peers), bench.folder / name
            frame = frame.sample(min(len(frame), _MOST_ROWS), random_state=bench.seed).sort_index()
            # By this name the window picks it too.
            frame = frame.rename(columns={table.response: "response"})
            folder.mkdir()
            (folder / "presets.txt").write_text(" ".join(shared_presets(table.classes)))
            runs[name] = table, frame.shape, *side_by_side(frame, table.classes, folder, bench.seed, 1)
    window = on_display(bench, sys.executable, SCRIPTS / "work_window.py", bench.folder, "warm", "timed")
    ratios = []
    for name, (table, (length, width), ours, theirs) in runs.items():
        clicked = window.output["figures"][name]
        ratios.append((theirs.seconds / clicked, theirs.output["seconds"] / clicked, theirs.seconds / ours.seconds))
        label, shown = f"{table.name}, {length:,} x {width - 1}", [f"{ratio:.1f}x" for ratio in ratios[-1]]
        yield _row(label, both(clicked, theirs.seconds), *shown) | scores(ours, theirs, table.classes)
    whole, fitting, command = map(geometric_mean, zip(*ratios, strict=True))
    judged = f"{whole:.1f}x; {verdict(f'{_TARGET}x', whole >= _TARGET)}"
    yield _row("Geometric mean", "", judged, f"{fitting:.1f}x", f"{command:.1f}x") | {"Mean score": ""}


def _row(*cells):
    headings = "Table", "Seconds, window / script", "Against the script", "Against its fitting alone", "Whole processes"
    return dict(zip(headings, cells, strict=True))
