"""Small studies with made-up scores of known quality, so that charts are tested without training anything."""

from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import complete
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.split import Method, Split
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.recipe import default_recipe
from learnerapp.learn.results import ValidationResult, held_out, predictions_on
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import find_chart
from learnerapp.study.study import Card, Status, Study
from tests.plots.specs.kinds import charts_for

SKIPPED = 2
"""The table's first rows have no response, so that table rows and dataset rows differ."""


def class_names(count, long=False):
    return tuple(f"华北地区春季高温干旱胁迫处理组第{i + 1}号样品" if long else f"Class {i + 1}" for i in range(count))


def make_study(classes=3, rows=120, long=False, repeats=1, models=("fine-knn", "coarse-tree", "fine-tree")):
    """`classes` is 0 for regression. Every fifth row is a test row, and each model is noisier than the one before."""
    random = np.random.default_rng(0)
    y = random.permutation(rows) % classes * 1.0 if classes else random.normal(25, 6, rows)
    x = random.normal(size=(rows, 6))
    x += 2 * random.normal(size=(classes, 6))[y.astype(int)] if classes else y[:, None] / 4
    x[:, 4], x[:, 5] = random.integers(3, size=rows), 19_000 + 5 * np.arange(rows)
    x[1, 0] = np.nan
    names = ["Length", "Width <b>", "Mass", "Depth", "Site", "Date"]
    names = [f"叶片光合作用速率的第{i}次测量值（微摩尔每平方米每秒）" for i in range(6)] if long else names
    kinds = [Kind.NUMBER] * 4 + [Kind.CATEGORY, Kind.DATE]
    predictors = tuple(
        Variable(name, kind, ("North", "South", "West") if kind is Kind.CATEGORY else (), np.nanmin(v), np.nanmax(v))
        for name, kind, v in zip(names, kinds, x.T, strict=True)
    )
    response = Variable("Group", Kind.CATEGORY, class_names(classes, long)) if classes else Variable("Yield", kinds[0])
    dataset = Dataset(predictors, response, x, y, np.arange(rows) + SKIPPED)
    columns = zip((*predictors, response), np.vstack([np.full((SKIPPED, 7), np.nan), np.c_[x, y]]).T, strict=True)
    table = Table("plants.csv", tuple(Column(v.name, v.kind, values, v.levels) for v, values in columns))

    every = np.arange(rows)
    kept = every[every % 5 != 4]
    held_in = np.array([random.permutation(len(kept)) % 4 + 4 * repeat for repeat in range(repeats)])
    split = Split(Method.KFOLD if repeats == 1 else Method.REPEATED, kept, every[4::5], held_in, every)
    problem = Problem(dataset, split, 0)
    cards = tuple(_card(problem, number, preset, random) for number, preset in enumerate(models, 1))
    scores = {method: random.random(6) ** 2 for method in ("relieff", "mrmr")}
    rankings = tuple(Ranking(method, {}, score, np.argsort(-score)) for method, score in scores.items())
    setup = Setup(response.name, dataset.task, dataset.names)
    return Study(table, setup, problem, default_recipe(dataset.task), cards=cards, rankings=rankings)


def _card(problem, number, preset, random):
    dataset, classes = problem.dataset, len(problem.dataset.classes)

    def scores(truth):
        if not classes:
            return truth[:, None] + random.normal(0, 1.5 * number, (len(truth), 1))
        odds = np.exp(
            np.eye(classes)[truth.astype(int)] * 3.2 + random.normal(0, 0.8 + number / 2, (len(truth), classes))
        )
        return odds / odds.sum(axis=1, keepdims=True)

    decision, test_rows = Decision(classes, probabilities=bool(classes)), problem.split.test_rows
    predictions = held_out(problem, np.empty(0), decision)
    validation = evaluate(replace(predictions, scores=scores(predictions.truth)))
    test = evaluate(predictions_on(dataset, test_rows, scores(dataset.y[test_rows]), decision))
    result = ValidationResult(validation, validation, 3 / 8**number, 1e4 * number, 2000 * number, np.ones(6))
    preset = preset if dataset.task is Task.CLASSIFICATION or "tree" in preset else "linear"
    recipe = default_recipe(dataset.task, preset)
    return Card(f"2.{number}", recipe, Status.TRAINED, result=result, tests={"test": test})


def build(id, study, on_test=False, card=0, **options):
    """A chart as the window makes it, running its request first."""
    kind = find_chart(id)
    view = View(
        study, study.cards[card] if study.cards else None, study.sets[-1].id if on_test else "validation", options
    )
    view = replace(view, options=complete(kind.drawing.options(view), options))
    if kind.drawing.request:
        request = kind.drawing.request(view)
        view = replace(view, analysis=request.call())
    return kind.drawing.build(view)


def own_kinds(task):
    """The kinds that these studies hold enough for: they have no searches and no fitted models."""
    offered = [kind for kind in charts_for(task) if kind.tab == "learn" or kind.id == "distribution"]
    return [kind for kind in offered if kind.needs != "fitted" and kind.id != "spectra"]


def marks_of(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]
