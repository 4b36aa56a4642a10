"""The tables and standard figures that a report can hold, in their default order.

To add one, write a function from a study and the report's card to blocks (see `document.py`; `tables.table_grid` turns
a Table into a Grid), and name it here. It runs in a worker. A Procedure among its blocks goes to the Methods.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from learnerapp.common.i18n import N_
from learnerapp.export.reports.document import Block
from learnerapp.study.study import Card, Study

Condition = Callable[[Study, Card], bool]


def always(study: Study, card: Card) -> bool:
    return True


def never(study: Study, card: Card) -> bool:
    return False


@dataclass(frozen=True)
class ReportPart:
    id: str
    """It is saved with sessions, so it never changes."""
    name: str
    made_by: str
    """Its function, as "module:name" in this package. It raises InputError where there is nothing to show."""
    offered: Condition = always
    """Whether it can be added. The window asks, so it must be quick."""
    usual: Condition = never
    """Whether a report holds it unasked, where it is offered."""
    needs_fit: bool = False
    """Its function is given a card that has been fitted."""

    def blocks(self, study: Study, card: Card) -> Iterable[Block]:
        make: Any = resolve_name(f"learnerapp.export.reports.{self.made_by}")
        return list(make(study, card))


def _few_predictors(study: Study, card: Card) -> bool:
    return len(study.defaults.predictors or study.dataset.predictors) <= 25


PARTS: tuple[ReportPart, ...] = (
    ReportPart("description", N_("Descriptive statistics"), "description:by_class", usual=_few_predictors),
    ReportPart(
        "description-by-set",
        N_("Descriptive statistics by set"),
        "description:by_set",
        offered=lambda study, card: study.has_test_rows,
        usual=lambda study, card: bool(study.test_files) and _few_predictors(study, card),
    ),
    ReportPart("rankings", N_("Feature ranking"), "content:rankings", usual=always),
)
