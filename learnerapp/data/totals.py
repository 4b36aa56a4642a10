"""Finding the rows that sum up other rows, by working out what they would hold if they did."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import code_counts, zero_filled
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.editing import value_as

Statistic = Callable[[FloatArray], Any]


def _count(x: FloatArray) -> FloatArray:
    return np.sum(~np.isnan(x), axis=0, dtype=np.float64)


_SUM, _MEAN, _SD = partial(np.nansum, axis=0), partial(np.nanmean, axis=0), partial(np.nanstd, axis=0, ddof=1)
_SUMS = r"(?:sub-?|grand )?tota(?:ls?|le|al|ux)|summe?|suma|somme|(?:ins)?gesamt|zwischensumme|итого|всего"
_WORDS: dict[str, tuple[str, tuple[Statistic, ...]]] = {
    "sum": (rf"\b(?:{_SUMS})\b|[合总總小共累] *[计計]|总和|求和|汇总|합계|소계", (_SUM, _MEAN)),
    "mean": (r"\b(?:means?|averages?|avg|mittelwert|moyenne|promedio|média)\b|平均|均值", (_MEAN,)),
    "all": (r"^(?:all|overall|全国|全省|全市|全部|全年|总体)$", (_SUM, _MEAN)),
    "median": (r"\bmedian\b|中位数", (partial(np.nanmedian, axis=0),)),
    "sd": (r"\b(?:s\.?d|std?\.? ?dev|std|standard deviation)\b|标准偏?差", (_SD, partial(np.nanstd, axis=0))),
    "variance": (r"^var(?:iance)?$|方差", (lambda x: _SD(x) ** 2,)),
    "se": (r"^(?:s\.?e\.?m?|standard error)\.?$|标准误", (lambda x: _SD(x) / np.sqrt(_count(x)),)),
    "cv": (r"^%? ?(?:cv|rsd)\b|变异系数", (lambda x: _SD(x) / _MEAN(x), lambda x: 100 * _SD(x) / _MEAN(x))),
    "min": (r"^min(?:imum)?\W?$|最小值", (partial(np.fmin.reduce, axis=0),)),
    "max": (r"^max(?:imum)?\W?$|最大值", (partial(np.fmax.reduce, axis=0),)),
    "count": (r"^(?:count|n)\W?$|^(?:计数|样本[数量])$", (_count,)),
}
_WORD = re.compile("|".join(f"(?P<{name}>{pattern})" for name, (pattern, _statistics) in _WORDS.items()))
# Unlike Average or Max, these are no grades or names.
_PLAIN_WORD = re.compile(
    rf"(?:{_SUMS}|mean|median|std\.? ?(?:dev)?|stdev|[合总小] *计|总和|平均值|均值|标准差|最[大小]值)[:：]?",
    re.IGNORECASE,
)
_MOST_COLUMNS, _MOST_LABELS, _TRIED_FIRST, _MOST_UNMARKED = 20, 5_000, 12, 2_000
_MANY_ROWS = 20_000
# Evidence is minus the log of the chance that a row of data would match so well.
_WITH_WORD, _WITH_PLAIN_WORD, _AT_AN_END, _ANYWHERE = 3.0, 0.5, 8.0, 12.0


@dataclass(frozen=True)
class Totals:
    rows: IntArray
    doubtful: IntArray
    """Rows that are called totals, but do not add up."""


def find_totals(table: Table) -> Totals:
    sheet = _Sheet(table)
    found, plain = np.zeros((2, len(table)), bool)
    if not sheet.numbers or len(table) < 3:
        return Totals(np.flatnonzero(found), np.flatnonzero(found))
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        groups, worded = _worded_rows(table, plain), np.zeros(len(table), bool)
        for rows in groups.values():
            worded[rows] = True
        # A word can also be a name or a grade, and then its rows are among those that were added up.
        for passed_over in (worded, found):
            for word, rows in groups.items():
                if not found[rows].all():
                    needed = np.where(plain[rows], _WITH_PLAIN_WORD, _WITH_WORD)
                    found[sheet.summaries(rows, passed_over, _WORDS[word][1], needed, True)] = True
        for rows in _unmarked_rows(table, sheet):
            if len(rows := rows[~found[rows]]):
                needed = np.where((rows == 0) | (rows == len(table) - 1), _AT_AN_END, _ANYWHERE)
                found[sheet.summaries(rows, found, (_SUM, _MEAN), needed, False)] = True
        doubtful = plain & ~found
        if (doubtful & ~_at_the_ends(found | plain)).any():
            # Amid the table, Total can be a kind of measurement. Only large values speak against that.
            are_large = np.nanmedian(sheet.x[doubtful], axis=0) > np.nanquantile(sheet.x[~plain & ~found], 0.9, axis=0)
            doubtful &= are_large.any()
        if found.all() or doubtful.sum() > len(table) / 2:
            return Totals(np.zeros(0, np.int64), np.zeros(0, np.int64))
        for row in np.flatnonzero(doubtful).tolist():
            # With no number, or with numbers above all others, it is no observation whatever it adds up.
            found[row] = not (sheet.x[row] <= np.fmax.reduce(sheet.x[~found & ~doubtful], initial=-np.inf)).any()
    return Totals(np.flatnonzero(found), np.flatnonzero(doubtful & ~found))


class _Sheet:
    def __init__(self, table: Table) -> None:
        numbers = [column.values for column in table.columns if column.kind is Kind.NUMBER]
        most = _MOST_COLUMNS if len(table) < _MANY_ROWS else 5
        self.numbers = numbers[:: 1 + len(numbers) // (most + 1)] or [
            values for column in table.columns if (values := _as_numbers(column)) is not None
        ]

    @cached_property
    def x(self) -> FloatArray:
        return np.array(self.numbers).T

    @cached_property
    def _sample(self) -> FloatArray:
        return self.x[:: 1 + len(self.x) // 500]

    def summaries(
        self, rows: IntArray, passed_over: BoolArray, statistics: Sequence[Statistic], needed: FloatArray, named: bool
    ) -> IntArray:
        """Those of `rows` that sum up the others above them, below them, or in the whole table."""
        others = ~passed_over
        others[rows] = False
        data, cuts = np.flatnonzero(others), np.concatenate([[-1], rows, [len(others)]])
        starts, known = data.searchsorted(cuts), dict[tuple[int, int], FloatArray]()

        def evidence(place: int) -> float:
            best = 0.0
            for span in {(starts[place], starts[place + 1]), (starts[place + 1], starts[place + 2]), (0, len(data))}:
                if span[1] - span[0] >= (2 if named else 3):
                    if span not in known:
                        known[span] = self._expected(data[span[0] : span[1]], others, statistics)
                    best = max(best, self._evidence(rows[place], known[span], span[1] - span[0], statistics, named))
            return best

        tried = [*range(min(len(rows), _TRIED_FIRST) - 1), len(rows) - 1]
        weights = np.zeros(len(rows))
        weights[tried] = [evidence(place) for place in tried]
        if np.mean(weights[tried] > 0) >= 0.5:
            rest = range(len(tried) - 1, len(rows) - 1)
            weights[rest] = [evidence(place) for place in rest]
        # Rows that are marked alike bear one another out. Among many that do not match, one may do so by chance.
        together = np.mean(weights > 0) >= 0.8 and weights.sum() >= needed.max() + 1.5 * (len(rows) - 1)
        return rows[weights > 0 if together else weights >= needed + 2 * np.log(len(rows))]

    def _expected(self, part: IntArray, counted: BoolArray, statistics: Sequence[Statistic]) -> FloatArray:
        """The statistics of a stretch of the rows that are counted."""
        if not {_SUM, _MEAN}.issuperset(statistics):
            return np.array([statistic(self.x[part]) for statistic in statistics])
        # These two are tried on every table, however long.
        stretch = slice(part[0], part[-1] + 1)
        weights, (values, gaps) = counted[stretch].astype(np.float64), self._without_gaps
        sums = np.einsum("ij,j", values[:, stretch], weights)
        counts = [len(part) - np.count_nonzero(own & counted[stretch]) for own in gaps[:, stretch]]
        return np.array([sums if statistic is _SUM else sums / counts for statistic in statistics])

    @cached_property
    def _without_gaps(self) -> tuple[FloatArray, BoolArray]:
        return zero_filled(self.x.T), np.isnan(self.x.T)

    def _evidence(self, row: int, expected: FloatArray, count: int, kinds: Sequence[Statistic], named: bool) -> float:
        """0 unless most of the row's numbers are as expected."""
        own = self.x[row]
        filled = ~np.isnan(own)
        digit = _last_digit(own)
        slack = np.tile(0.51 * digit, (len(kinds), 1))
        if kinds[0] is _SUM:
            # The parts may have been rounded after they were added.
            slack[0] += np.where(self._digits < 1, self._digits, named) * 0.5 * np.sqrt(count)
        matches = np.abs(expected - own) <= slack
        if not named:
            matches &= (np.arange(len(kinds)) == matches.sum(axis=1).argmax())[:, None]
        matched = matches.any(axis=0)
        # A row of sums may hold other things for rates and codes.
        is_sum = kinds[0] is _SUM and matches[0].any()
        share = (0.3 if named else 0.6) if is_sum else 0.6 if named and _MEAN in kinds else 0.8
        if not matched.any() or matched.sum() < share * filled.sum():
            return 0.0
        usual = np.fmax(self._spreads, np.where(matches[0] & is_sum, np.abs(own) / 2, 0))
        odds = usual / np.where(matches, slack, np.inf).min(axis=0)
        # A value that the column often has matches easily, and so does the center of a designed experiment.
        if not named:
            odds[np.isclose(2 * own, np.fmin.reduce(self._sample) + np.fmax.reduce(self._sample))] = 1
        repeats = (self._sample == own).sum(axis=0)
        odds = np.where(repeats > 1, np.fmin(odds, len(self._sample) / repeats if named else 1), odds)
        if not named and matched.sum() < 2 and (count < 8 or not is_sum or filled.sum() > 1):
            return 0.0
        # Copies of a column are no further evidence.
        distinct = np.unique(own[matched], return_index=True)[1]
        return float(np.log(odds[matched][distinct].clip(1, 1e5)).sum())

    @cached_property
    def _spreads(self) -> FloatArray:
        return np.nan_to_num(np.nanmedian(np.abs(self._sample - np.nanmedian(self._sample, axis=0)), axis=0)) * 2

    @cached_property
    def _digits(self) -> FloatArray:
        return np.fmin.reduce(_last_digit(self._sample[:50]))


