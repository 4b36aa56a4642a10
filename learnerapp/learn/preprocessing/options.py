"""The preparation options. They are parameters like any other, so they have forms and can be searched."""

from dataclasses import replace
from functools import cache

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.ranking.catalogue import rankers

OFF = "none"
_OFF = Choice(OFF, N_("Off"))

_CLEANING = (
    Parameter(
        "fill",
        N_("Fill gaps with"),
        N_("What stands in for a missing number. A missing category becomes the commonest one."),
        "choice",
        "median",
        choices=(Choice("median", N_("Median")), Choice("mean", N_("Mean")), Choice("zero", N_("Zero"))),
    ),
    Parameter(
        "scaling",
        N_("Scaling"),
        N_("Puts numeric predictors on one scale, so that their units do not decide their influence."),
        "choice",
        "zscore",
        choices=(Choice("zscore", N_("Z-score")), Choice("range", N_("Range 0 to 1")), _OFF),
    ),
    Parameter(
        "binning",
        N_("Discretize"),
        N_("Replaces each number with the number of its bin."),
        "choice",
        OFF,
        choices=(_OFF, Choice("width", N_("Equal-width bins")), Choice("count", N_("Equal-count bins"))),
    ),
    Parameter(
        "bins",
        N_("Number of bins"),
        N_("Fewer bins smooth away more detail."),
        "integer",
        5,
        low=2,
        high=256,
        log=True,
        only_when=("binning", ("width", "count")),
        search=lambda shape: (2, 32),
    ),
)

_BALANCE = Parameter(
    "balance",
    N_("Balance classes"),
    N_("Weights the rows so that every class counts equally in training, however rare it is."),
    "switch",
    False,
)

TOP = Parameter(
    "top",
    N_("Predictors to keep"),
    N_("How many of the highest-ranked predictors the model uses."),
    "integer",
    10,
    low=1,
    high=1_000_000,
    log=True,
    search=lambda shape: (1, shape.features),
)

PCA_PARAMETERS = (
    Parameter(
        "pca",
        N_("PCA"),
        N_("Replaces the numeric predictors with their principal components. Categories pass through."),
        "choice",
        OFF,
        choices=(_OFF, Choice("variance", N_("By explained variance")), Choice("count", N_("By number"))),
    ),
    Parameter(
        "pca_variance",
        N_("Explained variance (%)"),
        N_("Keeps just enough components to explain this much of the variance."),
        "number",
        95.0,
        low=1,
        high=100,
        only_when=("pca", ("variance",)),
        search=lambda shape: (50, 100),
    ),
    Parameter(
        "pca_components",
        N_("Number of principal components"),
        N_("Keeps this many components, or all that exist."),
        "integer",
        2,
        low=1,
        high=100_000,
        log=True,
        only_when=("pca", ("count",)),
        search=lambda shape: (1, min(shape.rows, shape.features)),
    ),
)


def cleaning_parameters(task: Task) -> tuple[Parameter, ...]:
    return (*_CLEANING, _BALANCE) if task is Task.CLASSIFICATION else _CLEANING


def selection_parameters(task: Task) -> tuple[Parameter, ...]:
    methods = tuple(Choice(ranker.id, ranker.name) for ranker in rankers(task))
    return (
        Parameter(
            "select",
            N_("Feature selection"),
            N_("Ranks the predictors again inside each fold and keeps the best, so the scores stay honest."),
            "choice",
            OFF,
            choices=(_OFF, *methods),
        ),
        replace(TOP, only_when=("select", tuple(method.id for method in methods))),
    )


@cache
def preparation_parameters(task: Task) -> tuple[Parameter, ...]:
    return cleaning_parameters(task) + selection_parameters(task) + PCA_PARAMETERS
