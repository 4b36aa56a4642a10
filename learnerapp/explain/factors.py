"""The quantities, in the table's own units, of which a model's prepared columns are weighted sums."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.preparation import Preparation


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number, a date in days since 1970, or the bin of either."""

    predictor: int
    variable: Variable
    fill: float
    edges: FloatArray | None

    @property
    def name(self) -> str:
        name = one_line(self.variable.name)
        if self.edges is not None:
            return _("bin({column})").format(column=name)
        return _("days({column})").format(column=name) if self.variable.kind is Kind.DATE else name

    @property
    def largest(self) -> float:
        return len(self.edges) if self.edges is not None else max(abs(self.variable.low), abs(self.variable.high))


@dataclass(frozen=True, eq=False)
class Level:
    """1 where a category has this level, or one of the rare levels that were pooled in it, and otherwise 0."""

    predictor: int
    variable: Variable
    encoding: Encoding
    slot: int
    largest = 1.0

    @property
    def members(self) -> list[str]:
        return [self.variable.levels[index] for index in np.flatnonzero(self.encoding.slots[:-1] == self.slot)]

    @property
    def label(self) -> str:
        return one_line(listing(self.members, 3))

    @property
    def name(self) -> str:
        return f"[{one_line(self.variable.name)} = {self.label}]"


Factor = Quantity | Level


def quantities(preparation: Preparation, predictors: tuple[Variable, ...]) -> list[Quantity]:
    form = preparation.linear_form()
    rows = [None] * len(preparation.numeric) if form.edges is None else form.edges
    return [
        Quantity(index, predictors[index], fill, None if edges is None else edges[np.isfinite(edges)])
        for index, fill, edges in zip(preparation.numeric.tolist(), form.fill.tolist(), rows, strict=True)
    ]


def levels(preparation: Preparation, predictors: tuple[Variable, ...]) -> list[Level]:
    """One for each prepared 0/1 column, in order. Slot 0 is a category's reference."""
    return [
        Level(encoding.predictor, predictors[encoding.predictor], encoding, slot)
        for encoding in preparation.encodings
        for slot in range(encoding.width)
    ]


def gappy_predictors(dataset: Dataset) -> set[int]:
    return set(np.flatnonzero(np.isnan(dataset.x).any(axis=0)).tolist())


def component_name(index: int) -> str:
    return f"PC{index + 1}"
