"""Auto's loss and CPU time on real tables, beside AutoGluon's; and Gradient Boosting's beside CatBoost's."""

import os
from statistics import geometric_mean

import pandas as pd

from learnerapp import load_model
from tests.benchmarks.measuring import learner
from tests.benchmarks.page import verdict
from tests.benchmarks.peer_losses import peer_loss, stored
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE

_SETS = {"Development": DEVELOPMENT, "Kept aside": KEPT_ASIDE}


def rows(bench):
    """Every split whose peer has been measured. LEARNERAPP_NEW_SPLITS=1 adds that of the seed, which takes hours."""
    for model, peer in (("auto", "autogluon"), ("gradient-boosting", "catboost")):
        runs = []
        for name, tables in _SETS.items():
            for table in tables:
                seeds = {seed for who, what, seed in stored() if (who, what) == (peer, table.name)}
                seeds |= {bench.seed} if os.environ.get("LEARNERAPP_NEW_SPLITS") else set()
                runs += [{"set": name, **compare(model, peer, table, seed, bench)} for seed in sorted(seeds)]
        runs = pd.DataFrame(runs)
        for name, own in runs.groupby("set"):
            yield _summary(model, peer, name, own)


def compare(model, peer, table, seed, bench):
    """Through the command line, from the start of its process to the model's file."""
    (train, test), theirs = table.split(bench.peers, seed), peer_loss(peer, table, seed, bench.peers)
    source, saved = bench.folder / "train.csv", bench.folder / "model.lmodel"
    train.to_csv(source, index=False)
    task = "classification" if table.classes else "regression"
    run = learner("train", source, "--response", table.response, "--task", task, "--models", model, "--export", saved)
    predicted = load_model(saved).predict(test.drop(columns=table.response))
    if table.classes:
        loss = table.loss(
            test[table.response].astype(str), predicted.rename(columns=lambda c: c.removeprefix("score_"))
        )
    else:
        loss = table.loss(test[table.response], predicted[f"predicted_{table.response}"])
    found = {"loss": loss / theirs["loss"], "ours": run.cpu_seconds, "theirs": theirs["cpu_seconds"]}
    print(model, table.name, seed, *(f"{key} {value:.3f}" for key, value in found.items()), flush=True)
    return {"table": table.name, **found}


def _summary(model, peer, name, runs):
    by_table = runs.groupby("table")["loss"].agg(geometric_mean)
    loss, target = geometric_mean(by_table), 0.96 if model == "auto" else 1
    return {
        "Model / peer": f"{model} / {peer}",
        "Tables": f"{name}: {len(by_table)} tables, {len(runs)} splits",
        "Loss": f"{loss:.3f}",
        "Target": verdict(target, loss <= target),
        "Median": f"{by_table.median():.3f}",
        "Ahead on": (by_table < 1).sum(),
        "Worst": f"{by_table.max():.2f} ({by_table.idxmax()})",
        "Less CPU, in all": f"{runs['theirs'].sum() / runs['ours'].sum():.1f}x",
        "Less CPU, geometric mean": f"{geometric_mean(runs['theirs'] / runs['ours']):.1f}x",
    }
