"""A network's loss and gradient in float32, a tile of rows at a time so that every layer stays in the cache.

Arrays hold one unit a row, with the table's rows along the fast axis. Each layer's input ends in a row of ones, so its
biases are the last column of its weights.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray

Singles = NDArray[np.float32]

RELU, TANH, SIGMOID = range(3)
_ZERO, _ONE, _TWO = np.float32(0), np.float32(1), np.float32(2)
_TILE = 128


def tiled(table: FloatArray) -> Singles:
    """Tiles by columns by rows. The last tile is padded with zeros."""
    count = -(-len(table) // _TILE)
    width = -(-len(table) // (16 * count)) * 16
    padded = np.zeros((count * width, table.shape[1]), np.float32)
    padded[: len(table)] = table
    return np.ascontiguousarray(padded.reshape(count, width, -1).transpose(0, 2, 1))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def loss_and_gradient(
    point: FloatArray, sizes: IntArray, activation: int, inputs: Singles, targets: Singles, shares: Singles
) -> tuple[float, FloatArray]:
    """Half the squared error for one output, or else the cross-entropy, summed over rows with these shares."""
    layers, width = len(sizes) - 1, inputs.shape[2]
    weights, part, gradient = np.empty(len(point), np.float32), np.empty(len(point), np.float32), np.empty(len(point))
    for i in range(len(point)):
        weights[i], gradient[i] = point[i], 0
    units = 0
    for layer in range(layers):
        units += sizes[layer + 1] + 1
    values, deltas = np.empty((units, width), np.float32), np.empty((units, width), np.float32)
    loss = 0.0
    for tile in range(len(inputs)):
        below, start, first = inputs[tile], 0, 0
        for layer in range(layers):
            count, fan = sizes[layer + 1], sizes[layer] + 1
            above = values[first : first + count]
            np.dot(weights[start : start + count * fan].reshape(count, fan), below, above)
            if layer < layers - 1:
                _activate(above.reshape(count * width), activation)
            for k in range(width):
                values[first + count, k] = 1
            below = values[first : first + count + 1]
            start, first = start + count * fan, first + count + 1
        loss += _output_loss(below[:-1], targets[tile], shares[tile, 0], deltas[first - len(below) : first - 1])
        for layer in range(layers - 1, -1, -1):
            count, fan = sizes[layer + 1], sizes[layer] + 1
            start, first = start - count * fan, first - count - 1
            delta = deltas[first : first + count]
            below = values[first - fan : first] if layer else inputs[tile]
            np.dot(delta, below.T, part[start : start + count * fan].reshape(count, fan))
            if layer:
                earlier = deltas[first - fan : first]
                np.dot(weights[start : start + count * fan].reshape(count, fan).T, delta, earlier)
                _through_activation(earlier.reshape(fan * width), below.reshape(fan * width), activation)
        for i in range(len(point)):
            gradient[i] += part[i]
    return loss, gradient


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _exp(value: np.float32) -> np.float32:
    """exp() to float32 precision between -30 and 30, in arithmetic that compiles to vector code."""
    value = min(max(value, np.float32(-30)), np.float32(30))
    power = np.int32(value * np.float32(1.442695041) + np.float32(127.5))
    rest = value - np.float32(power - 127) * np.float32(0.693147181)
    series = np.float32(1 / 24) + rest * (np.float32(1 / 120) + rest * np.float32(1 / 720))
    series = _ONE + rest * (_ONE + rest * (np.float32(1 / 2) + rest * (np.float32(1 / 6) + rest * series)))
    return series * np.int32(power << 23).view(np.float32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _activate(values: Singles, activation: int) -> None:
    if activation == RELU:
        for i in range(len(values)):
            values[i] = max(values[i], _ZERO)
        return
    # tanh(v) = 2 sigmoid(2 v) - 1
    gain = _TWO if activation == TANH else _ONE
    for i in range(len(values)):
        values[i] = gain / (_ONE + _exp(-gain * values[i])) - (gain - _ONE)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _through_activation(deltas: Singles, values: Singles, activation: int) -> None:
    if activation == RELU:
        for i in range(len(values)):
            deltas[i] *= np.float32(values[i] > _ZERO)
        return
    lowest = -_ONE if activation == TANH else _ZERO
    for i in range(len(values)):
        deltas[i] *= (values[i] - lowest) * (_ONE - values[i])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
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
            deltas[output, k] = _exp(lag)
            total[k] += deltas[output, k]
            loss -= shares[k] * targets[output, k] * lag
    for k in range(width):
        loss += shares[k] * math.log(total[k])
    for output in range(outputs):
        for k in range(width):
            deltas[output, k] = shares[k] * (deltas[output, k] / total[k] - targets[output, k])
    return loss
