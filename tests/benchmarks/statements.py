"""How often intervals cover the truth, and verdicts raise a false alarm, on simulated tables with real fits."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.tasks import Task
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.equations import describe_model
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.intervals import intervals
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.results import result_of
from learnerapp.learn.validation import validate_folds
from learnerapp.study.new import new_study
from learnerapp.study.study import Card, Status
from learnerapp.study.verdicts import best_of_all, judge
from tests.benchmarks.page import verdict

_NAMES = ("a", "b", "c")
_NEW_ROWS = 1000
_SESSIONS = 100
_SIZES = ((20, 1), (40, 1), (150, 1), (60, 6), (200, 5))
_MODELS = {
    Task.CLASSIFICATION: ("linear-discriminant", "fine-knn", "coarse-tree"),
    Task.REGRESSION: ("linear", "fine-tree", "medium-tree"),
}
_OTHER_METRIC = {Task.CLASSIFICATION: "auc", Task.REGRESSION: "mae"}


@dataclass(frozen=True)
class Design:
    task: Task
    rows: int
    group: int
    """Rows in each group; 1 where they are independent."""
    effect: float
    """The slope of each of the predictors, which are alike. With 0, the response is noise."""

    def draw(self, random, rows, group):
        """Half of each variance lies between groups. About a third of the rows are in the positive class."""

        def normal(*shape):
            return (
                random.normal(size=(rows // group, *shape)).repeat(group, 0) + random.normal(size=(rows, *shape))
            ) / 2**0.5

        x, noise = normal(len(_NAMES)), normal()
        signal = self.effect * x.sum(axis=1)
        if self.task is Task.REGRESSION:
            return x, 20 + signal + noise
        return x, (random.logistic(size=rows) < signal - 0.7 if self.group == 1 else noise < (signal - 0.7) / 1.7) * 1.0

    def study(self, random):
        while True:
            x, y = self.draw(random, self.rows, self.group)
            if self.task is Task.REGRESSION or 3 <= y.sum() <= self.rows - 3:
                break
        columns = dict(zip(_NAMES, x.T.copy(), strict=True), y=y, group=1.0 * (np.arange(self.rows) // self.group))
        table = Table("simulated", tuple(Column(name, Kind.NUMBER, values) for name, values in columns.items()))
        scheme = Scheme(Method.GROUPED, column="group") if self.group > 1 else Scheme()
        return replace(
            new_study(table, Setup("y", self.task, _NAMES, scheme, seed=int(random.integers(1000)))),
            positive=int(self.task is Task.CLASSIFICATION),
        )


def trained(study, recipes):
    """In this process, which saves starting workers for every table."""
    cards, problem = [], study.problem
    for number, recipe in enumerate(recipes, 1):
        card = Card(str(number), recipe, Status.TRAINED)
        [scored] = validate_folds(problem, [recipe], range(problem.split.folds))
        cards.append(replace(card, result=result_of(problem, scored, study.decision(card))))
    return replace(study, cards=tuple(cards))


def simulate(design, sessions, seed):
    """By statement, whether it held in each case."""
    random, held = np.random.default_rng(seed), defaultdict(list)
    for _ in range(sessions):
        study = design.study(random)
        study = trained(study, [study.defaults.for_preset(id) for id in _MODELS[design.task]])
        truths = {card: _truth(design, random, study, card) for card in study.cards}
        for card, truth in truths.items():
            for id, (low, high) in intervals(card.result.validation.predictions, metrics(study.task), 0).items():
                if np.isfinite(low + truth[id]):
                    held["interval", id].append(low <= truth[id] <= high)
        corrected = best_of_all(study)
        held["corrected"].append(corrected.low <= truths[study.best()][study.metric.id] <= corrected.high)
        held["coefficients"] += _coefficients(design, study)
        # Models of one predictor each are equally good, whatever the effect.
        equals = trained(study, [replace(study.cards[0].recipe, predictors=(name,)) for name in _NAMES])
        for id in ("", _OTHER_METRIC[design.task]):
            said, said_of_equals = (_said(replace(each, metric_id=id)) for each in (study, equals))
            # On noise every model has the same AUC; by other metrics, one that follows the noise truly is worse.
            alike = said if id == "auc" and not design.effect else said_of_equals
            held["ahead"].append(any("behind-best" in ids for ids in alike))
            held["underfits"].append(any("underfits" in ids for ids in said_of_equals))
            if design.effect:
                # The first model has the true form, so no simpler one is better.
                held["overfits"].append("overfits" in said[0])
                held["finds"].append(_beats_baseline(said[0]))
            else:
                held["beats"].append(any(map(_beats_baseline, said)))
    return held


def rows(bench):
    for task in Task:
        for effect in (0.0, 1.5):
            for length, group in _SIZES:
                held = simulate(Design(task, length, group, effect), _SESSIONS, [bench.seed, length, int(effect)])
                covered = {key[1]: np.mean(cases) for key, cases in held.items() if key[0] == "interval"}
                worst = min(covered, key=covered.get)
                alarms = [np.mean(held[id]) for id in ("ahead", "beats", "overfits", "underfits") if held[id]]
                yield {
                    task.value.capitalize(): f"{length} rows" + (f" in {length // group} groups" if group > 1 else ""),
                    "Effect": "Real" if effect else "None",
                    **{id: f"{covered[id]:.1%}" for id in (metrics(task)[0].id, _OTHER_METRIC[task])},
                    "Worst metric": f"{covered[worst]:.1%} ({worst})",
                    **{id.capitalize(): _share(held[id]) for id in ("corrected", "coefficients")},
                    **{
                        id.capitalize(): _share(held[id]) for id in ("ahead", "beats", "overfits", "underfits", "finds")
                    },
                    "Target": verdict(
                        "93% and 5%",
                        covered[worst] >= 0.93 and np.mean(held["corrected"]) >= 0.93 and max(alarms) <= 0.05,
                    ),
                }


def _share(cases):
    return f"{np.mean(cases):.1%}" if cases else ""


def _said(study):
    return [{each.message.id for each in judge(study, card)} for card in study.cards]


def _beats_baseline(ids):
    return ids.isdisjoint({"no-better-than-baseline", "baseline-within-noise"})


def _truth(design, random, study, card):
    """What the folds' models score on new rows. Totals are for as many rows as the table has."""
    problem, scores, truth = study.problem, [], []
    for fold in range(problem.split.folds):
        x, y = design.draw(random, _NEW_ROWS, 1)
        scores.append(fit_pipeline(problem, card.recipe, problem.split.fold(fold)[0]).score(x))
        truth.append(y)
    places = np.arange(_NEW_ROWS * len(truth))
    return pooled(
        Predictions(
            places % design.rows,
            0 * places,
            places,
            np.concatenate(truth),
            np.concatenate(scores),
            study.decision(card),
        )
    )


def _coefficients(design, study):
    """Whether each slope's interval holds the true one, where intervals are given."""
    recipe = study.defaults.for_preset("linear" if design.task is Task.REGRESSION else "logistic-regression")
    table = describe_model(
        study.problem, recipe, fit_pipeline(study.problem, recipe, study.problem.split.rows)
    ).coefficients
    if "Lower 95%" not in table:
        return []
    low, high = (table.column(name).values[1:] for name in ("Lower 95%", "Upper 95%"))
    return ((low <= design.effect) & (design.effect <= high)).tolist()
