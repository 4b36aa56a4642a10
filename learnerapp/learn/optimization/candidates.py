"""The best inputs for a goal, with what the model predicts for them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.blas import one_blas_thread
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.building import text_column
from learnerapp.data.table import Column, Kind, Table, show_rounded
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.headings import ColumnHeading
from learnerapp.learn.optimization.goal import MOST_CANDIDATES, Aim, Goal
from learnerapp.learn.optimization.problem import Assessment, InputProblem, wanted_class
from learnerapp.learn.optimization.search import CandidateSearch
from learnerapp.learn.prediction import PredictedTable, predict
from learnerapp.learn.uncertainty.conformal import checked_level

_ON_TARGET = 5e-3
"""Of the spread of the predictions."""


@dataclass(frozen=True, eq=False)
class Candidates:
    predicted: PredictedTable
    """The inputs, best first, as predicting them gives them."""
    response: int
    """The place of the one that was optimized."""
    warnings: tuple[Message, ...]
    notices: tuple[Message, ...]

    level: float
    score: Column | None
    """Of the class that was aimed at."""

    @property
    def for_reading(self) -> Table:
        """The goal's answer under short headings, the inputs in full, and then all else, rounded."""
        (prediction, *sureness), rest = self.predicted.answers[self.response], self.predicted.for_reading().columns
        inputs, first = self.predicted.table.columns[: -self.predicted.added], [(_("Predicted"), _rounded(prediction))]
        if self.score:
            first.append((_("Score"), _rounded(self.score)))
        if sureness and sureness[0] in rest and self.score:
            first.append((_("Not ruled out"), sureness[0]))
        elif sureness and sureness[0] in rest:
            ends = [" … ".join(_rounded(end).text(row) for end in sureness) for row in range(len(prediction.values))]
            first.append((self._interval_name, text_column("", ends)))
        others = (_rounded(c) for c in rest if c not in (prediction, *sureness, self.score, *inputs))
        return Table("", (*(replace(column, name=name) for name, column in first), *inputs, *others))

    @property
    def headings(self) -> dict[str, ColumnHeading]:
        """By the names in `for_reading`."""
        (prediction, *sureness), headings = self.predicted.answers[self.response], dict(self.predicted.headings)
        short = {_("Predicted"): [prediction], _("Score"): [self.score] if self.score else []}
        short[_("Not ruled out") if self.score else self._interval_name] = sureness
        for name, columns in short.items():
            if columns and name not in self.predicted.table:
                saved = listing(column.name for column in columns)
                headings[name] = ColumnHeading(name, headings[columns[0].name].meaning, saved)
        return headings

    @property
    def _interval_name(self) -> str:
        return _("{percent}% interval").format(percent=f"{100 * self.level:g}")


def _rounded(column: Column) -> Column:
    if column.kind is not Kind.NUMBER:
        return column
    return replace(column, values=np.array([float(show_rounded(value, 4)) for value in column.values.tolist()]))


@one_blas_thread()
def optimize(model: FinalModel, goal: Goal, progress: Progress = no_progress) -> Candidates:
    checked_level(goal.level)
    if not 1 <= goal.count <= MOST_CANDIDATES:
        raise InputError("bad-count", "The number of candidates must be from 1 to {most}.", most=MOST_CANDIDATES)
    problem = InputProblem(model, goal)
    search = CandidateSearch(problem)
    found = search.candidates(progress)
    predicted = predict(model, problem.landscape.rows(found.x), level=goal.level)
    said = [*problem.notices, *_remarks(problem, search, found)]
    said += (notice for notice in predicted.notices if notice.id != "noted-rows")
    grave = ("not-near-data", "target-missed", "no-effect", "unchecked-nearness")
    warnings, notices = (tuple(each for each in said if (each.id in grave) == wanted) for wanted in (True, False))
    place, columns, score = model.each.index(problem.own), predicted.table.columns, None
    if problem.own.response.levels:
        score = columns[columns.index(predicted.answers[place][0]) + 1 + wanted_class(problem.own, goal)]
    return Candidates(replace(predicted, notices=(), identifier=None), place, warnings, notices, goal.level, score)


def _remarks(problem: InputProblem, search: CandidateSearch, found: Assessment) -> Iterator[Message]:
    goal, response, free = problem.goal, problem.own.response, [problem.bounds[at] for at in problem.free]
    is_value = goal.aim is Aim.TARGET and not response.levels
    reached = is_value and found.losses[0] <= _ON_TARGET * search.spread
    if is_value and not reached:
        yield message(
            "target-missed",
            "No inputs were found for which “{response}” is {target}. These candidates come closest.",
            response=response.name,
            target=goal.target,
        )
    if not search.spread and not search.effects.any():
        yield message("no-effect", "The model predicts the same for all the values that were tried.")
    if goal.near_data and problem.landscape.space.novelty is None:
        yield message(
            "unchecked-nearness",
            "Each input was kept within its range, but this model cannot tell whether their combination is like the "
            "training rows.",
        )
    ends = [
        own.variable.name
        for own, value, effect in zip(free, found.x[0, problem.free], search.effects, strict=True)
        if effect and not own.codes and value in (own.low, own.high) and own.high - own.low > own.whole
    ]
    if ends and not reached:
        yield message(
            "at-range-end", "The best candidate lies at an end of the range of: {names}.", names=listing(ends, 8)
        )
    if search.is_held_back(found) and not reached:
        yield message(
            "held-near-data", "The best candidate is as unlike the training rows as staying near them allows."
        )
    if whole := [own.variable.name for own in free if own.whole and not goal.whole]:
        yield message(
            "kept-whole", "These were kept to whole numbers, as in training: {names}.", names=listing(whole, 8)
        )
    yield message(
        "confirm-candidates",
        "A search favors inputs at which the model errs on the hopeful side. Confirm a candidate by experiment.",
    )
