"""The sampling error of least-squares and logistic coefficients, or the reason why none can be given."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import FitError
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.learn.kernels.gram import independent_columns, weighted_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.linear.presets import PRODUCT_COLUMNS
from learnerapp.learn.models.linear.terms import Terms, build_terms, usable_columns
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.log_response import fitted_response
from learnerapp.learn.recipe import Recipe

_LOGISTIC = "logistic-regression"
_MOST_COEFFICIENTS, _MOST_WORK = 3000, 2e11
_NEWTON_STEPS = 60
_NO_CURVATURE = 1e-10
_NEAR = 0.1
"""The fit may lie this many standard errors from the exact optimum."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    roots: list[FloatArray]
    """For each fitted equation, R with R R' the covariance of the intercept, each column and each product."""
    products: IntArray
    freedom: int | None
    """Of the t statistics; None where they are z statistics."""
    unbounded: int = 0
    """So many first columns of R are no part of it, but the directions in which the likelihood rises for ever."""


def uncertainty(problem: Problem, recipe: Recipe, pipeline: Pipeline) -> Uncertainty:
    """Of a model fitted on all but the test rows. Raises FitError with the reason where the theory does not hold."""
    _check_method(problem, recipe, pipeline)
    assert isinstance(pipeline.fitted, Linear)
    terms = _terms(training_set(problem, recipe, pipeline), recipe)
    data = terms.data
    means, gram = terms.moments(data.weights)
    if len(independent_columns(gram[:-1, :-1])) < len(terms):
        raise FitError(
            "errors-collinear",
            "Some terms are exact combinations of others, so their effects cannot be told apart. Leave the "
            "redundant predictors out.",
        )
    # The columns of [1, terms] @ basis are orthonormal.
    basis = np.zeros((len(terms) + 1, len(terms) + 1))
    basis[1:, 1:] = np.linalg.inv(np.linalg.cholesky(gram[:-1, :-1])).T
    basis[0] = np.append(len(data.y) ** -0.5, -means[:-1] @ basis[1:, 1:])
    design = terms.of(data.x) @ basis[1:] + basis[0]
    spread = np.zeros((1 + data.x.shape[1] + len(terms.products), len(basis)))
    spread[np.concatenate([[0], 1 + terms.columns, np.arange(1 + data.x.shape[1], len(spread))])] = basis
    if data.classes:
        root, unbounded = _logistic_root(design, data, pipeline.fitted)
        return Uncertainty([spread @ own for own in np.split(root, data.classes - 1)], terms.products, None, unbounded)
    freedom = len(data.y) - len(basis)
    return Uncertainty([spread * _noise(design, data, pipeline.fitted, freedom)], terms.products, freedom)


def _check_method(problem: Problem, recipe: Recipe, pipeline: Pipeline) -> None:
    settings = recipe.settings
    if "enter" in settings or settings["select"] != OFF or recipe.predictors_from_ranking:
        raise _after_selection()
    if "lambda" in settings:
        raise FitError("errors-penalised", "The penalty shrinks the coefficients, so the usual formulas do not hold.")
    if settings.get("robust", recipe.preset_id != _LOGISTIC):
        raise FitError("errors-method", "They are defined here for ordinary least squares and logistic regression.")
    if pipeline.preparation.mixed:
        raise FitError("errors-pca", "The model was fitted on principal components, not on the predictors themselves.")
    if settings.get("balance"):
        raise FitError("errors-weighted", "Balancing the classes weights the rows, so the usual formulas do not hold.")
    if problem.split.is_grouped:
        raise FitError("errors-grouped", "Rows of one group are not independent, so the p-values would be too small.")


def _after_selection() -> FitError:
    return FitError("errors-selected", "The terms were chosen on these same rows, so the p-values would be too small.")


def is_least_squares(recipe: Recipe) -> bool:
    """Without a penalty or robust weights, though perhaps of chosen terms."""
    return "terms" in recipe.settings and not recipe.settings.get("robust")


def training_set(problem: Problem, recipe: Recipe, pipeline: Pipeline) -> TrainingSet:
    """What a model of all but the test rows was fitted to, without any weights."""
    preparation, rows = pipeline.preparation, problem.dataset.take(problem.split.rows)
    y = (
        np.searchsorted(pipeline.seen, rows.y).astype(np.float64)
        if pipeline.classes
        else fitted_response(rows, recipe.settings)
    )
    source = preparation.groups
    dummy = np.arange(len(source)) >= preparation.numeric_width
    return TrainingSet(preparation.transform(rows.x), y, len(pipeline.seen), np.ones(len(y)), source, dummy, 0)


