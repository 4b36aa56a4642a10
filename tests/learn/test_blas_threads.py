import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info, threadpool_limits

from learnerapp import Session
from learnerapp.learn.models.linear.model import Linear


def _threads():
    return min(library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas")


def test_predicting_uses_one_thread_and_leaves_the_callers_setting(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(15, 2)), columns=["x", "y"])
    with Session(frame, response="y", seed=0, jobs=1) as session:
        model = session.retrain(session.train("linear").index[0])
    seen, score = [], Linear.score
    monkeypatch.setattr(Linear, "score", lambda self, x: seen.append(_threads()) or score(self, x))
    with threadpool_limits(2, "blas"):
        model.predict(frame)
        assert (set(seen), _threads()) == ({1}, 2)
