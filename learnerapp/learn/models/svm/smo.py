"""Kernel support vector machines by sequential minimal optimization (Fan, Chen and Lin, 2005).

Each round copies the kernel among the rows that can still move into one dense block, so that the inner loops run on
whole vectors of numbers at a time and a kernel too large to keep is never held.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.models.svm.margins import Margins

_TOLERANCE = 1e-3
_WORKING_ROWS = 1536
_BARRED = 1e30
_KERNEL_WORK = 6
"""Working out a kernel value takes about as long as this many visits to a stored one."""


@dataclass(frozen=True, eq=False)
class Computed:
    """A kernel matrix whose parts are worked out when they are needed."""

    columns: Callable[[IntArray], Callable[[slice | IntArray], Singles]]
    """Given some columns, what gives their values in any rows."""


def solve_dual(kernel: Singles | Computed, margins: Margins, budget: float) -> tuple[FloatArray, float, bool]:
    """Each row's coefficient, the bias, and whether they converged within `budget` visits to kernel values."""
    size, epsilon = len(margins.targets), margins.epsilon
    duals, errors, rows = np.zeros(size), margins.targets.copy(), np.arange(0)
    rise, fall = np.empty((2, size))
    while True:
        top, bottom = _slopes(errors, duals, margins.low, margins.high, epsilon, rise, fall)
        if top - bottom <= _TOLERANCE or budget <= 0:
            return duals, (top + bottom) / 2, top - bottom <= _TOLERANCE
        goal = max(0.9 * _TOLERANCE, 0.05 * (top - bottom))
        if isinstance(kernel, Computed):
            rows = _most_promising(rise, fall, rows)
            block = kernel.columns(rows)(rows)
        else:
            rows = np.flatnonzero((rise >= bottom) | (fall <= top))
            if len(rows) > 0.6 * size:
                steps = _optimize(kernel, errors, duals, margins.low, margins.high, epsilon, goal, size)
                budget -= (steps + 100) * (size + 100)
                continue
            block = _gather(kernel, rows)
        moved = duals[rows]
        steps = _optimize(block, errors[rows], moved, margins.low[rows], margins.high[rows], epsilon, goal, 20 * size)
        changed = moved != duals[rows]
        changed_rows, changes = rows[changed], (moved - duals[rows])[changed]
        duals[rows] = moved
        budget -= (steps + len(rows) + 500) * (len(rows) + 100) + len(changes) * size
        if isinstance(kernel, Computed):
            budget -= _KERNEL_WORK * len(changes) * size
            values = kernel.columns(changed_rows)
            for part in row_blocks(size, 4 * len(changes)):
                _subtract_sums(errors[part], values(part), changes)
        else:
            _subtract(errors, kernel, changed_rows, changes)


