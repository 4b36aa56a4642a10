"""LIME: a simple model of a few predictors, fitted to what a model says of synthetic rows near one row."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Kind
from learnerapp.explain.corrected import after_correction, corrected_dataset, corrected_rows
from learnerapp.explain.perturbation import affordable_rows, within
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline

LIME_PARAMETERS = (
    Parameter(
        "important", N_("Important predictors"), N_("How many predictors the simple model uses."), "integer", 5, 1, 50
    ),
    Parameter(
        "simple_model",
        N_("Simple model"),
        N_("A linear model gives each effect a direction. A tree can follow steps and interactions."),
        "choice",
        "linear",
        choices=(Choice("linear", N_("Linear")), Choice("tree", N_("Decision tree"))),
    ),
    Parameter(
        "locality",
        N_("Synthetic rows"),
        N_("They are drawn from a distribution that is fitted to these training rows."),
        "choice",
        "global",
        choices=(Choice("global", N_("Like all rows")), Choice("local", N_("Like the nearest rows"))),
    ),
    Parameter(
        "kernel_width",
        N_("Kernel width"),
        N_("With a smaller width, only the synthetic rows that are close to the row count."),
        "number",
        0.75,
        low=0.05,
        high=10,
    ),
)
_FEWEST_SYNTHETIC, _SYNTHETIC, _MOST_CELLS = 1_000, 5_000, 4_000_000
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 30, 1_500
_LEAVES = 16


@dataclass(frozen=True, eq=False)
class Lime:
    prediction: float
    """The response, or the index of the class."""
    scores: FloatArray
    output: int
    predictors: IntArray
    """The important ones, by the size of their effects."""
    variables: tuple[Variable, ...]
    x: FloatArray
    """The row's values of them."""
    effects: FloatArray
    """A linear model's coefficients, for a step of `steps`; or a tree's importances, which sum to 1."""
    steps: FloatArray
    """A number's standard deviation, or 1 for the step from any other category to the row's."""
    named: BoolArray
    """Which count as categories."""
    simple_score: float
    r2: float
    """Of the simple model on the weighted synthetic rows."""
    synthetic: int
    linear: bool


