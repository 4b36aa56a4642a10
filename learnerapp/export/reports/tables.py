"""What the parts of a report and its Methods share: tables, the names of models, and the values of settings."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from learnerapp.common.display_names import displayed_term
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings, Value, complete, find_parameter, resolve
from learnerapp.data.splits.split import Method
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.reports.document import Grid
from learnerapp.export.reports.wording import fill, in_sentence, number, p_value, series, span
from learnerapp.learn.forecasts import ranking_shape
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.search import Search, SearchAxis, Strategy
from learnerapp.study.automatic import automatic_values
from learnerapp.study.sets import TEST_SHARE, RowSet
from learnerapp.study.study import Card, Study

MOST_ROWS = 200
_MOST_LISTED = 7
_FIGURES = re.compile(r"[-−–+<>()%.,e\d ]*")


def table_grid(table: Table, caption: str, note: str = "", text_columns: int = 1) -> Grid:
    """Numbers get four digits, and a column named "p-value" is written as papers do."""
    check_length(len(table))
    rows = [[_cell(column, row) for column in table.columns] for row in range(len(table))]
    rows = [[displayed_term(row[0]), *row[1:]] for row in rows] if text_columns else rows
    return Grid([table.names, *rows], text_columns, caption=caption, note=note)


def check_length(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            "too-long-to-print",
            "A table in a report can have up to {most} rows, and this one has {rows}. Save it as a table instead.",
            most=MOST_ROWS,
            rows=rows,
        )


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    if column.kind is not Kind.NUMBER or math.isnan(value):
        return column.text(row)
    return p_value(value) if column.name == _("p-value") else number(value)


def model_names(study: Study) -> dict[str, str]:
    """By card number. A paper has no use for those numbers, except to tell namesakes apart."""
    counts = Counter(card.name for card in study.trained)
    numbered = _("{model} (no. {number})")
    return {
        card.number: fill(numbered if counts[card.name] > 1 else "{model}", model=_plain_name(card), number=card.number)
        for card in study.cards
    }


def _plain_name(card: Card) -> str:
    """Card.name, spaced as a sentence is."""
    return (
        fill(_("Tuned {model}"), model=_(card.recipe.preset.name)) if card.search and not card.own_name else card.name
    )


def the_model(study: Study, card: Card) -> str:
    """For a sentence, in which a name such as Linear could not stand alone."""
    name, plain = model_names(study)[card.number], _plain_name(card)
    return name if card.own_name else name.replace(plain, fill(_("the {model} model"), model=plain), 1)


def setting_value(parameter: Parameter, value: Value) -> str:
    if parameter.type in ("integer", "number") and isinstance(value, int | float):
        return number(value)
    return in_sentence(parameter.show(value))


def automatic_spans(study: Study, card: Card) -> dict[str, str]:
    """By id, what the settings that were left automatic came to."""
    ends = {id: [*map(number, pair)] for id, pair in automatic_values(study, card).items()}
    return {id: low if low == high else span(low, high) for id, (low, high) in ends.items()}


def searched_values(search: Search, axis: SearchAxis) -> str:
    parameter = find_parameter(search.base.parameters, axis.parameter)
    texts = [setting_value(parameter, value) for value in axis.values]
    if axis.range and search.plan.strategy is not Strategy.GRID:
        text = _("{low} to {high}, on a log scale") if axis.log else _("{low} to {high}")
        return fill(text, low=texts[0], high=texts[-1])
    if len(texts) <= _MOST_LISTED or parameter.type not in ("integer", "number") or None in axis.values:
        return series(texts)
    values = np.sort(np.array(axis.values, float))
    is_log = values[0] > 0 and np.allclose(np.diff(np.log(values), 2), 0, atol=0.02)
    if np.allclose(np.diff(values, 2), 0, atol=1e-6 * np.ptp(values)):
        text = _("{low} to {high} in steps of {step}")
    elif is_log:
        text = _("{count} values from {low} to {high}, on a log scale")
    else:
        return series(texts)
    return fill(
        text, count=len(values), low=number(values[0]), high=number(values[-1]), step=number(np.diff(values)[0])
    )


def ranker_rows(study: Study, method: str, given: Settings, rows: int) -> list[tuple[str, str]]:
    """The settings of a ranking method, as it used them on so many rows."""
    parameters = find_ranker(study.task, method).parameters
    settings = complete(parameters, {p.id: given[p.id] for p in parameters if p.id in given})
    used = resolve(parameters, settings, ranking_shape(study.problem, rows))
    return [(p.text, setting_value(p, used[p.id])) for p in parameters if p.applies(used)]


def copied_grid(cells: Sequence[Sequence[str]], caption: str) -> Grid:
    """Its columns count as text up to the last that holds any."""
    worded = [any(not _FIGURES.fullmatch(cell) for cell in column[1:]) for column in zip(*cells, strict=True)]
    return Grid(cells, max((place for place, is_text in enumerate(worded, 1) if is_text), default=0), caption=caption)


def validation_name(study: Study) -> str:
    method = study.problem.split.method
    if method is Method.RESUBSTITUTION:
        return _("Training")
    return _("Validation") if method in (Method.HOLDOUT, Method.TIME) else _("Cross-validation")


def set_heading(rows: RowSet) -> str:
    return _("Test set") if not rows.file and rows.name == _("Test") else rows.name


def set_label(rows: RowSet) -> str:
    """For the middle of a sentence. A file's name is the user's, and keeps its capitals."""
    return rows.name if rows.file else in_sentence(set_heading(rows))


def set_phrase(study: Study, rows: RowSet) -> str:
    """It starts a sentence about the scores on a set."""
    if rows.file:
        return fill(_("In the external test set “{name}”"), name=rows.name)
    if rows.id == TEST_SHARE:
        return _("In the internal test set") if study.test_files else _("In the test set")
    return fill(_("In {scheme}"), scheme=in_sentence(validation_name(study)))
