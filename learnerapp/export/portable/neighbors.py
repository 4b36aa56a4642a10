"""Finding the nearest training rows, and their vote."""

from collections.abc import Callable

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import centered, or_one, zeros
from learnerapp.export.portable.graph import Value
from learnerapp.learn.models.neighbors.model import _ANGULAR, Distance, Neighbors

_Add = Callable[[Value, Value], Value]
_SQUARES: tuple[_Add, float] = (lambda sums, apart: sums + apart * apart, 1 / 2)
_MEASURES: dict[Distance, tuple[_Add, float]] = {
    Distance.CITY_BLOCK: (lambda sums, apart: sums + abs(apart), 1),
    Distance.CHEBYSHEV: (lambda sums, apart: g.maximum(sums, abs(apart)), 1),
    Distance.CUBIC: (lambda sums, apart: sums + apart * apart * abs(apart), 1 / 3),
    Distance.HAMMING: (lambda sums, apart: sums + ~g.equal(apart, 0), 1),
    **dict.fromkeys(_ANGULAR, (_SQUARES[0], 1)),
}
"""How a column's differences add to the totals, and the power that makes a total proportional to the distance."""


def neighbors_vote(model: Neighbors, x: Value, columns: IntArray) -> Value:
    """By these columns alone. Differences are taken one by one, so that equal rows tie exactly."""
    training = model.x
    if model.whitening is not None and len(columns) == x.width:
        training, x, columns = training @ model.whitening, x @ model.whitening, np.arange(model.whitening.shape[1])
    elif model.distance in _ANGULAR:
        training, x = model._embed(training[:, columns]), _directions(model.distance, x[columns])
        columns = np.arange(x.width)
    add, root = _MEASURES.get(model.distance, _SQUARES)

    def add_column(sums: Value, place: Value) -> Value:
        column = g.look_up(columns, place)
        return add(sums, g.row_of(training.T, column) - x[column])

    totals = g.repeat(len(columns), zeros(x, len(training)), add_column)
    nearest = g.smallest(totals, model.neighbors)
    say, y = g.look_up(model.weights, nearest), g.look_up(model.y, nearest)
    if model.power:
        found = g.pick(totals, nearest)
        say *= g.where(found > found[0], (found[0] / found) ** (root * model.power), 1)
    parts = [y] if model.outputs == 1 else [g.equal(y, label) for label in range(model.outputs)]
    return g.join((say * part).sum() for part in parts) / say.sum()


def _directions(distance: Distance, x: Value) -> Value:
    if distance is Distance.SPEARMAN:
        own = x
        x = g.repeat(x.width, zeros(x, x.width), lambda ranks, at: ranks + (own[at] < own) + g.equal(own[at], own) / 2)
    if distance is not Distance.COSINE:
        x = centered(x)
    lengths = g.sqrt((x * x).sum())
    return g.join([x / or_one(lengths), g.equal(lengths, 0)])
