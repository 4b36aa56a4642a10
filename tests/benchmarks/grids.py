"""Grid searches through the command line, against GridSearchCV on all cores."""

import json

import numpy as np

from tests.benchmarks import tables
from tests.benchmarks.measuring import learner, median_run, script
from tests.benchmarks.page import both
from tests.benchmarks.training import whole_processes

_SPLITS = np.unique(np.geomspace(4, 2000, 40).round().astype(int) + np.arange(40)).tolist()
_GRIDS = (
    ("KNN", "medium-knn", 10_000, {"neighbors": list(range(1, 51)), "weight": ["equal", "inverse"]}, 12),
    ("SVM", "medium-gaussian-svm", 3000, {"box": [0.01, 0.1, 1, 10, 100], "kernel_scale": [1, 2, 4, 8, 16, 32]}, 6),
    ("Tree", "fine-tree", 10_000, {"max_splits": _SPLITS}, 10),
)


def rows(bench):
    for grid in _GRIDS:
        yield _compare(bench, *grid)


def _compare(bench, name, preset, length, grid, target):
    table, folds = tables.write_with_folds(tables.classification(length, 20, bench.seed), bench.folder, bench.seed)
    axes = [f"{setting}={','.join(map(str, values))}" for setting, values in grid.items()]
    ours = median_run(lambda: learner("tune", table, "--model", preset, "--seed", bench.seed, "--grid", *axes), 3)
    theirs = script("sklearn_grid", table, folds, name, json.dumps(grid))
    scores = [point["validation"]["accuracy"] for point in ours.output["candidates"]]
    show = "{:.3f}".format
    return {
        "Work": f"{name}, {len(scores)} points, {length:,} x 20",
        **whole_processes(ours, theirs, target),
        "Best accuracy": both(max(scores), max(theirs.output["scores"]), show),
        "Mean accuracy": both(np.mean(scores), np.mean(theirs.output["scores"]), show),
    }
