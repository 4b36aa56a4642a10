"""Where the rows of a text lie and how many cells each has, found without making a string of any."""

import csv
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from learnerapp.common.types import BoolArray, IntArray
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
            if len(self._quotes):
                before = np.searchsorted(self._cell_marks(bounds[0], bounds[-1]), bounds)
            else:
                before = _count_before(self._is_mark(bounds[0], bounds[-1]), bounds - bounds[0])
            counts[row : row + step] = np.diff(before)
        return counts

    def distinct_cells(self, places: IntArray) -> tuple[IntArray, list[bytes]]:
        """For cells counted along the rows, an index into their few spellings, with quotation marks and padding."""
        marks = self._cell_marks(0, len(self._data))
        if self.separator == SPACES:
            starts, ends = marks[places], np.append(marks, len(self._data))[places + 1]
        else:
            starts, ends = np.where(places, marks[places - 1] + 1, 0), marks[places]
        codes, cells = np.zeros(len(places), dtype=np.int64), list[bytes]()
        left = np.arange(len(places))
        while len(left):
            cell = self._data[starts[left[0]] : ends[left[0]]]
            same = left[ends[left] - starts[left] == len(cell)]
            for offset, byte in enumerate(cell):
                same = same[self._bytes[starts[same] + offset] == byte]
            cells.append(cell)
            codes[same] = len(cells)
            left = left[codes[left] == 0]
        return codes - 1, cells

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
        quotes = self._quotes[first:last]
        # Where every cell is quoted, pairs of quotation marks and places come by turns.
        by_turns = not first & 1 and len(quotes) == 2 * (len(places) - 1)
        if by_turns and (quotes[1::2] < places[1:]).all() and (quotes[::2] >= places[:-1]).all():
            return places
        return places[(first + np.searchsorted(quotes, places)) & 1 == 0]

    def _find_quotes(self) -> IntArray:
        """Those that open and close cells, by turns. One inside an unquoted cell, as in 5" pipe, is only a mark."""
        quotes = positions(self._data, _QUOTE)
        if (self._start_cells(quotes[::2]) | (self._bytes[quotes[::2] - 1] == _QUOTE)).all():
            return quotes
        kept: list[int] = []
        for place, starts_cell in zip(quotes.tolist(), self._start_cells(quotes).tolist(), strict=True):
            if len(kept) % 2 or starts_cell or (kept and kept[-1] == place - 1):
                kept.append(place)
        return np.array(kept, dtype=np.int64)

    def _start_cells(self, places: IntArray) -> BoolArray:
        # Before the first byte comes the last, which is a line break.
        before = places - 1
        found = self._bytes[before]
        while self.separator != SPACES and (padded := found == _SPACE).any():
            before[padded] -= 1
            found = self._bytes[before]
        return (found == ord(self.separator)) | (found == _NEWLINE)

    def _cell_marks(self, start: int, stop: int) -> IntArray:
        """A place for each cell of some whole rows: the byte that ends it or, between spaces, its first."""
        places = np.flatnonzero(self._is_mark(start, stop))
        places += start
        return self._unquoted(places)

    def _is_mark(self, start: int, stop: int) -> BoolArray:
        piece = self._bytes[start:stop]
        if self.separator == SPACES:
            marks = piece > _SPACE
            marks[1:] &= piece[:-1] <= _SPACE
        else:
            marks = piece == ord(self.separator)
            marks |= piece == _NEWLINE
        return marks


def _count_before(flags: BoolArray, places: IntArray) -> IntArray:
    """How many flags are set before each place, counted 64 at a time."""
    words = np.zeros(len(flags) // 64 + 1, "<u8")
    packed = np.packbits(flags, bitorder="little")
    words.view(np.uint8)[: len(packed)] = packed
    later = np.bitwise_count(words[places >> 6] >> (places & 63).astype(np.uint64))
    return np.cumsum(np.bitwise_count(words), dtype=np.int64)[places >> 6] - later


def positions(data: bytes, byte: int) -> IntArray:
    if byte not in data:
        return np.zeros(0, dtype=np.int64)
    array = np.frombuffer(data, dtype=np.uint8)
    starts = range(0, len(array), _PIECE)
    return np.concatenate([np.flatnonzero(array[start : start + _PIECE] == byte) + start for start in starts])
