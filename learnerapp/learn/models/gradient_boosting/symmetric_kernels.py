"""Growing symmetric trees from binned columns, in float32. Arrays have the rows along their fast axis.

A level tries a few random columns, each with its bins merged into a few at a random offset. That smooths the model as
random cuts do, and keeps a histogram in the fastest cache. There is no fastmath: its approximate divisions depend on
where arrays happen to lie in memory, so the same seed would not give the same trees.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.kernels.exponential import exp32

Codes = NDArray[np.uint8]
Indices = NDArray[np.uint32]
State = NDArray[np.uint64]

BINS = 241
_NO_CUT = 1e300
_LARGEST_STEP = 4.0
"""In log odds. A Newton step on next to no curvature would be wild."""
_WHOLE = np.float32(1e9)
"""What all gradients, or all curvatures, add up to as integers."""
_ZERO, _ONE = np.float32(0), np.float32(1)


class Rules(NamedTuple):
    classes: int
    rate: float
    penalty: float
    row_share: float
    columns: int
    cuts: int
    min_leaf: int


class Binned(NamedTuple):
    codes: Codes
    """Columns by rows."""
    bins: IntArray
    usual: IntArray
    """For each column, the bin that holds most of its rows, or -1. Its sums are what the other bins leave over."""
    unusual: Indices
    starts: IntArray
    """The rows outside the usual bin of column c are unusual[starts[c] : starts[c + 1]]."""


class Trees(NamedTuple):
    columns: IntArray
    """Trees by levels."""
    cuts: IntArray
    """The last bin on the lower side."""
    steps: Singles
    """Trees by outputs by leaves."""


class Scratch(NamedTuple):
    """The arrays that boost() works in."""

    slopes: Singles
    mixed: Singles
    drawn: Indices
    packed: IntArray
    leaves: Codes
    nodes: FloatArray
    cells: IntArray
    gains: Singles


def new_scratch(outputs: int, rows: int, depth: int, cuts: int) -> Scratch:
    slopes, mixed = np.empty((2, outputs, rows), np.float32), np.empty((2, 1, rows), np.float32)
    by_row = np.empty(rows + 1, np.uint32), np.empty(rows, np.int64), np.empty(rows, np.uint8)
    by_cell = np.empty((3, cuts << depth), np.int64), np.empty(cuts << depth, np.float32)
    return Scratch(slopes, mixed, *by_row, np.empty((2 << depth, 4)), *by_cell)


@compiled()
def bin_columns(x: FloatArray, ordered: FloatArray, codes: Codes, thresholds: FloatArray) -> IntArray:
    """Fill in `codes` and each bin's upper threshold, from some values of each column in order. Gives the bins."""
    bins, size = np.empty(len(ordered), np.int64), ordered.shape[1]
    for column in range(len(ordered)):
        values, edges, rises = ordered[column], thresholds[column], 0
        for i in range(1, size):
            rises += values[i] > values[i - 1]
        count, last, least = 0, 0, size / (BINS - 1) if rises >= BINS else 0.0
        for i in range(1, size):
            if values[i] > values[i - 1] and i - last >= least:
                middle = values[i - 1] / 2 + values[i] / 2
                edges[count], count, last = middle if middle > values[i - 1] else values[i], count + 1, i
        for i in range(count, BINS):
            edges[i] = _NO_CUT
        bins[column] = count + 1
        for row in range(len(x)):
            low, span = 0, count + 1
            while span > 1:
                half = span // 2
                low, span = low + half * (edges[low + half - 1] <= x[row, column]), span - half
            codes[column, row] = low
    return bins


