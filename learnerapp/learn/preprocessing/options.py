"""The preparation options. They are parameters like any other, so they have forms and can be searched."""

from dataclasses import replace
from functools import cache

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE
from learnerapp.learn.preprocessing.discretization import BINNING
from learnerapp.learn.preprocessing.imputation import FILL
from learnerapp.learn.preprocessing.pca import PCA_PARAMETERS
from learnerapp.learn.preprocessing.scaling import SCALING
from learnerapp.learn.ranking.catalogue import rankers

_CLEANING = (FILL, SCALING, *BINNING)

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
            choices=(OFF_CHOICE, *methods),
        ),
        replace(TOP, only_when=("select", tuple(method.id for method in methods))),
    )


@cache
def preparation_parameters(task: Task) -> tuple[Parameter, ...]:
    return cleaning_parameters(task) + selection_parameters(task) + PCA_PARAMETERS
