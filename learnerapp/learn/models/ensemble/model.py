"""The average of learners that each see a few of the columns."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.invariants import require, require_indices
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.neighbors.model import Neighbors


@dataclass(frozen=True, eq=False)
class _Subspaces(Fitted):
    columns: IntArray
    """Learners by the columns that they see."""

    @abstractmethod
    def learner(self, index: int) -> Fitted: ...

    def score(self, x: FloatArray) -> FloatArray:
        return self.score_batch([self], x)[0]

    @classmethod
    def score_batch(cls, models: Sequence[Self], x: FloatArray) -> list[FloatArray]:
        """The models are the first learners of the largest, so each learner is scored once."""
        whole = max(models, key=lambda model: len(model.columns))
        sizes, means, total = {len(model.columns) for model in models}, {}, np.zeros(1)
        for index, columns in enumerate(whole.columns):
            total = total + whole.learner(index).score(x.take(columns, axis=1))
            if index + 1 in sizes:
                means[index + 1] = total / (index + 1)
        return [means[len(model.columns)] for model in models]

    def check(self, features: int, outputs: int) -> None:
        require_indices(self.columns, features, None, None)
        require(self.columns.size and self.columns.shape[1] <= features, "sizes disagree")


@saved_as("subspace-linear")
@dataclass(frozen=True, eq=False)
class SubspaceLinear(_Subspaces):
    learners: tuple[Linear, ...]

    def learner(self, index: int) -> Linear:
        return self.learners[index]

    def check(self, features: int, outputs: int) -> None:
        super().check(features, outputs)
        require(len(self.learners) == len(self.columns), "sizes disagree")
        for learner in self.learners:
            learner.check(self.columns.shape[1], outputs)


@saved_as("subspace-neighbors")
@dataclass(frozen=True, eq=False)
class SubspaceNeighbors(_Subspaces):
    whole: Neighbors
    """On all columns, so that the rows are kept once rather than for every learner."""

    @property
    def holds_rows(self) -> bool:
        return True

    def learner(self, index: int) -> Neighbors:
        return replace(self.whole, x=self.whole.x.take(self.columns[index], axis=1), whitening=None)

    def check(self, features: int, outputs: int) -> None:
        super().check(features, outputs)
        self.whole.check(features, outputs)
