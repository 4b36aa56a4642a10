"""The whole state of a piece of work as one frozen record: what is saved, drawn and reported."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TypedDict

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.data.checks.examination import doubt_notices
from learnerapp.data.checks.notices import about_used, by_gravity, unused_columns
from learnerapp.data.dataset import Dataset
from learnerapp.data.doubts import Answers, Doubt
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.table import Table
from learnerapp.learn.metrics.catalogue import Metric, find_metric, main_metric
from learnerapp.learn.metrics.predictions import Decision, Evaluation, ThresholdRule
from learnerapp.learn.metrics.thresholds import validated
from learnerapp.learn.models.blends import AUTO
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import ValidationResult
from learnerapp.learn.search import Search
from learnerapp.study.figures import Presentation
from learnerapp.study.report_items import ReportItem
from learnerapp.study.sets import TEST_SHARE, VALIDATION, ExternalTable, RowSet


class Status(StrEnum):
    DRAFT = "draft"
    QUEUED = "queued"
    TRAINING = "training"
    TRAINED = "trained"
    FAILED = "failed"
    STOPPED = "stopped"


@saved_as("card")
@dataclass(frozen=True, eq=False)
class Card:
    """One entry of the model list."""

    number: str
    """As in MATLAB: "1", "2.1". Unique in its study."""
    recipe: Recipe
    status: Status = Status.DRAFT
    error: Message | None = None
    starred: bool = False
    threshold: float | ThresholdRule | None = None
    """As the user gave it. Study.decision() has the number that a rule leads to."""
    search: Search | None = None
    """A tuned model's search. Once that ends, `recipe` is the winner."""
    chosen_from: str = ""
    """The number of the tuned model from whose search this point was picked, if it was."""
    result: ValidationResult | None = None
    tests: Mapping[str, Evaluation] = field(default_factory=dict)
    """By the id of each test set that it has been scored on."""
    fitted: Pipeline | None = None
    """Fitted on all rows but the test rows, once something has needed it."""
    final: Pipeline | None = None
    """Retrained on all rows."""
    own_name: str = ""
    """What the user has named it."""

    @property
    def name(self) -> str:
        name = _(self.recipe.preset.name)
        return self.own_name or (_("Tuned {model}").format(model=name) if self.search else name)

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}"

    @property
    def untrained(self) -> bool:
        """Train All would train it."""
        return self.status in (Status.DRAFT, Status.FAILED, Status.STOPPED)

    @property
    def running(self) -> bool:
        return self.status in (Status.QUEUED, Status.TRAINING)

    @property
    def origin(self) -> str:
        """The number of the tuned model whose search picked the recipe's settings, if one did."""
        return self.number if self.search and self.result else self.chosen_from

    @property
    def scores(self) -> Mapping[str, float]:
        """The validation metrics that the card is shown and ranked by: a tuned model's are the corrected ones."""
        if self.result is None:
            return {}
        corrected = self.search.corrected if self.search else None
        return (corrected or self.result.validation).values

    def score(self, metric: str) -> float:
        return self.scores.get(metric, math.nan)

    def require_result(self) -> ValidationResult:
        if self.result is None:
            raise InputError("not-trained", "Model {number} has not been trained yet.", number=self.number)
        return self.result

    def evaluation(self, set_id: str) -> Evaluation | None:
        """Its predictions for a set of rows, if it has any."""
        return self.result.validation if self.result and set_id == VALIDATION else self.tests.get(set_id)


class CardChanges(TypedDict, total=False):
    """The fields of a card that can change, as keyword arguments that mypy checks."""

    recipe: Recipe
    status: Status
    error: Message | None
    starred: bool
    threshold: float | ThresholdRule | None
    search: Search | None
    chosen_from: str
    result: ValidationResult | None
    tests: Mapping[str, Evaluation]
    fitted: Pipeline | None
    final: Pipeline | None
    own_name: str


