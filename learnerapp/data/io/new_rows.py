"""Reading a file for a model: the right sheet, with the training types, and the sheets that its joins look in."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.dataset import variable_of
from learnerapp.data.io.blocks import sheet_notice
from learnerapp.data.io.options import Reading, ReadOptions
from learnerapp.data.io.read import read_source, read_table
from learnerapp.data.matching import label_columns, match_columns
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.replay import Needs, NewRows, Replay
from learnerapp.data.table import Table


def read_new_rows(source: Path | str, options: ReadOptions, needs: Needs, progress: Progress = no_progress) -> Reading:
    """Of a file or pasted text. The reading's `lookups` are the workbook's sheets that stand in for joined ones."""
    options = replace(options, kinds=label_columns(needs.variables) | dict(options.kinds))
    reading = read_source(source, options, progress)
    if len(reading.sheets) < 2:
        return reading
    assert isinstance(source, Path)
    joins = {join.sheet: (join, inner) for join, inner in needs.replay.every_join if not join.file}
    looked_in = [sheet for sheet in reading.sheets if sheet in joins and sheet != needs.replay.sheet]
    if options.sheet is None:
        reading = _best_sheet(source, options, needs, reading, looked_in)
    lookups = {sheet: read_lookup(source, *joins[sheet]) for sheet in reading.sheets if sheet in joins}
    return replace(reading, lookups=lookups)


def read_lookup(path: Path, join: Join, inner: Replay) -> Table:
    """A file that takes the place of a joined table: the sheet of the same name, if it has one."""
    options = ReadOptions(kinds=label_columns(inner.inputs or map(variable_of, join.other.columns)))
    if join.sheet:
        with suppress(InputError):
            return read_table(path, replace(options, sheet=join.sheet)).table
    return read_table(path, options).table


def _best_sheet(path: Path, options: ReadOptions, needs: Needs, first: Reading, looked_in: Sequence[str]) -> Reading:
    best, highest = first, (False, False, False, -len(needs.predictors))
    for sheet in (sheet for sheet in first.sheets if sheet not in looked_in):
        # A sheet of notes holds no table.
        with suppress(InputError):
            reading = first if sheet == first.options.sheet else read_table(path, replace(options, sheet=sheet))
            if (merit := _merit(reading.table, needs)) > highest:
                best, highest = reading, merit
    if best is first:
        return first
    return best.after([sheet_notice(best.table.sheet, first.sheets)])


def _merit(table: Table, needs: Needs) -> tuple[bool, bool, bool, int]:
    """Most of the predictors; then a response just where one is wanted; then not being the training sheet."""
    lacking = len(needs.lacking(NewRows(table)))
    found = match_columns([variable.name for variable in needs.responses], table).values()
    filled = [not np.isnan(table.column(name).values).any() for name in found if name]
    return (
        2 * lacking <= len(needs.predictors) and lacking < len(needs.predictors),
        any(filled) == needs.for_testing,
        table.sheet != needs.replay.sheet,
        -lacking,
    )
