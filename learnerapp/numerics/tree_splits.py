"""Finding and applying the splits of one level of a decision tree.

Columns are sorted once, largest value first. A node's rows are put in a column's order by marking their places in a
bitmap and reading it back, which takes time in proportion to the node, whichever columns a forest draws for it.
A node is a span of the array `rows`. Regression is classification with one class whose amounts are residuals.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.numerics.compiling import compiled

Places = NDArray[np.uint32]

SQUARES, DEVIANCE, TWOING = range(3)
"""Gini's index is the sum of squares of the class indicators, so SQUARES serves it and least squares alike."""

_ROUNDING = 1e-12
"""Gains that differ by less than this share of the node's impurity are tied."""
_LIGHTEST_SIDE = 1e-9
"""With less than this share of a node's weight, a side's sums are rounding error."""


@compiled(error_model="numpy")
def summarize(
    rows: Places,
    spans: IntArray,
    y: FloatArray,
    weights: FloatArray,
    counts: Places,
    regression: bool,
    amounts: FloatArray,
    means: FloatArray,
    masses: FloatArray,
    sizes: IntArray,
    impurities: FloatArray,
) -> None:
    """Each node's class shares or mean, weight, rows and sum of squares; and what each row adds to a side."""
    for node in range(len(spans)):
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


@compiled()
def _sort_places(places: Places, members: Places, floor: int, words: IntArray, used: IntArray, out: Places) -> int:
    """Write the members' places in order, and give their number. Of the ties from `floor` on, one is kept."""
    for row in members:
        place = np.int64(places[row])
        if place < floor:
            words[np.uint64(place >> 6)] |= 1 << (place & 63)
            used[np.uint64(place >> 12)] |= 1 << ((place >> 6) & 63)
    found = 0
    for group in range(len(used)):
        marks, used[group] = used[group], 0
        while marks:
            word = (group << 6) + trailing_zeros(marks)
            marks &= marks - 1
            bits, words[np.uint64(word)] = words[np.uint64(word)], 0
            while bits:
                out[np.uint64(found)] = (word << 6) + trailing_zeros(bits)
                bits &= bits - 1
                found += 1
    if found < len(members):
        out[found] = floor
        found += 1
    return found


@compiled(error_model="numpy")
def _class_gain(criterion: int, upper: FloatArray, totals: FloatArray, upper_mass: float, mass: float) -> float:
    lower_mass, gain = mass - upper_mass, 0.0
    for k in range(len(totals)):
        above, below = upper[k] / upper_mass, (totals[k] - upper[k]) / lower_mass
        if criterion == TWOING:
            gain += abs(above - below)
            continue
        if above > 0:
            gain += upper_mass * above * math.log(above * mass / totals[k])
        if below > 0:
            gain += lower_mass * below * math.log(below * mass / totals[k])
    return gain * gain * upper_mass * lower_mass / mass if criterion == TWOING else gain


@compiled(error_model="numpy")
def find_splits(
    places: Places,
    order: Places,
    values: FloatArray,
    floors: IntArray,
    rows: Places,
    spans: IntArray,
    masses: FloatArray,
    sizes: IntArray,
    impurities: FloatArray,
    labels: Places,
    amounts: FloatArray,
    weights: FloatArray,
    counts: Places,
    criterion: int,
    min_leaf: int,
    min_parent: int,
    predictors: int,
    state: IntArray,
    columns: IntArray,
    bitmap: IntArray,
    sums: FloatArray,
    ordered: Places,
    cuts: IntArray,
    gains: FloatArray,
) -> None:
    """For each node that can be split, its gain and its cut: the column, and the places on either side of the gap.

    Ties go to the column tried first and to its lowest cut. `state` drives the draws of `predictors` columns.
    """
    totals, upper = sums[0], sums[1]
    length = (len(ordered) >> 6) + 1
    words, used = bitmap[:length], bitmap[length:]
    for node in range(len(spans)):
        mass, size = masses[node], sizes[node]
        if impurities[node] <= 0 or size < min_parent:
            continue
        members = rows[spans[node, 0] : spans[node, 1]]
        totals.fill(0)
        for row in members:
            totals[labels[row]] += amounts[row]
        squares = 0.0
        for total in totals:
            squares += total * total
        tie, lightest, best = _ROUNDING * impurities[node], _LIGHTEST_SIDE * mass, -math.inf
        for tried in range(len(columns)):
            if predictors < len(columns):
                # Draws go on past the quota only while no column has offered a split.
                if tried >= predictors and cuts[node, 0] >= 0:
                    break
                state[0] = state[0] * 6364136223846793005 + 1442695040888963407
                pick = tried + ((((state[0] >> 33) & 0x7FFFFFFF) * (len(columns) - tried)) >> 31)
                columns[tried], columns[pick] = columns[pick], columns[tried]
            column = columns[tried]
            found = _sort_places(places[column], members, floors[column], words, used, ordered)
            row_at, value_at = order[column], values[column]
            upper.fill(0)
            upper_mass, upper_squares, lower_squares, upper_size = 0.0, 0.0, squares, 0
            bar, chosen = best + tie, -1
            for i in range(found - 1):
                place = ordered[i]
                row = row_at[place]
                label, amount = labels[row], amounts[row]
                before = upper[label]
                upper[label] = before + amount
                upper_squares += amount * (2 * before + amount)
                lower_squares -= amount * (2 * (totals[label] - before) - amount)
                upper_mass += weights[row]
                upper_size += counts[row]
                lower_mass = mass - upper_mass
                if size - upper_size < min_leaf or lower_mass < lightest:
                    break
                if upper_size < min_leaf or value_at[place] == value_at[ordered[i + 1]] or upper_mass < lightest:
                    continue
                if criterion == SQUARES:
                    gain = upper_squares / upper_mass + lower_squares / lower_mass - squares / mass
                else:
                    gain = _class_gain(criterion, upper, totals, upper_mass, mass)
                if gain > bar:
                    best, bar, chosen = gain, gain - tie, i
            if chosen >= 0:
                gains[node] = best
                cuts[node, 0], cuts[node, 1], cuts[node, 2] = column, ordered[chosen], ordered[chosen + 1]


@compiled()
def divide(places: Places, rows: Places, spans: IntArray, cuts: IntArray, spare: Places, children: IntArray) -> None:
    """Move each node's lower rows ahead of its upper rows, and write the two spans."""
    for node in range(len(spans)):
        start, end = spans[node, 0], spans[node, 1]
        place_of, last_upper = places[cuts[node, 0]], cuts[node, 1]
        middle, uppers = start, 0
        for i in range(start, end):
            row = rows[i]
            lower = int(place_of[row] > last_upper)
            rows[middle] = spare[uppers] = row
            middle += lower
            uppers += 1 - lower
        for i in range(uppers):
            rows[middle + i] = spare[i]
        children[2 * node, 0], children[2 * node, 1] = start, middle
        children[2 * node + 1, 0], children[2 * node + 1, 1] = middle, end