def _last_digit(values: FloatArray) -> FloatArray:
    """What a unit in each value's last written place is worth, at most 1."""
    digit = np.fmax(np.abs(values) * 1e-9, 1e-12)
    for places in range(8, -1, -1):
        digit = np.where(np.abs(np.round(values, places) - values) <= 1e-13 * np.abs(values), 10.0**-places, digit)
    return np.where(np.isnan(values), np.nan, digit)


def _as_numbers(column: Column) -> FloatArray | None:
    """A column of a few numbers is read as labels if it holds the word Total."""
    if not 2 < len(column.levels) < 50:
        return None
    values = np.array([*(value_as(Kind.NUMBER, level) for level in column.levels), np.nan])
    return values[column.codes] if np.isnan(values).sum() <= 3 and not np.isnan(values).all() else None


def _worded_rows(table: Table, plain: BoolArray) -> dict[str, IntArray]:
    """By the word that they have. Sets `plain` where that is all that a cell holds, and can mean nothing else."""
    groups: dict[str, BoolArray] = defaultdict(lambda: np.zeros(len(table), bool))
    for column in [c for c in table.columns if c.levels or c.has_spellings][:_MOST_COLUMNS]:
        codes, texts = (column.codes, column.levels) if column.levels else column.spelled()
        # Among so many labels, only those at the ends and those that repeat are looked at.
        looked_at: Iterable[int] = range(len(texts))
        if len(texts) > _MOST_LABELS:
            repeated = np.argsort(-code_counts(codes, len(texts)), kind="stable")[:100]
            looked_at = {*repeated.tolist(), *codes[:20].tolist(), *codes[-20:].tolist()} - {-1}
        words = defaultdict(list)
        for code in looked_at:
            if match := _WORD.search(texts[code].lower().replace("_", " ")):
                words[str(match.lastgroup)].append(code)
        for word, own in words.items():
            if np.mean(rows := np.isin(codes, own)) <= 0.5:
                groups[word] |= rows
                plain |= np.isin(codes, [code for code in own if _PLAIN_WORD.fullmatch(texts[code])])
    return {word: np.flatnonzero(groups[word]) for word in _WORDS if word in groups}


