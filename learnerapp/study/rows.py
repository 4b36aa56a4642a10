"""Rows of the session, looked up for showing or explaining."""

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Column, Kind, Table
from learnerapp.study.study import Card, Study


def rows_table(study: Study, card: Card | None, rows: IntArray, test_file: str) -> Table:
    """The rows with their numbers, and first the truth and the card's held-out prediction where there are any.

    `test_file` names the set that they are from, and is empty for the session's own table.
    """
    rows = np.unique(rows)
    table = coded_table(study, test_file, rows) if test_file else study.table.take(rows)
    numbers = rows + 1 if test_file else table.row_numbers()
    leading = [Column(_("Row"), Kind.NUMBER, numbers.astype(np.float64))]
    if study.problem_or_none is None:
        return Table(table.name, (*leading, *table.columns))
    response = study.dataset.response
    leading.append(table.column(response.name))
    if card and card.result:
        sets = [each for each in study.sets if each.file_name == test_file]
        source, evaluations = sets[0].source, [card.evaluation(each.id) for each in sets]
        predicted = np.full(max(source.table_rows[-1], rows.max(initial=0)) + 1, np.nan)
        for predictions in (evaluation.predictions for evaluation in evaluations if evaluation):
            # Backwards, so that under repeated validation the first repeat stays.
            predicted[source.table_rows[predictions.rows[::-1]]] = predictions.predicted[::-1]
        name = _("Predicted by {number}").format(number=card.number)
        leading.append(Column(name, response.kind, predicted[rows], response.levels))
    return Table(table.name, (*leading, *(column for column in table.columns if column.name != response.name)))


def place_of(table: Table, number: int, downward: bool = False) -> int:
    """Where the row with this number stands or, if a step has left it out, the next one in that direction."""
    place = np.searchsorted(table.row_numbers(), number + downward) - downward
    return int(np.clip(place, 0, len(table) - 1))


def row_texts(study: Study, row: int, test_file: str) -> dict[str, str]:
    """A row's cells, by predictor."""
    if not test_file and not 0 <= row < len(study.table):
        raise InputError("no-such-row", "The table has rows 1 to {count}.", count=len(study.table))
    table = coded_table(study, test_file, np.array([row])) if test_file else study.table
    return {name: table.column(name).text(0 if test_file else row) for name in study.dataset.names}


def coded_table(study: Study, name: str, rows: IntArray) -> Table:
    """Rows of a test file, as the models see them."""
    test = next((file.dataset for file in study.test_files if file.name == name), None)
    if test is None or not np.isin(rows, test.table_rows).all():
        raise InputError("test-file-changed", "The test file has changed since these rows were picked.")
    test = test.take(np.searchsorted(test.table_rows, rows))
    return Table(name, (*map(as_column, test.predictors, test.x.T), as_column(test.response, test.y)))


def as_column(variable: Variable, values: FloatArray) -> Column:
    if variable.kind is not Kind.CATEGORY:
        return Column(variable.name, variable.kind, values, unit=variable.unit)
    levels = (*variable.levels, _("(unseen)")) if (values < 0).any() else variable.levels
    return Column(variable.name, variable.kind, np.where(values < 0, len(variable.levels), values), levels)
