"""Finding and applying the splits of a decision tree, level by level.

Each column is ranked once, largest value first, and a node's rows are put in order by their ranks. That takes time in
proportion to the node, whichever columns a forest draws for it.
A node is a span of the array `rows`. Regression is classification with one class whose amounts are residuals.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.models.tree.criteria import LIGHTEST_SIDE, SQUARES, split_gain
from learnerapp.learn.models.tree.level_sets import WIDEST, Node, best_division, new_tallies, tally_levels
from learnerapp.learn.models.tree.rank_sort import HALF, PADDING, Indices, Keys, sort_rows

_ROUNDING = 1e-12
"""Gains that differ by less than this share of the node's impurity are tied."""


class RankedColumns(NamedTuple):
    ranks: Indices
    """Columns by rows. A column's largest value has rank 0."""
    last_ranks: IntArray
    categorical: BoolArray
    """Which columns are whole categories, whose ranks are their levels."""


class Sample(NamedTuple):
    """What one tree learns from. Each array has an entry for every row of the table."""

    y: FloatArray
    labels: Indices
    """All 0 for regression."""
    weights: FloatArray
    counts: Indices
    """How many times the row was drawn."""
    amounts: FloatArray
    """What the row adds to its class's sum on one side of a cut. _summarize() fills it in."""


class Nodes(NamedTuple):
    """Each array has an entry for every node that the tree may get."""

    spans: IntArray
    means: FloatArray
    """The class shares, or the mean."""
    masses: FloatArray
    sizes: IntArray
    impurities: FloatArray
    cuts: IntArray
    """The best cut's column, and the ranks above and below its gap; for a category, the upper levels' bits."""
    gains: FloatArray
    children: NDArray[np.int32]
    """The first of the two, or 0."""


class Rules(NamedTuple):
    criterion: int
    min_leaf: int
    min_parent: int
    predictors: int
    """How many predictors are drawn for each split."""


class Scratch(NamedTuple):
    """The arrays that grow() works in."""

    random_state: IntArray
    columns: IntArray
    """Every column, in the order of the latest draws."""
    class_sums: FloatArray
    """Three rows: the node's totals, the classes' scales, and the totals above the cut."""
    keys: Keys
    spare_keys: Keys
    tally: Indices
    level_tallies: FloatArray
    levels: IntArray
    labels: Indices
    counts: Indices
    amounts: FloatArray
    """With the weights as a second column. These three hold one node's rows, side by side."""
    parents: IntArray


def new_scratch(rows: int, columns: int, outputs: int, random_state: IntArray) -> Scratch:
    keys, spare_keys = np.empty((2, rows + PADDING), np.uint64)
    tally, labels, counts = np.empty((3, rows), np.uint32)
    class_sums, amounts = np.zeros((3, outputs)), np.empty((rows, 2))
    sorting = keys, spare_keys, tally, new_tallies(outputs), np.zeros(WIDEST, np.int64)
    return Scratch(
        random_state, np.arange(columns), class_sums, *sorting, labels, counts, amounts, np.empty(rows, np.int64)
    )


@compiled(allocates=False, error_model="numpy")
def _summarize(rows: Indices, sample: Sample, nodes: Nodes, start: int, stop: int) -> None:
    """Fill in these nodes' means, mass, size and impurity, and the amounts of their rows."""
    y, _, weights, counts, amounts = sample
    spans, means, masses, sizes, impurities, _, _, _ = nodes
    regression = means.shape[1] == 1
    for node in range(start, stop):
        members = rows[spans[node, 0] : spans[node, 1]]
        first = y[members[0]]
        mass, size, impurity, mixed = 0.0, 0, 0.0, False
        for row in members:
            mass += weights[row]
            size += counts[row]
            mixed |= y[row] != first
            if regression:
                means[node, 0] += weights[row] * y[row]
            else:
                means[node, int(y[row])] += weights[row]
                amounts[row] = weights[row]
        for k in range(means.shape[1]):
            means[node, k] /= mass
            if not regression:
                impurity += mass * means[node, k] * (1 - means[node, k])
        if regression:
            for row in members:
                residual = y[row] - means[node, 0]
                amounts[row] = weights[row] * residual
                impurity += amounts[row] * residual
        masses[node], sizes[node], impurities[node] = mass, size, impurity if mixed else 0.0


