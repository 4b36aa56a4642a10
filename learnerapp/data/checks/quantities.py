"""Numbers that were read as labels or on several scales: with units, uncertainties, percent signs or colons."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.gap_codes import CODES
from learnerapp.data.steps.columns import Retype
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.numerals import NumberForm, read_number
from learnerapp.data.types.retyping import level_counts
from learnerapp.data.types.units import (
    NAMED_UNIT,
    TWO_PARTS,
    decimal_among,
    has_uncertainty,
    is_known,
    ratio,
    read_quantity,
)

_SAMPLE = 2_000
_FEW_VALUES = 10
_MOST_UNITS = 4
# A bare -999 says nothing about units.
_LONG_CODES = {code for code in CODES if code > 100}
# What follows a number that names or ranks something.
_ORDINAL = re.compile(r"st|nd|rd|th|[ap]m|[AP]M|.*[号班组级期区楼层路届月日室队类型栋]|.*(?:部位|[样测]点)\d?")
_SLIPS = str.maketrans("OoIl", "0011", "`'\"*?;,.")


class _Quantities:
    """What a column's cells hold, judged from a sample of its distinct texts and of its plain numbers."""

    def __init__(self, column: Column, decimal: str) -> None:
        cells = cells_of(column)
        step = 1 + len(cells.texts) // _SAMPLE
        decimal = decimal_among(cells.texts[:200]) or decimal
        self.values: dict[str, list[float]] = defaultdict(list)
        """By unit."""
        self.texts: dict[str, list[str]] = defaultdict(list)
        self.rows: dict[str, int] = defaultdict(int)
        self.words = 0
        for text, count in zip(cells.texts[::step], (cells.counts[::step] * step).tolist(), strict=True):
            number, form = read_number(text)
            if abs(number) in _LONG_CODES and form is NumberForm.PLAIN:
                continue
            if parts := read_quantity(text, decimal):
                value, unit = parts[0]
                self.values[unit].append(value)
                self.texts[unit].append(text)
                self.rows[unit] += count
            elif form is not NumberForm.GAP:
                self.words += count
        plain = cells.numbers[~np.isnan(cells.numbers)]
        large = np.flatnonzero(np.abs(plain) > 100)
        if len(plain := np.delete(plain, large[np.isin(np.abs(plain[large]), [*_LONG_CODES])])):
            self.values[""] += plain[:: 1 + len(plain) // _SAMPLE].tolist()
            self.rows[""] += len(plain)
        self.units = sorted(filter(None, self.rows), key=lambda unit: -self.rows[unit])
        self.distinct = {value for values in self.values.values() for value in values}
        self.all_texts = [text for texts in self.texts.values() for text in texts]
        self.are_measured = len(self.distinct) > _FEW_VALUES or any(value % 1 for value in self.distinct)

    def distance(self, unit: str, other: str, factor: float = 1.0) -> float:
        """How many powers of ten lie between the values in one unit, times a factor, and the range of another's."""
        own, others = (np.log10([abs(v) for v in self.values[u] if v] or [1]) for u in (unit, other))
        middle = np.median(own) + math.log10(factor)
        return float(max(others.min() - middle, middle - others.max(), 0))

    def is_unit(self, unit: str) -> bool:
        """As against the letters of a code such as 12B, or of a decade such as 1990s."""
        is_spaced = all(" " in text for text in self.texts[unit][:20])
        if len(unit) == 1 and unit.isascii() and unit.isalpha() and not is_spaced:
            has_fractions = any(value % 1 for value in self.values[unit])
            are_decades = unit == "s" and not any(value % 10 for value in self.values[unit])
            is_usual = unit in "gmshd" or (unit in "LVWN" and self.are_measured and len(self.units) == 1)
            return has_fractions or (is_usual and not are_decades)
        if is_known(unit) or "/" in unit:
            return True
        is_word = is_spaced or not unit.isascii() or unit.islower()
        is_padded = any(re.match(r"0\d", text) for text in self.all_texts)
        return self.are_measured and is_word and not is_padded and not _ORDINAL.fullmatch(unit)


def quantities(case: Case) -> Iterator[Proposal]:
    for column in case.columns(Numbers, keys=True):
        if column.kind is Kind.DATE or case.is_declared(column) or not _is_promising(column):
            continue
        found = _Quantities(column, case.table.conventions.decimal or ".")
        if not found.rows or case.quotes(column, filter(read_quantity, column.levels[:_SAMPLE])):
            continue
        if any(":" in text for text in found.all_texts):
            yield from _durations(column, found)
        elif found.words <= sum(found.rows.values()) * (0.25 if found.are_measured else 0):
            yield from _units(column, found)


def _is_promising(column: Column) -> bool:
    """Half of a category's labels are quantities; or some cell among numbers is one."""
    if column.levels:
        sample = column.levels[:: 1 + len(column.levels) // 20]
        return 2 * sum(bool(read_quantity(text)) for text in sample) >= len(sample)
    return column.has_spellings and any(map(read_quantity, column.spelled()[1]))


def stray_words(case: Case) -> Iterator[Proposal]:
    """A slip such as 2O among a few doses, which would otherwise make categories of them all."""
    for column in case.columns(Retype, Numbers, keys=True):
        if not 3 < len(column.levels) < 30 or case.is_declared(column):
            continue
        forms = np.array([read_number(level)[1] for level in column.levels])
        counts, is_word = level_counts(column), forms == NumberForm.WORD
        words = [level for level, word in zip(column.levels, is_word, strict=True) if word]
        is_rare = 0 < counts[is_word].sum() <= max(1, 0.03 * counts.sum()) and counts.sum() >= 10
        are_numbers = np.isin(forms, [NumberForm.PLAIN, NumberForm.GAP, NumberForm.WORD]).all()
        are_slips = all(word.translate(_SLIPS).replace(" ", "").isdigit() for word in words)
        if not (is_rare and are_numbers and (forms == NumberForm.PLAIN).sum() >= 3) or case.quotes(column, words):
            continue
        names, remedy = (column.name,), Remedy((Retype((column.name,), Kind.NUMBER),))
        if are_slips:
            yield Proposal(repair("stray-words", _about(_SLIP, column, words[0]), names), {"on": remedy})
        # A rare word may still be a class, such as "5+" or "other".
        elif counts[is_word].sum() == 1 and counts.sum() >= 50 and not any(map(str.isdigit, words[0])):
            options = {
                "numbers": message("stray-gap", "Numbers, with a gap in that cell"),
                "labels": message("stray-label", "Categories"),
            }
            yield Proposal(Doubt("stray-word", _about(_WORD, column, words[0]), options, names), {"numbers": remedy})


def _units(column: Column, found: _Quantities) -> Iterator[Proposal]:
    units, texts = found.units, found.all_texts
    are_bounds = 2 * sum(text[0] in "<>≤≥＜＞" for text in texts) >= len(texts) and column.kind is Kind.CATEGORY
    if are_bounds or len(texts) + len(found.distinct) < 3:
        return
    uncertain = next(filter(has_uncertainty, texts), None)
    if not units:
        if uncertain:
            yield _repair(column, "plus-minus", _UNCERTAIN, uncertain, "")
        return
    unit, example = units[0], found.texts[units[0]][0]
    others = [other for other in units if math.isnan(ratio(other, unit))]
    if len(others) >= _MOST_UNITS or not (uncertain or all(map(found.is_unit, units))):
        return
    # The reader has already put these on one scale.
    is_read = not uncertain and all(read_number(found.texts[own][0])[1] <= NumberForm.BOUND for own in units)
    if others:
        if found.are_measured:
            yield _mixture(column, unit, others, found)
    elif "%" in units and any(found.values.get("", ())):
        yield from _percentages(column, found, example, is_read)
    elif is_read and column.kind is Kind.NUMBER:
        return
    elif ratio(unit, "") > 0:
        yield _repair(column, "units", _MULTIPLES, example, "")
    elif not any(found.values.get("", ())):
        if not is_read:
            yield _repair(column, "units", _WITH_UNITS, example, unit)
    elif (named := NAMED_UNIT.fullmatch(column.name)) and ratio(unit, named[1]) > 0:
        yield _repair(column, "units", _WITH_UNITS, example, named[1])
    elif len(units) == 1 and found.distance(unit, "") < 0.3 and is_known(unit):
        yield _repair(column, "units", _WITH_UNITS, example, unit)
    elif found.are_measured and is_known(unit):
        options = {own: message("bare-in", "In {unit}", unit=own) for own in units}
        remedies = {own: _reading(column, own) for own in units} | {"other": _reading(column, "")}
        options["other"] = message("bare-other", "Another unit: the cells with a unit become gaps")
        text = _about(_BARE, column, example)
        yield Proposal(Doubt(f"bare-unit:{'+'.join(units)}", text, options, (column.name,)), remedies, unit)


def _mixture(column: Column, unit: str, others: list[str], found: _Quantities) -> Proposal:
    question = message(
        "mixed-units",
        "In {columns}, some units cannot be converted into one another: {examples}. How should they be read?",
        columns=column.name,
        examples=listing(found.texts[own][0] for own in (unit, *others)),
    )
    options = {
        "commonest": message("units-commonest", "In {unit}; the other cells become gaps", unit=unit),
        "same": message("units-same", "As one unit, written in several ways"),
        "labels": message("units-labels", "As categories"),
    }
    remedies = {
        "commonest": _reading(column, unit),
        "same": _reading(column, unit, dict.fromkeys(others, "1")),
        "labels": Remedy((Retype((column.name,), Kind.CATEGORY),)),
    }
    return Proposal(
        Doubt(f"mixed-units:{'+'.join([unit, *others])}", question, options, (column.name,)), remedies, "commonest"
    )


def _percentages(column: Column, found: _Quantities, example: str, is_read: bool) -> Iterator[Proposal]:
    """Bare numbers beside 33% are percentages too, or fractions."""
    as_percent, as_fraction = found.distance("", "%"), found.distance("", "%", 100)
    fractions = _reading(column, "", {"%": "0.01"})
    if as_percent < as_fraction - 0.2:
        yield _repair(column, "percent-signs", _PERCENT, example, "%")
    elif as_fraction < as_percent - 0.2:
        if not is_read:
            yield Proposal(repair("plus-minus", _about(_UNCERTAIN, column, example), (column.name,)), {"on": fractions})
    else:
        options = {
            "percent": message("bare-percent", "Percentages: 5 is 5%"),
            "fraction": message("bare-fraction", "Fractions: 0.05 is 5%"),
        }
        doubt = Doubt("bare-percent", _about(_BARE, column, example), options, (column.name,))
        yield Proposal(doubt, {"percent": _reading(column, "%"), "fraction": fractions})


def _durations(column: Column, found: _Quantities) -> Iterator[Proposal]:
    """The reader takes both 59:54 and 1:01:08 for hours."""
    short, long = found.values.get(TWO_PARTS, []), found.values.get("s", [])
    if found.words > 0.25 * sum(found.rows.values()) or set(found.units) - {TWO_PARTS, "s"}:
        return
    example = found.texts[TWO_PARTS if short else "s"][0]
    has_fractions = any(re.search(r":\d\d[.,]", text) for text in found.texts.get(TWO_PARTS, ()))
    if short and long and not has_fractions:
        # Minutes and seconds stay below an hour, and the longer times go on from there.
        in_minutes, in_hours = found.distance(TWO_PARTS, "s", 60), found.distance(TWO_PARTS, "s", 3600)
        are_hours = max(short) >= 60 or in_hours < in_minutes
        if are_hours and in_hours < 0.3:
            return
        if are_hours or in_minutes > 0.7:
            options = {
                "minutes": message("clock-minutes", "Minutes and seconds"),
                "hours": message("clock-hours", "Hours and minutes"),
            }
            doubt = Doubt("two-part-times", _about(_TWO_PARTS, column, example), options, (column.name,))
            yield Proposal(doubt, {"minutes": _reading(column, "s"), "hours": _reading(column, "h")})
            return
    elif not has_fractions and (short or max(long) >= 3600):
        return
    yield _repair(column, "durations", _DURATIONS, example, "s")


def _reading(column: Column, unit: str, factors: Mapping[str, str] | None = None) -> Remedy:
    return Remedy((Numbers((column.name,), unit, factors or {}),))


def _about(text: Message, column: Column, example: str, unit: str = "") -> Message:
    return Message(text.id, text.template, {"columns": column.name, "example": example, "unit": unit})


def _repair(column: Column, id: str, text: Message, example: str, unit: str) -> Proposal:
    id = f"units:{unit}" if text is _WITH_UNITS else id
    return Proposal(repair(id, _about(text, column, example, unit), (column.name,)), {"on": _reading(column, unit)})


_WITH_UNITS = message("units-read", "In {columns}, cells such as {example} were read as numbers in {unit}.")
_MULTIPLES = message("multiples-read", "In {columns}, cells such as {example} were written out as numbers.")
_UNCERTAIN = message("plus-minus-read", "In {columns}, cells such as {example} were read as their first number.")
_PERCENT = message(
    "percent-read",
    "In {columns}, the numbers with no % sign are of the same size as {example}, so all were read as percentages.",
)
_DURATIONS = message("durations-read", "In {columns}, times such as {example} were read as durations in seconds.")
_SLIP = message(
    "stray-words", "Nearly all cells in {columns} are numbers, so the few others, such as {example}, were read as gaps."
)
_WORD = message("stray-word", "All cells in {columns} are numbers, except for “{example}”. What does it hold?")
_BARE = message("bare-numbers", "In {columns}, some cells have a unit, as in {example}. What are the bare numbers in?")
_TWO_PARTS = message("two-part-times", "In {columns}, what do the parts of {example} count?")
