"""Rows that are not observations, but sum up others."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import listing, message
from learnerapp.common.types import IntArray
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Retype
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.table import Kind, Table
from learnerapp.data.totals import find_totals
from learnerapp.data.types.numerals import NumberForm, read_number


def totals(case: Case) -> Iterator[Proposal]:
    found, numbers = find_totals(case.table), case.table.row_numbers()
    excluded = [number for step in case.own_steps if isinstance(step, Exclude) for number in step.rows.tolist()]
    rows, doubtful = (own[~np.isin(numbers[own], excluded)] for own in (found.rows, found.doubtful))
    if len(rows):
        evidence = message(
            "total-rows",
            "Rows that hold the sums, means or other statistics of other rows were left out: {rows} ({count} in all).",
            rows=_named(case.table, rows),
            count=len(rows),
        )
        yield Proposal(repair("totals", evidence), {"on": _without(case, rows)})
    if len(doubtful):
        question = message(
            "maybe-totals",
            "These rows are named like totals, but their numbers do not follow from the other rows: {rows}. Are they "
            "data?",
            rows=_named(case.table, doubtful),
        )
        options = {
            "exclude": message("totals-excluded", "No, leave them out"),
            "keep": message("totals-kept", "Yes, keep them"),
        }
        yield Proposal(Doubt("maybe-totals", question, options), {"exclude": _without(case, doubtful)})


def _named(table: Table, rows: IntArray) -> str:
    labelled = [column for column in table.columns[:5] if column.levels or column.has_spellings]

    def name(row: int) -> str:
        label = next(filter(None, (column.typed(row) for column in labelled)), "")
        return f"{table.row_number(row)} ({label[:30]})" if label else str(table.row_number(row))

    return listing(map(name, rows[:6].tolist()))


def _without(case: Case, rows: IntArray) -> Remedy:
    """A column that was taken for labels only because of the word Total becomes one of numbers."""
    steps: list[Step] = [Exclude(case.table.row_numbers()[rows])]
    for column in case.columns(Retype):
        if column.levels and len(column.levels) < 50 and column.name not in case.table.declared:
            kept = np.unique(np.delete(column.codes, rows))
            forms = [read_number(column.levels[code])[1] for code in kept[kept >= 0]]
            if len(forms) < len(column.levels) and set(forms) == {NumberForm.PLAIN}:
                steps.append(Retype((column.name,), Kind.NUMBER))
    return Remedy(tuple(steps))
