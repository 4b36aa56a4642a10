"""The tables that a study was made from."""

from collections.abc import Iterable, Iterator

from learnerapp.data.steps.base import Step
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Table
from learnerapp.study.study import Study


def input_tables(study: Study) -> list[Table]:
    tests = [study.test_input.table, *study.test_input.lookups.values()] if study.test_input else []
    return [study.source, *_joined(study.steps), *tests]


def _joined(steps: Iterable[Step]) -> Iterator[Table]:
    for step in steps:
        if isinstance(step, TwoTableStep):
            yield step.other
            yield from _joined(step.steps)
