"""Exact interventional Shapley values of a sum of trees.

Take one leaf, a row and a reference row. A mixture of the two reaches the leaf only if it takes from the row each
predictor on which the reference strays from the path, and from the reference each on which the row strays. The Shapley
values of that game depend on those two sets alone, so they are worked out once for each set that occurs.
"""

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

MOST_ON_A_PATH = 63
"""Different predictors; a set of them is the bits of one integer."""
_SLOTS = 1021


@compiled()
def add_shapley_values(
    x: FloatArray,
    players: IntArray,
    roots: IntArray,
    weights: FloatArray,
    targets: IntArray,
    columns: NDArray[np.int32],
    thresholds: FloatArray,
    children: NDArray[np.int32],
    values: FloatArray,
    sets: IntArray,
    shares: FloatArray,
) -> bool:
    """Add to `shares`, which is rows by outputs by players. False if a path has too many players.

    `x` is columns by rows, with the reference rows last, and `players` gives each column's. The rest are a Forest's.
    """
    orders = np.ones((MOST_ON_A_PATH + 1, MOST_ON_A_PATH + 1))
    for before in range(len(orders)):
        for after in range(len(orders)):
            # Of all orders of the players, the share with certain ones before a player and the others after it.
            orders[before, after] = (
                orders[before, after - 1] * after / (before + after + 1) if after else 1 / (before + 1)
            )
    depths = np.zeros(len(columns), np.int64)
    for node in range(len(columns)):
        if columns[node] >= 0:
            depths[children[node] : children[node] + 2] = depths[node] + 1
    strays, known = np.zeros((depths.max() + 1, x.shape[1]), np.int64), np.zeros(depths.max() + 1, np.int64)
    path, summed = np.zeros(MOST_ON_A_PATH, np.int64), np.zeros(x.shape[1])
    remembered = np.zeros((_SLOTS, MOST_ON_A_PATH))
    for tree in range(len(roots)):
        waiting = [(roots[tree], roots[tree])]
        while waiting:
            node, parent = waiting.pop()
            depth = depths[node]
            if depth:
                column, place = columns[parent], 0
                while place < known[depth - 1] and path[place] != players[column]:
                    place += 1
                if place == MOST_ON_A_PATH:
                    return False
                path[place], known[depth] = players[column], max(known[depth - 1], place + 1)
                tested = x[column]
                if len(sets) and sets[parent]:
                    tested = summed
                    tested[:] = 0
                    for level in range(63):
                        if sets[parent] >> level & 1:
                            tested += x[column + level]
                above, cut, bit = node != children[parent], thresholds[parent], 1 << place
                earlier, own = strays[depth - 1], strays[depth]
                for row in range(len(own)):
                    own[row] = earlier[row] | bit * ((tested[row] >= cut) != above)
            if columns[node] >= 0:
                waiting.append((np.int64(children[node]), node))
                waiting.append((np.int64(children[node]) + 1, node))
            else:
                worth = values[children[node]] * weights[tree] / (x.shape[1] - len(shares))
                _add_leaf(strays[depth], path[: known[depth]], worth, targets[tree], orders, remembered, shares)
    return True


@compiled()
def _add_leaf(
    strays: IntArray,
    path: IntArray,
    worth: FloatArray,
    target: int,
    orders: FloatArray,
    remembered: FloatArray,
    shares: FloatArray,
) -> None:
    """Bit i of a row's `strays` is set if it fails a test on the player path[i]."""
    rows, length, outputs = len(shares), len(path), np.flatnonzero(worth)
    kinds, counts = np.zeros((2, len(strays) - rows), np.int64)
    distinct = 0
    for own in strays[rows:]:
        kind = 0
        while kind < distinct and kinds[kind] != own:
            kind += 1
        kinds[kind], distinct = own, max(distinct, kind + 1)
        counts[kind] += 1
    members, sizes = np.zeros((distinct, length)), np.zeros(distinct, np.int64)
    for kind in range(distinct):
        for place in range(length):
            members[kind, place] = kinds[kind] >> place & 1
            sizes[kind] += kinds[kind] >> place & 1
    held, reached = np.full(_SLOTS, -1), np.zeros(_SLOTS, np.bool_)
    for row in range(rows):
        own = strays[row]
        slot = np.uint64(own) % np.uint64(_SLOTS)
        if held[slot] != own:
            held[slot], reached[slot], size, loss = own, False, 0, 0.0
            for place in range(length):
                remembered[slot, place] = 0
                size += own >> place & 1
            for kind in range(distinct):
                if not own & kinds[kind]:
                    reached[slot] = True
                    loss += counts[kind] * orders[max(size - 1, 0), sizes[kind]]
                    gain = counts[kind] * orders[max(sizes[kind] - 1, 0), size]
                    for place in range(length):
                        remembered[slot, place] += gain * members[kind, place]
            for place in range(length):
                remembered[slot, place] -= loss * (own >> place & 1)
        if reached[slot]:
            for output in outputs:
                for place in range(length):
                    shares[row, np.uint64(target + output), np.uint64(path[place])] += (
                        worth[output] * remembered[slot, place]
                    )
