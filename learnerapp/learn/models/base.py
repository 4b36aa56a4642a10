"""The records that describe an algorithm and its presets, and the interface of a fitted model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, Columns, FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Prepared rows: gaps filled, categories as 0/1 columns, numbers scaled. Fitting code must not write to it."""

    x: FloatArray
    """C-contiguous and finite. Columns may be constant or collinear, and may outnumber the rows."""
    y: FloatArray
    """The response in its own units, or class indices. There are at least two classes and each has a row."""
    classes: int
    """0 for regression."""
    weights: FloatArray
    """Positive, with mean 1; all 1 unless classes are balanced or costed."""
    source: IntArray
    """For each column, the predictor it came from. One category's columns are adjacent, one for each level."""
    dummy: BoolArray
    seed: int
    groups: IntArray | None = None
    """As Dataset.groups."""

    def take(self, rows: IntArray) -> "TrainingSet":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=self.weights[rows], groups=groups)


Varied = Callable[[Columns, FloatArray], FloatArray]
"""The scores of certain rows, given other values for some of their columns."""
LARGEST_KEPT_SUM = 1e8
"""Of log densities. Taking an outlier's part from a larger one would leave too few digits of the other columns'."""


class Fitted(ABC):
    """A frozen dataclass of arrays, numbers, strings, tuples and other fitted models; saved field by field."""

    notices: tuple[Message, ...] = ()
    """Where fitting fell short. A kind that can do so makes this a field."""

    @abstractmethod
    def score(self, x: FloatArray) -> FloatArray:
        """Rows by classes, the highest score winning; for regression, one column of predictions."""

    @abstractmethod
    def check(self, features: int, outputs: int) -> None:
        """Raise ValueError unless the arrays fit together, so that no file can crash or hang score()."""

    @property
    def holds_rows(self) -> bool:
        """Whether training rows can be read back from the model."""
        return False

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        """By parameter id, the values of the settings that fitting itself can choose."""
        return {}

    @classmethod
    def score_batch(cls, models: Sequence[Self], x: FloatArray) -> list[FloatArray]:
        """What score() gives for each of the models that one call of Algorithm.fit returned."""
        return [model.score(x) for model in models]

    def varied(self, x: FloatArray) -> Varied:
        """For altering one predictor after another. A kind overrides it where that need not cost a whole score()."""

        def scores(columns: Columns, values: FloatArray) -> FloatArray:
            own = x[:, columns].copy()
            x[:, columns] = values
            altered = self.score(x)
            x[:, columns] = own
            return altered

        return scores


@dataclass(frozen=True)
class Cost:
    """A rough forecast for fitting once and scoring a fold, on one core."""

    seconds: float
    bytes: float = 0.0
    note: Message | None = None
    """The approximation that is used at this size, if any."""
    more_seconds: float = 0.0
    more_bytes: float = 0.0
    """What it adds to a batch in which another model pays for the shared work."""


@dataclass(frozen=True)
class Family:
    """A heading of the gallery."""

    id: str
    name: str
    icon: str
    """A Material Design icon as qtawesome names it."""


@dataclass(frozen=True, eq=False)
class Algorithm:
    parameters: tuple[Parameter, ...]
    fit: Callable[[TrainingSet, Sequence[Settings]], Sequence[Fitted]] | None = None
    """One model for each of the settings, whose automatic values are already worked out.

    It imports the fitting code when it is called, so that the catalogue loads no numba, SciPy or scikit-learn.
    A blend has neither a fit nor a cost of its own.
    """
    cost: Callable[[Shape, Settings], Cost] | None = None
    shares: frozenset[str] = frozenset()
    """Settings that differ only in these parameters reach fit() as one batch, which shares work between them.

    Every model of a batch must be the one that fit() returns for its settings alone.
    """
    probabilities: Callable[[Settings], bool] = lambda settings: True
    """Whether the class scores are probabilities."""
    native_categories: Callable[[Settings], bool] = lambda settings: False
    """Whether it is given every gap marked, and a category of many levels as what each level says of the response."""
    library: str = ""
    """A package that fit() imports and that is slow to load. Short fits are left to the workers that have it."""
    compiled: bool = True
    """Whether it runs numba's kernels, which the first run after installing has to compile."""


@dataclass(frozen=True, eq=False)
class Preset:
    id: str
    """Unique within its task."""
    name: str
    guidance: str
    task: Task
    family: Family
    algorithm: Algorithm
    values: Settings = field(default_factory=dict)
    """Where it departs from the algorithm's defaults."""
    automatic: dict[str, Callable[[Shape], float]] = field(default_factory=dict)
    """Its own rules for automatic values, such as Fine Gaussian SVM's kernel scale."""
    quick: bool = False
    in_matlab: bool = True

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The algorithm's parameters, with this preset's defaults and rules."""
        return tuple(
            replace(p, default=self.values.get(p.id, p.default), automatic=self.automatic.get(p.id, p.automatic))
            for p in self.algorithm.parameters
        )