@compiled(allocates=False, error_model="numpy", fastmath={"contract"})
def _best_cut(
    scratch: Scratch, found: int, mass: float, size: int, rules: Rules, bar: float, tie: float
) -> tuple[float, int]:
    """The best gain above `bar`, and the last key on its upper side; or -1.

    Pearson's statistic is a sum of squares with a scale for each class, and bounds the deviance and the twoing gain.
    So one running sum serves every criterion, and the gain itself is worked out only where that sum is promising.
    """
    keys, labels, counts, amounts = scratch.keys, scratch.labels, scratch.counts, scratch.amounts
    totals, scales, upper = scratch.class_sums[0], scratch.class_sums[1], scratch.class_sums[2]
    criterion, min_leaf = rules.criterion, rules.min_leaf
    squares = 0.0
    for k in range(len(totals)):
        upper[k] = 0
        squares += scales[k] * totals[k] * totals[k]
    unsplit, lightest = squares / mass, LIGHTEST_SIDE * mass
    upper_mass, upper_squares, lower_squares, upper_size, best, chosen = 0.0, 0.0, squares, 0, 0.0, -1
    latest = 0.0
    for i in range(found):
        member = np.uint32(keys[i])
        label, amount = labels[member], amounts[member, 0]
        # With one class the sum stays in a register, where each row need not wait for the last one's store.
        before, scaled = latest if len(upper) == 1 else upper[label], scales[label] * amount
        upper[label] = latest = before + amount
        upper_squares += scaled * (2 * before + amount)
        lower_squares -= scaled * (2 * (totals[label] - before) - amount)
        upper_mass += amounts[member, 1]
        upper_size += counts[member]
        lower_mass = mass - upper_mass
        if upper_squares * lower_mass + lower_squares * upper_mass < (bar + unsplit) * (upper_mass * lower_mass):
            continue
        if size - upper_size < min_leaf or lower_mass < lightest:
            break
        if upper_size < min_leaf or upper_mass < lightest or (i + 1 < found and keys[i] >> HALF == keys[i + 1] >> HALF):
            continue
        if criterion == SQUARES:
            gain = upper_squares / upper_mass + lower_squares / lower_mass - unsplit
        else:
            gain = split_gain(criterion, upper, totals, upper_mass, mass)
        if gain > bar:
            best, bar, chosen = gain, gain - tie, i
    return best, chosen


