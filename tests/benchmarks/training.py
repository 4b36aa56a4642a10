"""Train All on generated tables through the command line, against one scikit-learn script."""

from statistics import fmean

from tests.benchmarks import tables
from tests.benchmarks.measuring import learner, median_run, script
from tests.benchmarks.page import both, mebibytes, speed_up
from tests.benchmarks.scripts.sklearn_models import classifiers, regressors


def rows(bench):
    compile_kernels(bench)
    for name, frame, classes, target in (
        ("Classification, 4,000 x 20", tables.classification(4000, 20, bench.seed), True, 5),
        ("Regression, 1,000 x 10", tables.regression(1000, 10, bench.seed), False, 7),
    ):
        ours, theirs = side_by_side(frame, classes, bench.folder, bench.seed, 3)
        yield {"Work": name, **whole_processes(ours, theirs, target), **scores(ours, theirs, classes)}


def shared_presets(classes):
    """The ids of those that the script has too."""
    return list(classifiers(1, 1) if classes else regressors(1, 1, 1.0))


def compile_kernels(bench):
    """Runs that are not timed, since compiling happens once for an installation."""
    for frame, classes in (tables.classification(150, 4, 0), True), (tables.regression(150, 5, 0), False):
        frame.to_csv(bench.folder / "small.csv", index=False)
        learner("train", bench.folder / "small.csv", "--models", ",".join(shared_presets(classes)))


def side_by_side(frame, classes, folder, seed, times):
    table, folds = tables.write_with_folds(frame, folder, seed)
    models = ",".join(shared_presets(classes))
    ours = median_run(lambda: learner("train", table, "--models", models, "--seed", seed), times)
    return ours, script("sklearn_train_all", table, folds)


def whole_processes(ours, theirs, target):
    return {
        "Seconds, Learner / peer": both(ours.seconds, theirs.seconds),
        **speed_up(ours.seconds, theirs.seconds, target),
        "CPU seconds": both(ours.cpu_seconds, theirs.cpu_seconds, "{:.1f}".format),
        "Peak MiB": both(ours.peak_bytes, theirs.peak_bytes, mebibytes),
    }


def scores(ours, theirs, classes):
    """Over the presets that the script could fit."""
    metric, peer = "accuracy" if classes else "rmse", theirs.output["scores"]
    own = {model["preset"]: model["validation"][metric] for model in ours.output["models"]}
    means = fmean(own[id] for id in peer), fmean(peer.values())
    return {"Mean score": f"{metric} {both(*means, ('{:.3f}' if means[0] < 100 else '{:,.0f}').format)}"}
