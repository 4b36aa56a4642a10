"""The average of learners that each see a few of the columns."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.invariants import require, require_indices
from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray, IntArray
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.neighbors.model import Neighbors

_KEPT_CELLS = 25_000_000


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

    def varied(self, x: FloatArray) -> Varied:
        """Only the learners that see the altered columns are asked again."""
        if self.columns.size * len(x) > _KEPT_CELLS:
            return super().varied(x)
        each = [self.learner(index).varied(x.take(own, axis=1)) for index, own in enumerate(self.columns)]
        usual = np.array([varied(slice(1), x[:, own[:1]]) for varied, own in zip(each, self.columns, strict=True)])
        places = np.full((len(each), x.shape[1]), -1)
        np.put_along_axis(places, self.columns, np.arange(self.columns.shape[1])[None], axis=1)

        def scores(columns: Columns, values: FloatArray) -> FloatArray:
            said, own = usual.copy(), places[:, columns]
            for index in np.flatnonzero((own >= 0).any(axis=1)):
                said[index] = each[index](own[index, own[index] >= 0], values[:, own[index] >= 0])
            return said.mean(axis=0)

        return scores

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
