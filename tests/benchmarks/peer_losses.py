"""AutoGluon's and CatBoost's losses on the real tables. They take hours, so each is measured once and stored."""

import json
import os
import tempfile
from pathlib import Path

import pandas as pd

from tests.benchmarks.measuring import script
from tests.benchmarks.peers import peer_python

STORE = Path(__file__).with_suffix(".jsonl")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def stored():
    lines = map(json.loads, STORE.read_text(encoding="utf-8").splitlines())
    return {(line["peer"], line["table"], line["seed"]): line for line in lines}


def peer_loss(peer, table, seed, peers):
    """A record with `loss` and `cpu_seconds`."""
    if (key := (peer, table.name, seed)) not in stored():
        train, test = table.split(peers, seed)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            train.to_csv(folder / "train.csv", index=False)
            test.to_csv(folder / "test.csv", index=False)
            python = peer_python(peers, "autogluon")
            run = script("fit_peer", peer, table.task, folder, python=python, env=os.environ | _ONE_THREAD)
            loss = table.loss(test[table.response], pd.read_csv(folder / "scores.csv"))
        record = {"peer": peer, "table": table.name, "seed": seed, "loss": loss}
        with STORE.open("a", encoding="utf-8") as store:
            print(json.dumps(record | {"cpu_seconds": round(run.output["cpu_seconds"], 1)}), file=store)
    return stored()[key]
