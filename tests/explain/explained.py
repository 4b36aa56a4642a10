"""Tables whose answers are known, studies of them with one real model, and their charts."""

from contextvars import copy_context
from dataclasses import replace

import numpy as np

from learnerapp.common.progress import no_progress
from learnerapp.common.tasks import Task
from learnerapp.data.problem import Setup
from learnerapp.data.table import Column, Kind, Table
from learnerapp.jobs.job import progress_sink
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.recipe import default_recipe
from learnerapp.learn.results import result_of
from learnerapp.learn.validation import validate_folds
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import find_chart
from learnerapp.study.new import new_study
from learnerapp.study.study import Card, Status

SITE_EFFECTS = np.array([0.0, 4.0, -1.0])


def table_of(**columns):
    """A pair of codes and levels is a category."""
    return Table(
        "made.csv",
        tuple(
            Column(name, Kind.CATEGORY, np.asarray(values[0], float), tuple(values[1]))
            if isinstance(values, tuple)
            else Column(name, Kind.NUMBER, np.asarray(values, float))
            for name, values in columns.items()
        ),
    )


def linear_table(rows=80, noise_columns=1, unit=1.0):
    """y = 3 a - 2 b + the site's effect, exactly. The first row has no y, so table rows and dataset rows differ."""
    random = np.random.default_rng(0)
    a, b, site = random.normal(size=rows), random.normal(5, 0.5, rows), random.integers(3, size=rows)
    noise = {f"noise{index}": random.normal(size=rows) for index in range(noise_columns)}
    y = unit * (3 * a - 2 * b + SITE_EFFECTS[site])
    y[0] = np.nan
    return table_of(**noise, a=a * unit, b=b, site=(site, ("East", "North", "West")), y=y)


def blobs(sizes=(40, 30, 20), columns=4):
    """Groups far apart, in order of size, with their true names in a text column."""
    random = np.random.default_rng(1)
    group = np.repeat(np.arange(len(sizes)), sizes)
    x = 12 * np.eye(columns)[group] + random.normal(size=(len(group), columns)) + 50
    x[:, -1] += 6 * group
    names = [f"G{index}" for index in range(len(sizes))]
    return table_of(**{f"x{index}": own for index, own in enumerate(x.T)}, group=(group, names))


def explored(table):
    return new_study(table, Setup(None, Task.REGRESSION, table.names))


def trained(table, preset, settings=None, **setup):
    """The last column is the response."""
    task = Task.CLASSIFICATION if table.columns[-1].kind is Kind.CATEGORY else Task.REGRESSION
    study = new_study(table, Setup(table.names[-1], task, table.names[:-1], **setup))
    problem, card = study.problem, Card("1", default_recipe(task, preset).with_settings(settings or {}))
    scored = validate_folds(problem, [card.recipe], range(problem.split.folds))[0]
    result, fitted = (
        result_of(problem, scored, study.decision(card)),
        fit_pipeline(problem, card.recipe, problem.split.rows),
    )
    return replace(study, cards=(replace(card, status=Status.TRAINED, result=result, fitted=fitted),))


def analyzed(id, study, progress=no_progress, **options):
    view = View(study, study.cards[0] if study.cards else None, options=options)
    request = find_chart(id).drawing.request(view)
    hash(request.key)
    context = copy_context()
    context.run(progress_sink.set, progress)
    return replace(view, analysis=context.run(request.call))


def chart_of(id, study, **options):
    return find_chart(id).drawing.build(analyzed(id, study, **options))
