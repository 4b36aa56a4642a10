"""Tables and settings as a report shows them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings, complete, resolve
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.reports.document import Block, Grid, Paragraph
from learnerapp.learn.forecasts import ranking_shape
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.study.study import Study

_MOST_NUMBERS = 6


def part_note(shown: int, total: int) -> Iterator[Block]:
    if shown < total:
        text = _("The first {shown} of {total} are shown. The app has them all.")
        yield Paragraph(text.format(shown=shown, total=total), minor=True)


def table_grid(table: Table, caption: str, note: str = "", text_columns: int = 1) -> Grid:
    rows = [[_cell(column, row) for column in table.columns] for row in range(len(table))]
    return Grid([table.names, *rows], text_columns, caption=caption, note=note)


def fitting_the_page(grid: Grid) -> Iterator[Grid]:
    """One table under another, each with the text columns and as many of the others as a page has room for."""
    texts = grid.text_columns
    for start in range(texts, len(grid.rows[0]), _MOST_NUMBERS):
        yield replace(grid, rows=[[*row[:texts], *row[start : start + _MOST_NUMBERS]] for row in grid.rows])


def setting_rows(
    parameters: Iterable[Parameter], settings: Settings, automatic: Mapping[str, str]
) -> list[tuple[str, str]]:
    """The name and the value of those that apply."""
    return [(p.text, automatic.get(p.id) or p.show(settings[p.id])) for p in parameters if p.applies(settings)]


def ranker_rows(study: Study, method: str, given: Settings, rows: int) -> list[tuple[str, str]]:
    """The settings of a ranking method, as it used them on so many rows."""
    parameters = find_ranker(study.task, method).parameters
    settings = complete(parameters, {p.id: given[p.id] for p in parameters if p.id in given})
    return setting_rows(parameters, resolve(parameters, settings, ranking_shape(study.problem, rows)), {})


def settings_text(rows: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in rows)


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    return f"{value:.4g}" if column.kind is Kind.NUMBER and not math.isnan(value) else column.text(row)
