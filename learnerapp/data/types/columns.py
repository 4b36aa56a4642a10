"""Giving cells a type. Files, data frames, retyped columns and new rows all come through here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import IntArray
from learnerapp.data.arrays import code_counts, has_fractions
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.cells import Cells, text_cells
from learnerapp.data.types.dates import days_from_numbers, is_date, order_evidence, read_dates
from learnerapp.data.types.labels import natural_order, twin_notices
from learnerapp.data.types.numerals import (
    MOST_EXACT_DIGITS,
    SHEET_ERROR,
    NumberForm,
    decimal_evidence,
    read_number,
    read_numbers,
    telling_sample,
)

Typed = tuple[Column, list[Message]]

_SAMPLE_ROWS = 1_000
_FEW_VALUES = 10
_NEAR_DAYS = 3_650
_DATE_NAME = re.compile(r"(?<![A-Za-z])(?:date|DATE)(?![a-z])|Date(?![a-z])|日期")
_LIKE_POWER = re.compile(r"(\d+)E(\d+)")
# 03A or 03部位1, among 01 and 02.
_PADDED_CODE = re.compile(r"0\d+[ _-]?[^\W\d_]")
# The ticked answers to one question. Beside 1,2,3, the cell 1,2 is no decimal.
_CHOICES = re.compile(r"\d\d?(?:[,，]\d\d?){2,}")
_CODE_NAME = re.compile(r"well|plate|code|\bid\b|孔|编[号码]", re.IGNORECASE)
_MOST_NOTICES_OF_A_KIND = 5
# Fewer than in a numeric column: None, NA and - are all names of real classes.
_NO_LABEL = re.compile(rf"[?？]+|--+|—+|[Nn]/[Aa]|NaN|nan|<NA>|<missing>|<undefined>|{SHEET_ERROR.pattern}")


@dataclass(frozen=True)
class Notation:
    """How to read the spellings that a column's own cells leave open."""

    decimal: str = "."
    month_first: bool | None = None
    is_decimal_certain: bool = False


def make_column(name: str, cells: Cells, kind: Kind, notation: Notation) -> Typed:
    if kind is Kind.CATEGORY:
        return _labels(name, cells)
    if kind is Kind.DATE:
        return _dates(name, cells, notation.month_first)
    return _numbers(name, cells, notation)


def guess_column(name: str, cells: Cells, notation: Notation) -> Typed:
    if (row := _serial_date(name, cells)) is not None:
        column, notices = _dates(name, cells, notation.month_first)
        notice = message(
            "serial-dates",
            "The numbers in “{column}” were read as dates: {example} is {date}.",
            column=name,
            example=cells.text(row),
            date=column.text(row),
        )
        return column, [notice, *notices]
    if not cells.texts:
        return Column(name, Kind.NUMBER, cells.numbers), []
    if example := _code_example(cells) or _well_example(name, cells):
        notice = message(
            "codes-kept",
            "“{column}” holds codes such as {example}, so it was read as categories and kept as typed.",
            column=name,
            example=example,
        )
        return _labels(name, cells)[0], [notice]
    return make_column(name, cells, _guess_kind(cells), notation)


def holds_labels(cells: Cells) -> bool:
    """Whether guess_column() would make categories of cells that include texts."""
    return bool(_code_example(cells)) or _guess_kind(cells) is Kind.CATEGORY


def condense(notices: Iterable[Message]) -> list[Message]:
    """Keeps a wide table from giving the same notice for each of its columns."""
    kept, seen, others = [], Counter[str](), {}
    for notice in notices:
        seen[notice.id] += 1
        if seen[notice.id] <= _MOST_NOTICES_OF_A_KIND or "column" not in notice.arguments:
            kept.append(notice)
        else:
            others[notice.arguments["column"]] = True
    if others:
        kept.append(
            message(
                "more-columns",
                "Notices like these apply to more columns ({count}): {columns}.",
                count=len(others),
                columns=listing(others, 10),
            )
        )
    return kept


