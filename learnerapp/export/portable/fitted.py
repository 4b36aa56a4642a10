"""How each kind of fitted model scores rows, as a graph."""

import math
from collections.abc import Callable
from functools import partial, singledispatch
from itertools import pairwise

import numpy as np

from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import log1p, softmax, total
from learnerapp.export.portable.graph import Value
from learnerapp.export.portable.neighbors import neighbors_vote
from learnerapp.export.portable.preparation import prepared
from learnerapp.export.portable.refusal import refusal
from learnerapp.export.portable.trees import forest_sums
from learnerapp.learn.blending.calibration import FLOOR, Calibration
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.kernels import kernel_functions
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.models.discriminant.model import Gaussian, Quadratic
from learnerapp.learn.models.ensemble.model import SubspaceLinear, SubspaceNeighbors
from learnerapp.learn.models.gaussian_process.model import GaussianProcess
from learnerapp.learn.models.kernel_approximation.model import RandomFeatures
from learnerapp.learn.models.kernel_ridge.model import KernelRidge
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.naive_bayes.model import NaiveBayes
from learnerapp.learn.models.neighbors.model import Neighbors
from learnerapp.learn.models.network.model import Activation, Network
from learnerapp.learn.models.svm.model import KernelExpansion
from learnerapp.learn.models.svm.one_vs_one import OneVsOne, class_pairs
from learnerapp.learn.models.tree.model import Forest, Tree
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.log_response import _LARGEST_LOG

_LINKS = {Link.IDENTITY: lambda sums: sums, Link.SOFTMAX: softmax}
_ACTIVATIONS: dict[Activation, Callable[[Value], Value]] = {
    Activation.RELU: lambda sums: g.maximum(sums, 0),
    Activation.TANH: g.tanh,
    Activation.SIGMOID: lambda sums: (1 + g.tanh(sums / 2)) / 2,
}


@singledispatch
def scores(model: Fitted | Pipeline, x: Value) -> Value:
    """What the model's own score() gives."""
    raise refusal(type(model).__name__)


@scores.register
def _pipeline(model: Pipeline, x: Value) -> Value:
    own = g.by_blocks(partial(scores, model.fitted), prepared(model.preparation, x))
    if model.log_response:
        return g.exp(g.minimum(own + math.log(model.log_response.factor), _LARGEST_LOG))
    if len(model.seen) == model.classes:
        return own
    places = np.full(model.classes, own.width)
    places[model.seen] = np.arange(own.width)
    return g.join([own, g.constant(0.0) if model.probabilities else own.min() - 1])[places]


@scores.register
def _blend(model: Blend, x: Value) -> Value:
    mixing = model.mixing
    calibrations = mixing.calibrations or (None,) * len(model.members)
    members = zip(model.members, calibrations, mixing.weights, strict=True)
    mean = total(_calibrated(own, scores(member, x)) * weight for member, own, weight in members)
    return _calibrated(mixing.overall, mean)


def _calibrated(calibration: Calibration | None, given: Value) -> Value:
    if calibration is None:
        return given
    return softmax(calibration.scale * (g.log(given + FLOOR) if calibration.logs else given) + calibration.biases)


@scores.register
def _linear(model: Linear, x: Value) -> Value:
    if len(model.products):
        x = g.join([x, x[model.products[:, 0]] * x[model.products[:, 1]]])
    return _LINKS[model.link](x @ model.coefficients + model.intercepts)


@scores.register
def _tree(model: Tree, x: Value) -> Value:
    return scores(Forest.of([model], np.zeros(model.values.shape[1])), x)


@scores.register
def _forest(model: Forest, x: Value) -> Value:
    return _LINKS[model.link](model.intercepts + forest_sums(model, x) / (model.weights.sum() if model.average else 1))


@scores.register
def _network(model: Network, x: Value) -> Value:
    for layer in model.hidden:
        x = _ACTIVATIONS[model.activation](scores(layer, x))
    return scores(model.output, x)


@scores.register
def _quadratic(model: Quadratic, x: Value) -> Value:
    def log_density(own: Gaussian) -> Value:
        z = (x - own.mean) * own.scales
        squares = own.rest * (z * z).sum()
        if own.axes.size:
            squares += ((z @ own.axes) * (z @ own.axes)) @ own.precisions
        return own.height - squares / 2

    return softmax(g.join(map(log_density, model.classes)))


