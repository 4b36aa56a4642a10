"""Everything that decides what a model learns: its preset, its hyperparameters and its preparation."""

from dataclasses import dataclass, replace

from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.common.types import FloatArray, Task
from learnerapp.models.base import Preset
from learnerapp.models.catalogue import find_preset
from learnerapp.training.options import preparation_parameters


@dataclass(frozen=True, eq=False)
class Recipe:
    task: Task
    preset_id: str
    settings: Settings
    """A value for each of `parameters`. Preparation and hyperparameters share it, so either can be searched."""
    ranker_settings: Settings
    """Options of the ranking method that settings["select"] names."""
    predictors: tuple[str, ...] | None = None
    """A fixed list to use, or None for all of the session's."""
    predictors_from_ranking: bool = False
    """The list was chosen by looking at the validation rows, which makes the scores optimistic."""
    costs: FloatArray | None = None

    @property
    def preset(self) -> Preset:
        return find_preset(self.task, self.preset_id)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.preset.parameters + preparation_parameters(self.task)

    @property
    def probabilities(self) -> bool:
        return self.task is Task.CLASSIFICATION and self.preset.algorithm.probabilities(self.settings)

    def with_settings(self, changes: Settings) -> "Recipe":
        settings = complete(self.parameters, {**self.settings, **changes})
        same_ranker = settings["select"] == self.settings.get("select")
        return replace(self, settings=settings, ranker_settings=self.ranker_settings if same_ranker else {})
