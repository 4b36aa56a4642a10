"""Auto's loss and CPU time on real tables, beside AutoGluon's; and Gradient Boosting's beside CatBoost's."""

import os
from statistics import geometric_mean

import pandas as pd
from sklearn.metrics import log_loss

from learnerapp import Session, load_model
from tests.benchmarks.measuring import learner
from tests.benchmarks.page import verdict
from tests.benchmarks.peer_losses import peer_loss, stored
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE

_SETS = {"Kept aside": KEPT_ASIDE, "Development": DEVELOPMENT}
_COMPARISONS = (
    ("auto", "autogluon", 0.96),
    ("the window's choice", "autogluon", None),
    ("best by score", "autogluon", None),
    ("best quick preset", "autogluon", None),
    ("gradient-boosting", "autogluon", None),
    ("gradient-boosting", "catboost", 1),
)


def rows(bench):
    """On every split whose AutoGluon loss is stored. LEARNERAPP_NEW_SPLIT=1 adds the seed's, which takes an hour."""
    runs = []
    for name, tables in _SETS.items():
        for table in tables:
            if os.environ.get("LEARNERAPP_NEW_SPLIT"):
                for peer in ("autogluon", "catboost"):
                    peer_loss(peer, table, bench.seed, bench.peers)
            for seed in [seed for peer, what, seed in stored() if (peer, what) == ("autogluon", table.name)]:
                runs += [{"set": name, "table": table.name, "seed": seed, **run} for run in measure(table, seed, bench)]
    return summaries(pd.DataFrame(runs))


def measure(table, seed, bench):
    train, test = table.split(bench.peers, seed)
    source, saved, task = bench.folder / "train.csv", bench.folder / "model.lmodel", table.task
    train.to_csv(source, index=False)
    for preset in ("auto", "gradient-boosting"):
        options = "--response", table.response, "--task", task, "--models", preset, "--jobs", 1, "--export", saved
        run = learner("train", source, *options)
        loss, proper = _losses(table, load_model(saved), test)
        validated = run.output["models"][0]["validation"]["log_loss" if table.classes else "rmse"]
        yield {"model": preset, "loss": loss, "cpu_seconds": run.cpu_seconds, "optimism": proper / validated}
    with Session(source, table.response, task=task) as session:
        session.train("quick")
        quick = session.study.best()
        session.train("auto")
        cards = {"best quick preset": quick, "best by score": session.study.best()}
        for name, card in (cards | {"the window's choice": session.study.favorite()}).items():
            yield {"model": name, "loss": _losses(table, session.retrain(card.number), test)[0]}


def _losses(table, model, test):
    """The benchmark's loss, and the log loss or RMSE."""
    predicted, truth = model.predict(test.drop(columns=table.response)), test[table.response]
    if not table.classes:
        return (table.loss(truth, predicted[f"predicted_{table.response}"]),) * 2
    scores = (
        predicted.filter(regex="^score_").rename(columns=lambda name: name.removeprefix("score_")).sort_index(axis=1)
    )
    proper = model.record.decision.probabilities and log_loss(truth.astype(str), scores, labels=scores.columns)
    return table.loss(truth.astype(str), scores), proper


def summaries(runs):
    peers = pd.DataFrame(stored().values())
    # A peer that was run on few of a set's tables would give a figure for those alone.
    for model, peer, target in _COMPARISONS:
        both = runs[runs["model"] == model].merge(
            peers[peers["peer"] == peer], on=["table", "seed"], suffixes=("", "_peer")
        )
        for name, own in both.groupby("set", sort=False):
            if 2 * own["table"].nunique() < len(_SETS[name]):
                continue
            by_table = (own["loss"] / own["loss_peer"]).groupby(own["table"]).agg(geometric_mean)
            loss, times = geometric_mean(by_table), own["cpu_seconds_peer"] / own["cpu_seconds"]
            total, timed = own["cpu_seconds_peer"].sum() / max(own["cpu_seconds"].sum(), 1e-9), times.notna().all()
            yield {
                "Learner / peer": f"{model} / {peer}",
                "Tables (splits)": f"{name}: {len(by_table)} ({len(own)})",
                "Loss": f"{loss:.3f}" + (f" ({verdict(target, loss <= target)})" if target else ""),
                "Median": f"{by_table.median():.3f}",
                "Ahead on": (by_table < 1).sum(),
                "Worst": f"{by_table.max():.2f}, {by_table.idxmax()}",
                "Less CPU: total; geometric mean": f"{total:.1f}x; {geometric_mean(times):.1f}x" if timed else "",
                "Test / validation loss": f"{geometric_mean(own['optimism']):.3f}" if timed else "",
            }
