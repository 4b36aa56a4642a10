"""A model's predictions for rows that it did not learn from, beside those rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.names import unique_names
from learnerapp.data.splits.split import Method
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.verbatim import as_they_came
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.study.external_rows import needs_for_testing
from learnerapp.study.rows import as_column, coded_table
from learnerapp.study.sets import TEST_SHARE, VALIDATION, ExternalTable
from learnerapp.study.study import Card, Study

Chosen = Sequence[tuple[Study, Card | None]]
"""Every study of the session, each with its model if it has one."""

_ROLES = (VALIDATION, "training", TEST_SHARE)


def require_held_out(study: Study) -> None:
    if study.problem.split.method is Method.RESUBSTITUTION:
        raise InputError("nothing-held-out", "Without validation no rows are held out. Choose a validation scheme.")


def held_out_table(chosen: Chosen, set_id: str = VALIDATION) -> tuple[Table, int]:
    """The rows with the added columns last, and how many those are. They are named alike in every language.

    For validation these are all the table's rows, once for each repeat; one that was never held out has no prediction.
    """
    studies = [study for study, _card in chosen]
    holder = next((study for study in studies if any(each.id == set_id for each in study.sets)), studies[0])
    file = holder.row_set(set_id).file
    scored = [(study, found.predictions) for study, card in chosen if card and (found := card.evaluation(set_id))]
    if not scored and set_id == VALIDATION:
        raise InputError("nothing-trained", "No model has been trained.")
    if not scored:
        raise InputError(
            "not-tested", "The model has not been tested on “{name}” yet.", name=holder.row_set(set_id).name
        )
    if set_id == VALIDATION:
        require_held_out(holder)
        table, added, places = _validated(scored)
    else:
        rows = [study.row_set(set_id).source.table_rows[predictions.rows] for study, predictions in scored]
        shown = np.flatnonzero(np.bincount(np.concatenate(rows)))
        table, places = _tested_rows(studies, holder, file, shown), [np.searchsorted(shown, own) for own in rows]
        # A step or a mapping may stand between the file's own cells and what was predicted.
        changed = file and file.given and (holder.steps or file.given.mapping)
        added = [
            _named(as_column(study.dataset.response, _placed(predictions.truth, own, len(table))), "true_")
            for (study, predictions), own in zip(scored, places, strict=True)
            if changed
        ]
    if table.numbers is not None and not np.array_equal(table.numbers, np.arange(1, len(table) + 1)):
        added.insert(0, Column("row", Kind.NUMBER, table.numbers.astype(np.float64)))
    for (study, predictions), own in zip(scored, places, strict=True):
        added += _predicted(study.dataset.response, predictions, own, len(table), len(studies) > 1)
    names = unique_names([*table.names, *(column.name for column in added)])[0][len(table.columns) :]
    added = [replace(column, name=name) for column, name in zip(added, names, strict=True)]
    return Table(table.name, (*table.columns, *added)), len(added)


def held_out_notes(study: Study, card: Card, set_id: str = VALIDATION) -> list[str]:
    """What a reader of the table must know."""
    notes = []
    if set_id != VALIDATION:
        notes.append(_("These rows were predicted by the model fitted on the training rows only."))
    else:
        split = study.problem.split
        notes.append(_("Each row was predicted by the model of its fold, which did not learn from it."))
        if len(split.held_in) > 1:
            notes.append(_("Every row is listed once for each repeat."))
        if np.count_nonzero(split.held_in[0] >= 0) < len(study.table):
            notes.append(_("Rows that validation never held out have no prediction."))
        if card.origin:
            notes.append(_("The settings were chosen on these same rows, so the predictions are somewhat optimistic."))
    if study.dataset.classes and not card.recipe.probabilities:
        notes.append(_("This model's scores are not probabilities. Higher means likelier."))
    return notes


def _validated(scored: Sequence[tuple[Study, Predictions]]) -> tuple[Table, list[Column], list[IntArray]]:
    """The rows, their folds, and for each response where its predictions go. Responses share one split."""
    table, repeats = scored[0][0].table, len(scored[0][0].problem.split.held_in)
    count, places = len(table), []
    folds, roles = np.full(repeats * count, np.nan), np.full(count, np.nan)
    for study, predictions in scored:
        split, table_rows = study.problem.split, study.dataset.table_rows
        repeat, fold = np.divmod(predictions.folds, split.folds // repeats)
        places.append(repeat * count + table_rows[predictions.rows])
        folds[places[-1]] = fold + 1
        roles[table_rows[split.rows]] = _ROLES.index("training")
        roles[table_rows[split.test_rows]] = _ROLES.index(TEST_SHARE)
    roles = np.where(np.isnan(folds), np.tile(roles, repeats), _ROLES.index(VALIDATION))
    added = [Column("set", Kind.CATEGORY, roles, _ROLES)] if (roles > 0).any() else []
    if repeats > 1:
        table = table.take(np.tile(np.arange(count), repeats))
        added.append(Column("repeat", Kind.NUMBER, np.repeat(np.arange(1.0, repeats + 1), count)))
    return table, [*added, Column("fold", Kind.NUMBER, folds)], places


def _tested_rows(studies: Sequence[Study], holder: Study, file: ExternalTable | None, rows: IntArray) -> Table:
    if file is None:
        return holder.table.take(rows)
    if file.given is None:
        return replace(coded_table(holder, file.name, rows), numbers=rows + 1)
    needs = needs_for_testing(studies)
    shown = needs.replay.run(file.given, needs.predictors, needs.responses).shown
    used = {variable.name for variable in needs.variables} | set(file.given.mapping.values())
    return Table(shown.name, as_they_came(shown, used)).take(rows)


def _predicted(
    response: Variable, predictions: Predictions, places: IntArray, count: int, several: bool
) -> Iterator[Column]:
    predicted = _placed(predictions.predicted, places, count)
    yield Column(f"predicted_{response.name}", response.kind, predicted, response.levels)
    for index, name in enumerate(response.levels):
        scores = _placed(predictions.scores[:, index], places, count)
        yield Column(f"score_{response.name}_{name}" if several else f"score_{name}", Kind.NUMBER, scores)


def _placed(values: FloatArray, places: IntArray, count: int) -> FloatArray:
    placed = np.full(count, np.nan)
    placed[places] = values
    return placed


def _named(column: Column, prefix: str) -> Column:
    return replace(column, name=prefix + column.name)
