"""Reading a file for a model: the right sheet, with the training types, and the sheets that its joins look in."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.checks.examination import doubt_notices
from learnerapp.data.dataset import variable_of
from learnerapp.data.doubts import Answers
from learnerapp.data.io.blocks import sheet_notice
from learnerapp.data.io.options import LAYOUT_OPTIONS, Reading, ReadOptions
from learnerapp.data.io.read import read_source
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
    known = needs.replay.conventions
    layout: dict[str, Any] = {name: value for name, value in known.layout.items() if name != "sheet"}
    # In the training file itself, that sheet holds the training rows.
    if needs.for_testing and "sheet" in known.layout and isinstance(source, Path) and source.name != known.file:
        layout["sheet"] = known.layout["sheet"]
    attempts = [options]
    if layout and all(getattr(options, name) == getattr(ReadOptions(), name) for name in LAYOUT_OPTIONS):
        attempts.insert(0 if needs.for_testing else 1, replace(options, **layout))
    results: list[Reading | InputError] = []
    for attempt in attempts:
        try:
            results.append(reading := _read_sheets(source, attempt, needs, progress, lookups))
        except InputError as error:
            results.append(error)
        else:
            if len(attempts) == 1 or not needs.lacking(NewRows(reading.table)):
                break
    else:
        if isinstance(own := results[attempts.index(options)], InputError):
            raise own
        reading = own
    return replace(reading, table=with_needed_doubts(reading.table, needs))


def as_for_training(options: ReadOptions, needs: Needs) -> ReadOptions:
    known = needs.replay.conventions
    # Older model files keep the order of dates with each column only.
    orders = {variable.month_first for variable in needs.variables} - {None}
    if known.month_first is None and len(orders) == 1:
        known = replace(known, month_first=orders.pop())
    return replace(options, conventions=known)


def with_needed_doubts(table: Table, needs: Needs) -> Table:
    """Without those about other columns, unless one of them may yet have to stand in for a predictor."""
    if not table.doubts:
        return table
    if not needs.lacking(NewRows(table)):
        needed = set(match_columns([variable.name for variable in needs.variables], table).values())
        table = replace(table, doubts=tuple(d for d in table.doubts if not d.columns or needed.intersection(d.columns)))
    return table.noting(*doubt_notices(table.doubts))


def _read_sheets(
    source: Path | str, options: ReadOptions, needs: Needs, progress: Progress, lookups: Mapping[str, Table] | None
) -> Reading:
    joins = {join.other_name: (join, inner) for join, inner in needs.replay.every_join if not join.file}
    unguided, found = replace(options, kinds={}) == ReadOptions(), dict(lookups or {})
    # The first sheet may turn out to be one of those, and is then read only once.
    theirs = {name: kind for pair in joins.values() for name, kind in _kinds(*pair).items()}
    kinds = theirs | label_columns(needs.variables) | dict(options.kinds)
    options = replace(as_for_training(options, needs), kinds=kinds, verbatim=not needs.for_testing)
    reading = read_source(source, options, progress)
    if len(reading.sheets) < 2:
        return reading
    names = [sheet for sheet in reading.sheets if sheet in joins]
    if unguided and reading.table.sheet in names and not reading.table.doubts:
        found[reading.table.sheet] = reading.table
    if options.sheet is None:
        reading = _best_sheet(source, options, needs, reading, [n for n in names if n != needs.replay.sheet])
    return replace(reading, lookups={n: found.get(n) or read_lookup(source, *joins[n], options.answers) for n in names})


def read_lookup(source: Path | str, join: Join, inner: Replay, answers: Answers | None = None) -> Table:
    """A file that takes the place of a joined table: the sheet of the same name, or else the one with its columns."""
    needs = lookup_needs(join, inner)
    options = as_for_training(ReadOptions(kinds=_kinds(join, inner), answers=answers or {}), needs)
    if join.sheet:
        with suppress(InputError):
            return with_needed_doubts(read_source(source, replace(options, sheet=join.sheet), no_progress).table, needs)
    reading = read_source(source, options, no_progress)
    if needs.lacking(NewRows(reading.table)):
        reading = _best_sheet(source, options, needs, reading, [])
    return with_needed_doubts(reading.table, needs)


def lookup_needs(join: Join, inner: Replay) -> Needs:
    return Needs(inner, tuple(map(variable_of, join.other.columns)), ())


def _kinds(join: Join, inner: Replay) -> dict[str, Kind]:
    return label_columns(inner.inputs or map(variable_of, join.other.columns))


def _best_sheet(
    source: Path | str, options: ReadOptions, needs: Needs, first: Reading, looked_in: list[str]
) -> Reading:
    best, highest = first, None
    # Where the training sheet held the response, a sheet without one is known to be another.
    # A step may have brought it in, though the model repeats no step and so keeps no list of that sheet's columns.
    replay = needs.replay
    held_response = not replay.trained_with or all(v.name in replay.before for v in needs.responses)
    telling = held_response and not needs.for_testing
    for sheet in (sheet for sheet in first.sheets if sheet not in looked_in):
        # A sheet of notes holds no table.
        with suppress(InputError):
            own = replace(options, sheet=sheet)
            reading = first if sheet == first.options.sheet else read_source(source, own, no_progress)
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
