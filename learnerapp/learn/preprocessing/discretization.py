"""Replacing numbers with the numbers of their bins."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_shape
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.binning import equal_count_edges
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE, LearnedTransform, LinearForm
from learnerapp.learn.preprocessing.distribution import learn_curve

BINNING = (
    Parameter(
        "binning",
        N_("Discretize"),
        N_("Replaces each number with the number of its bin."),
        "choice",
        OFF,
        choices=(OFF_CHOICE, Choice("width", N_("Equal-width bins")), Choice("count", N_("Equal-count bins"))),
    ),
    Parameter(
        "bins",
        N_("Number of bins"),
        N_("Fewer bins smooth away more detail."),
        "integer",
        5,
        low=2,
        high=256,
        log=True,
        only_when=("binning", ("width", "count")),
        search=lambda shape: (2, 32),
    ),
)


@saved_as("discretization")
@dataclass(frozen=True, eq=False)
class Discretization(LearnedTransform):
    name = BINNING[0].label

    edges: FloatArray
    """Columns by edges, padded with infinity. A value's bin is the number of edges below it."""

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        method, bins = settings["binning"], settings["bins"]
        if method == OFF:
            return None
        # Bins of a curve's output are bins of its input with other edges; those of equal count do not even move.
        curve = learn_curve(numbers, settings) if method == "width" else None
        if curve is None:
            return cls(_bin_edges(numbers, method, bins))
        edges = _bin_edges(curve.apply(numbers.copy()), method, bins)
        for column, own in enumerate(edges):
            own[:] = np.maximum.accumulate(curve.backward(column, own))
        return cls(edges)

    def apply(self, numbers: FloatArray) -> FloatArray:
        for column, cuts in enumerate(self.edges):
            numbers[:, column] = np.searchsorted(cuts, numbers[:, column])
        return numbers

    def check(self, width: int) -> None:
        edges = self.edges
        require_shape(edges, width, None)
        require((edges > -np.inf).all() and (edges[:, 1:] >= edges[:, :-1]).all(), "bins are out of order")

    def written(self, form: LinearForm) -> LinearForm:
        return replace(form, edges=self.edges) if form.untouched else super().written(form)


def _bin_edges(numbers: FloatArray, method: str, bins: int) -> FloatArray:
    if method == "width":
        return np.linspace(numbers.min(axis=0), numbers.max(axis=0), bins + 1, axis=1)[:, 1:-1].copy()
    edges = np.full((numbers.shape[1], bins - 1), np.inf)
    for row, column in zip(edges, numbers.T, strict=True):
        cuts = equal_count_edges(column, bins)
        row[: len(cuts)] = cuts
    return edges
