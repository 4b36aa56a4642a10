"""Where the rows of a text lie and how many cells each has, found without making a string of any."""

import csv
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.io.options import SPACES, WIDE_SPACES

_PIECE = 1 << 20
_NEWLINE, _RETURN, _QUOTE, _SPACE = b'\n\r" '
_STAND_IN = "\x1f"


class Records:
    """The rows of UTF-8 text that ends in a line break. A quoted cell may hold separators and line breaks."""

    def __init__(self, data: bytes, separator: str) -> None:
        if separator == SPACES:
            data = data.replace(b"\t", b" ")
        elif separator == WIDE_SPACES:
            lines = (re.sub(rb"[ \t]{2,}", b"\t", line.strip()) for line in data.split(b"\n"))
            data, separator = b"\n".join(lines), "\t"
        elif not separator.isascii():
            data, separator = data.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN
        self.separator = separator
        self._data = data
        self._bytes = np.frombuffer(data, dtype=np.uint8)
        self._rewritten: dict[int, bytes] = {}
        self._quotes = self._find_quotes()
        self.open_line = self._line_at(self._quotes[-1]) if len(self._quotes) % 2 else None
        """The line of a quotation mark that is never closed."""

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @cached_property
    def lengths(self) -> IntArray:
        """How many cells each row has."""
        counts = np.empty(len(self), dtype=np.int64)
        step = max(1, _PIECE * len(counts) // len(self._data))
        for row in range(0, len(counts), step):
            bounds = self._bounds[row : row + step + 1]
            counts[row : row + step] = np.diff(np.searchsorted(self._cell_marks(bounds[0], bounds[-1]), bounds))
        return counts

    def raw_cells(self, rows: IntArray, columns: IntArray, width: int) -> list[bytes]:
        """Cells of rows that have been brought to `width`, with their quotation marks and padding."""
        distinct, places = np.unique(rows, return_inverse=True)
        spans = zip(
            distinct.tolist(), self._bounds[distinct].tolist(), self._bounds[distinct + 1].tolist(), strict=True
        )
        data = b"".join([self._rewritten.get(row) or self._data[start:stop] for row, start, stop in spans])
        marks, indices = Records(data, self.separator)._cell_marks(0, len(data)), places * width + columns
        if self.separator == SPACES:
            starts, ends = marks[indices], np.append(marks, len(data))[indices + 1]
        else:
            starts, ends = np.where(indices, marks[indices - 1] + 1, 0), marks[indices]
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def sparse_rows(self) -> IntArray:
        """Those that may have one filled cell at most: only separators follow the first."""
        ends = self._bounds[1:] - 2
        ends -= self._bytes.take(ends, mode="clip") == _RETURN
        last, first = (self._bytes.take(at, mode="clip") for at in (ends, ends - self.lengths + 2))
        return np.flatnonzero((self.lengths <= 1) | ((last == ord(self.separator)) & (first == last)))

    def line(self, row: int) -> int:
        return self._line_at(self._bounds[row])

    def cells(self, row: int) -> list[str]:
        text = self._data[self._bounds[row] : self._bounds[row + 1]].decode()
        text = text.strip() if self.separator == SPACES else text
        return next(csv.reader([text], delimiter=self.separator, skipinitialspace=True), [])

    def rewrite(self, row: int, cells: Sequence[str]) -> None:
        """Changes what block() gives for a row."""
        quoted = ('"' + cell.replace('"', '""') + '"' for cell in cells)
        self._rewritten[row] = (self.separator.join(quoted) + "\n").encode()

    def pad(self, row: int, width: int) -> None:
        """A quick rewrite() for a row that lacks its last cells."""
        text = self._data[self._bounds[row] : self._bounds[row + 1]].rstrip(b"\r\n")
        empty = b' ""' if self.separator == SPACES else self.separator.encode()
        self._rewritten[row] = text + empty * (width - int(self.lengths[row])) + b"\n"

    def drop_last_separator(self, row: int) -> bool:
        """A quick rewrite() for a row that ends in one. Says whether it did."""
        text = self._data[self._bounds[row] : self._bounds[row + 1]].rstrip(b"\r\n")
        if ends_in_one := self.separator != SPACES and text.endswith(self.separator.encode()):
            self._rewritten[row] = text[:-1] + b"\n"
        return ends_in_one

    def block(self, start: int, stop: int) -> bytes:
        stop = min(stop, len(self))
        pieces: list[bytes] = []
        for row in filter(self._rewritten.__contains__, range(start, stop)) if self._rewritten else ():
            pieces += self._data[self._bounds[start] : self._bounds[row]], self._rewritten[row]
            start = row + 1
        return b"".join([*pieces, self._data[self._bounds[start] : self._bounds[stop]]])

    @cached_property
    def _bounds(self) -> IntArray:
        return np.append(0, self._unquoted(positions(self._data, _NEWLINE)) + 1)

    def _line_at(self, position: int) -> int:
        return self._data.count(b"\n", 0, position) + 1

    def _unquoted(self, places: IntArray) -> IntArray:
        if not len(self._quotes) or not len(places):
            return places
        first, last = np.searchsorted(self._quotes, places[[0, -1]])
        return places[(first + np.searchsorted(self._quotes[first:last], places)) % 2 == 0]

    def _find_quotes(self) -> IntArray:
        """Those that open and close cells, by turns. One inside an unquoted cell, as in 5" pipe, is only a mark."""
        quotes = positions(self._data, _QUOTE)
        # Before the first byte comes the last, which is a line break.
        before = quotes - 1
        while self.separator != SPACES and (padded := self._bytes[before] == _SPACE).any():
            before[padded] -= 1
        opens = (self._bytes[before] == ord(self.separator)) | (self._bytes[before] == _NEWLINE)
        doubled = self._bytes[quotes - 1] == _QUOTE
        if (opens | doubled)[::2].all():
            return quotes
        kept: list[int] = []
        for place, starts_cell in zip(quotes.tolist(), opens.tolist(), strict=True):
            if len(kept) % 2 or starts_cell or (kept and kept[-1] == place - 1):
                kept.append(place)
        return np.array(kept, dtype=np.int64)

    def _cell_marks(self, start: int, stop: int) -> IntArray:
        """A place for each cell of some whole rows: the byte that ends it or, between spaces, its first."""
        piece = self._bytes[start:stop]
        if self.separator == SPACES:
            marks = piece > _SPACE
            marks[1:] &= piece[:-1] <= _SPACE
        else:
            marks = piece == ord(self.separator)
            marks |= piece == _NEWLINE
        places = np.flatnonzero(marks)
        places += start
        return self._unquoted(places)


def positions(data: bytes, byte: int) -> IntArray:
    if byte not in data:
        return np.zeros(0, dtype=np.int64)
    array = np.frombuffer(data, dtype=np.uint8)
    starts = range(0, len(array), _PIECE)
    return np.concatenate([np.flatnonzero(array[start : start + _PIECE] == byte) + start for start in starts])
