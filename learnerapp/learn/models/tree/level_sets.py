"""The best way to divide a category's levels into two sets, at one node.

For regression and two classes, the best set is a first part of the levels in the order of their means (Breiman and
others, 1984). For more classes every set is tried if the levels are few. Otherwise they are put in order along the
first principal component of their class shares (Coppersmith, Hong and Hosking, 1999), and then moved across one at a
time for as long as that gains.

Among so many sets, one fits well by chance alone, and a useless category would crowd out useful predictors. So a set
competes with its gain less what noise would give that many levels.
"""

import math
from typing import NamedTuple

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.bits import bit_length
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.models.tree.criteria import LIGHTEST_SIDE, SQUARES, split_gain
from learnerapp.learn.models.tree.rank_sort import Indices

WIDEST = 63
"""A set is the bits of an int64, so a category can have this many levels."""
_EXHAUSTIVE = 10
_LUCK = 0.8
"""The share of the noise between levels that their best division takes up: 2/π for very many, and more for few."""
_POWER_STEPS = 8
_MASS, _SIZE, _PLACE = -3, -2, -1
_SIDE, _AXIS, _NEXT_AXIS = range(WIDEST, WIDEST + 3)


class Node(NamedTuple):
    totals: FloatArray
    """The sum of each class."""
    mass: float
    size: int
    noise: float
    """What a split at random is expected to take off the sum of squares."""
    tie: float
    criterion: int
    min_leaf: int


def new_tallies(outputs: int) -> FloatArray:
    """A row for each level and three to work in. Each holds the class sums, a mass, a size and a place in the order."""
    return np.zeros((WIDEST + 3, outputs + 3))


@compiled(allocates=False, error_model="numpy")
def tally_levels(
    codes: Indices,
    members: Indices,
    labels: Indices,
    counts: Indices,
    amounts: FloatArray,
    tallies: FloatArray,
    levels: IntArray,
) -> int:
    """Add up the node's rows by level. The levels that it holds go to `levels`, and their number is returned."""
    seen = present = 0
    for i in range(len(members)):
        level = int(np.int64(codes[members[i]]))
        if not seen >> level & 1:
            seen |= 1 << level
            levels[present] = level
            present += 1
            for k in range(tallies.shape[1]):
                tallies[level, k] = 0
        tallies[level, labels[i]] += amounts[i, 0]
        tallies[level, _MASS] += amounts[i, 1]
        tallies[level, _SIZE] += counts[i]
    return present


@compiled(allocates=False, error_model="numpy")
def _put_in_order(tallies: FloatArray, levels: IntArray, totals: FloatArray, mass: float) -> None:
    """Along the first principal component, which for one or two outputs is the order of the means."""
    outputs = len(totals)
    for k in range(outputs):
        # Any start serves that is not at right angles to the component.
        tallies[_AXIS, k] = 1 / (1 + k * k)
    for _ in range(_POWER_STEPS if outputs > 2 else 1):
        for k in range(outputs):
            tallies[_NEXT_AXIS, k] = 0
        for level in levels:
            share, place = tallies[level, _MASS] / mass, 0.0
            for k in range(outputs):
                place += tallies[_AXIS, k] * (tallies[level, k] - share * totals[k])
            tallies[level, _PLACE] = place = place / tallies[level, _MASS]
            for k in range(outputs):
                tallies[_NEXT_AXIS, k] += place * (tallies[level, k] - share * totals[k])
        for k in range(outputs):
            tallies[_AXIS, k] = tallies[_NEXT_AXIS, k] / mass
    for i in range(1, len(levels)):
        level, j = levels[i], i
        while j and tallies[levels[j - 1], _PLACE] > tallies[level, _PLACE]:
            levels[j] = levels[j - 1]
            j -= 1
        levels[j] = level


@compiled(allocates=False, error_model="numpy")
def _gain(side: FloatArray, node: Node, criterion: int) -> float:
    """Of parting the rows that `side` tallies from the others; -inf where that is not allowed."""
    lighter = min(side[_MASS], node.mass - side[_MASS])
    if min(side[_SIZE], node.size - side[_SIZE]) < node.min_leaf or lighter < LIGHTEST_SIDE * node.mass:
        return -np.inf
    return split_gain(criterion, side, node.totals, side[_MASS], node.mass)


@compiled(allocates=False, error_model="numpy")
def _move(tallies: FloatArray, current: int, wanted: int) -> int:
    """Make the side's tally that of the wanted set."""
    moving = current ^ wanted
    while moving:
        bit = moving & -moving
        level, sign = bit_length(bit) - 1, 1 if wanted & bit else -1
        for k in range(tallies.shape[1]):
            tallies[_SIDE, k] += sign * tallies[level, k]
        moving ^= bit
    return wanted


@compiled(allocates=False, error_model="numpy")
def _best_set(tallies: FloatArray, levels: IntArray, node: Node) -> tuple[float, int]:
    """The best gain and its set, whose tally it leaves as the side's."""
    side, present, several = tallies[_SIDE], len(levels), len(node.totals) > 2
    exhaustive = several and present <= _EXHAUSTIVE
    if not exhaustive:
        _put_in_order(tallies, levels, node.totals, node.mass)
    for k in range(len(side)):
        side[k] = 0
    # Each step moves one level across: first along a Gray code or the order, then from the best set so far.
    opening = (1 << present - 1) - 1 if exhaustive else present - 1
    closing = present if several and not exhaustive else 0
    best, chosen, current, step, last_step = -np.inf, int(np.int64(0)), int(np.int64(0)), 0, opening + closing
    while step < last_step:
        step += 1
        place = bit_length(step & -step) - 1 if exhaustive else (step - 1) % present
        current = _move(tallies, current, (current if step <= opening else chosen) ^ 1 << levels[place])
        gain = _gain(side, node, node.criterion)
        if gain > best + node.tie:
            best, chosen, last_step = gain, current, max(step, opening) + closing
    return best, _move(tallies, current, chosen)


@compiled(allocates=False, error_model="numpy")
def best_division(tallies: FloatArray, levels: IntArray, node: Node) -> tuple[float, int]:
    """The bits of one level or of a set, and its gain less what a set owes to chance; -inf if none is allowed."""
    best, chosen, every = -np.inf, 0, 0
    for level in levels:
        every |= 1 << level
        gain = _gain(tallies[level], node, node.criterion)
        if gain > best + node.tie:
            best, chosen = gain, 1 << level
    if len(levels) > 3:
        gain, bits = _best_set(tallies, levels, node)
        luck = _LUCK * node.noise * (len(levels) - 3) / math.sqrt(max(len(node.totals) - 1, 1))
        gain *= 1 - luck / _gain(tallies[_SIDE], node, SQUARES)
        if gain > best + node.tie:
            # The lighter side is named, so that a level which the node has not seen goes with most of its rows.
            return gain, bits if 2 * tallies[_SIDE, _MASS] <= node.mass else every ^ bits
    return best, chosen
