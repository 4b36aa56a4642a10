"""Times a warm ranking call. Arguments: learner|fast-select|ncafs METHOD TABLE.npz"""

import json
import sys
import time

import numpy as np


def learner(method, x, y):
    from threadpoolctl import threadpool_limits

    from learnerapp.common.limits import usable_cores
    from learnerapp.common.threads import using_threads
    from learnerapp.data.dataset import Dataset, Variable
    from learnerapp.data.table import Kind
    from learnerapp.learn.ranking.catalogue import rank

    predictors = tuple(Variable(str(index), Kind.NUMBER) for index in range(x.shape[1]))
    response = Variable("y", Kind.CATEGORY, tuple(map(str, np.unique(y))))

    def call():
        with using_threads(usable_cores()):
            return rank(Dataset(predictors, response, x, y.astype(float), np.arange(len(y))), method).order

    # As in a worker.
    threadpool_limits(1)
    return call


def fast_select(method, x, y):
    from fast_select import ReliefF, mRMR

    if method == "relieff":
        return lambda: np.argsort(-ReliefF(10, n_neighbors=10, backend="cpu").fit(x, y).feature_importances_)
    # It takes discrete columns only, and the binning is not counted against it.
    bins = x.argsort(axis=0).argsort(axis=0) * 10 // len(x)
    return lambda: mRMR(x.shape[1], method="MIQ", backend="cpu").fit(bins, y).top_features_


def ncafs(method, x, y):
    from ncafs import NCAFSC

    return lambda: np.argsort(-NCAFSC(fit_method="full").fit(x, y).weights_)


def timed(call):
    cpu, started = time.process_time(), time.perf_counter()
    order = call()
    return {"cpu": time.process_time() - cpu, "seconds": time.perf_counter() - started, "order": order.tolist()}


table = np.load(sys.argv[3])
call = {"learner": learner, "fast-select": fast_select, "ncafs": ncafs}[sys.argv[1]](
    sys.argv[2], table["x"], table["y"]
)
call()
runs = [timed(call)]
if runs[0]["seconds"] < 2:
    runs += timed(call), timed(call)
print(json.dumps(sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]))
