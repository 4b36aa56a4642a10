"""Numbers that stand for "no value": -999, an instrument's overload, a survey's skipped question."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

import numpy as np

from learnerapp.common.messages import listing, message
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.gap_codes import APART, CODES, SURELY_APART
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.steps.recode import Recode
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.numerals import number_text

# Questionnaires tell the reasons for a gap apart: 997 is "refused", 888 "does not apply".
_COMPANIONS = [
    float(text) for n in range(2, 9) for text in (*("9" * (n - 1) + end for end in "5678"), "7" * n, "8" * n)
]
_SKIPS = {-1.0, -2.0, -3.0, -4.0, -5.0, -6.0, -7.0, -8.0, -9.0, *(-code for code in _COMPANIONS)}
_OVERLOAD = 1e30


def missing_codes(case: Case) -> Iterator[Proposal]:
    """A code is no blank. Where the user fills a column's blanks, it is looked at after that step if it can wait."""

    def can_wait(column: Column) -> bool:
        steps = [*case.steps_on(column, Blanks), *case.steps_on(column, FillDown)]
        return any(not case.is_read_before(column, step) for step in steps)

    return _missing_codes(case, filterfalse(can_wait, case.table.columns))


def codes_after_filling(step: Blanks | FillDown, case: Case) -> Iterator[Proposal]:
    return _missing_codes(case, map(case.table.column, step.columns))


def _missing_codes(case: Case, columns: Iterable[Column]) -> Iterator[Proposal]:
    for column in columns:
        if column.kind is not Kind.NUMBER:
            continue
        low, high = float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values))
        if not (low in _SKIPS or high in _COMPANIONS or {-low, high} & CODES or max(-low, high) >= _OVERLOAD):
            continue
        sure, doubtful = _codes_among(*np.unique(column.values[~np.isnan(column.values)], return_counts=True))
        made = {step.means for step in case.steps_on(column, Blanks)}
        made.update(new for step in case.steps_on(column, Recode) for new in step.map.values() if new)
        for codes, propose in ((sure, _repair), (doubtful, _question)):
            if texts := [
                text for text in map(number_text, codes) if not case.quotes(column, [text]) and text not in made
            ]:
                yield propose(column, texts)


def _repair(column: Column, codes: list[str]) -> Proposal:
    evidence = message(
        "missing-codes",
        "In {columns}, {codes} lies far from all other values, and was taken as a code for a gap.",
        columns=column.name,
        codes=listing(codes),
    )
    return Proposal(repair(f"code:{codes[0]}", evidence, (column.name,)), {"on": _as_gaps(column, codes)})


def _question(column: Column, codes: list[str]) -> Proposal:
    question = message(
        "maybe-codes",
        "In {columns}, {codes} stands apart from the other values. Is it a code for a gap, such as a skipped question?",
        columns=column.name,
        codes=listing(codes),
    )
    options = {"gap": message("code-is-gap", "A code for a gap"), "number": message("code-is-number", "A real value")}
    return Proposal(
        Doubt(f"maybe-code:{codes[0]}", question, options, (column.name,)), {"gap": _as_gaps(column, codes)}
    )


def _as_gaps(column: Column, codes: list[str]) -> Remedy:
    return Remedy((Recode((column.name,), dict.fromkeys(codes)),))


def _codes_among(values: FloatArray, counts: IntArray) -> tuple[list[float], list[float]]:
    """From a column's distinct values, ascending: those that are surely codes, and those that may be."""
    sizes = np.abs(values)
    overloads = sizes >= _OVERLOAD
    # An instrument has a few such codes; many different huge values are measurements.
    if (
        overloads.all()
        or overloads.sum() > 4
        or (overloads.any() and sizes[overloads].min() / 1e12 < sizes[~overloads].max())
    ):
        return [], []
    sure, doubtful = values[overloads].tolist(), []
    coded = np.isin(sizes, [*CODES, *_COMPANIONS]) | overloads
    below, above = np.logical_and.accumulate(coded), np.logical_and.accumulate(coded[::-1])[::-1]
    below &= values < 0
    above &= values > 0
    rest = values[~below & ~above]
    if not len(rest):
        return sure, []
    span = (rest[-1] - rest[0]) or abs(rest[0]) or 1
    for side, distances in ((below, rest[0] - values), (above, values - rest[-1])):
        signed = side is below and rest[0] >= 0
        side = side & ~overloads & (signed | ((distances > APART * span) & (sizes > APART * np.abs(rest).max())))
        if not np.isin(sizes[side], list(CODES)).any():
            is_repeated = side.any() and counts[side].sum() > 1 and len(rest) > 1 and values[side].min() > 100
            if is_repeated and distances[side].min() > SURELY_APART * span and not _has_tail(rest):
                doubtful += values[side].tolist()
            continue
        is_far, is_long = distances[side].min() > SURELY_APART * span, sizes[side].max() > 100
        times, codes = counts[side].sum(), values[side][np.argsort(-sizes[side])].tolist()
        if signed or (len(rest) > 1 and is_far and (times > 1 or (is_long and not _has_tail(rest)))):
            sure += codes
        elif len(rest) > 1 and times > 1:
            doubtful += codes
    return sure, doubtful or _skips(values[~np.isin(values, sure)], counts[~np.isin(values, sure)])


def _has_tail(values: FloatArray) -> bool:
    """In a column such as incomes, one more large value is no surprise."""
    return len(values) > 20 and values[-1] - values[0] > 8 * (np.median(values) - values[0])


def _skips(values: FloatArray, counts: IntArray) -> list[float]:
    """A few small negative whole numbers, with a hole between them and answers that are never negative."""
    negative = values < 0
    codes, rest = values[negative].tolist(), values[~negative]
    if not 0 < len(codes) <= 3 or not _SKIPS.issuperset(codes) or counts[negative].sum() < 2 or len(rest) < 2:
        return []
    is_scale = np.array_equal(rest[rest > 0], np.negative(codes[::-1]))
    is_apart = rest[0] - codes[-1] > max(1, float(np.median(np.diff(rest)))) or (rest % 1 > 0).mean() > 0.5
    return codes if is_apart and not is_scale else []
