"""Giving studies the rows of another table to be tested on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.dataset import Dataset
from learnerapp.data.fingerprints import fingerprints, training_row_notices
from learnerapp.data.matching import align
from learnerapp.data.steps.replay import Needs, NewRows, make_replay
from learnerapp.data.types.columns import condense
from learnerapp.study.study import Study


def needs_for_testing(studies: Sequence[Study]) -> Needs:
    """It can be slow, since it may run the steps of a joined table."""
    return _needs(studies, True)


def needs_for_predicting(studies: Sequence[Study]) -> Needs:
    """What covers all the models of a session. It can be as slow."""
    return _needs(studies, False)


def _needs(studies: Sequence[Study], for_testing: bool) -> Needs:
    first = studies[0]
    predictors = {variable.name: variable for study in studies for variable in study.dataset.predictors}
    # Test rows need their response, so that is looked up too where it came from a joined table.
    replay = make_replay(first.source, first.steps, predictors, first.setup.targets, optional_joins=for_testing)
    return Needs(replay, tuple(predictors.values()), tuple(study.dataset.response for study in studies), for_testing)


def check_no_test_share(study: Study) -> None:
    if len(study.problem.split.test_rows):
        raise InputError(
            "test-share-set", "This session already sets test rows aside. Set the test share to 0 to use a test file."
        )


def with_test_file(studies: Sequence[Study], rows: NewRows) -> tuple[Study, ...]:
    """The table goes through the session's steps, filters included. It needs at least one of the responses."""
    check_no_test_share(studies[0])
    needs = needs_for_testing(studies)
    done = needs.replay.run(rows, needs.predictors, needs.responses)
    notices = [*rows.table.notices, *done.notices]
    if not done.kept.all():
        text = message(
            "test-filtered",
            "The filters left some rows of the test file out ({count} in all).",
            count=int((~done.kept).sum()),
        )
        notices.append(text)
    tested = []
    for study in studies:
        dataset, study = study.dataset, replace(without_test_file(study), test_input=rows)
        aligned = align(done.table, dataset.predictors, dataset.response, condensed=False)
        if aligned.y is not None and len(known := np.flatnonzero(~np.isnan(aligned.y) & done.kept)):
            test = Dataset(dataset.predictors, dataset.response, aligned.x[known], aligned.y[known], known)
            trained_on = fingerprints(np.column_stack([dataset.x, dataset.y]))
            seen = training_row_notices(trained_on, np.column_stack([test.x, test.y]))
            named = _about_the_file(rows.table.name, test, (*notices, *aligned.notices, *seen))
            study = replace(study, test_file=test, test_name=rows.table.name, test_notices=named)
        tested.append(study)
    if all(study.test_file is None for study in tested):
        raise InputError(
            "test-without-response",
            "{table} cannot test a model, because it holds no values of the response “{name}”.",
            table=rows.table.name,
            name=needs.responses[0].name,
        )
    return tuple(tested)


def _about_the_file(name: str, test: Dataset, notices: Sequence[Message]) -> tuple[Message, ...]:
    """They stand among those of the training table, so each names the file. Empty predictors get one between them."""
    empty = [column for column, values in zip(test.names, test.x.T, strict=True) if np.isnan(values).all()]
    kept = [notice for notice in notices if notice.arguments.get("column") not in empty]
    if empty:
        text = message(
            "empty-test-predictors",
            "These predictors have no values ({count}): {columns}. They were filled in from the training rows, so the "
            "test scores do not show what a model can do with them.",
            count=len(empty),
            columns=listing(empty, 20),
        )
        kept.insert(0, text)
    table = name or message("test-rows", "the test rows")
    return tuple(message(own.id, "In {table}: {notice}", table=table, notice=own) for own in condense(kept))


def without_test_file(study: Study) -> Study:
    cards = tuple(replace(card, test=None, final=None) for card in study.cards)
    return replace(study, test_file=None, test_name="", test_notices=(), test_input=None, cards=cards)
