"""The tables that a study was made from."""

from collections.abc import Iterable, Iterator

from learnerapp.data.steps.base import Step
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Table
from learnerapp.study.study import Study


def input_tables(study: Study) -> list[Table]:
    return [study.source, *_joined(study.steps), *tables_of_test_files(study)]


def tables_of_test_files(study: Study) -> list[Table]:
    given = [file.given for file in study.test_files if file.given]
    return [table for rows in given for table in (rows.table, *rows.lookups.values())]


def _joined(steps: Iterable[Step]) -> Iterator[Table]:
    for step in steps:
        if isinstance(step, TwoTableStep):
            yield step.other
            yield from _joined(step.steps)