@saved_as("study")
@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    setup: Setup
    problem_or_none: Problem | None
    """None where the table is only explored."""
    defaults: Recipe
    """The baseline with the session's options; new drafts take their preparation and costs from it."""
    left_out: tuple[Message, ...] = ()
    """Why columns such as row numbers are not among the predictors."""
    positive: int = 0
    test_files: tuple[ExternalTable, ...] = ()
    cards: tuple[Card, ...] = ()
    rankings: tuple[Ranking, ...] = ()
    """The latest of each method, on the rows that are not test rows."""
    steps: tuple[Step, ...] = ()
    """What was done to the table as it was read, to make `table` of it."""
    before_steps: Table | None = None
    doubts: tuple[Doubt, ...] = ()
    """What was repaired, and what was asked."""
    answers: Answers = field(default_factory=dict)
    ticks: Mapping[str, bool] | None = None
    """The columns that the user chose or left out. None where the checks have never run, as in format 1."""
    metric_id: str = ""
    """Empty for the task's usual one."""
    presentation: Presentation = field(default_factory=Presentation)
    report: tuple[ReportItem, ...] | None = None
    """What its report holds. None for the default list."""
    beta: float = 2.0
    """Of the F-beta score."""

    @property
    def metric(self) -> Metric:
        """What "best" means: for the model list, the verdicts, searches, export and the report."""
        return find_metric(self.task, self.metric_id) if self.metric_id else main_metric(self.task)

    @property
    def source(self) -> Table:
        """The table as it was read."""
        return self.before_steps or self.table

    @property
    def task(self) -> Task:
        return self.setup.task

    @property
    def problem(self) -> Problem:
        if self.problem_or_none is None:
            raise InputError("no-response", "This session has no response. Choose one first.")
        return self.problem_or_none

    @property
    def dataset(self) -> Dataset:
        return self.problem.dataset

    @property
    def test_sets(self) -> tuple[RowSet, ...]:
        """The test share if there is one, and then the test files that can be used."""
        if self.problem_or_none is None:
            return ()
        name, rows = _("Internal test") if self.test_files else _("Test"), self.problem.split.test_rows
        return (RowSet(TEST_SHARE, name, self.dataset, rows), *self._file_sets) if len(rows) else self._file_sets

    @cached_property
    def _file_sets(self) -> tuple[RowSet, ...]:
        return tuple(
            RowSet(f.name, f.name, f.dataset, np.arange(len(f.dataset)), f) for f in self.test_files if f.dataset
        )

    @property
    def sets(self) -> tuple[RowSet, ...]:
        """Validation, whose rows are those that models learn from, and then the test sets."""
        return RowSet(VALIDATION, _("Validation"), self.dataset, self.problem.split.rows), *self.test_sets

    @property
    def has_test_rows(self) -> bool:
        return bool(self.test_sets)

    @property
    def trained(self) -> tuple[Card, ...]:
        return tuple(card for card in self.cards if card.result)

    @property
    def notices(self) -> tuple[Message, ...]:
        """All that was done to the data, and all that users should know of it."""
        return *doubt_notices(self.doubts), *self.remarks

    @property
    def remarks(self) -> list[Message]:
        """What is told, and was neither repaired nor asked: the gravest first."""
        notices = self.table.notices
        unused = unused_columns(self.source, self.table, self.steps, self.setup) if notices else ()
        own = self.problem_or_none.notices if self.problem_or_none else ()
        of_files = (notice for file in self.test_files for notice in file.notices)
        return by_gravity([*about_used(notices, unused), *self.left_out, *own, *of_files])

    def card(self, number: str) -> Card:
        for card in self.cards:
            if card.number == number:
                return card
        raise InputError("unknown-model", "The session has no model {number}.", number=number)

    def row_set(self, id: str) -> RowSet:
        sets = {each.id: each for each in self.sets}
        if id not in sets:
            self.require_test_rows()
            raise InputError(
                "unknown-set",
                "There is no set named “{name}”. Choose from: {choices}.",
                name=id,
                choices=listing(sets, 20),
            )
        return sets[id]

    def tests_of(self, card: Card) -> list[tuple[RowSet, Evaluation]]:
        """In the order of the sets."""
        return [(each, card.tests[each.id]) for each in self.test_sets if each.id in card.tests]

    def untested(self, card: Card) -> list[RowSet]:
        """The sets that a trained card has yet to be scored on."""
        return [each for each in self.test_sets if card.result and each.id not in card.tests]

    def require_test_rows(self) -> None:
        if not self.has_test_rows:
            raise InputError("no-test-rows", "There are no test rows. Set a test share aside, or load a test file.")

    def known_predictors(self, names: Iterable[str]) -> tuple[str, ...]:
        """These predictors, in the dataset's order."""
        names = set(names)
        if unknown := names.difference(self.dataset.names):
            raise InputError(
                "unknown-predictors", "These are not predictors here: {names}.", names=listing(sorted(unknown))
            )
        return tuple(name for name in self.dataset.names if name in names)

    def class_index(self, name: str) -> int:
        classes = self.dataset.classes
        if name not in classes:
            raise InputError(
                "unknown-class",
                "There is no class “{name}”. The classes are: {classes}.",
                name=name,
                classes=listing(classes, 20),
            )
        return classes.index(name)

    def decision(self, card: Card) -> Decision:
        """For new rows. Under a rule it has no threshold until the card is trained."""
        classes = len(self.dataset.classes)
        recipe, is_baseline = card.recipe, card.recipe.preset_id == BASELINE
        decision = Decision(classes, recipe.probabilities, self.positive, None, recipe.costs, is_baseline, self.beta)
        if not isinstance(card.threshold, ThresholdRule):
            return replace(decision, threshold=card.threshold)
        decision = replace(decision, rule=card.threshold)
        if card.result is None:
            return decision
        held = card.result.validation.predictions
        if (held.decision.rule, held.decision.positive) != (decision.rule, decision.positive):
            held = validated(held, decision)
        return replace(decision, threshold=held.decision.threshold)

    def best(self) -> Card | None:
        """The trained model with the best score; of equals, the first. A search in vain cannot win."""
        metric, trained = self.metric, self.trained
        contenders = [c for c in trained if not (c.search and c.search.plan.metric == metric.id and c.search.in_vain)]
        return max(contenders or trained, key=lambda card: metric.merit(card.score(metric.id)), default=None)

    def favorite(self) -> Card | None:
        """The model that the window leads to: the best, unless Auto is within a standard error of that.

        One of many quick models often comes first by luck, and then does worse on new rows than Auto.
        """
        best, metric = self.best(), self.metric
        autos = [card for card in self.trained if card.recipe.preset_id == AUTO]
        if best is None or best.result is None or best.recipe.is_blend or not autos:
            return best
        auto = max(autos, key=lambda card: metric.merit(card.score(metric.id)))
        error = best.result.validation.spread.get(metric.id, math.nan) / math.sqrt(self.problem.split.folds)
        return auto if abs(best.score(metric.id) - auto.score(metric.id)) <= error else best