@scores.register
def _naive_bayes(model: NaiveBayes, x: Value) -> Value:
    from learnerapp.learn.models.naive_bayes.mixtures import _REACH

    logs, columns = x @ model.log_shares + model.log_priors, len(model.numeric)

    def with_densities(label: int) -> Value:
        starts, ends = (model.starts[label * columns + shift :][:columns, None] for shift in (0, 1))
        places = starts + np.arange((ends - starts).max(initial=0))
        # Shorter mixtures are padded with their last curve, at no mass.
        centers, masses = (array[np.minimum(places, ends - 1)] for array in (model.centers, model.masses))
        masses = np.where(ends - starts == 1, 1.0, masses) * (places < ends)

        def add(sums: Value, column: Value) -> Value:
            width = g.look_up(model.widths[label], column)
            z = (x[g.look_up(model.numeric, column)] - g.row_of(centers, column)) * (math.sqrt(0.5) / width)
            excess = z * z - (z * z).min()
            heights = g.exp(-g.minimum(excess, _REACH)) * (excess <= _REACH) * g.row_of(masses, column)
            return sums + (g.log(heights.sum() / width) - (z * z).min())

        return g.repeat(columns, logs[label], add)

    return softmax(g.join(map(with_densities, range(logs.width))))


@scores.register
def _neighbors(model: Neighbors, x: Value) -> Value:
    return neighbors_vote(model, x, np.arange(x.width))


@scores.register
def _subspace_neighbors(model: SubspaceNeighbors, x: Value) -> Value:
    return total(neighbors_vote(model.whole, x, columns) for columns in model.columns) / len(model.columns)


@scores.register
def _subspace_linear(model: SubspaceLinear, x: Value) -> Value:
    each = (scores(learner, x[columns]) for learner, columns in zip(model.learners, model.columns, strict=True))
    return total(each) / len(model.columns)


@scores.register
def _random_features(model: RandomFeatures, x: Value) -> Value:
    return scores(model.model, g.cos(x @ model.frequencies + model.phases) * math.sqrt(2 / len(model.phases)))


@scores.register
def _gaussian_process(model: GaussianProcess, x: Value) -> Value:
    return scores(model.trend, x) + scores(model.expansion, x / model.length_scales)


@scores.register
def _kernel_ridge(model: KernelRidge, x: Value) -> Value:
    return _kernel(model.kernel, x * model.gains, model.vectors) @ model.coefficients + model.intercepts


@scores.register
def _one_vs_one(model: OneVsOne, x: Value) -> Value:
    return _decoded(scores(model.machines, x), model.classes)


@scores.register
def _kernel_expansion(model: KernelExpansion, x: Value) -> Value:
    classes = model.coefficients.shape[1]
    sums = g.join(
        _kernel(model.kernel, x, model.vectors[start:end]) @ model.coefficients[start:end]
        if start < end
        else g.spread(np.zeros(classes), x)
        for start, end in pairwise(model.starts)
    )
    if classes == 1:
        return sums + model.biases
    earlier, later = class_pairs(classes)
    return _decoded(sums[earlier * classes + later] + sums[later * classes + earlier] + model.biases, classes)


def _decoded(decisions: Value, classes: int) -> Value:
    if classes == 2:
        return decisions * np.array([-1, 1])
    earlier, later = (np.eye(classes)[own] for own in class_pairs(classes))
    return (g.maximum(1 + decisions, 0) @ earlier + g.maximum(1 - decisions, 0) @ later) / (-2 * (classes - 1))


def _kernel(kernel: Kernel, x: Value, vectors: np.ndarray) -> Value:
    """Rows by vectors."""
    form, scale = kernel.form, kernel.scale
    if form.degree:
        linear = (x * scale**-2) @ vectors.T + 1
        return linear * linear if form is KernelForm.QUADRATIC else linear * linear * linear
    center = vectors.mean(axis=0)
    x, vectors = (x - center) / scale, vectors - center
    squares = abs((x * (-2 / scale)) @ vectors.T + (x * x).sum() + ((vectors / scale) ** 2).sum(axis=1))
    if form is KernelForm.RATIONAL_QUADRATIC:
        return _decay(log1p(squares * (0.5 / kernel.mixture)) * kernel.mixture)
    if form in (KernelForm.GAUSSIAN, KernelForm.SQUARED_EXPONENTIAL):
        return _decay(squares if form is KernelForm.GAUSSIAN else squares * 0.5)
    reach = g.sqrt(squares) * kernel_functions._ROOT_FACTORS[form]
    if form is KernelForm.EXPONENTIAL:
        return _decay(reach)
    return _decay(reach) * ((reach if form is KernelForm.MATERN_32 else reach * (reach / 3 + 1)) + 1)


def _decay(rate: Value) -> Value:
    return g.exp(g.maximum(-rate, kernel_functions._LOWEST_EXPONENT))
