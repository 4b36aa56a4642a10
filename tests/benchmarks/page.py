"""Results as Markdown tables, and their places in docs/development."""

import os
import platform
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_info

from tests.benchmarks.measuring import ROOT

_PAGES = [
    ROOT / "docs" / "development" / name for name in ("performance.md", "scaling.md", "error-rates.md", "accuracy.md")
]


def mebibytes(size):
    return f"{size / 2**20:,.0f}"


def both(ours, theirs, show="{:.2f}".format):
    return f"{show(ours)} / {show(theirs)}"


def verdict(target, met):
    return f"{target}: {'met' if met else '**missed**'}"


def speed_up(ours, theirs, target):
    """The columns that say how many times faster Learner is, and whether that is enough."""
    return {"Ratio": f"{theirs / ours:.1f}x", "Target": verdict(f"{target:g}x", theirs / ours >= target)}


def markdown(rows):
    """Rows are dicts by heading. Each run of rows with the same headings is one table."""
    lines, headings = [], None
    for row in rows:
        if list(row) != headings:
            headings = list(row)
            lines += ["", _line(headings), _line(["---"] * len(headings))]
        lines.append(_line(row.values()))
    return "\n".join(lines[1:])


def conditions(seed):
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    kernels = {library["architecture"] for library in threadpool_info() if "architecture" in library}
    return (
        f"{date.today()}, seed {seed}; {named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; Python {platform.python_version()}, "
        f"scikit-learn {version('scikit-learn')}, pandas {version('pandas')}, NumPy {np.__version__}"
        f"{''.join(f' on OpenBLAS’s {kernel} kernel' for kernel in sorted(kernels))}."
    )


def rewrite(section, text):
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    [(path, page)] = [(path, page) for path in _PAGES if start in (page := path.read_text(encoding="utf-8"))]
    path.write_text(f"{page[: page.index(start)]}{start}\n\n{text}\n\n{page[page.index(end) :]}", encoding="utf-8")


def _line(cells):
    return f"| {' | '.join(map(str, cells))} |"
