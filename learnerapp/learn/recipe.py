"""Everything that decides what a model learns: its preset, its hyperparameters and its preparation."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.catalogue import BASELINE, find_preset
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import preparation_parameters
from learnerapp.learn.preprocessing.screening import screening_key
from learnerapp.learn.ranking.catalogue import find_ranker


@saved_as("Recipe")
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
    members: tuple["Recipe", ...] = ()
    """The models that were picked for a Blend."""
    mixture: "Mixture | None" = None
    """What validating a blend settled on. Later fits keep to it."""

    @property
    def preset(self) -> Preset:
        return find_preset(self.task, self.preset_id)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.preset.parameters + preparation_parameters(self.task)

    @property
    def probabilities(self) -> bool:
        return self.task is Task.CLASSIFICATION and (self.blended or self.preset.algorithm.probabilities(self.settings))

    @property
    def is_blend(self) -> bool:
        return self.preset_id in (AUTO, BLEND)

    @property
    def blended(self) -> bool:
        """Whether it is fitted as a blend. A calibrated model is a blend of one."""
        return self.is_blend or bool(self.settings.get("calibrate") and self.preset_id != BASELINE)

    @property
    def unsettled(self) -> "Recipe":
        return replace(self, mixture=None) if self.mixture else self

    @property
    def native_categories(self) -> bool:
        return self.preset.algorithm.native_categories(self.settings)

    @property
    def ranking_key(self) -> Hashable:
        """Equal for recipes that rank a fold's predictors alike; None where there is no selection."""
        if self.settings["select"] == OFF or self.blended:
            return None
        method = self.settings["select"], tuple(sorted(self.ranker_settings.items())), self.ranking_depth
        return method, self.predictors, screening_key(self.settings), self.log_response

    @property
    def log_response(self) -> bool:
        return bool(self.settings.get("log_response"))

    @property
    def ranking_depth(self) -> int | None:
        """How many predictors must be ranked, in steps so coarse that recipes still share rankings; None for all."""
        if find_ranker(self.task, self.settings["select"]).rank_first is None:
            return None
        depth = 64
        while depth < self.settings["top"]:
            depth *= 8
        return depth

    @property
    def preparation_key(self) -> Hashable:
        """Equal for recipes that prepare a fold alike."""
        values = tuple(self.settings[p.id] for p in preparation_parameters(self.task) if p.applies(self.settings))
        return values, self.predictors, self.ranking_key, self.native_categories

    @property
    def batch_key(self) -> Hashable:
        """Equal for recipes that one call of their algorithm can fit together."""
        algorithm = self.preset.algorithm
        # An automatic value is told apart by the rule that works it out.
        fixed = tuple(
            p.automatic if self.settings[p.id] is None else self.settings[p.id]
            for p in self.preset.parameters
            if p.id not in algorithm.shares or self.blended
        )
        costs = None if self.costs is None else self.costs.tobytes()
        return algorithm, fixed, self.preparation_key, costs, self.probabilities, self.members

    def for_preset(self, preset_id: str) -> "Recipe":
        """Another preset with its own hyperparameters, and this recipe's preparation and costs."""
        own = complete(find_preset(self.task, preset_id).parameters, {})
        shared = {p.id: self.settings[p.id] for p in preparation_parameters(self.task)}
        return replace(self, preset_id=preset_id, settings=own | shared, members=(), mixture=None)

    def checked(self, classes: int) -> "Recipe":
        """The recipe, if its predictors, ranking options and costs can be used."""
        if self.predictors == ():
            raise InputError("no-predictors", "Choose at least one predictor.")
        costs = self.costs
        if costs is not None and costs.shape != (classes, classes):
            raise InputError("bad-cost-shape", "The costs need a row and a column for each class.")
        if costs is not None and not (np.isfinite(costs).all() and (costs >= 0).all() and costs.any()):
            raise InputError("bad-costs", "Costs must be numbers from 0 upward, and at least one must be above 0.")
        if self.settings["select"] == OFF:
            return self
        ranker = find_ranker(self.task, self.settings["select"])
        return replace(self, ranker_settings=complete(ranker.parameters, self.ranker_settings))

    def with_settings(self, changes: Settings) -> "Recipe":
        settings = complete(self.parameters, changes, self.settings)
        same_ranker = settings["select"] == self.settings.get("select")
        return replace(
            self, settings=settings, ranker_settings=self.ranker_settings if same_ranker else {}, mixture=None
        )


@saved_as("mixture")
@dataclass(frozen=True, eq=False)
class Mixture:
    recipes: tuple[Recipe, ...]
    """The members that earned weight, the heaviest first."""
    mixing: Mixing


def default_recipe(task: Task, preset_id: str = BASELINE) -> Recipe:
    return Recipe(task, preset_id, {"select": OFF}, {}).with_settings({})
