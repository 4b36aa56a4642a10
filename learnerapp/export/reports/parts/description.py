"""The tables that describe the data, by class and by set."""

from collections.abc import Iterator

from learnerapp.common.parameters import Settings
from learnerapp.explore.description_text import describe
from learnerapp.explore.groups import BY_CLASS, BY_SET, UNGROUPED, grouping_options
from learnerapp.export.reports.document import Block, Grid, Procedure
from learnerapp.export.reports.tables import check_length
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
    table = found.table
    check_length(len(table))
    # A heading may wrap before its count, but not inside it.
    headings = [name.replace("(n = ", "(n\u00a0=\u00a0") for name in table.names]
    rows = ([column.text(row) for column in table.columns] for row in range(len(table)))
    yield Grid([headings, *rows], caption=table.name, note=found.note)
    yield Procedure(found.method, "data")
