"""How good, how feasible and how usual any values of a model's inputs are."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.matching import read_as
from learnerapp.data.steps.replay import NewRows
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.optimization.inputs import InputSpace

_FAR, _BELOW_ZERO = 0.5, 0.1
"""In widths of the response's range."""


@dataclass(frozen=True, eq=False)
class Trials:
    """Rows of inputs, after the model's steps."""

    inputs: Table
    made: Table
    filtered: FloatArray
    """1 where a filter of training would have left the row out."""

    def x(self, predictors: Sequence[Variable]) -> FloatArray:
        columns = ((self.made.column(variable.name), variable) for variable in predictors)
        return np.column_stack(
            [c.values if (c.kind, c.levels) == (v.kind, v.levels) else read_as(c, v)[0] for c, v in columns]
        )


class Landscape:
    def __init__(self, model: FinalModel) -> None:
        self.model = model
        self.space: InputSpace = model.input_space
        self._names = {variable.name for variable in self.space.variables}

    @property
    def derived(self) -> list[Variable]:
        """The predictors that steps make under other names."""
        return [variable for variable in self.model.needs.predictors if variable.name not in self._names]

    def rows(self, x: FloatArray) -> NewRows:
        columns = zip(self.space.variables, np.ascontiguousarray(x.T), strict=True)
        table = Table("", tuple(Column(v.name, v.kind, values, v.levels, unit=v.unit) for v, values in columns))
        return NewRows(table, finished=self.model.needs.typed[1])

    def trials(self, x: FloatArray) -> Trials:
        rows, filtered = self.rows(x), np.zeros(len(x))
        if not self.model.replay.steps:
            return Trials(rows.table, rows.table, filtered)
        done = self.model.replay.run(rows, self.model.needs.predictors)
        for finding in done.findings:
            filtered[finding.where & (finding.note.id == "filtered-row")] = 1
        return Trials(rows.table, done.table, filtered)

    def table(self, trials: Trials, responses: Collection[str] = ()) -> Table:
        """What constraints can name: the inputs, what steps make of them, and the predictions of these responses."""
        predicted = (
            Column(v.name, v.kind, own.decision.predict(own.pipeline.score(trials.x(own.predictors))), v.levels)
            for own in self.model.each
            if (v := own.response).name in responses
        )
        return trials.inputs.with_columns([*(trials.made.column(v.name) for v in self.derived), *predicted])

    def gaps(self, trials: Trials) -> FloatArray:
        """By row, how many predictors have no value, as after dividing by 0."""
        return np.asarray(np.isnan(trials.x(self.model.needs.predictors)).sum(axis=1), np.float64)

    def strangeness(self, x: FloatArray, trials: Trials, own: FinalModel, scores: FloatArray) -> FloatArray:
        """By row: up to 1, it is like the training rows. A value that the user put out of range does not count."""
        variables, response, found = self.space.variables, own.response, [np.zeros(len(x))]
        within = x.clip(*np.array([(-np.inf, np.inf) if v.levels else (v.low, v.high) for v in variables]).T)
        if not np.array_equal(within, x):
            trials = self.trials(within)
            scores = own.pipeline.score(trials.x(own.predictors))
        if not response.levels:
            # Only by extrapolating does a model predict what is far from all that it saw.
            width = response.high - response.low or 1
            low = max(response.low - _FAR * width, -_BELOW_ZERO * width if response.low >= 0 else -np.inf)
            found.append(_beyond(scores[:, 0], low, response.high + _FAR * width, width))
        if self.space.novelty:
            found.append(self.space.novelty.for_search().examine(within).strangeness)
        for each in self.model.each:
            if each.novelty and each.novelty is not self.space.novelty:
                found.append(each.novelty.for_search().examine(trials.x(each.predictors)).strangeness)
        if self.model.replay.steps:
            found.append(2 * trials.filtered)
            for variable in self.model.needs.predictors:
                values = np.nan_to_num(trials.x([variable])[:, 0], nan=variable.low)
                ends = (0, np.inf) if variable.kind is Kind.CATEGORY else (variable.low, variable.high)
                found.append(_beyond(values, ends[0], ends[1], variable.high - variable.low or 1))
        return np.asarray(np.max(found, axis=0))


def _beyond(values: FloatArray, low: float, high: float, width: float) -> FloatArray:
    beyond = abs(values - values.clip(low, high)) / width
    return np.where(beyond > 1e-9, 1 + beyond, 0)