def _serial_date(name: str, cells: Cells) -> int | None:
    """The first row with a date such as 45292 or 20240101, if the name or the dates beside it show that it is one."""
    is_named = bool(_DATE_NAME.search(name))
    if not is_named and not any(map(is_date, cells.texts[:50])):
        return None
    rows = np.flatnonzero(cells.filled)[:_SAMPLE_ROWS]
    texts = [cells.text(row) for row in rows.tolist()]
    numbers, forms = read_numbers(texts, ".")
    dates = np.fmax(read_dates(texts, False)[0], read_dates(texts, True)[0])
    plausible = ((numbers > 20_000) & (numbers < 70_000)) | ((numbers > 1.9e7) & (numbers < 2.1e7))
    days = days_from_numbers(np.where(plausible, numbers, np.nan))
    is_serial, is_written = ~np.isnan(days), ~np.isnan(dates)
    if not is_serial.any() or not (is_serial | is_written | (forms == NumberForm.GAP)).all():
        return None
    are_near = is_written.mean() >= 0.1 and abs(np.median(days[is_serial]) - np.median(dates[is_written])) < _NEAR_DAYS
    return int(rows[is_serial.argmax()]) if is_named or are_near else None


def _code_example(cells: Cells) -> str:
    """A code such as 007 from a column that holds nothing but digits, and not as quantities are written."""
    digits = []
    for text in cells.texts:
        if text.isdigit() or (text[:-1].isdigit() and len(text) > MOST_EXACT_DIGITS):
            digits.append(text)
        elif read_number(text)[1] is not NumberForm.GAP:
            return ""
    if not digits or has_fractions(numbers := cells.numbers[~np.isnan(cells.numbers)]):
        return ""
    width = len(longest := max(digits, key=len))
    if width > MOST_EXACT_DIGITS:
        return longest
    aligned = width >= 3 and len(min(digits, key=len)) == width and (numbers >= 10 ** (width - 1)).all()
    is_padded = np.array([len(text) >= 3 and text.startswith("0") for text in cells.texts])
    padded_rows = code_counts(cells.codes, len(cells.texts))[is_padded].sum()
    # Where the lengths differ, a few leading zeros may be slips.
    is_habit = padded_rows >= max(_FEW_VALUES, 0.2 * np.count_nonzero(cells.filled))
    return min(compress(cells.texts, is_padded), default="") if aligned or is_habit else ""


def _well_example(name: str, cells: Cells) -> str:
    """A code such as 2E1, from a column of them. Nobody writes 20 that way, but 1E3 and 5E4 are dilutions."""
    if not _LIKE_POWER.fullmatch(cells.texts[0]) or not np.isnan(cells.numbers).all():
        return ""
    found = [match for text in cells.texts if (match := _LIKE_POWER.fullmatch(text))]
    firsts, powers = {int(match[1]) for match in found}, {int(match[2]) for match in found}
    are_odd = len(firsts) > 1 and (min(powers) == 1 or max(powers) > 30) and 2 in firsts | powers
    is_whole = all(_LIKE_POWER.fullmatch(text) or read_number(text)[1] is NumberForm.GAP for text in cells.texts)
    return cells.texts[0] if is_whole and (are_odd or _CODE_NAME.search(name)) else ""


