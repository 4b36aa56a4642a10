"""Linear and logistic regression, their penalized forms, and partial least squares."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.i18n import N_
from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet
from learnerapp.learn.models.linear.costs import penalized_seconds, table_bytes
from learnerapp.learn.models.parameters import EPSILON, LAMBDA, PENALTY

FAMILY = Family("linear", N_("Linear Models"), "mdi6.chart-line-variant")

PRODUCT_COLUMNS = 70
"""Products are formed among at most this many columns."""
STEPWISE_COLUMNS = 1000
"""Stepwise regression chooses among at most this many columns."""

_TERMS = Parameter(
    "terms",
    N_("Terms"),
    N_("Interactions add the product of every two predictors; pure quadratic adds squares; quadratic adds both."),
    "choice",
    "linear",
    choices=(
        Choice("linear", N_("Linear")),
        Choice("interactions", N_("Interactions")),
        Choice("pure-quadratic", N_("Pure quadratic")),
        Choice("quadratic", N_("Quadratic")),
    ),
    grid=4,
)
_ROBUST = Parameter(
    "robust",
    N_("Robust"),
    N_("Gives rows with very large errors little or no weight."),
    "switch",
    False,
    grid=lambda shape: (False, True),
)
_STEPWISE = (
    Parameter(
        "start",
        N_("Initial terms"),
        N_("The model that the search starts from."),
        "choice",
        "linear",
        choices=(Choice("constant", N_("Constant")), Choice("linear", N_("Linear"))),
        grid=2,
    ),
    replace(_TERMS, label=N_("Upper bound on terms"), default="interactions"),
    Parameter(
        "enter",
        N_("p-value to enter"),
        N_("A term is added when its p-value is below this."),
        "number",
        0.05,
        low=1e-12,
        high=1,
        log=True,
        search=lambda shape: (1e-3, 0.1),
        grid=lambda shape: (0.001, 0.01, 0.05),
    ),
    Parameter(
        "leave",
        N_("p-value to leave"),
        N_("A term is removed when its p-value is above both this and the p-value to enter."),
        "number",
        0.1,
        low=1e-12,
        high=1,
        log=True,
    ),
    Parameter(
        "steps",
        N_("Maximum number of steps"),
        N_("Each step adds or removes one term."),
        "integer",
        1000,
        low=1,
        high=10_000,
    ),
    Parameter(
        "check_products",
        N_("Check products"),
        N_("A product enters only if it also lowers the leave-one-out error, so that a few rows cannot decide it."),
        "switch",
        True,
        in_older_files=False,
    ),
)
_SOLVER = Parameter(
    "solver",
    N_("Solver"),
    N_("Stochastic gradient descent learns from a few rows at a time, and ends near the best fit instead of on it."),
    "choice",
    "batch",
    choices=(Choice("batch", N_("All rows at once")), Choice("sgd", N_("Stochastic gradient descent"))),
)
_LASSO_LAMBDA = replace(
    LAMBDA,
    automatic=lambda shape: 0.1 * math.sqrt(2 * math.log(shape.features + 1) / shape.rows),
    search=lambda shape: (1e-4, 1.0),
    grid=17,
)


def _most_components(shape: Shape, limit: int) -> int:
    return max(min(shape.features, shape.rows - 1, limit), 1)


_COMPONENTS = Parameter(
    "components",
    N_("Number of components"),
    N_("How many combinations of the predictors the model uses. More follow the training rows more closely."),
    "integer",
    None,
    low=1,
    high=500,
    automatic=lambda shape: _most_components(shape, max(10, shape.classes)),
    search=lambda shape: (1, _most_components(shape, 40)),
    grid=lambda shape: range(1, _most_components(shape, 40) + 1),
)


def _term_count(columns: int, terms: str) -> int:
    paired = min(columns, PRODUCT_COLUMNS)
    products = paired * (paired - 1) // 2 if terms in ("interactions", "quadratic") else 0
    return columns + products + (paired if terms.endswith("quadratic") else 0)


def _terms_note(shape: Shape, terms: str) -> Message | None:
    if terms != "linear" and shape.features > PRODUCT_COLUMNS:
        return message(
            "products-limited",
            "Products and squares are formed only from the {count} columns most correlated with the response.",
            count=PRODUCT_COLUMNS,
        )
    return None


def _ridge_note(shape: Shape, terms: int) -> Message | None:
    if terms < shape.rows - 1:
        return None
    return message("ridge-added", "Where there are too few rows to settle every term, a small ridge penalty is added.")


def _gram_cost(shape: Shape, terms: int, fits: int) -> Cost:
    cells, rank = shape.rows * terms, min(shape.rows, terms)
    seconds = fits * (50 * CALL + 12 * cells * PASS + (cells * rank + 2.5 * rank**3) * PRODUCT)
    return Cost(seconds, table_bytes(shape) + NUMBER * 4 * rank * terms)


def _least_squares_cost(shape: Shape, settings: Settings) -> Cost:
    terms = _term_count(shape.features, settings["terms"])
    limited, ridged = _terms_note(shape, settings["terms"]), _ridge_note(shape, terms)
    note = limited or ridged
    if limited and ridged:
        note = message(
            "products-limited-ridge-added",
            "Products and squares are formed only from the {count} columns most correlated with the response. "
            "Where there are too few rows to settle every term, a small ridge penalty is added.",
            count=PRODUCT_COLUMNS,
        )
    return replace(_gram_cost(shape, terms, 10 if settings["robust"] and not ridged else 1), note=note)


def _stepwise_cost(shape: Shape, settings: Settings) -> Cost:
    terms = _term_count(min(shape.features, STEPWISE_COLUMNS), settings["terms"])
    note = _terms_note(shape, settings["terms"])
    if shape.features > STEPWISE_COLUMNS:
        note = message(
            "stepwise-limited",
            "Terms are chosen from the {count} columns most correlated with the response, and products from the "
            "best {paired} of them.",
            count=STEPWISE_COLUMNS,
            paired=PRODUCT_COLUMNS,
        )
    gram = _gram_cost(shape, terms, 1)
    steps = min(settings["steps"], shape.rows, 5 + terms / 40)
    return Cost(gram.seconds + steps * (40 * CALL + 2 * terms**2 * PASS), gram.bytes + NUMBER * 3 * terms**2, note)


def _logistic_cost(shape: Shape, settings: Settings) -> Cost:
    return Cost(penalized_seconds("logistic", shape, settings), table_bytes(shape), _ridge_note(shape, shape.features))


def _fit_penalized(data: TrainingSet, batch: Sequence[Settings], loss: str, **fixed: str) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.penalized import fit

    return fit(data, batch, loss, **fixed)


def _fit_least_squares(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.least_squares import fit

    return fit(data, batch)


def _fit_pls(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.pls import fit

    return fit(data, batch)


def _fit_logistic(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.logistic import fit_unpenalized

    return fit_unpenalized(data, batch)


def _fit_stepwise(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.linear.stepwise import fit

    return fit(data, batch)


def _penalized(loss: str, *parameters: Parameter, **fixed: str) -> Algorithm:
    return Algorithm(
        parameters,
        lambda data, batch: _fit_penalized(data, batch, loss, **fixed),
        lambda shape, settings: Cost(penalized_seconds(loss, shape, {**settings, **fixed}), table_bytes(shape)),
        shares=frozenset({"lambda"} if loss == "least-squares" else ()),
        probabilities=lambda settings: loss == "logistic",
        library="sklearn" if fixed.get("penalty") == "lasso" else "",
    )


def _pls_cost(shape: Shape, settings: Settings) -> Cost:
    passes = 4 + 0.6 * settings["components"]
    return Cost(100 * CALL + passes * shape.rows * shape.features * PASS, table_bytes(shape))


_LEAST_SQUARES = Algorithm((_TERMS, _ROBUST), _fit_least_squares, _least_squares_cost, compiled=False)
_PLS = Algorithm(
    (_COMPONENTS,),
    _fit_pls,
    _pls_cost,
    shares=frozenset({"components"}),
    probabilities=lambda settings: False,
    compiled=False,
)
_PLS_GUIDANCE = N_("Partial least squares, for spectra and other tables with many correlated predictors.")

_classifier = partial(Preset, task=Task.CLASSIFICATION, family=FAMILY, quick=True)
_regressor = partial(Preset, task=Task.REGRESSION, family=FAMILY, quick=True)

PRESETS = (
    _classifier(
        "logistic-regression",
        N_("Logistic Regression"),
        N_("Straight boundaries, with class probabilities and coefficients that are easy to read."),
        algorithm=Algorithm((), _fit_logistic, _logistic_cost),
    ),
    _classifier(
        "efficient-logistic-regression",
        N_("Efficient Logistic Regression"),
        N_("Logistic regression with a penalty, for many rows or many predictors."),
        algorithm=_penalized("logistic", LAMBDA, PENALTY, _SOLVER),
    ),
    _classifier(
        "efficient-linear-svm",
        N_("Efficient Linear SVM"),
        N_("Straight boundaries with the widest margin, for many rows or many predictors."),
        algorithm=_penalized("svm", LAMBDA, PENALTY, _SOLVER),
    ),
    _classifier("pls", N_("PLS"), _PLS_GUIDANCE, algorithm=_PLS, in_matlab=False),
    _regressor(
        "linear",
        N_("Linear Regression"),
        N_("Ordinary least squares: one coefficient for each predictor. The easiest model to read."),
        algorithm=_LEAST_SQUARES,
    ),
    _regressor(
        "interactions-linear",
        N_("Interactions Linear"),
        N_("Adds the product of every two predictors, so that one can change the effect of another."),
        algorithm=_LEAST_SQUARES,
        values={"terms": "interactions"},
    ),
    _regressor(
        "robust-linear",
        N_("Robust Linear"),
        N_("A linear fit that outliers in the response hardly move."),
        algorithm=_LEAST_SQUARES,
        values={"robust": True},
    ),
    _regressor(
        "stepwise-linear",
        N_("Stepwise Linear"),
        N_("Adds and removes predictors and their products by significance tests."),
        algorithm=Algorithm(_STEPWISE, _fit_stepwise, _stepwise_cost),
    ),
    _regressor(
        "efficient-linear-least-squares",
        N_("Efficient Linear Least Squares"),
        N_("Least squares with a penalty, for many rows or many predictors."),
        algorithm=_penalized("least-squares", LAMBDA, PENALTY, _SOLVER),
    ),
    _regressor(
        "efficient-linear-svm",
        N_("Efficient Linear SVM"),
        N_("A linear fit that ignores small errors and resists large ones, for many rows or many predictors."),
        algorithm=_penalized("svm", LAMBDA, PENALTY, EPSILON, _SOLVER),
    ),
    _regressor(
        "ridge",
        N_("Ridge"),
        N_("Shrinks every coefficient, which steadies the fit when predictors are correlated."),
        algorithm=_penalized("least-squares", LAMBDA, penalty="ridge"),
        in_matlab=False,
    ),
    _regressor(
        "lasso",
        N_("Lasso"),
        N_("Sets the least useful coefficients to zero, which leaves a short equation."),
        algorithm=_penalized("least-squares", _LASSO_LAMBDA, penalty="lasso"),
        in_matlab=False,
    ),
    _regressor("pls", N_("PLS"), _PLS_GUIDANCE, algorithm=_PLS, in_matlab=False),
)
