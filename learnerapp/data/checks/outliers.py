"""Wild values, which only the user can judge."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import listing, message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import OFF, Doubt
from learnerapp.data.outliers import tame_ranges
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.table import Kind


def wild_values(case: Case) -> Iterator[Proposal]:
    assert case.setup is not None
    table = case.table
    columns = [c for c in map(table.column, (*case.setup.targets, *case.setup.predictors)) if c.kind is Kind.NUMBER]
    rows, cells, names = np.zeros(len(table), bool), [], []
    for index, low, high in tame_ranges([column.values for column in columns]):
        column = columns[index]
        wild = np.flatnonzero((column.values < low) | (column.values > high))
        rows[wild] = True
        cells += [f"{column.name} = {column.values[row]:.6g}" for row in wild[:3]]
        names.append(column.name)
    if not names:
        return
    text = message(
        "wild-values",
        "These values lie very far from the rest of their columns, and can sway a model: {cells} (rows {rows}). "
        "Exclude those rows if the values are errors.",
        cells=listing(cells),
        rows=listing(table.row_numbers()[rows][:11], 10),
    )
    options = {OFF: message("wild-kept", "Keep the rows"), "exclude": message("wild-excluded", "Exclude the rows")}
    remedy = Remedy((Exclude(table.row_numbers()[rows]),))
    yield Proposal(Doubt("wild-values", text, options, tuple(names), OFF), {"exclude": remedy})
