"""Finding where a table starts among titles, export details, group names and units."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.io.head import Content, Head, Rows, content_of
from learnerapp.data.io.options import NO_HEADER, ReadOptions
from learnerapp.data.types.dates import is_date, read_date
from learnerapp.data.types.numerals import read_number

_DIGITS = re.compile(r"[-+\d.,\s]+")


@dataclass(frozen=True)
class TableLayout:
    header: int | None
    start: int
    """The first row of data. Both count from 0."""
    headings: list[str]
    valued: list[int]
    """The columns that hold numbers or dates."""
    notices: list[Message]
    has_row_names: bool = False


def find_layout(rows: Rows, options: ReadOptions) -> TableLayout:
    """`rows` are the first rows of the file, trimmed and of one length, and not all empty."""
    head = Head(rows)
    if options.header_row is None or options.header_row == NO_HEADER:
        top = _top(head)
        header = None
        if options.header_row is None:
            tiers = (row for row in (top, top + 1) if head.is_lower_tier(row) and head.cells(row, Content.VALUE))
            header = next(tiers, top if _is_header(head, top) else None)
    elif 0 < options.header_row <= len(rows):
        header = top = options.header_row - 1
    else:
        raise InputError("bad-header-row", "There is no row {row} to take column names from.", row=options.header_row)
    start = top if header is None else header + 1
    while header is None and start and head.is_data(start - 1):
        start -= 1
    if options.data_row is not None and options.data_row > (0 if header is None else start):
        start = options.data_row - 1
    elif header is not None:
        while head.is_subheading(start):
            start += 1
    headings = [""] * len(rows[0]) if header is None else _headings(head, header)
    return TableLayout(header, start, headings, head.valued, _notices(head, header, start))


def _top(head: Head) -> int:
    top = head.wide[0]
    for row in head.wide[1 : max(2, len(head.wide) * 3 // 4)]:
        if head.rows[row] == head.rows[top]:
            break
        after_blank = not head.filled[row - 1]
        above = max(head.filled[:row])
        if not head.valued:
            takes_over = after_blank and above < head.filled[row] - 1
        elif not head.is_wordy(row) or (head.is_units(row) and not after_blank):
            takes_over = False
        elif row == top + 1 and _is_groups(head.rows[top], head.rows[row]):
            takes_over = True
        else:
            # Export details come as name and value, which is as wide as a table of two columns.
            takes_over = above < head.filled[row] or (after_blank and above <= 2)
        if takes_over:
            top = row
    return top


def _is_groups(upper: Sequence[str], lower: Sequence[str]) -> bool:
    fills_blanks = any(name and not group for group, name in zip(upper, lower, strict=True))
    return fills_blanks or (all(lower) and len(set(upper)) < len(set(lower)))


def _is_header(head: Head, row: int) -> bool:
    words, values = head.cells(row, Content.WORD), head.cells(row, Content.VALUE)
    recurring = head.recurring(row)
    if not head.valued:
        return 2 * recurring < head.filled[row] or not recurring
    if len(words) > len(values):
        return True
    if recurring:
        return False
    if not values:
        return True
    below = [head.rows[index] for index in head.wide if index > row][:30]
    columns = [index for index in head.valued if content_of(head.rows[row][index]) is Content.VALUE]
    cells = [(head.rows[row][index], [other[index] for other in below]) for index in columns]
    if words and len(set(values)) == len(values) and not _are_ordinary(cells):
        return True
    return _are_written_otherwise(cells) or _is_scale(head, row, below, columns)


def _are_ordinary(cells: Sequence[tuple[str, list[str]]]) -> bool:
    """Whether values, each with the cells below it, are data like those, so that a word beside them is a slip."""
    own = [_value(text) for text, _below in cells]
    if len(own) > 1 and np.ptp(np.diff(own)) == 0 and (len(own) > 2 or abs(own[1] - own[0]) == 1):
        return False
    fitting = 0
    for value, (text, below) in zip(own, cells, strict=True):
        others = [number for number in map(_value, below) if not math.isnan(number)]
        if len(others) >= 3:
            margin = max(others) - min(others)
            is_written_alike = 5 * sum(_decimals(other) == _decimals(text) for other in below) > len(others)
            fitting += is_written_alike and min(others) - margin <= value <= max(others) + margin
    return fitting >= 0.7 * len(cells)


def _decimals(text: str) -> int:
    return min(len(text.replace(",", ".").partition(".")[2]), 2)


def _are_written_otherwise(cells: Sequence[tuple[str, list[str]]]) -> bool:
    """Such as 2022年 or 2021 Q3 above bare numbers."""

    def form(text: str) -> str:
        return "date" if is_date(text) else _DIGITS.sub("", text).strip("<>=≤≥()eE")

    unlike = sum(bool(form(text)) and form(text) not in map(form, below) for text, below in cells if below)
    return unlike >= max(2, 0.8 * len(cells))


def _is_scale(head: Head, row: int, below: Rows, columns: list[int]) -> bool:
    """Whether a row of numbers, such as wavelengths or years, names the columns."""
    if not below or len(columns) < 2:
        return False
    numbers = np.array([[_value(cells[index]) for index in columns] for cells in (head.rows[row], *below)])
    with np.errstate(all="ignore"):
        steps = np.diff(numbers, axis=1)
        if not ((steps[0] > 0).all() or (steps[0] < 0).all()):
            return False
        is_even = np.ptp(steps, axis=1) <= 0.02 * np.abs(steps[:, 0])
        low, high = np.fmin.reduce(numbers[1:]), np.fmax.reduce(numbers[1:])
        margin = (high - low) * max(1, 30 / len(below))
        apart = (numbers[0] < low - margin) | (numbers[0] > high + margin)
        rounder = (numbers[0] % 1 == 0) & ((numbers[1:] % 1 > 0).mean(axis=0) > 0.7)
    are_years = np.isin(numbers[0], range(1900, 2101)).all() and is_even[0] and abs(steps[0, 0]) in (1, 5, 10)
    if are_years and not (steps[1:] == steps[0]).all(axis=1).any() and (len(columns) >= 3 or apart.all()):
        return True
    if len(columns) >= 3 and is_even[0] and not is_even[1:].any() and (len(columns) >= 6 or (apart | rounder).all()):
        return True
    is_telling = len(below) >= 3 or (len(below) == 2 and rounder.all())
    if is_telling and apart.mean() > 0.9 and (len(columns) >= 3 or bool(head.worded)):
        return True
    # A label of its own on top of a column whose other labels all repeat.
    counts = (Counter(cells[index] for cells in below) for index in head.worded if head.rows[row][index])
    is_unlike_data = (apart | rounder).all() or (len(columns) >= 3 and is_even[0])
    return bool(is_unlike_data) and any(min(count.values()) > 1 for count in counts)


def _value(text: str) -> float:
    number = read_number(text)[0]
    return read_date(text) if math.isnan(number) else number


def _headings(head: Head, header: int) -> list[str]:
    """The names, with the group name above added to those that are blank or repeated."""
    names = list(head.rows[header])
    if header == 0 or head.filled[header - 1] < 2 or head.cells(header - 1, Content.VALUE):
        return names
    counts, group, is_tier = Counter(names), "", head.is_lower_tier(header)
    for index, above in enumerate(head.rows[header - 1]):
        group = above or group
        if not names[index]:
            names[index] = above
        elif counts[names[index]] > 1 or (is_tier and content_of(names[index]) is Content.VALUE):
            names[index] = f"{group} {names[index]}"
    return names


def _notices(head: Head, header: int | None, start: int) -> list[Message]:
    notices = []
    top = start if header is None else header
    if above := [next(filter(None, row)) for row in head.rows[:top] if any(row)]:
        notices.append(
            message(
                "title-rows",
                "The table starts in row {row}. The rows above it were left out: {texts}.",
                row=top + 1,
                texts=listing((text if len(text) <= 40 else f"{text[:39]}…" for text in above), 3),
            )
        )
    if header is None:
        notices.append(
            message("no-header", "No row holds column names, so the columns were named Column1, Column2 and so on.")
        )
    elif between := [text for row in head.rows[header + 1 : start] for text in row if text]:
        notices.append(
            message(
                "units-row",
                "The data start in row {row}. The units or remarks under the column names were left out: {texts}.",
                row=start + 1,
                texts=listing(between),
            )
        )
    return notices
