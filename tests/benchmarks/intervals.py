"""Prediction intervals beside MAPIE's, sets of classes, and notes on unusual rows, all on real tables."""

import numpy as np
import pandas as pd
from mapie.regression import CrossConformalRegressor
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit, StratifiedKFold, TimeSeriesSplit

from learnerapp import Model
from learnerapp.data.io.frames import from_frame
from learnerapp.data.matching import align
from learnerapp.data.steps.replay import NewRows
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.prediction import predict
from learnerapp.learn.sureness import CLASS_SEPARATOR
from tests.benchmarks.page import both, verdict
from tests.benchmarks.real import DEVELOPMENT, KEPT_ASIDE, RealTable
from tests.learn.finished import finished, trained

_REGRESSORS, _CLASSIFIERS = ("ridge", "medium-tree", "boosted-trees"), ("linear-discriminant", "boosted-trees")
_MOST_ROWS, _PARTS, _CORRELATED = 2400, 3, 0.8
_DEPENDENT = (
    (RealTable("nlme/MathAchieve", "MathAch", False), "group:School"),
    (RealTable("geepack/dietox", "Weight", False, ("Feed", "Litter")), "group:Pig"),
    (RealTable("datasets/ChickWeight", "weight", False), "group:Chick"),
    (RealTable("modeldata/Chicago", "ridership", False, ("date",)), "time"),
    (RealTable("modeldata/hotel_rates", "avg_price_per_room", False, ("arrival_date",)), "time"),
    (RealTable("ggplot2/economics", "uempmed", False, ("date",)), "time"),
)


class _SameModel(RegressorMixin, BaseEstimator):
    """A preset for MAPIE. Its one feature is the number of a row, and the new rows follow the training rows."""

    def __init__(self, parts=None):
        self.parts = parts

    def fit(self, rows, _y):
        problem, recipe, _x = self.parts()
        self.pipeline_ = fit_pipeline(problem, recipe, rows[:, 0].astype(int))
        return self

    def predict(self, rows):
        return self.pipeline_.score(self.parts()[2][rows[:, 0].astype(int)])[:, 0]


def rows(bench):
    tables = [(table, _frame(table, bench)) for table in (*DEVELOPMENT, *KEPT_ASIDE)]
    yield from _regression([pair for pair in tables if not pair[0].classes], bench.seed)
    yield from (_dependent(table, validation, bench) for table, validation in _DEPENDENT)
    yield from (_sets([pair for pair in tables if pair[0].classes], preset, bench.seed) for preset in _CLASSIFIERS)
    yield from _unusual(tables, bench.seed)


def _frame(table, bench):
    frame = table.frame(bench.peers)
    return frame.sample(min(len(frame), _MOST_ROWS), random_state=bench.seed).reset_index(drop=True)


def _parts(table, frame, seed):
    """Every row is new once."""
    folds = (StratifiedKFold if table.classes else KFold)(_PARTS, shuffle=True, random_state=seed)
    return ((frame.iloc[old], frame.iloc[new]) for old, new in folds.split(frame, frame[table.response]))


def _trained(table, old, preset, **options):
    return trained(old, table.response, preset, "classification" if table.classes else "regression", **options)


def _intervals(model, new):
    """By row: the prediction, whether it is covered, and the width."""
    predicted, lower, upper = (column.values for column in predict(model, NewRows(from_frame(new))).answers[0])
    truth = new[model.response.name].to_numpy()
    return np.column_stack([predicted, (lower <= truth) & (truth <= upper), upper - lower])


def _mapie(study, card, new):
    problem, dataset = study.problem, study.dataset
    aligned = align(from_frame(new), dataset.predictors, dataset.response)
    x, count = np.vstack([dataset.x, aligned.x]), len(dataset)
    same, numbers = _SameModel(lambda: (problem, card.recipe, x)), np.arange(len(x), dtype=float)[:, None]
    peer = CrossConformalRegressor(same, 0.95, cv=PredefinedSplit(problem.split.held_in[0]))
    predicted, ends = peer.fit_conformalize(numbers[:count], dataset.y).predict_interval(numbers[count:])
    lower, upper = ends[:, :, 0].T
    return np.column_stack([predicted, (lower <= aligned.y) & (aligned.y <= upper), upper - lower])


def _summary(parts):
    """The coverage, the least coverage in a fifth of the predictions, and the mean width."""
    found = np.vstack(parts)
    fifths = np.array_split(found[np.argsort(found[:, 0], kind="stable"), 1], 5)
    return found[:, 1].mean(), min(fifth.mean() for fifth in fifths), found[:, 2].mean()


