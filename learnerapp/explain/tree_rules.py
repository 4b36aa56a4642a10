"""A fitted tree's splits and leaves in the table's own units and level names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind, show_value
from learnerapp.data.types.numerals import number_text
from learnerapp.explain.corrected import corrected_rows
from learnerapp.explain.factors import Level, Quantity, component_name, gappy_predictors, levels, one_line, quantities
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.tree.model import LEAF, Tree, tested_columns
from learnerapp.learn.pipeline import Pipeline


@dataclass(frozen=True)
class Interval:
    """What a path through the tree asks of a number."""

    name: str
    low: str = ""
    high: str = ""
    closed: bool = False
    """The upper end belongs to it and the lower does not, as with bins; otherwise it is the other way round."""
    gaps: bool = False
    """The table has gaps here, and they take this path."""

    def within(self, outer: "Condition") -> "Interval":
        assert isinstance(outer, Interval)
        return replace(self, low=self.low or outer.low, high=self.high or outer.high, gaps=self.gaps and outer.gaps)

    def __str__(self) -> str:
        above, from_below, below = (">", "<", "≤") if self.closed else ("≥", "≤", "<")
        if self.low and self.high:
            return _with_gaps(f"{self.low} {from_below} {self.name} {below} {self.high}", self.gaps)
        return _with_gaps(
            f"{self.name} {above} {self.low}" if self.low else f"{self.name} {below} {self.high}", self.gaps
        )


@dataclass(frozen=True)
class Membership:
    """What a path through the tree asks of a category: to be one of these levels, or none of them."""

    name: str
    labels: tuple[str, ...]
    inside: bool
    gaps: bool

    def within(self, outer: "Condition") -> "Membership":
        assert isinstance(outer, Membership)
        if self.inside:
            labels = self.labels
        elif outer.inside:
            labels = tuple(label for label in outer.labels if label not in self.labels)
        else:
            labels = outer.labels + self.labels
        return Membership(self.name, labels, self.inside or outer.inside, self.gaps and outer.gaps)

    def __str__(self) -> str:
        return _with_gaps(f"{self.name} {'=' if self.inside else '≠'} {', '.join(self.labels)}", self.gaps)


Condition = Interval | Membership


def _with_gaps(condition: str, gaps: bool) -> str:
    return _("{condition} (or empty)").format(condition=condition) if gaps else condition


class TreeReader:
    def __init__(self, dataset: Dataset, pipeline: Pipeline, decision: Decision) -> None:
        if not isinstance(pipeline.fitted, Tree):
            raise InputError("not-a-tree", "Select a Fine, Medium or Coarse Tree to see this plot.")
        self.tree = pipeline.fitted
        self._dataset, self._pipeline, self._preparation = dataset, pipeline, pipeline.preparation
        self._form = self._preparation.linear_form()
        self._source = self._preparation.groups.tolist()
        self._quantities = quantities(self._preparation, dataset.predictors)
        self._levels = levels(self._preparation, dataset.predictors)
        self._gaps = gappy_predictors(dataset)
        self._values: dict[int, FloatArray] = {}
        self._scores = pipeline.all_classes(self.tree.values.copy())
        self.predicted = decision.predict(self._scores)
        """For each node, what it would predict as a leaf."""

    def is_leaf(self, node: int) -> bool:
        return bool(self.tree.columns[node] == LEAF)

    def answer(self, node: int) -> str:
        if not self._dataset.classes:
            return f"{self.predicted[node]:.6g}"
        chosen = int(self.predicted[node])
        return f"{one_line(self._dataset.classes[chosen])} ({self._scores[node, chosen]:.0%})"

    def branches(self, node: int) -> list[tuple[int, Condition]]:
        """A node's two children, the one for which the plainer condition holds first."""
        column, threshold = int(self.tree.columns[node]), float(self.tree.thresholds[node])
        first = int(self.tree.children[node])
        if column >= self._preparation.numeric_width:
            level, *more = (self._levels[i - self._preparation.numeric_width] for i in tested_columns(self.tree, node))
            if level.encoding.of_number and not level.is_gap:
                inside, outside = self._on_levels([replace(level, slot=level.encoding.gap_slot)])
                return [(first, inside), (first + 1, outside)]
            inside, outside = self._on_levels([level, *more])
            return [(first + 1, inside), (first, outside)]
        if self._form.mixed:
            name, cut = component_name(column), f"{threshold:.6g}"
            return [(first, Interval(name, high=cut)), (first + 1, Interval(name, low=cut))]
        weight, offset = float(self._form.weights[column]), float(self._form.offset[column])
        below, above = self._on_quantity(self._quantities[column], (threshold - offset) / (weight or 1))
        return [(first, below), (first + 1, above)]

    def leaves(self) -> Iterator[tuple[int, list[Condition]]]:
        """Each leaf, with one condition for each predictor on the way to it."""
        waiting: list[tuple[int, dict[int, Condition]]] = [(0, {})]
        while waiting:
            node, path = waiting.pop()
            if self.is_leaf(node):
                yield node, list(path.values())
                continue
            source = self._source[self.tree.columns[node]]
            for child, condition in reversed(self.branches(node)):
                narrowed = condition.within(path[source]) if source in path else condition
                waiting.append((child, path | {source: narrowed}))

    def _on_levels(self, chosen: list[Level]) -> tuple[Membership, Membership]:
        gaps = chosen[0].predictor in self._gaps and not any(level.is_gap for level in chosen)
        here = any(level.slot == level.encoding.gap_slot for level in chosen)
        inside = Membership(
            one_line(chosen[0].variable.name), tuple(level.label for level in chosen), True, gaps and here
        )
        return inside, replace(inside, inside=False, gaps=gaps and not here)

    def _on_quantity(self, quantity: Quantity, cut: float) -> tuple[Interval, Interval]:
        edges = quantity.edges
        closed = edges is not None
        if edges is not None and len(edges):
            cut = float(edges[math.ceil(np.clip(cut, 1, len(edges))) - 1])
        if quantity.curve:
            cut = float(quantity.curve.backward(quantity.column, np.array([cut]))[0])
        name, gaps = quantity.subject, quantity.predictor in self._gaps and not math.isnan(quantity.fill)
        filled_below = quantity.fill <= cut if closed else quantity.fill < cut
        shown = self._shortest(quantity, cut, closed)
        below = Interval(name, high=shown, closed=closed, gaps=gaps and filled_below)
        return below, Interval(name, low=shown, closed=closed, gaps=gaps and not filled_below)

    def _column(self, quantity: Quantity) -> FloatArray:
        """The values that its rules are read on."""
        if quantity.spectrum is None:
            return self._dataset.x[:, quantity.predictor]
        return self._corrected[:, quantity.predictor]

    @cached_property
    def _corrected(self) -> FloatArray:
        return corrected_rows(self._dataset.x, self._pipeline)

    def _shortest(self, quantity: Quantity, cut: float, closed: bool) -> str:
        """The cut with no more digits than it takes to leave every value of the table on its own side."""
        if quantity.predictor not in self._values:
            self._values[quantity.predictor] = np.unique(self._column(quantity))
        values, variable = self._values[quantity.predictor], quantity.variable
        if variable.kind is Kind.DATE:
            cut = float(np.clip(cut, variable.low, variable.high))
            choices = [np.floor(cut), np.ceil(cut), cut]
        else:
            choices = [float(f"{cut:.{digits}g}") for digits in range(4, 18)]
        places = values.searchsorted(choices, "right" if closed else "left")
        shortest = choices[int(np.argmax(places == places[-1]))]
        return show_value(shortest, Kind.DATE, ()) if variable.kind is Kind.DATE else number_text(shortest)
