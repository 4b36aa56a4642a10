"""What each table step does to new rows, as a graph."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import singledispatch

import numpy as np

from learnerapp.data.formulas.values import Values
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Rename, Retype
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.steps.not_detected import NotDetected
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.recode import Recode
from learnerapp.data.table import Kind
from learnerapp.data.types.editing import value_as
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import filled
from learnerapp.export.portable.cells import Cells, Labels, Quantities
from learnerapp.export.portable.formulas import FormulaGraph, literals
from learnerapp.export.portable.refusal import refusal


@dataclass(frozen=True, eq=False)
class Sheet:
    """The columns before a step."""

    columns: dict[str, Cells]
    known: frozenset[str]
    """Every text that a step or a predictor tells from others."""
    left_to_caller: list[str] = field(default_factory=list)
    """The steps that read texts among numbers, which an input of numbers cannot hold."""


def texts_in(step: Step) -> Iterable[str]:
    if isinstance(step, Recode):
        return (text for pair in step.map.items() for text in pair if text)
    return literals(step) if isinstance(step, Formula) else [step.means] if isinstance(step, Blanks) else []


@singledispatch
def made(step: Step, name: str, sheet: Sheet) -> Cells:
    """One of the columns in the step's sources()."""
    raise refusal(step.title)


@made.register
def _rename(step: Rename, name: str, sheet: Sheet) -> Cells:
    return sheet.columns[step.sources()[name][0]]


@made.register
def _formula(step: Formula, name: str, sheet: Sheet) -> Cells:
    cells = FormulaGraph(step, sheet.columns.__getitem__, sheet.known).result()
    if isinstance(cells, Quantities):
        return cells
    return replace(cells, column=Values(cells.column).as_column(name, len(cells.column.values)))


@made.register
def _retype(step: Retype, name: str, sheet: Sheet) -> Cells:
    cells = sheet.columns[name]
    if step.type is Kind.CATEGORY:
        return cells.as_labels(sheet.known)
    if (cells.kind, step.type) == (Kind.NUMBER, Kind.DATE):
        raise refusal(step.title)
    return Quantities(cells.read_as(step.type), step.type)


@made.register
def _numbers(step: Numbers | NotDetected, name: str, sheet: Sheet) -> Cells:
    cells = sheet.columns[name]
    if isinstance(cells, Labels) and not (cells.numeric_input or cells.others):
        return Quantities(g.look_up(step.change(replace(cells.column, name=name), []).values, cells.index))
    filling = f": {step.values[name]:.15g}" if isinstance(step, NotDetected) else ""
    sheet.left_to_caller.append((step.narrowed([name]) if filling else step).describe() + filling)
    return Quantities(cells.read_as())


@made.register
def _fill_down(step: FillDown, name: str, sheet: Sheet) -> Cells:
    cells = sheet.columns[name]
    if isinstance(cells, Quantities):
        return replace(cells, values=g.fill_down(cells.values))
    index = filled(g.fill_down(g.where(cells.blank, np.nan, cells.index)), cells.index)
    return replace(cells, index=index, others=cells.others and g.fill_down(cells.others))


@made.register
def _blanks(step: Blanks, name: str, sheet: Sheet) -> Cells:
    return _replaced(step, {"": step.means}, sheet.columns[name], sheet)


@made.register
def _recode(step: Recode, name: str, sheet: Sheet) -> Cells:
    return _replaced(step, step.map, sheet.columns[name], sheet)


def _replaced(step: Blanks | Recode, changes: Mapping[str, str | None], cells: Cells, sheet: Sheet) -> Cells:
    if isinstance(cells, Quantities):
        kind, values = cells.kind, cells.values
        possible = {old: new for old, new in changes.items() if not (old and np.isnan(value_as(kind, old)))}
        if any(new is not None for old, new in changes.items() if old not in possible):
            sheet.left_to_caller.append(step.describe())
        if all(new is None or not np.isnan(value_as(kind, new)) for new in possible.values()):
            for old, new in possible.items():
                found = g.equal(cells.values, value_as(kind, old)) if old else cells.blank
                values = g.where(found, value_as(kind, new or ""), values)
            return Quantities(values, kind)
    labels = cells.as_labels(sheet.known)
    column = step.change(labels.column, [])
    if column.kind is Kind.CATEGORY:
        return replace(labels, column=column)
    return Quantities(g.look_up(column.values, labels.index))
