"""What a finished model learns besides its predictions: its intervals, and what its training rows are like."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset, Variable, variable_of
from learnerapp.data.matching import read_as
from learnerapp.data.splits.split import Method, sample_rows
from learnerapp.data.steps.base import Effect
from learnerapp.data.steps.needs import changes_of
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.editing import as_labels, with_used_levels
from learnerapp.jobs.job import Call
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.optimization.inputs import InputSpace, find_mixture
from learnerapp.learn.uncertainty.conformal import fit_intervals, fit_sets
from learnerapp.learn.uncertainty.novelty import NoveltyDetector, fit_novelty
from learnerapp.study.study import Card, Study

Run = Callable[[Call[Any]], Any]
"""Makes a call, here or in a worker: the window's process does not import scikit-learn."""

_MOST_HELD, _MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 10_000, 4000, 500, 2_000_000


def with_uncertainty(model: FinalModel, study: Study, card: Card, trained_on: Dataset, run: Run) -> FinalModel:
    assert card.final is not None and card.result is not None
    used, method = card.final.preparation.used, study.problem.split.method
    rows = _some(len(trained_on), _MOST_ROWS, len(used))
    units = rows if trained_on.groups is None else trained_on.groups[rows]
    model = replace(model, novelty=run(Call(fit_novelty, trained_on.x[np.ix_(rows, used)], model.predictors, units)))
    if method is Method.RESUBSTITUTION:
        return replace(model, resubstituted=True)
    held = card.result.validation.predictions
    if model.response.levels:
        return replace(model, class_sets=fit_sets(held, method is Method.TIME))
    held = held.take(_some(len(held.rows), _MOST_HELD, len(used)))
    x = study.dataset.x[np.ix_(held.rows, used)]
    return replace(model, intervals=run(Call(fit_intervals, held, x, model.predictors, method is Method.TIME)))


def input_space(model: FinalModel, studies: Sequence[Study], run: Run) -> InputSpace:
    study, (asked, finished) = studies[0], model.needs.typed
    rows = reduce(np.union1d, (each.dataset.table_rows for each in studies))
    changes, raw = changes_of(study.steps), set() if finished else {variable.name for variable in model.replay.inputs}
    variables, whole, sample, x = [], [], _some(len(rows), _MOST_ROWS, len(asked)), []
    for variable in asked:
        name = variable.name
        rewritten = any(study.steps[place].effect is not Effect.REPAIR for place in changes.get(name, ()))
        if name in raw and (rewritten or name not in study.table):
            column = _as_read(study, variable, rows)
        else:
            column = study.table.column(name).take(rows)
        if name in raw:
            column = with_used_levels(as_labels(column)) if variable.kind is Kind.CATEGORY else column
            variable = variable if np.isnan(column.values).all() else variable_of(column)
        values = read_as(column, variable)[0]
        variables.append(variable)
        x.append(values[sample])
        whole += [name] if _is_whole(variable, values) else []
    novelty: NoveltyDetector | None = model.novelty
    if tuple(variables) != model.predictors or model.replay.steps:
        novelty = run(Call(fit_novelty, np.column_stack(x), variables, _units(study, rows[sample])))
    return InputSpace(tuple(variables), tuple(whole), novelty, *find_mixture(np.column_stack(x), variables))


def _as_read(study: Study, variable: Variable, rows: IntArray) -> Column:
    """Before the steps. Rows that another table brought are gaps."""
    source, numbers = study.source, study.table.row_numbers()[rows]
    if variable.name not in source or any(step.effect is Effect.RESHAPE for step in study.steps):
        return Column(variable.name, variable.kind, np.full(len(rows), np.nan))
    column = source.column(variable.name).take(np.where(numbers <= len(source), numbers - 1, -1))
    if variable.kind is Kind.CATEGORY:
        return column
    return Column(variable.name, variable.kind, read_as(column, variable)[0], unit=variable.unit)


def _is_whole(variable: Variable, values: FloatArray) -> bool:
    """A design's coded levels, such as -1, 0 and 1, stand for a quantity that can lie between them."""
    known, coded = values[~np.isnan(values)], -2 <= variable.low == -variable.high < 0
    return variable.kind is not Kind.CATEGORY and len(known) > 0 and not (known % 1).any() and not coded


def _units(study: Study, rows: IntArray) -> IntArray:
    units, dataset = -1 - np.arange(len(study.table)), study.dataset
    if dataset.groups is not None:
        units[dataset.table_rows] = dataset.groups
    return units[rows]


def _some(rows: int, most: int, columns: int) -> IntArray:
    return sample_rows(np.arange(rows), min(most, max(_MOST_CELLS // columns, _FEWEST_ROWS)), 0)