@compiled(allocates=False, error_model="numpy")
def boost(
    table: Binned,
    order: IntArray,
    y: Singles,
    weights: Singles,
    sums: Singles,
    rules: Rules,
    state: State,
    scratch: Scratch,
    trees: Trees,
) -> None:
    """Fill in the trees, adding their steps to `sums`. `order` lists the columns that vary, and is shuffled."""
    (outputs, size), depth = sums.shape, trees.columns.shape[1]
    codes, bins, usual, unusual, starts = table
    slopes, mixed, drawn, packed, leaves, nodes, cells, gains = scratch
    lower, whole, totals, penalty = cells[0], cells[1], cells[2], _ZERO
    for tree in range(len(trees.columns)):
        _slopes(sums, y, weights, rules.classes, slopes, mixed[0, 0])
        count = 0
        for row in range(size):
            drawn[np.uint32(count)] = row
            count += _uniform(state) < rules.row_share
        rows = drawn[:count]
        leaves.fill(0)
        packed.fill(0)
        for level in range(depth):
            if outputs > 1:
                _contrast(slopes, state, mixed)
            if outputs > 1 or level == 0:
                penalty = _pack(mixed if outputs > 1 else slopes, rows, np.float32(rules.penalty), packed)
            best, column, cut, totaled = -_ONE, 0, BINS - 1, False
            for turn in range(rules.columns):
                other = turn + int(_uniform(state) * (len(order) - turn))
                order[turn], order[other] = order[other], order[turn]
                tried = order[turn]
                last, shift = bins[tried] - 1, 0
                while (last - 1 + (1 << shift)) >> shift >= rules.cuts:
                    shift += 1
                offset = int(_uniform(state) * (1 << shift))
                width, sparse = ((last + offset) >> shift) + 1, usual[tried] >= 0
                counted = unusual[starts[tried] : starts[tried + 1]] if sparse else rows
                _count(codes[tried], counted, leaves, packed, offset, shift, width, lower[: width << level])
                if sparse:
                    if not totaled:
                        _count(codes[tried], rows, leaves, packed, 0, 8, 1, totals[: 1 << level])
                        totaled = True
                    _add_rest(totals[: 1 << level], (usual[tried] + offset) >> shift, width, lower)
                _gains(lower, whole, width, 1 << level, penalty, gains)
                for bin in range(width - 1):
                    if gains[bin] > best:
                        best, column, cut = gains[bin], tried, ((bin + 1) << shift) - 1 - offset
            trees.columns[tree, level], trees.cuts[tree, level] = column, cut
            chosen, top = codes[column], np.uint8(cut)
            for row in range(size):
                leaves[row] = np.uint8(2 * leaves[row] + (chosen[row] > top))
        for output in range(outputs):
            steps = trees.steps[tree, output]
            _leaf_steps(slopes[0, output], slopes[1, output], rows, leaves, rules, nodes, steps)
            for row in range(size):
                sums[output, row] += steps[leaves[row]]


@compiled(allocates=False)
def _uniform(state: State) -> float:
    """Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (state[0] >> np.uint64(40)) * 2.0**-24


@compiled(allocates=False, error_model="numpy")
def _slopes(sums: Singles, y: Singles, weights: Singles, classes: int, slopes: Singles, totals: Singles) -> None:
    """The loss's downhill gradients, then its curvatures."""
    gradients, curvatures = slopes[0], slopes[1]
    if classes == 0:
        for i in range(len(y)):
            gradients[0, i], curvatures[0, i] = weights[i] * (y[i] - sums[0, i]), weights[i]
        return
    totals.fill(_ONE if classes == 2 else _ZERO)
    for k in range(len(sums)):
        for i in range(len(y)):
            gradients[k, i] = exp32(sums[k, i])
            totals[i] += gradients[k, i]
    for k in range(len(sums)):
        label = np.float32(k + (classes == 2))
        for i in range(len(y)):
            share = gradients[k, i] / totals[i]
            gradients[k, i] = weights[i] * (np.float32(y[i] == label) - share)
            curvatures[k, i] = weights[i] * share * (_ONE - share)


@compiled(allocates=False, error_model="numpy")
def _contrast(slopes: Singles, state: State, mixed: Singles) -> None:
    """The slopes along one random direction among the classes, so that a split costs the same for any number."""
    mixed.fill(0)
    for k in range(slopes.shape[1]):
        part = np.float32(2 * (_uniform(state) + _uniform(state) + _uniform(state)) - 3)
        for i in range(slopes.shape[2]):
            mixed[0, 0, i] += part * slopes[0, k, i]
            mixed[1, 0, i] += part * part * slopes[1, k, i]


