"""A column that is worked out from the others."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.i18n import N_
from learnerapp.common.messages import listing, message
from learnerapp.common.records import saved_as
from learnerapp.data.formulas.evaluation import References, columns_in, evaluate, references_of
from learnerapp.data.formulas.syntax import with_display_names
from learnerapp.data.steps.base import Entry, Step, argument, new_name
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Table


@saved_as("formula-step")
@dataclass(frozen=True, eq=False)
class Formula(Step):
    id, title, icon, help = HEADINGS["formula"]

    name: str = argument(Entry.TEXT, N_("Column name"))
    formula: str = argument(Entry.FORMULA, N_("Formula"))
    references: References = field(default_factory=dict)

    def bound(self, table: Table) -> Self:
        return replace(self, name=new_name(self.name), references=references_of(self.formula, table))

    def apply(self, table: Table) -> Table:
        column = evaluate(self.formula, self.references, table).as_column(self.name, len(table))
        inputs = [table.column(name) for name in self.sources()[self.name]]
        earlier = table.column(self.name) if self.name in table else None
        identity = earlier.ancestry[0] if earlier else f"{self.name}={self.formula}"
        lineage = tuple(dict.fromkeys([identity, *(name for each in inputs for name in each.ancestry)]))
        result = table.with_columns([replace(column, lineage=lineage)])
        failed = np.isnan(column.values)
        for each in inputs:
            failed &= ~np.isnan(each.values)
        if not failed.any():
            return result
        return result.noting(
            message(
                "formula-gaps",
                "The formula for “{column}” gives no value in some rows whose cells are filled, as after dividing by "
                "0 ({count} in all; rows {rows}).",
                column=self.name,
                count=int(failed.sum()),
                rows=listing(table.row_numbers()[failed][:6]),
            )
        )

    def describe(self) -> str:
        formula = self.formula.strip().removeprefix("=").strip()
        return f"{displayed(self.name).name} = {with_display_names(formula, self.name)}"

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {self.name: columns_in(self.references)}
