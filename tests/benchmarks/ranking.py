"""Warm calls of ReliefF, NCA and MRMR, against the fastest packages for each."""

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from tests.benchmarks import tables
from tests.benchmarks.measuring import script
from tests.benchmarks.page import both, speed_up
from tests.benchmarks.peers import peer_python

_CASES = (
    ("ReliefF", 5000, 100, "fast-select", 4),
    ("NCA", 1000, 48, "ncafs", 20),
    ("MRMR", 10_000, 200, "fast-select", 8),
)


def rows(bench):
    for name, length, columns, peer, target in _CASES:
        frame, path = tables.classification(length, columns, bench.seed), bench.folder / "table.npz"
        y = pd.factorize(frame.pop("y"))[0]
        x = frame.to_numpy()
        np.savez(path, x=x, y=y)
        ours = script("rank", "learner", name.lower(), path)
        theirs = script("rank", peer, name.lower(), path, python=peer_python(bench.peers, peer))
        seconds = ours.output["seconds"], theirs.output["seconds"]
        yield {
            "Work": f"{name}, {length:,} x {columns}",
            "Peer": peer,
            "Seconds, Learner / peer": both(*seconds, "{:.3f}".format),
            **speed_up(*seconds, target),
            "CPU seconds": both(ours.output["cpu"], theirs.output["cpu"], "{:.3f}".format),
            "Accuracy of KNN on the top 10": both(*(_accuracy(x, y, run) for run in (ours, theirs)), "{:.3f}".format),
        }


def _accuracy(x, y, run):
    return cross_val_score(KNeighborsClassifier(10), scale(x[:, run.output["order"][:10]]), y).mean()
