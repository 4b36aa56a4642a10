"""The first rows of a file, and what each of them looks like."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from statistics import median_high

from learnerapp.data.types.dates import is_date
from learnerapp.data.types.numerals import NumberForm, read_number

Rows = Sequence[Sequence[str]]

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|.*[/%°℃²³^µμ‰].*|[kmcnudMGh]?(?:m|g|s|L|l|Pa|V|A|W|J|N|Hz|mol|M|K|bar)[23]?"
    r"|(?i:units?|ppm|ppb|rpm|min|h|hr|deg ?[cf]?|days?|years?|pcs|usd|eur|a\.u\.)"
    r"|单位|[毫厘千]?[米克升秒]|[元岁个天度$€£¥￥]"
)
_RARE = 0.05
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


class Head:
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

    def is_unlike_data(self, row: int) -> bool:
        """Its words stand nowhere else, in columns whose other cells repeat too often for that to be chance."""
        if row >= len(self.rows) - 1 or self.filled[row] < self.width or self.cells(row, Content.VALUE):
            return False
        chance = _RARE ** min(len(self.cells(row, Content.WORD)), 1)
        for index in self.worded:
            counts = Counter(filter(None, (cells[index] for cells in self.rows[row + 1 :])))
            own = self.rows[row][index]
            if own in counts or content_of(own) is Content.VALUE:
                return False
            # Names and questions are longer than the answers to them.
            if len(own) > median_high([0, *map(len, counts.elements())]):
                chance *= max(
                    _RARE,
                    sum(count == 1 for count in counts.values()) / max(counts.total(), 1),
                    1 / (counts.total() + 1),
                )
        return chance < 4 * _RARE**2

    def is_lower_tier(self, row: int) -> bool:
        """It numbers the columns under each group name in the row above, as in: Acidity 1, 2, 3."""
        if not 0 < row < len(self.rows) - 1 or self.cells(row - 1, Content.VALUE):
            return False
        groups: list[tuple[str, list[str]]] = []
        for above, own in zip(self.rows[row - 1], self.rows[row], strict=True):
            if above and (not groups or above != groups[-1][0]):
                groups.append((above, []))
            if groups and own and own != above:
                groups[-1][1].append(own)
        tiers = [tuple(names) for _group, names in groups if len(names) > 1]
        if not tiers or any(len(set(tier)) < len(tier) for tier in tiers):
            return False
        singles = [names for _group, names in groups if len(names) < 2]
        if any(content_of(name) is Content.VALUE for names in singles for name in names):
            return False
        are_counted = all(tier == tuple(str(number + 1) for number in range(len(tier))) for tier in tiers)
        are_alike = len(tiers) > 1 and len(set(tiers)) == 1
        return are_counted or are_alike or (bool(singles) and not any(singles) and len(groups) > 2)

    def is_classes(self, row: int) -> bool:
        """It has a name of its own and a class for each column, as where the columns are samples."""
        if row >= len(self.rows) or self.worded != [0] or self.filled[row - 1] < len(self.valued):
            return False
        words = self.cells(row, Content.WORD)
        is_named = bool(self.rows[row][0]) and not _UNIT.fullmatch(self.rows[row][0])
        return is_named and 2 <= len(set(words)) <= len(words) / 2 and not self.is_units(row)

    def is_subheading(self, row: int) -> bool:
        """Units, a second set of names, or dashes that stand for no unit or draw a line."""
        if self.is_classes(row):
            return False
        if self.is_wordy(row) and (self.is_units(row) or len(set(self.cells(row, Content.WORD))) > 1):
            return True
        if self.is_unlike_data(row):
            return True
        is_inside = row < len(self.rows) - 1 and self.filled[row] > 1
        return is_inside and all(_DASHES.fullmatch(text) for text in self.rows[row] if text)
