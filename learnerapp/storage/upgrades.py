"""Bringing the records of older files up to today's catalogues and shapes, one at a time as they are read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import singledispatch
from typing import Any

import numpy as np

from learnerapp.common.invariants import require_shape
from learnerapp.common.messages import Message
from learnerapp.common.parameters import Parameter, SavedSettings, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.steps.replay import NewRows
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.preprocessing.base import OFF, Transform
from learnerapp.learn.preprocessing.discretization import Discretization
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.imputation import Imputation
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.preprocessing.scaling import Scaling
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import RANKERS, find_ranker
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Trial
from learnerapp.study.sets import RESERVED_NAMES, TEST_SHARE, ExternalTable
from learnerapp.study.study import Card, Study

FORMAT = 2
"""It goes up only when a record is retired."""


@saved_as("Preparation")
@dataclass(frozen=True, eq=False)
class _Format1Preparation:
    numeric: IntArray
    fill: FloatArray
    edges: FloatArray | None
    center: FloatArray
    gain: FloatArray
    components: FloatArray | None
    encodings: tuple[Encoding, ...]


@saved_as("Card")
@dataclass(frozen=True, eq=False)
class _CardWithOneTest(Card):
    test: Evaluation | None = None


@saved_as("Study", problem_or_none="posed")
@dataclass(frozen=True, eq=False)
class _StudyWithOneTest(Study):
    test_file: Dataset | None = None
    test_name: str = ""
    test_notices: tuple[Message, ...] = ()
    test_input: NewRows | None = None


RETIRED = (_Format1Preparation, _CardWithOneTest, _StudyWithOneTest)


@singledispatch
def upgrade(record: object) -> object:
    return record


@upgrade.register
def _preparation(old: _Format1Preparation) -> Preparation:
    require_shape(old.center, None)
    steps: list[Transform] = [Imputation(old.fill)]
    if old.edges is not None:
        steps.append(Discretization(old.edges))
    steps.append(Scaling(old.center, old.gain))
    if old.components is not None:
        steps.append(Projection(np.zeros_like(old.center), old.components))
    return Preparation(old.numeric, tuple(steps), old.encodings)


@upgrade.register
def _card(old: _CardWithOneTest) -> Card:
    return replace(Card(**_fields(old, Card)), tests={TEST_SHARE: old.test} if old.test else {})


@upgrade.register
def _study(old: _StudyWithOneTest) -> Study:
    study = Study(**_fields(old, Study))
    if old.test_file is None and old.test_input is None:
        return study
    name = old.test_input.table.name if old.test_input else old.test_name
    name = "external" if name.casefold() in ("", *RESERVED_NAMES) else name
    cards = tuple(replace(card, tests={name: card.tests[TEST_SHARE]} if card.tests else {}) for card in old.cards)
    return replace(
        study, test_files=(ExternalTable(name, old.test_input, old.test_file, old.test_notices),), cards=cards
    )


def _fields(old: object, record: type) -> dict[str, Any]:
    return {field.name: getattr(old, field.name) for field in fields(record)}


@upgrade.register
def _recipe(recipe: Recipe) -> Recipe:
    settings = _filled(recipe.parameters, recipe.settings)
    ranking = () if settings["select"] == OFF else find_ranker(recipe.task, str(settings["select"])).parameters
    return replace(recipe, settings=settings, ranker_settings=_filled(ranking, recipe.ranker_settings))


@upgrade.register
def _ranking(ranking: Ranking) -> Ranking:
    parameters = [parameter for ranker in RANKERS if ranker.id == ranking.method for parameter in ranker.parameters]
    return replace(ranking, settings=_filled(parameters, ranking.settings))


@upgrade.register
def _trial(trial: Trial) -> Trial:
    return replace(trial, point=SavedSettings(trial.point))


@upgrade.register
def _model(model: FinalModel) -> FinalModel:
    """A model file holds no held-out predictions from which a newer metric could be worked out."""
    known = {metric.id: model.validation.get(metric.id, math.nan) for metric in metrics(model.recipe.task)}
    return replace(model, validation=known, metric_id=model.metric_id if model.metric_id in known else "")


def _filled(parameters: Iterable[Parameter], saved: Settings) -> SavedSettings:
    older = {p.id: p.default if p.in_older_files is None else p.in_older_files for p in parameters}
    return SavedSettings(older | dict(saved))
