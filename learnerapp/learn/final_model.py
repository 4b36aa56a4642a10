"""A finished model: all that prediction needs, and what a reader of its file will want to know."""

from dataclasses import dataclass, field
from functools import cached_property

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import IntArray
from learnerapp.common.version import VERSION
from learnerapp.data.dataset import Variable
from learnerapp.data.steps.replay import Needs, Replay
from learnerapp.learn.metrics.catalogue import Metric, find_metric, main_metric
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.optimization.inputs import InputSpace
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.uncertainty.conformal import ConformalIntervals, ConformalSets, Nonconformity
from learnerapp.learn.uncertainty.novelty import NoveltyDetector


@saved_as("Model")
@dataclass(frozen=True, eq=False)
class FinalModel:
    recipe: Recipe
    predictors: tuple[Variable, ...]
    """Those that it uses, and so the columns that a new table needs."""
    response: Variable
    pipeline: Pipeline
    decision: Decision
    validation: dict[str, float]
    """By metric id; corrected, for a tuned model."""
    rows: int
    fingerprints: IntArray
    """One for each distinct training row, so that scoring those rows again is not mistaken for a test."""
    version: str = VERSION
    replay: Replay = field(default_factory=Replay)
    """The steps that make the columns of this model, and of the others, from a raw table."""
    others: tuple["FinalModel", ...] = ()
    """The models of the session's further responses."""
    metric_id: str = ""
    """The session's; empty for the task's usual one."""
    intervals: ConformalIntervals | None = None
    class_sets: ConformalSets | None = None
    resubstituted: bool = False
    """It has neither, since no rows were held out. Older files have neither, too."""
    novelty: NoveltyDetector | None = None
    inputs: InputSpace | None = None
    """Of this model and the others."""

    @property
    def errors(self) -> Nonconformity | None:
        conformal = self.intervals or self.class_sets
        return conformal.errors if conformal else None

    @property
    def input_space(self) -> InputSpace:
        """An older file knows only each column's range."""
        return self.inputs or InputSpace(self.needs.typed[0])

    @property
    def metric(self) -> Metric:
        return find_metric(self.recipe.task, self.metric_id) if self.metric_id else main_metric(self.recipe.task)

    @property
    def each(self) -> tuple["FinalModel", ...]:
        return self, *self.others

    @cached_property
    def needs(self) -> Needs:
        predictors = {variable.name: variable for model in self.each for variable in model.predictors}
        return Needs(self.replay, tuple(predictors.values()), tuple(model.response for model in self.each))


def privacy_notices(model: FinalModel) -> list[Message]:
    notices = []
    if any(each.pipeline.preparation.holds_rows for each in model.each):
        notices.append(
            message(
                "holds-rows", "This model keeps training rows to fill gaps from, so anyone with its file can read them."
            )
        )
    elif any(each.pipeline.fitted.holds_rows for each in model.each):
        notices.append(
            message("holds-rows", "This kind of model contains training rows, so anyone with its file can read them.")
        )
    if tables := [join.other_name for join, _inner in model.replay.joins]:
        notices.append(
            message(
                "holds-lookups",
                "The model contains the columns that it looks up in {tables}, so anyone with its file can read them.",
                tables=listing(tables),
            )
        )
    return notices
