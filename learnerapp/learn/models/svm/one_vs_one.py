"""Class scores from one two-class machine for each pair of classes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from learnerapp.common.invariants import require
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.linear.model import Linear


@cache
def class_pairs(classes: int) -> tuple[IntArray, IntArray]:
    """The earlier and the later class of each pair."""
    return np.triu_indices(classes, 1)


def decode(decisions: FloatArray, classes: int) -> FloatArray:
    """Class scores from rows by pairs, in the order of class_pairs(), where a positive value favors the later class.

    Two classes score minus and plus the decision. More score minus the mean of half their machines' hinge losses.
    """
    if classes == 2:
        return np.hstack([-decisions, decisions])
    earlier, later = class_pairs(classes)
    losses = np.zeros((len(decisions), classes, classes))
    losses[:, earlier, later] = np.maximum(1 + decisions, 0)
    losses[:, later, earlier] = np.maximum(1 - decisions, 0)
    return losses.sum(axis=2) / (-2 * (classes - 1))


@saved_as("one-vs-one")
@dataclass(frozen=True, eq=False)
class OneVsOne(Fitted):
    machines: Linear
    """One output for each pair of classes, as decode() takes them."""
    classes: int

    def score(self, x: FloatArray) -> FloatArray:
        return by_blocks(lambda rows: decode(self.machines.score(rows), self.classes), x, self.classes**2)

    def varied(self, x: FloatArray) -> Varied:
        if self.classes**2 > x.shape[1]:
            return super().varied(x)
        decisions = self.machines.varied(x)
        return lambda columns, values: decode(decisions(columns, values), self.classes)

    def check(self, features: int, outputs: int) -> None:
        require(self.classes == outputs > 1, "the classes disagree")
        self.machines.check(features, outputs * (outputs - 1) // 2)