def explain_by_lime(
    problem: Problem, pipeline: Pipeline, decision: Decision, row: FloatArray, settings: Settings, output: int | None
) -> Lime:
    """`row` is coded as in Dataset.x; a number that it lacks stays missing. `output` defaults to the prediction."""
    used, random, model = pipeline.preparation.chosen, np.random.default_rng(problem.seed), after_correction(pipeline)
    rows = sample_rows(problem.split.rows, max(_MOST_CELLS // len(row), _FEWEST_SYNTHETIC), problem.seed)
    dataset, row = corrected_dataset(problem.dataset.take(rows), pipeline), corrected_rows(row[None], pipeline)[0]
    scores = model.score(row[None])
    prediction = float(decision.predict(scores)[0])
    output = (int(prediction) if pipeline.classes else 0) if output is None else output

    known = np.ma.masked_invalid(dataset.x[:, used])
    # A number of two values is a category in all but name, and no synthetic row should lie between them.
    ends = known.min(axis=0), known.max(axis=0)
    paired = ((known == ends[0]) | (known == ends[1])).all(axis=0) & ((row[used] == ends[0]) | (row[used] == ends[1]))
    named = np.array([dataset.predictors[index].kind is Kind.CATEGORY for index in used]) | paired.filled(False)
    varied = named | (~np.isnan(row[used]) & (known.std(axis=0).filled(0) > 0))
    used, named, known = used[varied], named[varied], known[:, varied]
    x, steps = np.where(named, known.data, known.filled(known.mean(axis=0).data)), known.std(axis=0, ddof=1).data
    steps = np.where(named, 1, steps)

    def offsets(rows: FloatArray) -> FloatArray:
        """From the row: in standard deviations, or -1 for another category."""
        apart, labels, own = (rows - row[used]) / steps, rows[:, named], row[used][named]
        apart[:, named] = ((labels == own) | (np.isnan(labels) & np.isnan(own))) - 1.0
        return apart

    if settings["locality"] == "local":
        nearest = np.argsort((offsets(x) ** 2).sum(axis=1), kind="stable")
        x = x[nearest[: within(len(x) / 4, _FEWEST_NEIGHBORS, _MOST_NEIGHBORS)]]
    count = within(
        min(affordable_rows(model, len(problem.split.rows)), 4 * _MOST_CELLS / len(row)), _FEWEST_SYNTHETIC, _SYNTHETIC
    )
    synthetic = np.tile(row, (count, 1))
    synthetic[:, used] = drawn = _drawn(x, named, count, random)
    design, y = offsets(drawn), model.score(synthetic)[:, output]
    if not len(used) or np.ptp(y) <= 1e-12 * abs(y).max():
        raise InputError(
            "lime-flat", "The model says the same of all the synthetic rows, so there is nothing to explain."
        )
    distances = np.einsum("ij,ij->i", design, design)
    weights = np.exp((distances.min() - distances) / (2 * len(used) * settings["kernel_width"] ** 2))
    weights /= weights.sum()
    if 1 / (weights @ weights) < 5 * min(settings["important"], len(used)):
        raise InputError("lime-narrow", "Too few synthetic rows are near this row. Choose a larger kernel width.")

    fit = _linear if settings["simple_model"] == "linear" else _tree
    chosen, effects, fitted = fit(np.vstack([design, np.zeros(len(used))]), y, weights, settings["important"])
    r2 = 1 - weights @ (y - fitted[:-1]) ** 2 / (weights @ (y - weights @ y) ** 2 or 1)
    order = np.argsort(-abs(effects), kind="stable")
    predictors = used[chosen[order]]
    variables = tuple(dataset.predictors[index] for index in predictors)
    found = predictors, variables, row[predictors], effects[order], steps[chosen[order]], named[chosen[order]]
    return Lime(prediction, scores[0], output, *found, float(fitted[-1]), float(r2), count, fit is _linear)


def _drawn(x: FloatArray, named: BoolArray, count: int, random: np.random.Generator) -> FloatArray:
    """Numbers from a multivariate normal distribution, kept within their ranges; categories as often as they occur."""
    labels = np.take_along_axis(x[:, named], random.integers(len(x), size=(count, named.sum())), axis=0)
    centered = (x - x.mean(axis=0))[:, ~named]
    root = np.zeros((min(centered.shape), x.shape[1]))
    root[:, ~named] = np.linalg.qr(centered, mode="r") / np.sqrt(len(x) - 1)
    drawn = random.normal(size=(count, len(root))) @ root
    drawn += x.mean(axis=0)
    drawn.clip(x.min(axis=0), x.max(axis=0), out=drawn)
    drawn[:, named] = labels
    return drawn


_Simple = tuple[IntArray, FloatArray, FloatArray]
"""The chosen columns, their effects, and the predictions. The design has one more row than y, which is not fitted."""


def _linear(design: FloatArray, y: FloatArray, weights: FloatArray, count: int) -> _Simple:
    """Orthogonal matching pursuit: the column that is most like the residuals joins, and all are fitted again."""
    centered, roots = design - weights @ design[:-1], np.sqrt(weights)
    x, target = centered[:-1] * roots[:, None], (y - weights @ y) * roots
    lengths, residuals, chosen = np.sqrt(np.einsum("ij,ij->j", x, x)), target, list[int]()
    effects: FloatArray = np.zeros(0)
    for _step in range(count):
        likeness = abs(residuals @ x) / np.where(lengths > 1e-9, lengths, np.inf)
        if likeness.max() <= 1e-9 * np.linalg.norm(target):
            break
        chosen.append(int(likeness.argmax()))
        effects = np.linalg.lstsq(x[:, chosen], target)[0].astype(np.float64)
        residuals = target - x[:, chosen] @ effects
    return np.array(chosen, np.int64), effects, weights @ y + centered[:, chosen] @ effects


def _tree(design: FloatArray, y: FloatArray, weights: FloatArray, count: int) -> _Simple:
    """A first tree picks the columns, and a second is grown on those alone."""
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(max_leaf_nodes=max(_LEAVES, 2 * count), min_weight_fraction_leaf=0.01, random_state=0)
    # scikit-learn takes a node with a tiny variance for pure.
    scaled = (y - y.mean()) / y.std()
    chosen = np.argsort(-tree.fit(design[:-1], scaled, weights).feature_importances_, kind="stable")[:count]
    shares = tree.fit(design[:-1, chosen], scaled, weights).feature_importances_
    return chosen[shares > 0], shares[shares > 0], y.mean() + y.std() * tree.predict(design[:, chosen])
