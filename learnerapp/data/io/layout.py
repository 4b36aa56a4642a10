"""Finding where a table starts among titles, export details, group names and units."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from statistics import median_high

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.io.options import NO_HEADER, ReadOptions
from learnerapp.data.types.dates import is_date, read_date
from learnerapp.data.types.numerals import NumberForm, read_number

Rows = Sequence[Sequence[str]]

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|.*[/%°℃²³^µμ‰].*|[kmcnudMGh]?(?:m|g|s|L|l|Pa|V|A|W|J|N|Hz|mol|M|K|bar)[23]?"
    r"|(?i:units?|ppm|ppb|rpm|min|h|hr|deg ?[cf]?|days?|years?|pcs|usd|eur|a\.u\.)"
    r"|单位|[毫厘千]?[米克升秒]|[元岁个天度]"
)
_DASHES = re.compile(r"[-–/]|:?[-=]{3,}:?")


class Content(Enum):
    BLANK = auto()
    VALUE = auto()
    WORD = auto()


@lru_cache(maxsize=65_536)
def content_of(text: str) -> Content:
    form = read_number(text)[1]
    if form is NumberForm.GAP:
        return Content.BLANK
    is_word = form is NumberForm.WORD and not is_date(text)
    return Content.WORD if is_word else Content.VALUE


def head_length(width: int) -> int:
    """How many rows are looked at to find the table."""
    return min(400, max(20, 20_000 // max(width, 1)))


@dataclass(frozen=True)
class TableLayout:
    header: int | None
    start: int
    """The first row of data. Both count from 0."""
    headings: list[str]
    valued: list[int]
    """The columns that hold numbers or dates."""
    notices: list[Message]


class _Head:
    """The first rows, all of one length, and what their lower half shows of the table."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.filled = [sum(map(bool, row)) for row in rows]
        counts = [count for count in self.filled if count >= min(2, max(self.filled))]
        self.width = median_high(counts[len(counts) // 2 :])
        self.wide = [i for i, count in enumerate(self.filled) if 2 * count > self.width and count >= min(counts)]
        self.valued = []
        for index, cells in enumerate(zip(*(rows[i] for i in self.wide[len(self.wide) // 2 :][-30:]), strict=True)):
            contents = list(map(content_of, cells))
            if contents.count(Content.VALUE) >= max(1, contents.count(Content.WORD)):
                self.valued.append(index)
        self.worded = sorted(set(range(len(rows[0]))) - set(self.valued))

    def cells(self, row: int, content: Content) -> list[str]:
        """Those of a row, in the columns of values."""
        return [text for index in self.valued if content_of(text := self.rows[row][index]) is content]

    def recurring(self, row: int) -> int:
        """How many of a row's labels come again further down, as data do and names do not."""
        own = self.rows[row]
        below = [other for other in self.rows[row + 1 :] if other != own]
        labels = (index for index in self.worded if content_of(own[index]) is Content.WORD)
        return sum(any(other[index] == own[index] for other in below) for index in labels)

    def is_wordy(self, row: int) -> bool:
        """It has words, and nothing else, where the data have values."""
        return (
            row < len(self.rows) - 1
            and bool(self.cells(row, Content.WORD))
            and not self.cells(row, Content.VALUE)
            and not self.recurring(row)
        )

    def is_data(self, row: int) -> bool:
        """It has values where the data have them, and no label that the data lack."""
        labels = sum(bool(self.rows[row][index]) for index in self.worded)
        has_values = bool(self.cells(row, Content.VALUE)) and not self.cells(row, Content.WORD)
        return has_values and labels == self.recurring(row)

    def is_units(self, row: int) -> bool:
        words = self.cells(row, Content.WORD)
        return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)

    def is_subheading(self, row: int) -> bool:
        """Units, a second set of names, or dashes that stand for no unit or draw a line."""
        if self.is_wordy(row):
            return self.is_units(row) or len(set(self.cells(row, Content.WORD))) > 1
        is_inside = row < len(self.rows) - 1 and self.filled[row] > 1
        return is_inside and all(_DASHES.fullmatch(text) for text in self.rows[row] if text)


def find_layout(rows: Rows, options: ReadOptions) -> TableLayout:
    """`rows` are the first rows of the file, trimmed and of one length, and not all empty."""
    head = _Head(rows)
    if options.header_row is None or options.header_row == NO_HEADER:
        top = _top(head)
        header = top if options.header_row is None and _is_header(head, top) else None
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


def _top(head: _Head) -> int:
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


def _is_header(head: _Head, row: int) -> bool:
    words, values = head.cells(row, Content.WORD), head.cells(row, Content.VALUE)
    recurring = head.recurring(row)
    if not head.valued:
        return 2 * recurring < head.filled[row] or not recurring
    if len(words) > len(values):
        return True
    if recurring:
        return False
    if not values or (words and len(set(values)) == len(values)):
        return True
    return _is_scale(head, row)


def _is_scale(head: _Head, row: int) -> bool:
    """Whether a row of numbers, such as wavelengths or years, names the columns."""
    below = [head.rows[index] for index in head.wide if index > row][:30]
    columns = [index for index in head.valued if content_of(head.rows[row][index]) is Content.VALUE]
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


def _headings(head: _Head, header: int) -> list[str]:
    """The names, with the group name above added to those that are blank or repeated."""
    names = list(head.rows[header])
    if header == 0 or head.filled[header - 1] < 2 or head.cells(header - 1, Content.VALUE):
        return names
    counts, group = Counter(names), ""
    for index, above in enumerate(head.rows[header - 1]):
        group = above or group
        if not names[index]:
            names[index] = above
        elif counts[names[index]] > 1:
            names[index] = f"{group} {names[index]}"
    return names


def _notices(head: _Head, header: int | None, start: int) -> list[Message]:
    notices = []
    top = start if header is None else header
    if above := [next(filter(None, row))[:40] for row in head.rows[:top] if any(row)]:
        notices.append(
            message(
                "title-rows",
                "The table starts in row {row}. The rows above it were left out: {texts}.",
                row=top + 1,
                texts=listing(above, 3),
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
