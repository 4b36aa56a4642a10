"""`all` on the real tables where it was slowest, against the released version, over the presets that it has."""

from statistics import geometric_mean

from tests.benchmarks.measuring import Failed, learner
from tests.benchmarks.page import both, speed_up
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE

_CASES = (
    ("modeldata/deliveries", 3000, "", 1),
    ("modeldata/ames", 2000, ", 40 of them categories", 1),
    ("modeldata/meats", 130, ", a spectrum", 5),
)
"""The last is how often the rows are drawn. On a few, the released Stepwise's time varies tenfold between draws."""
_TARGET = 3


def rows(bench):
    if not bench.released:
        raise Failed("Give --released: the Python of an environment that has the released version.")
    frames = {table.name: table.frame for table in DEVELOPMENT + KEPT_ASIDE}
    # Runs that are not timed, since compiling happens once for an installation.
    _both(bench, frames["ISLR/Carseats"](bench.peers)[:100])
    for name, length, remark, draws in _CASES:
        # Copies now stay in one fold, so with them the two versions would have other folds.
        frame = frames[name](bench.peers).drop_duplicates()
        pairs = [_both(bench, frame.sample(length, random_state=bench.seed + draw)) for draw in range(draws)]
        ours, theirs = sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)[draws // 2]
        new, old = ({model["preset"]: model for model in run.output["models"]} for run in (ours, theirs))
        changes = [new[id]["validation"]["rmse"] / old[id]["validation"]["rmse"] for id in old]
        slowest = sorted(new, key=lambda id: -new[id]["seconds"])[:4]
        yield {
            "Table": f"{name}, {length:,} x {frame.shape[1] - 1}{remark}",
            "Seconds, now / released": both(ours.seconds, theirs.seconds, "{:.1f}".format),
            **speed_up(ours.seconds, theirs.seconds, _TARGET),
            "RMSE against the released": f"{geometric_mean(changes):.3f}",
            "Slowest presets, seconds": ", ".join(
                f"{id} {both(new[id]['seconds'], old[id]['seconds'], '{:.1f}'.format)}" for id in slowest
            ),
        }


def _both(bench, frame):
    table = bench.folder / "table.csv"
    frame.to_csv(table, index=False)
    command = "train", table, "--response", frame.columns[-1], "--task", "regression", "--seed", bench.seed, "--models"
    theirs = learner(*command, "all", python=bench.released)
    return learner(*command, ",".join(model["preset"] for model in theirs.output["models"])), theirs