def _most_promising(rise: FloatArray, fall: FloatArray, previous: IntArray) -> IntArray:
    """The worst violators in each direction, and the last round's free rows, without which the rounds zigzag."""
    free = previous[rise[previous] == fall[previous]]
    free = np.random.default_rng(len(free)).permutation(free)[: _WORKING_ROWS * 2 // 3]
    count = (_WORKING_ROWS - len(free)) // 2
    return np.unique(np.concatenate([free, _smallest(-rise, count), _smallest(fall, count)]))


def _smallest(values: FloatArray, count: int) -> IntArray:
    """Of equals, the first."""
    last = min(count, len(values)) - 1
    within = np.flatnonzero(values <= np.partition(values, last)[last])
    return within[np.argsort(values[within], kind="stable")[:count]]


@compiled()
def _slopes(
    errors: FloatArray,
    duals: FloatArray,
    low: FloatArray,
    high: FloatArray,
    epsilon: float,
    rise: FloatArray,
    fall: FloatArray,
) -> tuple[float, float]:
    """Set the slopes of raising each dual, and of lowering it. Gives the greatest rise and the least fall."""
    top, bottom = -_BARRED, _BARRED
    for k in range(len(duals)):
        up, down = _offsets(duals[k], low[k], high[k], epsilon)
        rise[k], fall[k] = errors[k] + up, errors[k] + down
        top, bottom = max(top, rise[k]), min(bottom, fall[k])
    return top, bottom


@compiled()
def _gather(kernel: Singles, rows: IntArray) -> Singles:
    block = np.empty((len(rows), len(rows)), np.float32)
    for i in range(len(rows)):
        for j in range(len(rows)):
            block[i, j] = kernel[np.uint64(rows[i]), np.uint64(rows[j])]
    return block


@compiled()
def _subtract(errors: FloatArray, kernel: Singles, rows: IntArray, changes: FloatArray) -> None:
    for i in range(len(rows)):
        row, change = kernel[rows[i]], changes[i]
        for j in range(len(errors)):
            errors[j] -= change * row[j]


@compiled(fastmath={"reassoc", "contract"})
def _subtract_sums(errors: FloatArray, columns: Singles, changes: FloatArray) -> None:
    for i in range(len(errors)):
        total = 0.0
        for j in range(len(changes)):
            total += changes[j] * columns[i, j]
        errors[i] -= total


@compiled()
def _key(value: float, index: int) -> np.int64:
    """An integer that sorts as the value does and ends in the index: a maximum of these compiles to vector code."""
    bits = np.int64(np.float32(value).view(np.int32))
    return ((bits ^ ((bits >> 31) & 0x7FFFFFFF)) << 32) | index


@compiled(fastmath=True, error_model="numpy")
def _optimize(
    kernel: Singles,
    errors: FloatArray,
    duals: FloatArray,
    low: FloatArray,
    high: FloatArray,
    epsilon: float,
    goal: float,
    limit: int,
) -> int:
    """Move pairs of duals, in place, until no pair violates optimality by more than `goal`. Gives the steps taken."""
    size = len(duals)
    diagonal, rise, fall = np.empty(size, np.float32), np.empty(size), np.empty(size)
    for k in range(size):
        diagonal[k] = kernel[k, k]
        rise[k], fall[k] = _offsets(duals[k], low[k], high[k], epsilon)
    up, down, change = 0, 0, 0.0
    for step in range(limit + 1):
        first, second, best = kernel[up], kernel[down], _key(-_BARRED, 0)
        for k in range(size):
            errors[k] -= change * (np.float64(first[k]) - np.float64(second[k]))
            best = max(best, _key(errors[k] + rise[k], k))
        up = int(best & 0xFFFFFFFF)
        top, first, own = errors[up] + rise[up], kernel[up], diagonal[up]
        flat = own * np.float32(1e-7) + np.float32(1e-30)
        best, violators = _key(0.0, 0), 0
        for k in range(size):
            gap = top - errors[k] - fall[k]
            violators += gap > goal
            gain = np.float32(max(gap, 0.0))
            best = max(best, _key(gain * gain / max(own + diagonal[k] - first[k] - first[k], flat), k))
        down = int(best & 0xFFFFFFFF)
        if violators == 0 or step == limit:
            return step
        curvature = max(np.float64(own) + diagonal[down] - 2.0 * first[down], flat)
        # The price of a dual changes at 0, so a step stops there.
        ceiling = 0.0 if duals[up] < 0 else high[up]
        floor = 0.0 if duals[down] > 0 else low[down]
        most_up, most_down = ceiling - duals[up], duals[down] - floor
        change = min(max(top - errors[down] - fall[down], 0.0) / curvature, most_up, most_down)
        duals[up] = ceiling if change == most_up else duals[up] + change
        duals[down] = floor if change == most_down else duals[down] - change
        rise[up], fall[up] = _offsets(duals[up], low[up], high[up], epsilon)
        rise[down], fall[down] = _offsets(duals[down], low[down], high[down], epsilon)
    return limit


@compiled()
def _offsets(dual: float, low: float, high: float, epsilon: float) -> tuple[float, float]:
    """What to add to a row's error for the slope of raising its dual, and of lowering it."""
    rise = (-epsilon if dual >= 0 else epsilon) if dual < high else -_BARRED
    fall = (epsilon if dual <= 0 else -epsilon) if dual > low else _BARRED
    return rise, fall
