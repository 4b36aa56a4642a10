"""Tables and settings as a report shows them."""

import math
from collections.abc import Iterable, Iterator

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.reports.document import Block, Grid, Paragraph


def part_note(shown: int, total: int) -> Iterator[Block]:
    if shown < total:
        text = _("The first {shown} of {total} are shown. The app has them all.")
        yield Paragraph(text.format(shown=shown, total=total), minor=True)


def table_grid(table: Table) -> Grid:
    """Of a table whose text columns come first."""
    rows = [[_cell(column, row) for column in table.columns] for row in range(len(table))]
    return Grid([table.names, *rows], sum(column.kind is not Kind.NUMBER for column in table.columns))


def setting_rows(parameters: Iterable[Parameter], settings: Settings) -> list[tuple[str, str]]:
    """The name and the value of those that apply."""
    return [(p.text, p.show(settings[p.id])) for p in parameters if p.applies(settings)]


def settings_text(parameters: tuple[Parameter, ...], settings: Settings) -> str:
    values = complete(parameters, {p.id: settings[p.id] for p in parameters if p.id in settings})
    return "; ".join(f"{name}: {value}" for name, value in setting_rows(parameters, values))


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    return f"{value:.4g}" if column.kind is Kind.NUMBER and not math.isnan(value) else column.text(row)
