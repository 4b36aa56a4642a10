"""Giving studies the rows of other tables to be tested on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import PurePath

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.dataset import Dataset
from learnerapp.data.fingerprints import fingerprints, training_row_notices
from learnerapp.data.matching import align
from learnerapp.data.steps.recording import make_replay
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.types.columns import condense
from learnerapp.study.final import final_files
from learnerapp.study.renaming import with_sets_renamed
from learnerapp.study.sets import RESERVED_NAMES, ExternalTable
from learnerapp.study.study import Card, Study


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


def with_test_file(studies: Sequence[Study], rows: NewRows, name: str = "", in_final: bool = True) -> tuple[Study, ...]:
    """With one more test set, by default named after its file. Trained models stay trained."""
    files = _aligned(
        studies, ExternalTable(" ".join(name.split()) or _free_name(studies[0], rows), rows, in_final=in_final), rows
    )
    for place, earlier in enumerate(studies[0].test_files):
        if all(_same_rows(s.test_files[place].dataset, file.dataset) for s, file in zip(studies, files, strict=True)):
            raise InputError("test-set-twice", "These rows are the test set “{name}” already.", name=earlier.name)
    return tuple(_with_files(study, (*study.test_files, file)) for study, file in zip(studies, files, strict=True))


def edited_test_files(studies: Sequence[Study], kept: Mapping[str, ExternalTable]) -> tuple[Study, ...]:
    """`kept` holds, by their present names, the files that stay, with the `name` and `in_final` that they get."""

    def edited(file: ExternalTable) -> ExternalTable:
        return replace(file, name=kept[file.name].name, in_final=kept[file.name].in_final)

    studies = [with_sets_renamed(study, {name: file.name for name, file in kept.items()}) for study in studies]
    return tuple(_with_files(s, tuple(edited(file) for file in s.test_files if file.name in kept)) for s in studies)


def with_files_of(old: Study, fresh: Sequence[Study]) -> tuple[Study, ...]:
    """Studies of changed data with another's test files. One that no longer fits stays listed, and says why."""

    def made_again(file: ExternalTable) -> list[ExternalTable]:
        if file.given is None:
            # A session of format 1 holds its test rows only as they were coded for its predictors.
            cause = message("test-file-not-kept", "Remove it under Test Sets, and add it again.")
            return [file if file.dataset and _same_variables(file.dataset, s) else unusable(file, cause) for s in fresh]
        try:
            return _aligned(fresh, file, file.given)
        except InputError as error:
            return [unusable(file, error.message)] * len(fresh)

    def unusable(file: ExternalTable, cause: Message) -> ExternalTable:
        why = message(
            "test-file-unusable", "The test set “{name}” cannot be used now. {cause}", name=file.name, cause=cause
        )
        return replace(file, dataset=None, notices=(why,))

    if fresh[0].problem_or_none is None:
        # They wait for a response.
        return (replace(fresh[0], test_files=tuple(replace(f, dataset=None, notices=()) for f in old.test_files)),)
    files = list(map(made_again, old.test_files))
    return tuple(replace(study, test_files=tuple(own[place] for own in files)) for place, study in enumerate(fresh))


def carrying_tests(old: Study, new: Study) -> Callable[[Card], Card]:
    """Between studies whose models learn the same: leaves a card the tests, and the final fit, that still hold."""
    earlier = {
        now.id: before.id
        for now in new.test_sets
        for before in old.test_sets
        if (_same_rows(now.source, before.source) if now.file and before.file else now.id == before.id)
    }
    added = final_files(old), final_files(new)
    same_final = len(added[0]) == len(added[1]) and all(map(_same_rows, *added))

    def carried(card: Card) -> Card:
        tests = {now: card.tests[before] for now, before in earlier.items() if before in card.tests}
        final = card.final if same_final else None
        return card if tests == card.tests and final is card.final else replace(card, tests=tests, final=final)

    return carried


def _with_files(study: Study, files: tuple[ExternalTable, ...]) -> Study:
    taken = _reserved()
    for file in files:
        if file.name.casefold() in taken:
            raise InputError("set-name-taken", "The name “{name}” is taken. Give the set another.", name=file.name)
        taken.add(file.name.casefold())
    new = replace(study, test_files=files)
    return replace(new, cards=tuple(map(carrying_tests(study, new), study.cards)))


def _reserved() -> set[str]:
    """So that no two columns of a table, in this language, have one heading."""
    return {*RESERVED_NAMES, *(name.casefold() for name in (_("Validation"), _("Training"), _("Internal test")))}


def _free_name(study: Study, rows: NewRows) -> str:
    taken = _reserved() | {file.name.casefold() for file in study.test_files}
    stem = PurePath(rows.table.name).stem.strip() or "external"
    names = chain([stem, rows.table.sheet, rows.table.name], (f"{stem} {number}" for number in count(2)))
    return next(name for name in names if name and name.casefold() not in taken)


def _same_rows(first: Dataset | None, second: Dataset | None) -> bool:
    if first is second or first is None or second is None:
        return first is second
    return all(np.array_equal(*pair, equal_nan=True) for pair in ((first.y, second.y), (first.x, second.x)))


def _same_variables(dataset: Dataset, study: Study) -> bool:
    return (dataset.predictors, dataset.response) == (study.dataset.predictors, study.dataset.response)


def _aligned(studies: Sequence[Study], file: ExternalTable, rows: NewRows) -> list[ExternalTable]:
    """For each study. The table goes through the session's steps, filters included, and needs one of the responses."""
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
        dataset, own = study.dataset, replace(file, dataset=None, notices=())
        aligned = align(done.table, dataset.predictors, dataset.response, condensed=False)
        if aligned.y is not None and len(known := np.flatnonzero(~np.isnan(aligned.y) & done.kept)):
            test = Dataset(dataset.predictors, dataset.response, aligned.x[known], aligned.y[known], known)
            trained_on = fingerprints(np.column_stack([dataset.x, dataset.y]))
            seen = training_row_notices(trained_on, np.column_stack([test.x, test.y]))
            named = _about_the_file(rows.table.name or file.name, test, (*notices, *aligned.notices, *seen))
            own = replace(file, dataset=test, notices=named)
        tested.append(own)
    if all(own.dataset is None for own in tested):
        raise InputError(
            "test-without-response",
            "{table} cannot test a model, because it holds no values of the response “{name}”.",
            table=rows.table.name,
            name=needs.responses[0].name,
        )
    return tested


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
    return tuple(message(own.id, "In {table}: {notice}", table=name, notice=own) for own in condense(kept))
