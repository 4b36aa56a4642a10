"""Where the rows of a text lie and how many cells each has, found without making a string of any."""

import csv
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from learnerapp.common.threads import in_threads
from learnerapp.common.types import BoolArray, IntArray
from learnerapp.data.io.bits import (
    PIECE,
    Bits,
    are_set,
    count_before,
    delayed,
    packed,
    places_of,
    running_parity,
    unpacked,
)
from learnerapp.data.io.options import SPACES, WIDE_SPACES

_GLANCE = 100_000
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
        self.open_line: int | None = None
        """The line of a quotation mark that is never closed."""
        self.is_padded = f"{separator} ".encode() in data[:_GLANCE]
        """Whether spaces may stand before a quoted cell, or do stand before the first cells."""
        self._quoted = self._find_quoted() if _QUOTE in data else None

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @cached_property
    def lengths(self) -> IntArray:
        """How many cells each row has."""
        step = max(1, PIECE * len(self) // len(self._data))

        def count(row: int) -> IntArray:
            bounds = self._bounds[row : row + step + 1]
            return np.diff(count_before(packed(self._is_mark(bounds[0], bounds[-1])), bounds - bounds[0]))

        return np.concatenate([np.zeros(0, np.int64), *in_threads(count, range(0, len(self), step))])

    def distinct_cells(self, places: IntArray) -> tuple[IntArray, list[bytes]]:
        """For cells counted along the rows, an index into their few spellings, with quotation marks and padding."""
        marks = np.flatnonzero(self._is_mark(0, len(self._data)))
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
        breaks = positions(self._data, _NEWLINE)
        return np.append(0, (breaks if self._quoted is None else breaks[~are_set(self._quoted, breaks)]) + 1)

    def _line_at(self, position: int) -> int:
        return self._data.count(b"\n", 0, position) + 1

    def _find_quoted(self) -> Bits:
        """The bytes that follow an odd number of the quotation marks that open and close cells."""
        quotes = places_of(self._bytes, _QUOTE)
        inside = running_parity(quotes)
        may_open = delayed(quotes | places_of(self._bytes, ord(self.separator), _NEWLINE))
        if inside[-1] >> 63 or (quotes & inside & ~may_open).any():
            kept, flags = self._find_quotes(), np.zeros(len(self._bytes), bool)
            flags[kept] = self.is_padded = True
            inside = running_parity(quotes := packed(flags))
            self.open_line = self._line_at(kept[-1]) if len(kept) % 2 else None
        return inside ^ quotes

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

    def _is_mark(self, start: int, stop: int) -> BoolArray:
        """One byte for each cell of some whole rows: that which ends it or, between spaces, its first."""
        piece = self._bytes[start:stop]
        if self.separator == SPACES:
            marks = piece > _SPACE
            marks[1:] &= piece[:-1] <= _SPACE
        else:
            marks = piece == ord(self.separator)
            marks |= piece == _NEWLINE
        if self._quoted is not None:
            marks &= ~unpacked(self._quoted, start, stop)
        return marks


def positions(data: bytes, byte: int) -> IntArray:
    if byte not in data:
        return np.zeros(0, dtype=np.int64)
    array = np.frombuffer(data, dtype=np.uint8)
    starts = range(0, len(array), PIECE)
    return np.concatenate([*in_threads(lambda at: np.flatnonzero(array[at : at + PIECE] == byte) + at, starts)])
