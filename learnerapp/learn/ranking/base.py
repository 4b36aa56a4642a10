"""The record that describes a ranking method, and the result of one."""

from collections.abc import Callable
from dataclasses import dataclass, field

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.progress import Progress
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset


@saved_as("Ranking")
@dataclass(frozen=True, eq=False)
class Ranking:
    method: str
    settings: Settings
    scores: FloatArray
    """One for each predictor, in the dataset's order."""
    order: IntArray
    """Predictor indices, best first."""
    notices: tuple[Message, ...] = ()
    tests: FloatArray | None = None
    """Where the score is -ln p: for each predictor, the statistic and its degrees of freedom (two of them for F)."""
    corrections: Settings = field(default_factory=dict)
    """The options that changed the spectra or the response before they were ranked; see screening.corrections_of."""


@dataclass(frozen=True, eq=False)
class Ranker:
    id: str
    name: str
    help: str
    tasks: tuple[Task, ...]
    parameters: tuple[Parameter, ...]
    rank: Callable[[Dataset, Settings, int, Progress], Ranking]
    """Takes the rows, complete settings and a seed."""
    seconds: Callable[[Shape, Settings], float]
    """A rough forecast, on one core."""
    rank_first: Callable[[Dataset, Settings, int, Progress], Ranking] | None = None
    """For a method that picks predictors one by one: takes, in place of the seed, how many to pick."""
    statistic: str = ""
    """For a method whose score is -ln p, the name of its test's statistic."""
    library: str = ""
    """A package that it imports and that is slow to load."""
