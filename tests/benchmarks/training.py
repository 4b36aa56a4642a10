"""Train All through the command line and the window, against one scikit-learn script."""

import sys
from statistics import fmean

from tests.benchmarks import tables
from tests.benchmarks.displays import on_display
from tests.benchmarks.measuring import SCRIPTS, learner, median_run, script
from tests.benchmarks.page import both, mebibytes, speed_up
from tests.benchmarks.scripts.sklearn_models import classifiers, regressors


def rows(bench):
    # One run that is not timed, since compiling happens once for an installation.
    for frame in tables.classification(150, 4, bench.seed), tables.regression(150, 5, bench.seed):
        learner("train", tables.write_with_folds(frame, bench.folder, bench.seed)[0], "--models", "all")
    frame = tables.classification(4000, 20, bench.seed)
    yield _compare(bench, "Classification, 4,000 x 20", frame, classifiers(3200, 20), "accuracy", 3)
    frame = tables.regression(1000, 10, bench.seed)
    yield _compare(bench, "Regression, 1,000 x 10", frame, regressors(800, 10, 1.0), "rmse", 4)
    for length, width, classes in (150, 4, 3), (500, 30, 2), (2000, 20, 20), (12_000, 12, 2):
        frame, presets = tables.classification(length, width, bench.seed, classes), classifiers(length * 4 // 5, width)
        yield _compare(bench, f"{length:,} x {width}, {classes} classes", frame, presets, "accuracy", 3)


def whole_processes(ours, theirs, target):
    return {
        "Seconds, Learner / peer": both(ours.seconds, theirs.seconds),
        **speed_up(ours.seconds, theirs.seconds, target),
        "CPU seconds": both(ours.cpu_seconds, theirs.cpu_seconds, "{:.1f}".format),
        "Peak MiB": both(ours.peak_bytes, theirs.peak_bytes, mebibytes),
    }


def _compare(bench, name, frame, presets, metric, target):
    table, folds = tables.write_with_folds(frame, bench.folder, bench.seed)
    ours = median_run(lambda: learner("train", table, "--models", ",".join(presets), "--seed", bench.seed), 3)
    theirs = script("sklearn_train_all", table, folds)
    (bench.folder / "presets.txt").write_text(" ".join(presets))
    window = on_display(bench, sys.executable, SCRIPTS / "work_window.py", bench.folder, "warm", "timed")
    clicked = window.output["figures"]["seconds"]
    scores = {model["preset"]: model["validation"][metric] for model in ours.output["models"]}
    sign = 1 if metric == "accuracy" else -1
    weakest = min(presets, key=lambda id: sign * scores[id] / theirs.output[id])
    show = "{:.3f}".format
    return {
        "Work": f"{name}, {len(presets)} presets",
        **whole_processes(ours, theirs, target),
        "In the window": f"{clicked:.2f} s, {theirs.seconds / clicked:.1f}x",
        "Mean score": f"{metric} {both(fmean(scores[id] for id in presets), fmean(theirs.output.values()), show)}",
        "Furthest behind": f"{weakest} {both(scores[weakest], theirs.output[weakest], show)}",
    }
