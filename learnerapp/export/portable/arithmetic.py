"""Common calculations, made of the graph's operations."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.export.portable.graph import (
    Operand,
    Value,
    equal,
    exp,
    is_nan,
    log,
    maximum,
    minimum,
    repeat,
    row_of,
    spread,
    where,
)


def total(values: Iterable[Value]) -> Value:
    return reduce(Value.__add__, values)


def zeros(rows: Value, width: int) -> Value:
    return spread(np.zeros(width), rows)


def clip(x: Value, low: Operand, high: Operand) -> Value:
    return minimum(maximum(x, low), high)


def filled(x: Value, values: Operand) -> Value:
    return where(is_nan(x), values, x)


def or_one(divisors: Value) -> Value:
    return divisors + equal(divisors, 0)


def centered(x: Value) -> Value:
    """Each row less its mean. A flat row comes out as exactly 0."""
    x = x - x[0]
    return x - x.sum() / x.width


def log1p(x: Value) -> Value:
    """The second term puts back what rounding took from 1 + x."""
    more = x + 1
    return log(more) + (x - (more - 1)) / more


def softmax(sums: Value) -> Value:
    odds = exp(sums - sums.max())
    return odds / odds.sum()


def edges_passed(x: Value, edges: FloatArray, inclusive: bool) -> Value:
    """For each value, how many lie below it among its column's row of `edges`."""

    def add(passed: Value, place: Value) -> Value:
        edge = row_of(edges.T, place)
        return passed + (edge <= x if inclusive else edge < x)

    return repeat(edges.shape[1], zeros(x, x.width), add)
