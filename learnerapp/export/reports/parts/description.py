"""The tables that describe the data, by class and by set."""

from collections.abc import Iterator

from learnerapp.common.parameters import Settings
from learnerapp.explore.description_text import describe
from learnerapp.explore.groups import BY_CLASS, BY_SET, UNGROUPED, grouping_options
from learnerapp.export.reports.document import Block, Procedure
from learnerapp.export.reports.tables import table_grid
from learnerapp.study.study import Card, Study


def by_class(study: Study, card: Card, options: Settings) -> Iterator[Block]:
    """Of all rows together where there are no classes, or too many."""
    return _blocks(
        study, {"by": (BY_CLASS if BY_CLASS in grouping_options(study)[0].choices else UNGROUPED).id, **options}
    )


def by_set(study: Study, card: Card, options: Settings) -> Iterator[Block]:
    study.require_test_rows()
    return _blocks(study, {**options, "by": BY_SET.id})


def _blocks(study: Study, options: Settings) -> Iterator[Block]:
    found = describe(study, options)
    yield table_grid(found.table, found.table.name, found.note)
    yield Procedure(found.method)
