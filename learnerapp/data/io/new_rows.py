"""Reading a file for a model: the right sheet, with the training types, and the sheets that its joins look in."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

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
from learnerapp.data.table import Kind, Table


class _Merit(NamedTuple):
    """Of a sheet, with what counts most first."""

    fits: bool
    """It has most of the predictors, or most of the training sheet's columns."""
    right_response: bool
    """It has a response just where one is wanted."""
    familiar: bool
    """Training knew most of its columns, unlike those of a sheet of invoices that shares only the key."""
    untrained: bool
    predictors: int


def read_new_rows(
    source: Path | str,
    options: ReadOptions,
    needs: Needs,
    progress: Progress = no_progress,
    lookups: Mapping[str, Table] | None = None,
) -> Reading:
    """Of a file or pasted text. The reading's `lookups` are the workbook's sheets that stand in for joined ones.

    Those that are handed in, from an earlier reading of the file, are not read again.
    """
    joins = {join.other_name: (join, inner) for join, inner in needs.replay.every_join if not join.file}
    unguided, found = replace(options, kinds={}) == ReadOptions(), dict(lookups or {})
    # The first sheet may turn out to be one of those, and is then read only once.
    theirs = {name: kind for pair in joins.values() for name, kind in _kinds(*pair).items()}
    options = replace(options, kinds=theirs | label_columns(needs.variables) | dict(options.kinds))
    reading = read_source(source, options, progress)
    if len(reading.sheets) < 2 or not isinstance(source, Path):
        return reading
    names = [sheet for sheet in reading.sheets if sheet in joins]
    if unguided and reading.table.sheet in names:
        found[reading.table.sheet] = reading.table
    if options.sheet is None:
        reading = _best_sheet(source, options, needs, reading, [n for n in names if n != needs.replay.sheet])
    return replace(reading, lookups={name: found.get(name) or read_lookup(source, *joins[name]) for name in names})


def read_lookup(path: Path, join: Join, inner: Replay) -> Table:
    """A file that takes the place of a joined table: the sheet of the same name, or else the one with its columns."""
    options = ReadOptions(kinds=_kinds(join, inner))
    if join.sheet:
        with suppress(InputError):
            return read_table(path, replace(options, sheet=join.sheet)).table
    first, needs = read_table(path, options), Needs(inner, tuple(map(variable_of, join.other.columns)), ())
    if needs.lacking(NewRows(first.table)):
        return _best_sheet(path, options, needs, first, []).table
    return first.table


def _kinds(join: Join, inner: Replay) -> dict[str, Kind]:
    return label_columns(inner.inputs or map(variable_of, join.other.columns))


def _best_sheet(path: Path, options: ReadOptions, needs: Needs, first: Reading, looked_in: list[str]) -> Reading:
    best, highest = first, None
    # Where the training sheet held the response, a sheet without one is known to be another.
    telling = not needs.for_testing and all(
        v.name in needs.replay.before or not needs.replay.before for v in needs.responses
    )
    for sheet in (sheet for sheet in first.sheets if sheet not in looked_in):
        # A sheet of notes holds no table.
        with suppress(InputError):
            reading = first if sheet == first.options.sheet else read_table(path, replace(options, sheet=sheet))
            merit = _merit(reading.table, needs, telling)
            if (merit.fits or merit.predictors or reading is first) and (highest is None or merit > highest):
                best, highest = reading, merit
            if merit == (True, True, True, True, len(needs.predictors)):
                break
    return first if best is first else best.after([sheet_notice(best.table.sheet, first.sheets)])


def _merit(table: Table, needs: Needs, telling: bool) -> _Merit:
    responses, predictors = ({v.name for v in part} for part in (needs.responses, needs.predictors))
    raw = set(needs.replay.before) - responses
    matched = match_columns({*responses, *predictors, *raw, *needs.replay.after}, table)
    found = {name: source for name, source in matched.items() if source}
    fits = any(2 * len(names & found.keys()) >= max(len(names), 1) for names in (predictors, raw))
    filled = [name in found and not np.isnan(table.column(found[name]).values).all() for name in responses]
    right = any(filled) if needs.for_testing else not (filled and all(filled))
    return _Merit(
        fits,
        fits and right,
        2 * len(found) >= len(table.columns),
        table.sheet != needs.replay.sheet or (telling and right),
        len(predictors) - len(needs.lacking(NewRows(table))),
    )