@compiled(allocates=False, error_model="numpy")
def grow(table: RankedColumns, rows: Indices, sample: Sample, rules: Rules, scratch: Scratch, nodes: Nodes) -> int:
    """Fill in the nodes below the root, whose span is given, and give the number of all.

    Ties go to the column tried first and to its lowest cut.
    """
    ranks, last_ranks, categorical = table
    _, labels, weights, counts, amounts = sample
    criterion, min_leaf, min_parent, predictors = rules
    state, columns, class_sums, keys, spare_keys, tally, tallies, levels = scratch[:8]
    own_labels, own_counts, own_amounts = scratch.labels, scratch.counts, scratch.amounts
    spans, _, masses, sizes, impurities, cuts, gains, _ = nodes
    totals, scales = class_sums[0], class_sums[1]
    level, count = int(np.int64(0)), int(np.int64(1))
    for node in range(len(spans)):
        if node == count:
            level, count = count, _divide(table, rows, nodes, level, count, scratch)
        if node == level:
            _summarize(rows, sample, nodes, level, count)
            if count in (level, len(spans)):
                break
        mass, size = masses[node], sizes[node]
        if impurities[node] <= 0 or size < min_parent:
            continue
        members = rows[spans[node, 0] : spans[node, 1]]
        totals.fill(0)
        noise = 0.0
        # Copied side by side, they stay in the cache for all columns.
        for i, row in enumerate(members):
            own_labels[i], own_counts[i] = labels[row], counts[row]
            own_amounts[i, 0], own_amounts[i, 1] = amounts[row], weights[row]
            totals[labels[row]] += amounts[row]
            noise += (weights[row] / mass) ** 2
        for k in range(len(totals)):
            scales[k] = 1 if criterion == SQUARES or not totals[k] else mass / totals[k]
        noise *= impurities[node]
        tie, best = _ROUNDING * impurities[node], -math.inf
        for tried in range(len(columns)):
            if predictors < len(columns):
                # Draws go on past the quota only while no column has offered a split.
                if tried >= predictors and cuts[node, 0] >= 0:
                    break
                # A step of a linear congruential generator, whose high bits pick one of the untried columns.
                state[0] = state[0] * 6364136223846793005 + 1442695040888963407
                pick = tried + ((((state[0] >> 33) & 0x7FFFFFFF) * (len(columns) - tried)) >> 31)
                columns[tried], columns[pick] = columns[pick], columns[tried]
            column = columns[tried]
            if categorical[column]:
                present = tally_levels(ranks[column], members, own_labels, own_counts, own_amounts, tallies, levels)
                if present > 1:
                    here = Node(totals, mass, size, noise, tie, criterion, min_leaf)
                    gain, bits = best_division(tallies, levels[:present], here)
                    if gain > best + tie:
                        best = gains[node] = gain
                        cuts[node, 0], cuts[node, 1], cuts[node, 2] = column, bits, 0
                continue
            found = sort_rows(ranks[column], last_ranks[column], members, keys, spare_keys, tally)
            gain, last = _best_cut(scratch, found, mass, size, rules, best + tie, tie)
            if last >= 0:
                best = gains[node] = gain
                lower = np.int64(keys[last + 1] >> HALF) if last + 1 < found else last_ranks[column]
                cuts[node, 0], cuts[node, 1], cuts[node, 2] = column, np.int64(keys[last] >> HALF), lower
    return count


@compiled(allocates=False)
def _divide(table: RankedColumns, rows: Indices, nodes: Nodes, level: int, count: int, scratch: Scratch) -> int:
    """Split the nodes from `level` up to `count`, best first while there is room, and give the new count."""
    spans, cuts, gains, parents, spare = nodes.spans, nodes.cuts, nodes.gains, scratch.parents, scratch.tally
    found = 0
    for node in range(level, count):
        parents[found] = node
        found += cuts[node, 0] >= 0
    # Shell's sort, which needs no memory and compiles quickly.
    gap = found
    while gap > 1:
        gap = gap // 3 | 1
        for i in range(gap, found):
            node, j = parents[i], i
            while j >= gap and (gains[parents[j - gap]], node) < (gains[node], parents[j - gap]):
                parents[j] = parents[j - gap]
                j -= gap
            parents[j] = node
    for node in parents[: min(found, (len(spans) - count) // 2)]:
        start, end = spans[node, 0], spans[node, 1]
        rank_of, categorical, cut = table.ranks[cuts[node, 0]], table.categorical[cuts[node, 0]], cuts[node, 1]
        middle, uppers = start, 0
        for i in range(start, end):
            row = rows[i]
            lower = 1 - (cut >> np.int64(rank_of[row]) & 1) if categorical else int(rank_of[row] > cut)
            rows[middle] = spare[uppers] = row
            middle += lower
            uppers += 1 - lower
        for i in range(uppers):
            rows[middle + i] = spare[i]
        spans[count, 0], spans[count, 1], spans[count + 1, 0], spans[count + 1, 1] = start, middle, middle, end
        nodes.children[node] = count
        count += 2
    return count