def _guess_kind(cells: Cells) -> Kind:
    if all(read_number(text)[1] is NumberForm.GAP for text in cells.texts) and not np.isnan(cells.numbers).all():
        return Kind.NUMBER
    rows = np.flatnonzero(cells.filled)
    if len(rows) > _SAMPLE_ROWS:
        rows = np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False)
    forms, values, words, dates, lists = Counter[NumberForm](), set(), set(), 0, 0
    for text, times in Counter(map(cells.text, rows.tolist())).items():
        value, form = read_number(text)
        if form is NumberForm.WORD and is_date(text):
            dates += times
            continue
        forms[form] += times
        if form is NumberForm.WORD:
            words.add(text)
            lists += times * bool(_CHOICES.fullmatch(text))
        elif form is not NumberForm.GAP:
            values.add(value)
    meant = len(rows) - forms[NumberForm.GAP]
    if dates and dates >= 0.6 * meant:
        return Kind.DATE
    if not meant:
        # A column of nothing but "None" or "-" may hold labels; it loses nothing as such.
        return Kind.NUMBER if all(_NO_LABEL.fullmatch(text) for text in cells.texts) else Kind.CATEGORY
    if not forms[NumberForm.PLAIN] + forms[NumberForm.STYLED] + forms[NumberForm.CODE]:
        # Bounds alone (≤50, >50) and a few ratios (1:10, 1:20) are labels.
        return Kind.NUMBER if len(values) > _FEW_VALUES and forms[NumberForm.WORD] <= 0.2 * meant else Kind.CATEGORY
    if sum(bool(_PADDED_CODE.match(word)) for word in words) > 1 or lists > max(1, 0.05 * meant):
        return Kind.CATEGORY
    unread = forms[NumberForm.WORD] + dates
    measured = len(values) > _FEW_VALUES or any(value % 1 for value in values) or len(values) > 0.7 * meant
    few_words = unread <= 0.25 * meant or (len(words) <= 3 and len(values) > _FEW_VALUES and not dates)
    return Kind.NUMBER if not unread or (measured and few_words) else Kind.CATEGORY


def _numbers(name: str, cells: Cells, notation: Notation) -> Typed:
    decimal = notation.decimal
    if not cells.texts:
        return Column(name, Kind.NUMBER, cells.numbers), []
    # Cells with the expected mark cannot overturn it unless some have the other one.
    if not notation.is_decimal_certain and ("," if decimal == "." else ".") in "".join(cells.texts):
        decimal = decimal_evidence(telling_sample(cells.texts, _SAMPLE_ROWS))[0] or decimal
    rows = np.flatnonzero(cells.codes >= 0)
    numbers, text_forms = read_numbers(cells.texts, decimal)
    values, spelled, forms = cells.numbers, cells.codes, text_forms[cells.codes[rows]]
    if not np.isnan(numbers).all():
        values, spelled = values.copy(), spelled.copy()
        values[rows], spelled[rows[forms == NumberForm.PLAIN]] = numbers[cells.codes[rows]], -1
    column = Column(name, Kind.NUMBER, values).with_spellings(spelled, cells.texts)
    notices = _about_rows(_GAP_MARKS, name, cells, rows[forms == NumberForm.GAP])
    for form, notice in _NUMBER_NOTICES.items():
        own = rows[forms == form]
        if form is NumberForm.STYLED:
            typed = "".join(compress(cells.texts, (text_forms == form).tolist()))
            has_percent, has_brackets = (any(mark in typed for mark in marks) for marks in ("%％", "(（"))
            notices += _about_rows(_STYLED_NOTICES.get((has_percent, has_brackets), notice), name, cells, own)
        else:
            notices += _about_rows(notice, name, cells, own)
    return column, notices


def _dates(name: str, cells: Cells, month_first: bool | None) -> Typed:
    shown_order = order_evidence(cells.texts)[0]
    order = month_first if shown_order is None else shown_order
    days, standard = read_dates(cells.texts, bool(order))
    is_gap = np.zeros(len(days) + 1, dtype=bool)
    for index in np.flatnonzero(np.isnan(days)).tolist():
        number, form = read_number(cells.texts[index])
        is_gap[index] = form is NumberForm.GAP
        if form is NumberForm.PLAIN:
            days[index] = days_from_numbers(np.array([number]))[0]
    values = np.where(cells.codes < 0, days_from_numbers(cells.numbers), np.append(days, np.nan)[cells.codes])
    typed = cells.as_texts()
    column = Column(name, Kind.DATE, values, month_first=order)
    column = column.with_spellings(np.where(np.append(standard, False)[cells.codes], -1, typed.codes), typed.texts)
    gaps = is_gap[cells.codes]
    notices = _about_rows(_GAP_MARKS, name, cells, np.flatnonzero(gaps))
    notices += _about_rows(_UNREADABLE_DATES, name, cells, np.flatnonzero(cells.filled & np.isnan(values) & ~gaps))
    return column, notices


