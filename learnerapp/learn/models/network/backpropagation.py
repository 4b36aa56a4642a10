"""A network's loss and gradient in float32, a tile of rows at a time so that every layer stays in the cache.

Arrays hold one unit a row, with the table's rows along the fast axis. Each layer's input ends in a row of ones, so its
biases are the last column of its weights.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.kernels.exponential import exp32

RELU, TANH, SIGMOID = range(3)
_ZERO, _ONE, _TWO = np.float32(0), np.float32(1), np.float32(2)
_TILE = 512
_LINE = 16
"""The numbers in a cache line. Every row of a tile starts on one."""


class _Cells(NamedTuple):
    """Those of the sparse columns that are not 0. Unsigned indices spare numba a test for negative ones."""

    starts: NDArray[np.uint64]
    """Of each tile's."""
    rows: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    values: Singles


class Backpropagation:
    """Half the squared error for one output, or else the cross-entropy, summed over rows with these shares.

    Of the first `sparse` columns, only the cells that are not 0 are visited.
    """

    def __init__(
        self, sizes: Sequence[int], activation: int, x: FloatArray, targets: FloatArray, shares: FloatArray, sparse: int
    ) -> None:
        inputs = _tiled(np.column_stack([x[:, sparse:], np.ones(len(x))]))
        rows, columns = x[:, :sparse].nonzero()
        tiles, places = np.divmod(rows, inputs.shape[2])
        cells = _Cells(
            tiles.searchsorted(np.arange(len(inputs) + 1)).astype(np.uint64),
            places.astype(np.uint32),
            columns.astype(np.uint32),
            x[rows, columns].astype(np.float32),
        )
        values, deltas = _aligned(2, sum(sizes[1:]) + len(sizes) - 1, inputs.shape[2])
        tables = inputs, cells, _tiled(targets), _tiled(shares[:, None])
        weights, part = np.empty((2, sum((fan + 1) * out for fan, out in pairwise(sizes))), np.float32)
        self._arguments = weights, part, np.array(sizes, np.int64), activation, *tables, values, deltas

    def __call__(self, point: FloatArray) -> tuple[float, FloatArray]:
        """The loss and its gradient, at the layers' weights laid end to end."""
        gradient = np.zeros(len(point))
        return _loss(point, gradient, *self._arguments), gradient


