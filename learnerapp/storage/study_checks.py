"""Whether the cards, searches and rankings of a saved session are sound, and agree with its data."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.parameters import find_parameter
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.predictions import Decision, Evaluation, Predictions
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import ValidationResult, held_out
from learnerapp.learn.search import Plan, Search, Trial
from learnerapp.learn.validation import training_samples
from learnerapp.storage.data_checks import (
    check_messages,
    check_problem,
    check_rows,
    check_setup,
    check_steps,
    check_table,
    check_variables,
    require_unique,
)
from learnerapp.storage.model_checks import check_decision, check_pipeline, check_recipe, check_values
from learnerapp.study.inputs import tables_of_test_files
from learnerapp.study.sets import RESERVED_NAMES
from learnerapp.study.study import Card, Status, Study

_CARD_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?")


def check_studies(studies: Sequence[Study]) -> None:
    """Raises ValueError or InputError."""
    first = studies[0]
    for table in {first.table, first.source}:
        check_table(table)
    check_steps(first.steps)
    for table in tables_of_test_files(first):
        check_table(table)
    require_unique([*RESERVED_NAMES, "", *(file.name for file in first.test_files)])
    require([study.setup for study in studies] == first.setup.each(), "the responses disagree")
    require_unique([study.setup.response for study in studies])
    for study in studies:
        shared = [
            (each.table, each.source, each.steps, [(file.name, file.given) for file in each.test_files])
            for each in (study, first)
        ]
        require(shared[0] == shared[1], "the responses have different tables")
        _check_study(study)


def _check_study(study: Study) -> None:
    check_setup(study.setup, study.table)
    for item in study.report or ():
        require(bool(item.part) + bool(item.figure) + bool(item.cells) == 1, "an item of the report is malformed")
        require(all(0 < len(row) == len(item.cells[0]) for row in item.cells), "a table of the report is ragged")
    check_messages(text for doubt in study.doubts for text in (doubt.text, *doubt.options.values()))
    require(all(doubt.answer in ("", *doubt.options) for doubt in study.doubts), "an answer is not on offer")
    check_messages((*study.left_out, *(notice for file in study.test_files for notice in file.notices)))
    if study.problem_or_none is None:
        require(study.setup.response is None, "the problem is missing")
        tested = any(file.dataset is not None for file in study.test_files)
        require(not (study.cards or study.rankings or tested), "there are models of nothing")
        check_recipe(study.defaults, study.task, 0)
    else:
        check_problem(study.problem_or_none, study.setup, study.table)
        _Checker(study).check()


class _Checker:
    """For a study whose problem is sound."""

    def __init__(self, study: Study) -> None:
        self._study, self._dataset = study, study.dataset
        self._classes, self._predictors = len(study.dataset.classes), len(study.dataset.predictors)
        self._names = set(study.dataset.names)

    @cached_property
    def _held(self) -> Predictions:
        return held_out(self._study.problem, np.empty(0), Decision())

    @cached_property
    def _sampled(self) -> list[int]:
        return [sum(map(len, training_samples(self._study.problem, whole))) for whole in (False, True)]

    def check(self) -> None:
        study, dataset = self._study, self._dataset
        require(0 <= study.positive < max(self._classes, 1), "a class is out of range")
        for test in (file.dataset for file in study.test_files if file.dataset is not None):
            require((test.names, test.response) == (dataset.names, dataset.response), "the test file has other columns")
            check_variables(test.predictors, test.response)
            check_rows(test, unseen=True)
            check_rows(replace(test, predictors=dataset.predictors), unseen=True)
        self._recipe(study.defaults)
        require(0 < study.beta < 1e6, "beta is out of range")
        require(study.metric.task is study.task, "the metric is for another task")
        require_unique([card.number for card in study.cards])
        for card in study.cards:
            self._card(card)
        require_unique([ranking.method for ranking in study.rankings])
        for ranking in study.rankings:
            self._ranking(ranking)

    def _recipe(self, recipe: Recipe) -> None:
        check_recipe(recipe, self._study.task, self._classes)
        require(self._names.issuperset(recipe.predictors or ()), "a predictor is unknown")

    def _card(self, card: Card) -> None:
        require(_CARD_NUMBER.fullmatch(card.number), "a model's number is malformed")
        self._recipe(card.recipe)
        check_decision(self._study.decision(replace(card, result=None)), self._classes)
        check_messages([card.error])
        require(card.error or card.status is not Status.FAILED, "a failure has no cause")
        require((card.result is not None) == (card.status is Status.TRAINED), "a status is wrong")
        require(card.result or not card.tests, "an untrained model was tested")
        if card.search:
            self._search(card.search)
            require(not card.result or card.search.best is not None, "a tuned model has no winner")
        if card.result:
            self._result(card.result)
        tests = self._study.tests_of(card)
        require(len(tests) == len(card.tests), "a test is of an unknown set")
        for tested, test in tests:
            self._evaluation(test, tested.source)
            require(np.array_equal(test.predictions.rows, tested.rows), "a test is of other rows")
        # A blend that came out of a search has no scores of its members.
        if card.result and (alone := card.result.member_scores) is not None:
            mixture = card.recipe.mixture
            require(mixture and len(alone) == len(mixture.recipes), "a blend has other members")
            for scores in alone:
                self._scores(scores, len(self._held.rows))
        for pipeline in filter(None, {card.fitted, card.final}):
            check_pipeline(pipeline, self._dataset.predictors, self._classes)

    def _result(self, result: ValidationResult) -> None:
        self._evaluation(result.validation, self._dataset)
        self._evaluation(result.training, self._dataset)
        for name in ("rows", "folds", "units"):
            same = np.array_equal(getattr(result.validation.predictions, name), getattr(self._held, name))
            require(same, "a model was validated on another split")
        _require_amounts(result.seconds, result.predictions_a_second, result.size)
        require_shape(result.kept, self._predictors)
        require(((result.kept >= 0) & (result.kept <= 1)).all(), "a share is out of range")
        check_messages(result.notices)

    def _evaluation(self, evaluation: Evaluation, source: Dataset) -> None:
        predictions = evaluation.predictions
        require_indices(predictions.rows, len(source), None)
        count = len(predictions.rows)
        require_indices(predictions.folds, self._study.problem.split.folds, count)
        require_indices(predictions.units, len(source), count)
        require(
            count and np.array_equal(predictions.truth, source.y[predictions.rows]),
            "the true values are not the data's",
        )
        self._scores(predictions.scores, count)
        self._scores(predictions.even_scores, count)
        check_decision(predictions.decision, self._classes)

    def _scores(self, scores: FloatArray | None, count: int) -> None:
        if scores is not None:
            require_finite(scores, count, max(self._classes, 1))

    def _search(self, search: Search) -> None:
        self._recipe(search.base)
        _check_plan(search.plan, search.base)
        for trial in filter(None, (*search.trials, search.untuned)):
            self._trial(trial, search)
        for scores in (search.nested_scores, search.nested_even):
            self._scores(scores, len(self._held.rows))

    def _trial(self, trial: Trial, search: Search) -> None:
        require(all(axis.parameter in trial.point for axis in search.plan.axes), "a point lacks an axis")
        check_values(search.base.parameters, trial.point)
        check_messages([trial.error])
        scored = trial.scored
        if scored is None:
            require(math.isnan(trial.score), "a failed point has a score")
            return
        self._scores(scored.held, len(self._held.rows))
        self._scores(scored.even, len(self._held.rows))
        self._scores(scored.training, self._sampled[np.size(scored.training) == self._sampled[1]])
        _require_amounts(scored.fit_seconds, scored.score_seconds, scored.size)
        require_indices(scored.uses, self._study.problem.split.folds + 1, self._predictors)

    def _ranking(self, ranking: Ranking) -> None:
        ranker = find_ranker(self._study.task, ranking.method)
        require(ranker.id == ranking.method, "a ranking method is misspelled")
        check_values(ranker.parameters, ranking.settings)
        check_values([p for p in self._study.defaults.parameters if p.id in ranking.corrections], ranking.corrections)
        require_shape(ranking.scores, self._predictors)
        if ranking.tests is not None:
            require_shape(ranking.tests, self._predictors, 3)
        require(not np.isnan(ranking.scores).any(), "a score is not a number")
        require_shape(ranking.order, self._predictors, dtype=np.int64)
        require(np.array_equal(np.sort(ranking.order), np.arange(self._predictors)), "a ranking misses a predictor")
        check_messages(ranking.notices)


def _check_plan(plan: Plan, base: Recipe) -> None:
    find_metric(base.task, plan.metric)
    require(plan.axes and plan.iterations >= 1, "a search has no points")
    require_unique([axis.parameter for axis in plan.axes])
    _require_amounts(plan.time_limit or 0)
    for axis in plan.axes:
        parameter = find_parameter(base.parameters, axis.parameter)
        require(axis.values, "an axis has no values")
        for value in axis.values:
            check_values([parameter], {axis.parameter: value})
        numbers = [value for value in axis.values if isinstance(value, int | float)]
        require(not axis.log or all(number > 0 for number in numbers), "a log scale starts below 0")
        require(not axis.range or numbers == sorted(numbers), "a range is out of order")


def _require_amounts(*amounts: float) -> None:
    require(all(0 <= amount < math.inf for amount in amounts), "a time or a size is out of range")
