"""The preparation options. They are parameters like any other, so they have forms and can be searched."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Dataset
from learnerapp.data.spectra import Channels, find_spectra
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE
from learnerapp.learn.preprocessing.discretization import BINNING
from learnerapp.learn.preprocessing.distribution import TRANSFORM
from learnerapp.learn.preprocessing.encoding import MARK_GAPS
from learnerapp.learn.preprocessing.imputation import FILL
from learnerapp.learn.preprocessing.log_response import LOG_RESPONSE, fitted_response
from learnerapp.learn.preprocessing.neighbor_filling import FILL_NEIGHBORS
from learnerapp.learn.preprocessing.pca import PCA_PARAMETERS
from learnerapp.learn.preprocessing.redundancy import REDUNDANCY
from learnerapp.learn.preprocessing.scaling import SCALING
from learnerapp.learn.preprocessing.spectrum import SPECTRA, WINDOW, spectra_among
from learnerapp.learn.ranking.catalogue import rankers

_CLEANING = (SPECTRA, WINDOW, FILL, FILL_NEIGHBORS, MARK_GAPS, TRANSFORM, SCALING, *BINNING, *REDUNDANCY)

_spectra: WeakKeyDictionary[Dataset, list[Channels]] = WeakKeyDictionary()

_BALANCE = Parameter(
    "balance",
    N_("Balance classes"),
    N_("Weights the rows so that every class counts equally in training, however rare it is."),
    "switch",
    False,
)

CALIBRATE = Parameter(
    "calibrate",
    N_("Calibrate probabilities"),
    N_(
        "Turns the scores into probabilities that mean what they say, by cross-validation within each fold’s training "
        "rows. Training takes about five times as long."
    ),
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
    return (*_CLEANING, *((_BALANCE, CALIBRATE) if task is Task.CLASSIFICATION else (LOG_RESPONSE,)))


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


def plain_spectra(dataset: Dataset) -> list[Channels]:
    """Those for which the window offers their options."""
    if dataset not in _spectra:
        _spectra[dataset] = find_spectra(dataset)
    return _spectra[dataset]


def offered_parameters(parameters: Iterable[Parameter], dataset: Dataset, settings: Settings) -> list[Parameter]:
    """Without the options for spectra, unless the table holds one or they are already on."""
    spectral = settings["spectra"] != OFF or plain_spectra(dataset)
    return [parameter for parameter in parameters if spectral or parameter not in (SPECTRA, WINDOW)]


def check_options(dataset: Dataset, settings: Settings) -> None:
    """Raise at once the InputError with which every model would fail on this table."""
    fitted_response(dataset, settings)
    if settings["spectra"] != OFF and not plain_spectra(dataset):
        spectra_among(dataset)
