"""Rows that are not independent. Were they split, a model would be scored on rows that it has all but seen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import distinct_count, has_fractions, order_of, ranked
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.checks.copies import connected, exact_copies, near_copies, spread
from learnerapp.data.checks.identifiers import MOST_KINDS, names_individuals
from learnerapp.data.checks.naming import COUNTER, INDIVIDUAL, KEY, KIND, QUANTITY, TIME, says
from learnerapp.data.doubts import repair
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, RowGroups
from learnerapp.data.table import Column, Kind, Table

RELATED_ROWS = "related-rows"
_FEWEST_GROUPS = 5
_FEWEST_UNNAMED_GROUPS = 8
_MOST_MEASUREMENTS, _MOST_CELLS = 64, 16_000_000
_MOST_REPLICATES = 12
_FEWEST_COPIES, _SMALLEST_SHARE = 3, 0.02
_REPLICATE_MARK = re.compile(
    r"(?:[-_ .#]+(?:rep|r|平行|重复)? ?\d{1,2}|(?<=\d)[-_ ]?[a-f]|(?:rep|平行|重复) ?\d| ?\(\d\))$", re.I
)
_DIGIT = re.compile(r"\d")


def related_rows(case: Case) -> Iterator[Proposal]:
    """Where the user has named the groups or the time order, those stand."""
    setup = case.setup
    assert setup is not None
    if not setup.targets or not setup.predictors or setup.scheme.method in (Method.GROUPED, Method.TIME):
        return
    rows = _Rows(case.table, setup)
    if len(rows.known) >= 2 * _FEWEST_GROUPS and (found := _by_column(rows) or _by_stem(rows) or _by_values(rows)):
        name, codes, evidence = found
        everywhere = np.arange(len(case.table)) + len(codes)
        everywhere[rows.known] = codes
        left_out = () if name in case.chosen or setup.predictors == (name,) else (name,)
        if name and left_out:
            evidence = message("groups-unused", "{evidence} The column is no predictor.", evidence=evidence)
        remedy = Remedy(left_out=left_out, groups=RowGroups(name, everywhere))
        yield Proposal(repair(RELATED_ROWS, evidence), {"on": remedy})


@dataclass(frozen=True, eq=False)
class _Rows:
    """Those that have a response."""

    table: Table
    setup: Setup

    @cached_property
    def known(self) -> IntArray:
        return np.flatnonzero(np.any([~np.isnan(self.table.column(n).values) for n in self.setup.targets], axis=0))

    def values(self, name: str) -> FloatArray:
        values = self.table.column(name).values
        return values if len(self.known) == len(values) else values[self.known]

    @cached_property
    def measured(self) -> tuple[list[str], FloatArray]:
        """Some of the predictors that have many values: their names, and a row of standardized values for each."""
        columns = (self.table.column(name) for name in self.setup.predictors)
        # Keys and times differ between replicates.
        names = [c.name for c in columns if c.kind is Kind.NUMBER and not says(c.name, KEY, INDIVIDUAL, TIME)]
        tried = spread(names, max(4, min(_MOST_MEASUREMENTS, _MOST_CELLS // len(self.known))))
        found, standardized = list[str](), np.empty((len(tried), len(self.known)))
        for name in tried:
            values = self.values(name)
            gaps = np.flatnonzero(np.isnan(values))
            present = np.delete(values, gaps) if len(gaps) else values
            distinct = distinct_count(present[:: len(present) // 5_000 + 1])
            if 2 * len(present) > len(values) and distinct > min(MOST_KINDS, len(values) // 4):
                # Scaled first, so that the squares of huge values do not overflow.
                own = np.divide(values, max(present.max(), -present.min()), out=standardized[len(found)])
                own[gaps] = 0
                own -= own.sum() / len(present)
                own[gaps] = 0
                own /= np.sqrt(np.einsum("i,i", own, own) / len(present))
                found.append(name)
        return found, standardized[: len(found)]

    def can_be_dealt(self, codes: IntArray, fewest: int) -> bool:
        """Not if a group is a whole class, since no model could learn a class that is held out."""
        sizes = np.bincount(codes)
        if np.count_nonzero(sizes) < fewest or sizes.max() > len(codes) / 2:
            return False
        for name, task in self.setup.targets.items():
            values = self.values(name)
            known = ~np.isnan(values)
            if np.count_nonzero(np.bincount(codes[known])) < _FEWEST_GROUPS:
                return False
            if task is Task.CLASSIFICATION:
                classes = ranked(values[known])[1]
                lone = _constant_within(classes, codes[known]) & (np.bincount(classes) > 1)
                if lone[classes].mean() > 0.25:
                    return False
        return True

    def would_leak(self, codes: IntArray) -> bool:
        """Whether enough rows, of some class if there are classes, have a response like that of their group."""
        for name, task in self.setup.targets.items():
            known = np.flatnonzero(~np.isnan(self.values(name)))
            order = known[order_of(codes[known])]
            ranks = ranked(self.values(name)[order])[1]
            paired = np.diff(codes[order]) == 0
            first, second = ranks[:-1][paired], ranks[1:][paired]
            if task is Task.CLASSIFICATION:
                sizes = np.bincount(ranks)
                repeats = np.bincount(second[first == second], minlength=len(sizes))
                is_many = bool((repeats >= np.maximum(_FEWEST_COPIES, _SMALLEST_SHARE * sizes)).any())
                apart, by_chance = (first != second).sum(), len(first) * (1 - ((sizes / len(ranks)) ** 2).sum())
            else:
                is_many = len(first) >= max(_FEWEST_COPIES, _SMALLEST_SHARE * len(ranks))
                apart, by_chance = ((first - second) ** 2.0).sum(), len(first) * 2 * ranks.var()
            if is_many and apart <= 0.6 * by_chance:
                return True
        return False


def _by_column(rows: _Rows) -> tuple[str, IntArray, Message] | None:
    """Of several such columns, the one with the best evidence, and then with the largest groups."""
    found = []
    for column in rows.table.columns:
        if column.name not in rows.setup.targets and (codes := _codes(column, rows)) is not None:
            strength = _strength(column, codes, rows)
            if strength and rows.can_be_dealt(codes, _FEWEST_GROUPS):
                found.append((strength, -int(codes.max()), column.name, codes))
    if not found:
        return None
    name, codes = max(found, key=lambda each: each[:2])[2:]
    evidence = message(
        "grouped-by-column",
        "Rows with the same “{column}” are repeated measurements, not independent ones. Each of its {count} groups "
        "stays in one fold.",
        column=name,
        count=int(codes.max()) + 1,
    )
    copies = exact_copies([rows.values(each) for each in (*rows.setup.predictors, *rows.setup.targets) if each != name])
    merged = codes if copies is None else _merged(codes, copies)
    return name, merged if rows.can_be_dealt(merged, int(codes.max()) // 2) else codes, evidence


def _by_stem(rows: _Rows) -> tuple[str, IntArray, Message] | None:
    """Replicates are often named after their sample: S7-1 and S7-2. The rows must bear that out."""
    for column in rows.table.columns:
        tried = spread(column.levels, 20)
        if column.name in rows.setup.targets or 2 * len(column.levels) < len(rows.known):
            continue
        if 2 * sum(bool(_REPLICATE_MARK.search(label)) for label in tried) < len(tried):
            continue
        stems, places = np.unique([_REPLICATE_MARK.sub("", label) for label in column.levels], return_inverse=True)
        stemmed = Column(column.name, Kind.CATEGORY, np.append(places, np.nan)[column.codes], tuple(stems.tolist()))
        codes = _codes(stemmed, replace(rows, table=rows.table.with_columns([stemmed])))
        if codes is None or np.bincount(codes).mean() > _MOST_REPLICATES or _strength(stemmed, codes, rows) < 2:
            continue
        if rows.can_be_dealt(codes, _FEWEST_GROUPS):
            pair = rows.known[codes == np.bincount(codes).argmax()][:2]
            evidence = message(
                "grouped-by-stem",
                "Rows whose “{column}” differs only in its ending, such as {examples}, are repeated measurements. "
                "Each of the {count} groups stays in one fold.",
                column=column.name,
                examples=listing(map(column.text, pair.tolist())),
                count=int(codes.max()) + 1,
            )
            return "", codes, evidence
    return None


def _codes(column: Column, rows: _Rows) -> IntArray | None:
    """If the column could name groups. A row with a gap is a group by itself."""
    if column.kind is Kind.DATE or has_fractions(column.values[:100]):
        return None
    values = rows.values(column.name)
    gaps = np.isnan(values)
    if np.count_nonzero(gaps) > 0.2 * len(gaps) or has_fractions(values):
        return None
    if column.kind is Kind.NUMBER and not names_individuals(column.name):
        is_measurement = says(column.name, QUANTITY, TIME, KIND) or np.nanmin(values) not in (0, 1)
        if is_measurement or np.nanmax(values) >= len(values) or not np.bincount(values[~gaps].astype(int))[1:].all():
            return None
    distinct, codes = ranked(values)
    count = len(distinct) - gaps.any()
    codes[gaps] = count + np.arange(gaps.sum())
    return codes if count >= _FEWEST_GROUPS and codes.max() + 1 < 0.95 * len(codes) else None


def _strength(column: Column, codes: IntArray, rows: _Rows) -> int:
    """1 if the name says that the column stands for individuals, 2 if the rows show it, 3 if both do; or 0."""
    sizes = np.bincount(codes)
    is_named = names_individuals(column.name) or says(column.name, COUNTER)
    if not is_named and (len(sizes) < _FEWEST_UNNAMED_GROUPS or says(column.name, KIND, TIME)):
        return 0
    is_coded = is_named or (bool(column.levels) and all(_DIGIT.search(label) for label in column.levels[:100]))
    is_even = sizes.std() <= 0.35 * sizes.mean()
    measured = [values for name, values in zip(*rows.measured, strict=True) if name != column.name]
    # A few columns rule out most of the thousands that a wide table can offer.
    promising = any(_likeness(codes, values) >= 0.7 for values in spread(measured, 6))
    likeness = [_likeness(codes, values) for values in measured] if promising else []
    if not is_coded:
        # What is the same throughout a town describes the town, and says nothing of how its rows were measured.
        likeness = [each for each in likeness if each < 1 - 1e-9]
    few_each = sizes.mean() <= _MOST_REPLICATES
    alike = len(likeness) >= (1 if is_coded else 2) and (
        np.mean(likeness) >= 0.7 if is_coded else few_each and np.mean(likeness) >= 0.9
    )
    shared = (is_coded or (is_even and few_each)) and any(
        _shares_response(codes, rows.values(name), is_named or bool(column.levels)) for name in rows.setup.targets
    )
    if alike or shared:
        return 3 if names_individuals(column.name) else 2
    return int(names_individuals(column.name) and len(sizes) > MOST_KINDS)


def _likeness(codes: IntArray, values: FloatArray) -> float:
    """Of standardized values: 1 less the variance within groups."""
    sizes = np.bincount(codes)
    return 1 - float(((values - (np.bincount(codes, values) / sizes)[codes]) ** 2).sum()) / (len(codes) - len(sizes))


def _shares_response(codes: IntArray, response: FloatArray, are_labels: bool) -> bool:
    known = ~np.isnan(response)
    if not known.any():
        return False
    codes, response = ranked(codes[known])[1], response[known]
    sizes = np.bincount(codes)
    agreeing = _constant_within(codes, response)[sizes > 1]
    if (~agreeing).sum() > 0.05 * len(agreeing):
        return False
    ranks = ranked(response)[1]
    by_chance = (((np.bincount(ranks) / len(ranks)) ** 2).sum() ** (sizes - 1.0))[sizes > 1]
    if (1 - by_chance).sum() < 4 or (~agreeing).sum() > 0.05 * (1 - by_chance).sum():
        return False
    # A response that changes smoothly from one number to the next depends on it, as on a measurement.
    each = np.bincount(codes, ranks) / sizes
    is_smooth = np.mean(np.diff(each) ** 2) < each.var()
    return are_labels or not is_smooth


def _constant_within(groups: IntArray, values: IntArray | FloatArray) -> BoolArray:
    one = np.empty(groups.max() + 1, values.dtype)
    one[groups] = values
    return np.bincount(groups, values != one[groups]) == 0


def _by_values(rows: _Rows) -> tuple[str, IntArray, Message] | None:
    predictors = [rows.values(name) for name in rows.setup.predictors]

    def worth_grouping(codes: IntArray | None) -> IntArray | None:
        is_worth = codes is not None and rows.would_leak(codes) and rows.can_be_dealt(codes, _FEWEST_UNNAMED_GROUPS)
        return codes if is_worth else None

    exact = worth_grouping(exact_copies(predictors))
    if exact is None:
        exact = worth_grouping(exact_copies(predictors + [rows.values(name) for name in rows.setup.targets]))
    names, standardized = rows.measured
    near = near_copies(standardized.T) if len(names) > 1 else None
    if near is not None:
        near = worth_grouping(_merged(near, near if exact is None else exact))
        if near is not None and (exact is None or near.max() < 0.95 * exact.max()):
            text = message(
                "grouped-near-copies",
                "The {rows} rows fall into {count} groups of nearly equal measurements, as replicates do. Each group "
                "stays in one fold, so that no model is scored on a near-copy of a row that it learned from.",
                rows=len(near),
                count=int(near.max()) + 1,
            )
            return "", near, text
    if exact is None:
        return None
    text = message(
        "grouped-copies",
        "More rows repeat an earlier row’s predictors than chance explains ({count} of {total}). Copies stay in one "
        "fold, so that no model is scored on a row that it learned from.",
        count=len(exact) - int(exact.max()) - 1,
        total=len(exact),
    )
    return "", exact, text


def _merged(first: IntArray, second: IntArray) -> IntArray:
    """Rows are in one group if they are so by either."""
    count = len(first)
    return ranked(connected(2 * count, first, second + count)[first])[1]
