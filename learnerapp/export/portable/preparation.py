"""What each step of a preparation does, as a graph."""

from functools import reduce, singledispatch

import numpy as np

from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import centered, clip, edges_passed, filled, log1p, or_one, zeros
from learnerapp.export.portable.graph import Value
from learnerapp.export.portable.refusal import refusal
from learnerapp.learn.preprocessing import neighbor_filling, power
from learnerapp.learn.preprocessing.base import Transform
from learnerapp.learn.preprocessing.clipping import Clipping
from learnerapp.learn.preprocessing.discretization import Discretization
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.imputation import Imputation
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.preprocessing.quantiles import Quantiles
from learnerapp.learn.preprocessing.scaling import Scaling
from learnerapp.learn.preprocessing.spectrum import Spectrum, _windows
from learnerapp.learn.preprocessing.subset import Subset


def prepared(preparation: Preparation, x: Value) -> Value:
    """Preparation.transform()"""
    parts = [_encoded(encoding, x[encoding.predictor]) for encoding in preparation.encodings]
    if len(preparation.numeric):
        parts.insert(0, reduce(lambda numbers, step: applied(step, numbers), preparation.steps, x[preparation.numeric]))
    return g.cast(g.join(parts), g.Type.NUMBER)


def _encoded(encoding: Encoding, codes: Value) -> Value:
    # UNSEEN is -1, and has the last slot.
    slots = 0 if encoding.of_number else g.look_up(np.roll(encoding.slots, 1), filled(codes + 1, 0))
    slots = g.where(g.is_nan(codes), encoding.gap_slot, slots)
    return g.equal(slots, np.arange(encoding.width)) if encoding.table is None else g.row_of(encoding.table, slots)


@singledispatch
def applied(step: Transform, x: Value) -> Value:
    """Transform.apply()"""
    raise refusal(step.name)


@applied.register
def _imputation(step: Imputation, x: Value) -> Value:
    return filled(x, step.values)


@applied.register
def _scaling(step: Scaling, x: Value) -> Value:
    return (x - step.center) * step.gain


@applied.register
def _subset(step: Subset, x: Value) -> Value:
    return x[step.kept]


@applied.register
def _projection(step: Projection, x: Value) -> Value:
    return (x - step.mean) @ step.components


@applied.register
def _discretization(step: Discretization, x: Value) -> Value:
    return edges_passed(x, step.edges, inclusive=False)


@applied.register
def _clipping(step: Clipping, x: Value) -> Value:
    x, logged = clip(x, step.low, step.high), step.units > 0
    return g.where(logged, log1p((x - step.low) / np.where(logged, step.units, 1)), x) if logged.any() else x


@applied.register
def _power(step: power.Power, x: Value) -> Value:
    z = clip((x - step.center) / step.scale, -power._WILDEST, power._WILDEST)
    powers, logs = g.where(z >= 0, step.powers, 2 - step.powers), log1p(abs(z))
    sizes = g.where(g.equal(powers, 0), logs, (g.exp(powers * logs) - 1) / powers)
    return g.where(step.powers == 1, x, g.where(z >= 0, sizes, -sizes))


@applied.register
def _quantiles(step: Quantiles, x: Value) -> Value:
    knots, (columns, count) = step.quantiles, step.quantiles.shape
    runs, rises = (np.diff(array, append=array[:, -1:]) for array in (knots, step.scores))
    slopes = np.divide(rises, runs, out=np.zeros_like(runs), where=runs > 0)
    x = clip(x, knots[:, 0], knots[:, -1])
    below = edges_passed(x, knots, inclusive=True) + (np.arange(columns) * count - 1)
    return g.look_up(slopes, below) * (x - g.look_up(knots, below)) + g.look_up(step.scores, below)


@applied.register
def _neighbor_filling(step: neighbor_filling.NeighborFilling, x: Value) -> Value:
    known, z = step._standardized(step.donors)
    far, wildest = neighbor_filling._UNRELATED, neighbor_filling._WILDEST

    def fill(rows: Value) -> Value:
        has, own = ~g.is_nan(rows), clip(filled(applied(step.scaling, rows), 0), -wildest, wildest)
        shared, squares = has @ known.T, (own * own) @ known.T + (own * -2) @ z.T + has @ (z * z).T
        distances = g.where(shared > 0, squares / shared, far)

        def fill_column(done: Value, column: Value) -> Value:
            values = g.row_of(step.donors.T, column)
            usable = distances + g.where(g.is_nan(values), np.inf, 0)
            reach = g.minimum(g.pick(usable, g.smallest(usable, min(step.neighbors, len(z)))[-1]), far)
            chosen = usable <= reach + 1e-10 * (1 + abs(reach))
            mean = (chosen * filled(values, 0)).sum() / chosen.sum()
            return g.where(g.equal(column, np.arange(x.width)) & ~has, mean, done)

        return g.repeat(x.width, rows, fill_column)

    return g.by_blocks(fill, x)


@applied.register
def _spectrum(step: Spectrum, x: Value) -> Value:
    rows = _bridged(x[step.start : step.stop], step)
    if step.standardize:
        rows = centered(rows)
        rows = rows / or_one(g.sqrt((rows * rows).sum() / (rows.width - 1)))
    if step.reference is not None:
        rows, shape = centered(rows), step.reference - step.reference[0]
        shape -= shape.mean()
        rows = rows / or_one(rows @ shape / (shape @ shape or 1)) + step.reference.mean()
    if step.filters is not None:
        plain, windows, weights = rows, _windows(*step.filters.shape).T, step.filters.T
        rows = g.repeat(
            len(windows),
            zeros(x, rows.width),
            lambda sums, place: sums + (plain[g.row_of(windows, place)] - plain) * g.row_of(weights, place),
        )
    before, after = [x[: step.start]] * (step.start > 0), [x[step.stop :]] * (step.stop < x.width)
    return g.join([*before, rows, *after])


def _bridged(rows: Value, step: Spectrum) -> Value:
    """With a straight line across each gap, and level beyond the ends."""
    channels = np.arange(rows.width)
    reaches = 2 ** np.arange(rows.width.bit_length())[:, None]

    def nearest_known(direction: int) -> Value:
        sources = np.clip(channels + direction * reaches, 0, rows.width - 1)
        own = g.where(g.is_nan(rows), np.nan, channels)
        return g.repeat(len(reaches), own, lambda found, place: filled(found, found[g.row_of(sources, place)]))

    left, right = nearest_known(-1), nearest_known(1)
    left, right = filled(filled(left, right), 0), filled(filled(right, left), 0)
    start, low = g.look_up(step.positions, left), g.pick(rows, left)
    slopes = (g.pick(rows, right) - low) / or_one(g.look_up(step.positions, right) - start)
    return slopes * (step.positions - start) + low
