"""Exact Shapley values of the models that are sums: linear ones, trees, ensembles of trees, and blends of these."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from learnerapp.common.progress import Progress, part_of
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.explain.factors import spectra_of
from learnerapp.explain.perturbation import EncodedModel
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.svm.one_vs_one import OneVsOne
from learnerapp.learn.models.tree.model import LEAF, Forest, Tree
from learnerapp.learn.pipeline import Pipeline

_BLOCK = 2048


class OutputScale(StrEnum):
    """What Shapley values add up to."""

    OWN = "own"
    """The prediction, or a class's probability or score."""
    LOG = "log"
    """The logarithm of the prediction."""
    LOG_ODDS = "log-odds"
    """Of a class against the geometric mean of the others."""


@dataclass(frozen=True, eq=False)
class SumModel:
    """A model before its link, whose outputs on `scale` are its sums @ outputs + offset."""

    sums: Linear | Forest
    outputs: FloatArray
    scale: OutputScale
    offset: float = 0.0

    @property
    def terms(self) -> int:
        """The work for one row grows with this."""
        return len(self.sums.coefficients) if isinstance(self.sums, Linear) else int((self.sums.columns == LEAF).sum())

    def score(self, x: FloatArray) -> FloatArray:
        return self.sums.score(x) @ self.outputs + self.offset

    def shapley(
        self, x: FloatArray, references: FloatArray, players: IntArray, progress: Progress
    ) -> FloatArray | None:
        """Rows by players by outputs, from encoded rows; `players` has each column's. None if a tree is too deep."""
        if isinstance(self.sums, Linear):
            return _of_linear(self.sums, x, references, players) @ self.outputs
        shares = _of_trees(self.sums, x, references, players, progress)
        return None if shares is None else shares @ self.outputs


def sum_model(pipeline: Pipeline, encoded: EncodedModel) -> SumModel | None:
    """It takes encoded rows. None for a model that is no sum."""
    model, classes = pipeline.fitted, pipeline.classes
    outputs, scale = np.eye(max(classes, 1)), OutputScale.OWN
    if isinstance(model, Tree):
        model = Forest.of([model], np.zeros(model.values.shape[1]))
    elif isinstance(model, OneVsOne) and classes == 2:
        model, outputs = model.machines, np.array([[-1.0, 1.0]])
    if not isinstance(model, Linear | Forest) or len(pipeline.seen) != classes:
        return None
    if pipeline.preparation.mixed:
        if isinstance(model, Forest) or len(model.products):
            return None
        model = replace(model, **encoded.before_mixing(model.coefficients, model.intercepts))
    if model.link is Link.SOFTMAX:
        outputs, scale = (classes * outputs - 1) / (classes - 1), OutputScale.LOG_ODDS
    model = replace(model, link=Link.IDENTITY)
    if log := pipeline.log_response:
        return SumModel(model, outputs, OutputScale.LOG, float(np.log(log.factor)))
    return SumModel(model, outputs, scale)


@dataclass(frozen=True, eq=False)
class BlendedSums:
    """The members of a blend of regressions that are sums, with their weights. It takes the blend's own columns."""

    members: tuple[tuple[float, Pipeline, SumModel], ...]
    others: Blend | None
    """The rest of the blend, with the weights that they have in it."""
    scale = OutputScale.OWN

    @property
    def terms(self) -> int:
        return sum(summed.terms for _weight, _member, summed in self.members)

    def score(self, x: FloatArray) -> FloatArray:
        return np.sum([weight * member.score(x) for weight, member, _summed in self.members], axis=0)

    def shapley(
        self, x: FloatArray, references: FloatArray, players: IntArray, progress: Progress
    ) -> FloatArray | None:
        shares, count = np.zeros((x.shape[1], len(x), 1)), len(self.members)
        for done, (weight, member, summed) in enumerate(self.members):
            model, used = EncodedModel(member), member.preparation.used
            rows = model.encode(x[:, used]), model.encode(references[:, used])
            own = summed.shapley(*rows, model.owners, part_of(progress, done / count, (done + 1) / count))
            if own is None:
                return None
            np.add.at(shares, players[used], weight * own.transpose(1, 0, 2))
        return shares[: players.max() + 1].transpose(1, 0, 2)


def blended_sums(pipeline: Pipeline) -> BlendedSums | None:
    """None unless it is a blend with such a member. One of classes is calibrated, and so is no sum of its members."""
    blend = pipeline.fitted
    if not isinstance(blend, Blend) or pipeline.classes:
        return None
    members, weights = [], blend.mixing.weights.copy()
    for index, member in enumerate(blend.members):
        summed = None if spectra_of(member.preparation) else sum_model(member, EncodedModel(member))
        if summed and summed.scale is OutputScale.OWN:
            members.append((float(weights[index]), member, summed))
            weights[index] = 0
    left = np.flatnonzero(weights)
    others = Blend(tuple(blend.members[index] for index in left), Mixing(weights[left])) if len(left) else None
    return BlendedSums(tuple(members), others) if members else None


def _of_linear(model: Linear, x: FloatArray, references: FloatArray, players: IntArray) -> FloatArray:
    shares, means = np.zeros((players.max() + 1, len(x), len(model.intercepts))), references.mean(axis=0)
    for column, player in enumerate(players):
        shares[player] += np.outer(x[:, column] - means[column], model.coefficients[column])
    for (first, second), weights in zip(model.products, model.coefficients[len(players) :], strict=True):
        # Each factor comes before the other in half of the orders.
        whole = x[:, first] * x[:, second] - references[:, first] @ references[:, second] / len(references)
        lead = x[:, first] * means[second] - means[first] * x[:, second]
        shares[players[first]] += np.outer((whole + lead) / 2, weights)
        shares[players[second]] += np.outer((whole - lead) / 2, weights)
    return shares.transpose(1, 0, 2)


def _of_trees(
    model: Forest, x: FloatArray, references: FloatArray, players: IntArray, progress: Progress
) -> FloatArray | None:
    from learnerapp.learn.models.tree.shapley import add_shapley_values

    weights = model.weights / (model.weights.sum() if model.average else 1)
    sets = np.zeros(0, np.int64) if model.sets is None else model.sets
    trees = model.roots, weights, model.targets, model.columns, model.thresholds, model.children, model.values, sets
    shares = np.zeros((len(x), len(model.intercepts), players.max() + 1))
    for start in range(0, len(x), _BLOCK):
        block = np.ascontiguousarray(np.vstack([x[start : start + _BLOCK], references]).T)
        if not add_shapley_values(block, players, *trees, shares[start : start + _BLOCK]):
            return None
        progress(min(1, (start + _BLOCK) / len(x)))
    return shares.transpose(0, 2, 1)
