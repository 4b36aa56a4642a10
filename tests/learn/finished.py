"""Finished models made in this process, for tests that need many of them."""

from dataclasses import replace

from learnerapp import Model
from learnerapp.api.inputs import as_source, choose_columns
from learnerapp.data.splits.schemes import parse_scheme
from learnerapp.learn.refit import fit_without_test_rows
from learnerapp.learn.results import result_of
from learnerapp.learn.validation import validate_folds
from learnerapp.study.final import finished_models
from learnerapp.study.new import examined_studies
from learnerapp.study.study import Card


def _studies(frame, response, task=None, validation="kfold:5", steps=None, exclude=(), seed=0):
    def choose(table):
        return replace(choose_columns(table, response, task, None, exclude), scheme=parse_scheme(validation), seed=seed)

    return examined_studies(as_source(frame, steps).examine(choose, False))


def _with_card(study, preset):
    card, problem = Card("2", study.defaults.for_preset(preset)), study.problem
    [scored] = validate_folds(problem, [card.recipe], range(problem.split.folds))
    result = result_of(problem, scored, study.decision(card))
    return study, replace(card, result=result, final=fit_without_test_rows(problem, card.recipe))


def trained(frame, response, preset, task=None, **options):
    """A study, and a card of it that has been validated and retrained."""
    return _with_card(_studies(frame, response, task, **options)[0], preset)


def finished(study, card):
    return finished_models([(study, card)])


def model_of(frame, response, preset, **options):
    """`response` may be several."""
    return Model(finished_models([_with_card(study, preset) for study in _studies(frame, response, **options)]))