@compiled(allocates=False, fastmath={"reassoc"}, error_model="numpy")
def _pack(slopes: Singles, rows: Indices, penalty: np.float32, packed: IntArray) -> np.float32:
    """A row's gradient and curvature as the halves of one integer, so that one addition counts both.

    Gives the penalty in the curvatures' new units.
    """
    gradients, curvatures = slopes[0, 0], slopes[1, 0]
    pull, bend = 1e-9, float(penalty)
    for i in range(len(gradients)):
        pull += abs(gradients[i])
        bend += curvatures[i]
    high, low = np.float32(_WHOLE / pull), np.float32(_WHOLE / bend)
    for row in rows:
        packed[row] = (np.int64(gradients[row] * high) << 32) + np.int64(curvatures[row] * low)
    return penalty * low + _ONE


@compiled(inline="always")
def _count(
    codes: Codes, rows: Indices, leaves: Codes, packed: IntArray, offset: int, shift: int, width: int, cells: IntArray
) -> None:
    """The sums of these rows, for each leaf and merged bin."""
    for cell in range(len(cells)):
        cells[cell] = 0
    for i in range(len(rows)):
        row = rows[i]
        cells[np.uint32(leaves[row] * width + ((codes[row] + offset) >> shift))] += packed[row]


@compiled(allocates=False)
def _add_rest(totals: IntArray, bin: int, width: int, cells: IntArray) -> None:
    """Put into this bin what each leaf's cells lack of its total."""
    for leaf in range(len(totals)):
        rest = totals[leaf]
        for cell in range(np.uint32(leaf * width), np.uint32(leaf * width + width)):
            rest -= cells[cell]
        cells[np.uint32(leaf * width + bin)] += rest


@compiled(allocates=False, error_model="numpy")
def _gains(lower: IntArray, whole: IntArray, width: int, leaves: int, penalty: np.float32, gains: Singles) -> None:
    """From the cells in `lower`: into the first `width` gains, what cutting every leaf after each bin is worth."""
    size = leaves * width
    for leaf in range(leaves):
        start, end, total = np.uint32(leaf * width), np.uint32(leaf * width + width), 0
        for place in range(start, end):
            total += lower[place]
            lower[place] = total
        for place in range(start, end):
            whole[place] = total
    for cell in range(size):
        below, above = lower[cell], whole[cell] - lower[cell]
        first, second = np.float32(np.int32(below >> 32)), np.float32(np.int32(above >> 32))
        first_bend, second_bend = np.float32(np.int32(below)) + penalty, np.float32(np.int32(above)) + penalty
        gains[cell] = (first * first * second_bend + second * second * first_bend) / (first_bend * second_bend)
    while size > width:
        size //= 2
        later = gains[size:]
        for cell in range(size):
            gains[cell] += later[cell]


@compiled(allocates=False, error_model="numpy")
def _leaf_steps(
    gradients: Singles,
    curvatures: Singles,
    rows: Indices,
    leaves: Codes,
    rules: Rules,
    nodes: FloatArray,
    steps: Singles,
) -> None:
    """Newton steps, each pulled toward its parent's. Node n has the children 2n and 2n + 1.

    A row of `nodes` is the sums of gradients, of curvatures and of rows, and then the step.
    """
    first = len(steps)
    nodes.fill(0)
    for row in rows:
        leaf = np.uint32(first + leaves[row])
        nodes[leaf, 0] += gradients[row]
        nodes[leaf, 1] += curvatures[row]
        nodes[leaf, 2] += 1
    for node in range(first - 1, 0, -1):
        for part in range(3):
            nodes[node, part] = nodes[2 * node, part] + nodes[2 * node + 1, part]
    for node in range(1, 2 * first):
        inherited = nodes[node >> 1, 3]
        own = (nodes[node, 0] + rules.penalty * inherited) / (nodes[node, 1] + rules.penalty)
        nodes[node, 3] = own if nodes[node, 2] >= rules.min_leaf else inherited
    for node in range(first):
        step = nodes[first + node, 3]
        steps[node] = rules.rate * (min(max(step, -_LARGEST_STEP), _LARGEST_STEP) if rules.classes else step)