def _aligned(*shape: int) -> Singles:
    memory = np.zeros(math.prod(shape) + _LINE, np.float32)
    return memory[-(memory.ctypes.data // memory.itemsize) % _LINE :][: math.prod(shape)].reshape(shape)


def _tiled(table: FloatArray) -> Singles:
    """Tiles by columns by rows. The last tile is padded with zeros."""
    count = -(-len(table) // _TILE)
    # A loop over a multiple of four lines leaves no slow remainder.
    width = -(-len(table) // (4 * _LINE * count)) * 4 * _LINE
    tiles = _aligned(-(-len(table) // width), table.shape[1], width)
    for index, tile in enumerate(tiles):
        rows = table[index * width : (index + 1) * width]
        tile[:, : len(rows)] = rows.T
    return tiles


@compiled(fastmath=True, error_model="numpy")
def _loss(
    point: FloatArray,
    gradient: FloatArray,
    weights: Singles,
    part: Singles,
    sizes: IntArray,
    activation: int,
    inputs: Singles,
    cells: _Cells,
    targets: Singles,
    shares: Singles,
    values: Singles,
    deltas: Singles,
) -> float:
    layers, loss = len(sizes) - 1, 0.0
    for i in range(len(point)):
        weights[i] = point[i]
    for tile in range(len(inputs)):
        below, start, first = inputs[tile], 0, 0
        for layer in range(layers):
            count, fan = sizes[layer + 1], sizes[layer] + 1
            above = values[first : first + count + 1]
            sparse = fan - len(below)
            _combine(weights[start + sparse :], fan, np.int64(1), below, above)
            if sparse:
                _combine_cells(weights, fan, cells, tile, above)
            if layer < layers - 1:
                _activate(above, activation)
            for k in range(above.shape[1]):
                above[count, k] = 1
            below, start, first = above, start + count * fan, first + count + 1
        loss += _output_loss(below[:-1], targets[tile], shares[tile, 0], deltas[first - len(below) : first - 1])
        for layer in range(layers - 1, -1, -1):
            count, fan = sizes[layer + 1], sizes[layer] + 1
            start, first = start - count * fan, first - count - 1
            delta = deltas[first : first + count]
            below = values[first - fan : first] if layer else inputs[tile]
            sparse = fan - len(below)
            _correlate(delta, below, fan, part[start + sparse :])
            if sparse:
                _correlate_cells(delta, cells, tile, fan, sparse, part)
            if layer:
                earlier = deltas[first - fan : first]
                _combine(weights[start:], np.int64(1), fan, delta, earlier)
                _through_activation(earlier, below, activation)
        for i in range(len(gradient)):
            gradient[i] += part[i]
    return loss


# These two products work on two rows against four at a time. On matrices this thin, that is several times faster than
# BLAS, which spends most of its time repacking them.


@compiled(fastmath=True, error_model="numpy")
def _combine(weights: Singles, out_step: int | np.int64, in_step: int | np.int64, x: Singles, out: Singles) -> None:
    """out[o] = the sum over i of weights[o * out_step + i * in_step] x[i]. The last row of `out` is scratch."""
    outputs, last, width = len(out) - 1, len(x) - 1, x.shape[1]
    for o in range(len(out)):
        for k in range(width):
            out[o, k] = 0
    for i in range(0, len(x), 4):
        i1, i2, i3 = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        new1, new2, new3 = np.float32(i1 > i), np.float32(i2 > i1), np.float32(i3 > i2)
        w0, w1, w2, w3 = i * in_step, i1 * in_step, i2 * in_step, i3 * in_step
        for o in range(0, outputs, 2):
            a, b = o * out_step, min(o + 1, outputs - 1) * out_step
            a0, a1, a2, a3 = weights[a + w0], weights[a + w1] * new1, weights[a + w2] * new2, weights[a + w3] * new3
            b0, b1, b2, b3 = weights[b + w0], weights[b + w1] * new1, weights[b + w2] * new2, weights[b + w3] * new3
            for k in range(width):
                x0, x1, x2, x3 = x[i, k], x[i1, k], x[i2, k], x[i3, k]
                out[o, k] += a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3
                out[o + 1, k] += b0 * x0 + b1 * x1 + b2 * x2 + b3 * x3


@compiled(fastmath=True, error_model="numpy")
def _correlate(deltas: Singles, x: Singles, out_step: int, out: Singles) -> None:
    """out[o * out_step + i] = the dot product of deltas[o] and x[i]."""
    last = len(x) - 1
    for i in range(0, len(x), 4):
        i1, i2, i3 = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        for o in range(0, len(deltas), 2):
            o1 = min(o + 1, len(deltas) - 1)
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = _ZERO
            for k in range(x.shape[1]):
                u, v, x0, x1, x2, x3 = deltas[o, k], deltas[o1, k], x[i, k], x[i1, k], x[i2, k], x[i3, k]
                a0, a1, a2, a3 = a0 + u * x0, a1 + u * x1, a2 + u * x2, a3 + u * x3
                b0, b1, b2, b3 = b0 + v * x0, b1 + v * x1, b2 + v * x2, b3 + v * x3
            a, b = o * out_step, o1 * out_step
            out[a + i], out[a + i1], out[a + i2], out[a + i3] = a0, a1, a2, a3
            out[b + i], out[b + i1], out[b + i2], out[b + i3] = b0, b1, b2, b3


@compiled(fastmath=True, error_model="numpy")
def _combine_cells(weights: Singles, out_step: int, cells: _Cells, tile: int, out: Singles) -> None:
    for o in range(len(out) - 1):
        own, sums = weights[o * out_step :], out[o]
        for cell in range(cells.starts[tile], cells.starts[tile + 1]):
            sums[cells.rows[cell]] += own[cells.columns[cell]] * cells.values[cell]


@compiled(fastmath=True, error_model="numpy")
def _correlate_cells(deltas: Singles, cells: _Cells, tile: int, out_step: int, sparse: int, out: Singles) -> None:
    for o in range(len(deltas)):
        own, delta = out[o * out_step :], deltas[o]
        for i in range(sparse):
            own[i] = 0
        for cell in range(cells.starts[tile], cells.starts[tile + 1]):
            own[cells.columns[cell]] += delta[cells.rows[cell]] * cells.values[cell]


@compiled(fastmath=True, error_model="numpy")
def _activate(layer: Singles, activation: int) -> None:
    values = layer.reshape(layer.size)
    if activation == RELU:
        for i in range(len(values)):
            values[i] = max(values[i], _ZERO)
        return
    # tanh(v) = 2 sigmoid(2 v) - 1
    gain = _TWO if activation == TANH else _ONE
    for i in range(len(values)):
        values[i] = gain / (_ONE + exp32(-gain * values[i])) - (gain - _ONE)


@compiled(fastmath=True, error_model="numpy")
def _through_activation(layer_deltas: Singles, layer: Singles, activation: int) -> None:
    deltas, values = layer_deltas.reshape(layer.size), layer.reshape(layer.size)
    if activation == RELU:
        for i in range(len(values)):
            deltas[i] *= np.float32(values[i] > _ZERO)
        return
    lowest = -_ONE if activation == TANH else _ZERO
    for i in range(len(values)):
        deltas[i] *= (values[i] - lowest) * (_ONE - values[i])


@compiled(fastmath=True, error_model="numpy")
def _output_loss(sums: Singles, targets: Singles, shares: Singles, deltas: Singles) -> float:
    """The tile's loss; its derivative by each sum goes into `deltas`."""
    outputs, width = sums.shape
    loss = 0.0
    if outputs == 1:
        for k in range(width):
            error = sums[0, k] - targets[0, k]
            deltas[0, k] = shares[k] * error
            loss += 0.5 * deltas[0, k] * error
        return loss
    top, total = np.empty(width, np.float32), np.empty(width, np.float32)
    for k in range(width):
        top[k], total[k] = sums[0, k], 0
    for output in range(1, outputs):
        for k in range(width):
            top[k] = max(top[k], sums[output, k])
    for output in range(outputs):
        for k in range(width):
            lag = sums[output, k] - top[k]
            deltas[output, k] = exp32(lag)
            total[k] += deltas[output, k]
            loss -= shares[k] * targets[output, k] * lag
    for k in range(width):
        loss += shares[k] * math.log(total[k])
    for output in range(outputs):
        for k in range(width):
            deltas[output, k] = shares[k] * (deltas[output, k] / total[k] - targets[output, k])
    return loss