def _terms(data: TrainingSet, recipe: Recipe) -> Terms:
    columns, kind = usable_columns(data), recipe.settings.get("terms", "linear")
    if kind != "linear" and len(columns) > PRODUCT_COLUMNS:
        raise _after_selection()
    terms = build_terms(data, columns, kind)
    if len(terms) >= len(data.y) - 1:
        raise FitError("errors-few-rows", "There are too few rows for this many terms.")
    count = (len(terms) + 1) * max(data.classes - 1, 1)
    if count > _MOST_COEFFICIENTS or len(data.y) * count**2 > _MOST_WORK:
        raise FitError("errors-too-large", "With this many terms and rows they would take too long to work out.")
    return terms


def _noise(design: FloatArray, data: TrainingSet, model: Linear, freedom: int) -> float:
    residuals = data.y - model.score(data.x)[:, 0]
    noise = float(np.sqrt(residuals @ residuals / freedom))
    if noise <= 1e-10 * data.y.std():
        raise FitError("errors-exact", "The equation fits every row exactly, which leaves no errors to measure.")
    _check_near(np.linalg.norm(residuals @ design) / noise)
    return noise


def _logistic_root(design: FloatArray, data: TrainingSet, model: Linear) -> tuple[FloatArray, int]:
    """Newton's steps from the fit end at once if a maximum exists. Where rows are separated, curvature fades instead.

    The directions that keep theirs still have a maximum, which the other rows decide.
    """
    sums = data.x @ model.coefficients + model.intercepts
    truth = data.y[:, None] == np.arange(1, data.classes)
    travelled = np.zeros(design.shape[1] * (data.classes - 1))
    for _step in range(_NEWTON_STEPS):
        shares = Link.SOFTMAX.apply(sums)[:, 1:]
        curvatures, axes = np.linalg.eigh(_information(design, shares))
        flat = int(np.count_nonzero(curvatures < _NO_CURVATURE))
        if flat == len(curvatures):
            break
        root = axes[:, flat:] / np.sqrt(curvatures[flat:])
        step = root @ (((truth - shares).T @ design).ravel() @ root)
        change = design @ step.reshape(data.classes - 1, -1).T
        if abs(change).max() < 1e-5:
            if flat and not _leaves_the_rest(design, sums, axes[:, :flat], curvatures[flat:]):
                break
            _check_near(np.linalg.norm(travelled @ root * curvatures[flat:]))
            return np.hstack([axes[:, :flat], root]), flat
        sums[:, 1:] += change
        travelled += step
    raise separated()


def _leaves_the_rest(design: FloatArray, sums: FloatArray, flat: FloatArray, curvatures: FloatArray) -> bool:
    """Whether the other directions keep their curvatures if the fit goes as far again along the flat ones."""
    further = flat @ (((sums[:, 1:] - sums[:, :1]).T @ design).ravel() @ flat)
    moved = sums + np.pad(design @ further.reshape(-1, design.shape[1]).T, ((0, 0), (1, 0)))
    later = np.linalg.eigvalsh(_information(design, Link.SOFTMAX.apply(moved)[:, 1:]))
    return bool(np.allclose(later[flat.shape[1] :], curvatures, rtol=1e-3, atol=0))


def separated() -> FitError:
    return FitError(
        "errors-separated",
        "The predictors separate some rows of a class perfectly, so coefficients grow without limit and their sizes "
        "mean nothing. Efficient Logistic Regression keeps them finite.",
    )


def _information(design: FloatArray, shares: FloatArray) -> FloatArray:
    """Minus the second derivatives of the log likelihood, in blocks by class. Only the lower half is filled."""
    classes, width = shares.shape[1], design.shape[1]
    blocks = np.zeros((classes, width, classes, width))
    for row, share in enumerate(shares.T):
        blocks[row, :, row] = weighted_gram(design, share * (1 - share))
        for column in range(row):
            blocks[row, :, column] = -weighted_gram(design, share * shares[:, column])
    return blocks.reshape(classes * width, -1)


def _check_near(distance: float | np.floating) -> None:
    if not distance <= _NEAR:
        raise FitError("errors-not-optimal", "The coefficients are not the best fit to the training rows.")