def in_natural_order(name: str, codes: IntArray, labels: Sequence[str], kept: IntArray) -> Column:
    """A category whose levels are the labels at `kept`. Cells with any other code are gaps."""
    order = natural_order(labels, kept)
    values = np.full(len(labels) + 1, np.nan)
    values[order] = np.arange(len(order))
    return Column(name, Kind.CATEGORY, values[codes], tuple(map(labels.__getitem__, order)))


def _labels(name: str, cells: Cells) -> Typed:
    cells = _one_spelling_of_truth(cells.as_texts())
    is_label = np.ones(len(cells.texts), dtype=bool)
    is_grade = "+" in cells.texts or "++" in cells.texts
    for index in compress(count(), map(_NO_LABEL.fullmatch, cells.texts)):
        is_label[index] = is_grade and cells.texts[index].startswith("-")
    column = in_natural_order(name, cells.codes, cells.texts, np.flatnonzero(is_label))
    gaps = np.isnan(column.values) & (cells.codes >= 0)
    column = column.with_spellings(np.where(gaps, cells.codes, -1), cells.texts)
    return column, _about_rows(_GAP_MARKS, name, cells, np.flatnonzero(gaps)) + twin_notices(name, column.levels)


def _one_spelling_of_truth(cells: Cells) -> Cells:
    """TRUE, True and true are one label."""
    if not all(text.lower() in ("true", "false") or _NO_LABEL.fullmatch(text) for text in cells.texts):
        return cells
    spelling = {text.lower(): text for text in sorted(cells.texts)}
    return text_cells(cells.codes, [spelling[text.lower()] for text in cells.texts])


def _about_rows(notice: Message, name: str, cells: Cells, rows: IntArray) -> list[Message]:
    if not len(rows):
        return []
    first = rows[:11].tolist()
    examples = listing(dict.fromkeys(cells.text(row)[:40] for row in first))
    arguments: dict[str, str | int] = {
        "column": name,
        "count": len(rows),
        "examples": examples,
        "rows": listing((row + 1 for row in first), 10),
    }
    return [replace(notice, arguments=arguments)]


_GAP_MARKS = message("gap-marks", "In “{column}”, cells such as {examples} were read as gaps ({count} in all).")
_UNREADABLE_DATES = message(
    "unreadable-dates",
    "In “{column}”, cells that are not dates were read as gaps: {examples} ({count} in all; rows {rows}).",
)
_STYLED_NOTICES = {
    (True, False): message(
        "styled-numbers",
        "In “{column}”, cells such as {examples} were read as numbers ({count} in all). A percentage becomes a "
        "fraction.",
    ),
    (False, True): message(
        "styled-numbers",
        "In “{column}”, cells such as {examples} were read as numbers ({count} in all). Brackets mean a negative "
        "number.",
    ),
    (True, True): message(
        "styled-numbers",
        "In “{column}”, cells such as {examples} were read as numbers ({count} in all). A percentage becomes a "
        "fraction, and brackets mean a negative number.",
    ),
}
"""By whether there are percentages, and brackets."""
_NUMBER_NOTICES = {
    NumberForm.WORD: message(
        "unreadable-numbers",
        "In “{column}”, cells that are not numbers were read as gaps: {examples} ({count} in all; rows {rows}).",
    ),
    NumberForm.BOUND: message(
        "bounds", "In “{column}”, the bound was taken as the value of {examples} ({count} in all; rows {rows})."
    ),
    NumberForm.STYLED: message(
        "styled-numbers", "In “{column}”, cells such as {examples} were read as numbers ({count} in all)."
    ),
    NumberForm.CLOCK: message(
        "clock-times", "In “{column}”, times such as {examples} were read as hours ({count} in all)."
    ),
}
