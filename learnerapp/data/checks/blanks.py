"""Blank cells that are no gaps: they repeat the label above, or stand for 0, or for a class."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from learnerapp.common.messages import listing, message
from learnerapp.data.arrays import zero_filled
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.table import Column, Kind

BLANK_CLASS = "(blank)"

_SAMPLE = 300
_MOST_EDGE_COLUMNS = 8
_MANY_BLANKS = 0.1
_PART_NAME = re.compile(r"\b(?:[A-Z][a-z]?\d?){1,2}O\d?\b|%|含量|氧化|成分|占比")


def labels_written_once(case: Case) -> Iterator[Proposal]:
    """As where cells were merged: a label, and then blanks down to the next label."""
    offered, is_leading = {column.name for column in case.columns(Blanks, FillDown)}, True
    for place, column in enumerate(case.table.columns):
        if not (column.levels or is_leading):
            continue
        starts = np.flatnonzero(~column.blank)
        if len(starts) == len(case.table):
            # A column of identifiers may stand before the labels.
            is_leading &= place == 0
            continue
        sizes, labels = np.diff(starts, append=len(case.table)), column.values[starts]
        in_blocks = len(starts) >= 2 and starts[0] == 0 and np.mean(sizes > 1) >= 0.7 and (np.diff(labels) != 0).all()
        was_leading, is_leading = is_leading, is_leading and bool(in_blocks)
        if not in_blocks or column.name not in offered or "" in case.quoted(column):
            continue
        is_even, differ = len(set(sizes[:-1].tolist())) == 1 and sizes[-1] <= sizes[0], len(set(labels)) == len(labels)
        names, remedy = (column.name,), Remedy((FillDown((column.name,)),))
        # A number in every few rows can also be a measurement that is taken less often.
        is_sure = (was_leading and differ) or (is_even and (was_leading or len(starts) > 2 or sizes[-1] == sizes[0]))
        if is_sure and (column.levels or place == 0):
            evidence = message(
                "filled-down",
                "In {columns}, each label is written once above a run of blanks, so it was filled down.",
                columns=column.name,
            )
            yield Proposal(repair("fill-down", evidence, names), {"on": remedy})
        elif is_sure or (differ and sizes.max() <= 3 * sizes.min()):
            question = message(
                "maybe-filled-down",
                "In {columns}, each value stands above a run of blanks. Does it hold for those rows too?",
                columns=column.name,
            )
            options = {
                "fill": message("fill-down", "Yes, fill it down"),
                "gaps": message("stay-gaps", "No, they are gaps"),
            }
            yield Proposal(Doubt("maybe-fill-down", question, options, names), {"fill": remedy}, "fill")


def compositions(case: Case) -> Iterator[Proposal]:
    """Parts of a whole, where a part that is absent was left blank."""
    offered = {column.name for column in case.columns(Blanks, FillDown)}
    rows = slice(None, None, 1 + len(case.table) // _SAMPLE)
    for is_share, own in groupby(case.table.columns, lambda column: _is_share(column, rows)):
        run = list(own)
        if not is_share or len(run) < 3:
            continue
        x = np.array([column.values[rows] for column in run]).T
        if not np.isnan(x).any():
            continue
        ends_table = run[-1] is case.table.columns[-1]
        whole = _summing(x, run, ends_table)
        parts = run[whole] if whole else [column for column in run if _PART_NAME.search(column.name)]
        if not whole and len(parts) < 3:
            parts = run[: len(run) - ends_table] if _could_be_parts(x[:, : len(run) - ends_table]) else []
        if len(parts) < 3:
            continue
        x = np.array([column.values[rows] for column in parts])
        parts = [column for column in parts if column.name in offered]
        gappy = [column.name for column in parts if column.blank.any()]
        if not gappy or np.isnan(x).mean() < (0.02 if whole else _MANY_BLANKS) or (x == 0).mean() > 0.01:
            continue
        remedy = Remedy((Blanks(tuple(column.name for column in parts), "0"),))
        if whole:
            evidence = message(
                "composition",
                "Blanks in {columns} were read as 0, because the parts of each row then add up to the whole.",
                columns=listing(gappy),
            )
            yield Proposal(repair("composition", evidence, tuple(gappy)), {"on": remedy})
        else:
            question = message(
                "maybe-composition",
                "There are many blanks and no zeros in {columns}. Does a blank mean 0, or that nothing was measured?",
                columns=listing(gappy),
            )
            options = {"zero": message("blank-zero", "It means 0"), "gap": message("blank-gap", "It was not measured")}
            yield Proposal(Doubt("blank-parts", question, options, tuple(gappy)), {"zero": remedy})


def blank_responses(case: Case) -> Iterator[Proposal]:
    assert case.setup is not None
    for column in case.columns(Blanks, FillDown):
        if column.name not in case.setup.targets or not (blank := column.blank).any():
            continue
        distinct = np.unique(column.values[~np.isnan(column.values)])
        is_flag = len(distinct) == 1 and (column.levels or distinct[0] == 1)
        if is_flag or (column.levels and blank.mean() > 0.5):
            question = message(
                "blank-response",
                "The response “{column}” is blank in {count} of {total} rows. What are those rows?",
                column=column.name,
                count=int(blank.sum()),
                total=len(blank),
            )
            options = {
                "class": message("blank-class", "A class of their own, such as “normal”"),
                "predict": message("blank-unknown", "Rows to predict, whose class is unknown"),
            }
            remedy = Remedy((Blanks((column.name,), BLANK_CLASS if column.levels else "0"),))
            yield Proposal(Doubt(f"blank-response:{column.name}", question, options, (column.name,)), {"class": remedy})


def _is_share(column: Column, rows: slice) -> bool:
    values = column.values[rows]
    return column.kind is Kind.NUMBER and not (np.fmin.reduce(values) < 0 or np.fmax.reduce(values) > 101)


def _summing(x: np.ndarray, run: Sequence[Column], ends_table: bool) -> slice | None:
    """The adjacent columns whose rows add up to about 100 or 1, also the rows with blanks."""
    sums = np.cumsum(np.column_stack([np.zeros(len(x)), zero_filled(x)]), axis=1)
    blanks = np.cumsum(np.column_stack([np.zeros(len(x)), np.isnan(x)]), axis=1)
    spreads, variances = {}, zero_filled(x).var(axis=0)
    for start in range(min(_MOST_EDGE_COLUMNS, len(run) - 2)):
        for stop in range(max(start + 3, len(run) - _MOST_EDGE_COLUMNS), len(run) + 1):
            totals = sums[:, stop] - sums[:, start]
            gappy, totals = (blanks[:, stop] > blanks[:, start])[totals > 0], totals[totals > 0]
            if gappy.sum() >= 3:
                percent = totals * (100 if totals.mean() < 2 else 1)
                fits = (percent >= 85) & (percent <= 105)
                is_whole = min(fits.mean(), fits[gappy].mean()) >= 0.9 and 95 <= np.median(percent) <= 102
                # Parts make up for one another, so their sum varies less than that of unrelated columns would.
                if is_whole and totals.var() < 0.5 * variances[start:stop].sum():
                    spreads[start, stop] = float(percent.std())
    if not spreads:
        return None
    # A trace hardly changes the sums. Nor would a small response, which must keep its blanks.
    shorter = {span: spread for span, spread in spreads.items() if span[1] < len(run)}
    is_apart = ends_table and shorter and not _PART_NAME.search(run[-1].name)
    if is_apart and min(spreads.values()) >= 0.8 * min(shorter.values()):
        spreads = shorter
    near = [span for span, spread in spreads.items() if spread <= 1.05 * min(spreads.values()) + 1e-9]
    return slice(*max(near, key=lambda span: span[1] - span[0]))


def _could_be_parts(x: np.ndarray) -> bool:
    """Fractional numbers that never add up to over 100, with blanks that are scattered and not whole rows."""
    gaps = np.isnan(x)
    gappy = gaps.mean(axis=0) >= _MANY_BLANKS
    if gappy.sum() < max(3, x.shape[1] / 2) or np.nansum(x, axis=1).max() > 105 or np.mean(x[~gaps] % 1 > 0) < 0.5:
        return False
    return len(np.unique(gaps[:, gappy], axis=0)) > gappy.sum() + 1