def _unmarked_rows(table: Table, sheet: _Sheet) -> Iterator[IntArray]:
    """Sets of rows that might be totals with no word to say so."""
    for column in table.columns[:3]:
        if 0 < (blank := np.isnan(column.values)).sum() <= min(len(table) / 3, _MOST_UNMARKED):
            yield np.flatnonzero(blank)
    for step in (1, -1):
        yield np.sort(np.arange(len(table))[::step][_running_sums(sheet.x[::step])])
    yield np.array([len(table) - 1])
    yield np.array([0])
    # A mean is often followed by another statistic.
    yield np.array([len(table) - 2])


def _running_sums(x: FloatArray) -> IntArray:
    """The rows that are about the sum of three or more rows just above them, in the last two columns that can tell."""
    usable = [column for column in x.T[::-1][:6] if np.fmin.reduce(column) >= 0][:2]
    if len(usable) < 2:
        return np.zeros(0, np.int64)
    first, second = map(zero_filled, usable)
    rows = 3 + np.flatnonzero(
        (first[3:] > 0)
        & (second[3:] > 0)
        & (first[3:] * 1.01 >= first[2:-1] + first[1:-2] + first[:-3])
        & (second[3:] * 1.01 >= second[2:-1] + second[1:-2] + second[:-3])
    )
    sums, other_sums = (np.append(0, np.cumsum(values)) for values in (first, second))
    starts = sums.searchsorted(sums[rows] - first[rows] * 1.001)
    fits = np.isclose(sums[rows] - sums[starts], first[rows], rtol=1e-3, atol=0)
    fits &= np.isclose(other_sums[rows] - other_sums[starts], second[rows], rtol=1e-3, atol=0)
    rows, starts = rows[fits], starts[fits]
    # Subtotals follow one another, from the top of the table on.
    return rows[np.isin(starts - 1, np.append(rows, [-1, 0]))]


def _at_the_ends(marked: BoolArray) -> BoolArray:
    return np.logical_and.accumulate(marked) | np.logical_and.accumulate(marked[::-1])[::-1]