def _regression(tables, seed):
    percent, every = "{:.1%}".format, []
    for table, frame in tables:
        found = []
        for preset in _REGRESSORS:
            fits = [(_trained(table, old, preset, seed=seed), new) for old, new in _parts(table, frame, seed)]
            ours = _summary([_intervals(finished(*fit), new) for fit, new in fits])
            theirs = _summary([_mapie(*fit, new) for fit, new in fits])
            found.append([ours[0], theirs[0], ours[1], theirs[1], ours[2] / theirs[2]])
        every.append(found)
        mean, least, most = np.mean(found, axis=0), np.min(found, axis=0), np.max(found, axis=0)
        yield {
            "Table": table.name + " *" * (table in KEPT_ASIDE),
            "Rows": f"{len(frame):,}",
            "Covered, Learner / MAPIE": both(*mean[:2], percent),
            "Over the models": f"{least[0]:.1%} to {most[0]:.1%}",
            "Worst fifth of any model": both(*least[2:4], percent),
            "Width against MAPIE's": f"{mean[4]:.2f}",
        }
    pairs, by_table = np.vstack(every), np.mean(every, axis=1)
    for name, found in (("Tables", by_table), ("Tables and models", pairs)):
        width = np.exp(np.log(found[:, 4]).mean())
        yield {
            "Over": f"{name} ({len(found)})",
            "Covered": verdict(f"{found[:, 0].mean():.1%}, target 93-97%", 0.93 <= found[:, 0].mean() <= 0.97),
            "Under 93%": (found[:, 0] < 0.93).sum(),
            "Over 97%": (found[:, 0] > 0.97).sum(),
            "With a fifth under 85%, Learner / MAPIE": both(*(found[:, 2:4] < 0.85).sum(axis=0), str),
            "Width, geometric mean": verdict(f"{width:.2f}, target 1", width <= 1),
            "Widest": f"{found[:, 4].max():.2f}",
        }


def _dependent(table, validation, bench):
    frame, column = table.frame(bench.peers)[: _MOST_ROWS * 2], validation.partition(":")[2]
    later = TimeSeriesSplit(6, test_size=len(frame) // 10)
    parts = list(GroupKFold(5).split(frame, groups=frame[column]) if column else later.split(frame))

    def covered(scheme):
        fits = ((_trained(table, frame.iloc[old], "boosted-trees", validation=scheme), new) for old, new in parts)
        return f"{_summary([_intervals(finished(*fit), frame.iloc[new]) for fit, new in fits])[0]:.1%}"

    return {
        "New groups, or later rows": table.name,
        "Validation": f"`{validation}`",
        "Covered": covered(validation),
        "With folds dealt at random": covered("kfold:5"),
    }


def _sets(tables, preset, seed):
    found = []
    for table, frame in tables:
        sets = pd.concat(
            Model(finished(*_trained(table, old, preset, seed=seed))).predict(new)
            for old, new in _parts(table, frame, seed)
        )
        truth, possible = sets[table.response].astype(str), sets[f"possible_{table.response}"].astype(str)
        possible = possible.str.split(CLASS_SEPARATOR, regex=False)
        covered = pd.Series([label in own for label, own in zip(truth, possible, strict=True)], truth.index)
        found.append(
            [covered.mean(), covered[truth == truth.value_counts().index[-1]].mean(), (possible.str.len() == 1).mean()]
        )
    return {"Classifier": f"`{preset}`", "Tables": len(found)} | {
        heading: f"{np.mean(own):.1%} ({min(own):.1%} to {max(own):.1%})"
        for heading, own in zip(
            ("True class in the set", "In the rarest class", "Sets of one class"), np.transpose(found), strict=True
        )
    }


def _unusual(tables, seed):
    rates = {}
    for table, frame in tables:
        own = {}
        for old, new in _parts(table, frame, seed):
            model = finished(*_trained(table, old, "baseline", seed=seed))
            for kind, spoiled in _spoiled(table, old, new, np.random.default_rng(seed)):
                notes = predict(model, NewRows(from_frame(spoiled))).table.columns[-1]
                own.setdefault(kind, []).extend("unlike" in notes.text(row) for row in range(len(spoiled)))
        for kind, noted in own.items():
            rates.setdefault(kind, []).append(np.mean(noted))
    for kind, own in rates.items():
        yield {
            "New rows": kind,
            "Tables": len(own),
            "Noted as unlike the training rows": f"{np.mean(own):.1%}",
            "Least and most in a table": f"{min(own):.1%} to {max(own):.1%}",
        }


def _spoiled(table, old, new, random):
    yield "As they are", new
    numbers = old.drop(columns=table.response).select_dtypes("number")
    numbers = numbers.loc[:, numbers.nunique() > 10]
    links = numbers.corr().to_numpy() - np.eye(numbers.shape[1])
    if links.size and np.nanmax(abs(links)) >= _CORRELATED:
        pair = np.unravel_index(np.nanargmax(abs(links)), links.shape)
        first, second = numbers.columns[list(pair)]
        values = {first: old[first].quantile(0.95), second: old[second].quantile(0.05 if links[pair] > 0 else 0.95)}
        yield "Two correlated columns set against each other", new.assign(**values)
    if table.name == "modeldata/meats":
        spectra, spikes = new[numbers.columns].to_numpy(), np.eye(numbers.shape[1])[random.integers(100, size=len(new))]
        for kind, values in (
            ("reversed", spectra[:, ::-1]),
            ("with one channel raised by 0.1", spectra + 0.1 * spikes),
        ):
            yield f"Spectra, {kind}", new.assign(**dict(zip(numbers.columns, values.T, strict=True)))
