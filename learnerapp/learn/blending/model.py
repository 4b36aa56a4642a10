"""A fitted blend: whole pipelines, each with its own preparation, and how their scores are mixed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from learnerapp.common.invariants import require
from learnerapp.common.messages import Message
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.preparation import Preparation


@saved_as("blend")
@dataclass(frozen=True, eq=False)
class Blend(Fitted):
    """Its columns are the predictors that any member uses, as they are: with gaps, and categories as codes."""

    members: tuple[Pipeline, ...]
    mixing: Mixing
    notices: tuple[Message, ...] = ()

    @property
    def holds_rows(self) -> bool:
        return any(member.fitted.holds_rows or member.preparation.holds_rows for member in self.members)

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        """A calibrated model's. Those for each column would not fit the blend's columns."""
        only = self.members[0].fitted.chosen if len(self.members) == 1 else {}
        return {id: value for id, value in only.items() if not isinstance(value, np.ndarray)}

    def score(self, x: FloatArray) -> FloatArray:
        return self.mixing.apply([member.score(x) for member in self.members])

    def check(self, features: int, outputs: int) -> None:
        """Each member needs checking too, as any pipeline does."""
        require(not any(isinstance(member.fitted, Blend) for member in self.members), "blends are nested")
        self.mixing.check([member.probabilities for member in self.members], outputs if outputs > 1 else 0)


def blend_of(members: Sequence[Pipeline], mixing: Mixing, hyperparameters: Settings) -> Pipeline:
    used, classes = reduce(np.union1d, (member.preparation.used for member in members)), members[0].classes
    narrowed = tuple(replace(member, preparation=member.preparation.narrowed(used)) for member in members)
    # What a minor member falls short in says little of the blend.
    blend = Blend(narrowed, mixing, members[0].fitted.notices if len(members) == 1 else ())
    return Pipeline(Preparation(used, (), ()), blend, hyperparameters, classes, np.arange(classes), classes > 0)


def blank_levels_of(pipeline: Pipeline) -> set[int]:
    """As Preparation.blank_levels, for any pipeline."""
    if not isinstance(pipeline.fitted, Blend):
        return pipeline.preparation.blank_levels
    used = pipeline.preparation.numeric
    return {int(used[index]) for member in pipeline.fitted.members for index in member.preparation.blank_levels}
