"""Recognizing the columns that form a spectrum, by their names and by how closely neighbors follow each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind

FEWEST_CHANNELS = 10
_FEWEST_BY_VALUES = 20
"""A dozen months or visits follow each other closely too."""
_MOST_NOTICES = 3
_SAMPLE = 100
_RELATED, _CLOSE, _VERY_CLOSE = 0.5, 0.85, 0.95
"""Correlations of neighboring columns."""
_NUMBERED = re.compile(r"(\D*?)((?:(?<!\w)-)?\d{1,12}(?:[.,]\d+)?)(.*)", re.DOTALL)
_SPECTRAL = re.compile(
    r"(?<![a-z])(nm|[uµμ]m|cm\W{0,2}[1⁻]|ppm|k?ev|[kmgt]?hz|m/z|[nm]ir)(?![a-z])|wave(len|num)|raman|波长|波数|光谱|纳米",
    re.IGNORECASE,
)
_UNITS = {
    "nm": r"(?<![a-z])nm(?![a-z])|纳米",
    "μm": r"(?<![a-z])[uµμ]m(?![a-z])",
    "cm⁻¹": r"(?<![a-z])cm\W{0,2}[1⁻]",
    "ppm": r"ppm",
    "wavelength": r"wavelen|波长",
    "wavenumber": r"wavenum|波数",
}
_OTHER_UNIT = re.compile(r"(?<![a-z])(k?ev|[kmgt]?hz|m/z)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Channels:
    """The columns of one spectrum."""

    predictors: IntArray
    positions: FloatArray
    """Along the spectrum, counted in channels. They jump where the names show that a band was cut out."""

    def span(self, dataset: Dataset) -> dict[str, str | int]:
        first, last = (dataset.predictors[index].name for index in self.predictors[[0, -1]])
        return {"first": first, "last": last, "count": len(self.predictors)}


def find_spectra(dataset: Dataset, among: IntArray | None = None, asked: bool = False) -> list[Channels]:
    """Runs of adjacent numeric predictors. Where one is `asked` for and none is plain, less evidence will do."""
    among = np.arange(len(dataset.predictors)) if among is None else among
    numeric = np.array([index for index in among.tolist() if dataset.predictors[index].kind is not Kind.CATEGORY], int)
    if len(numeric) < FEWEST_CHANNELS:
        return []
    columns = _Columns(dataset.x[:: 1 + (len(dataset) - 1) // _SAMPLE][:, numeric])
    plain, doubtful = [], []
    unnumbered = np.array([dataset.predictors[index].kind is Kind.NUMBER for index in numeric.tolist()])
    names = [dataset.predictors[i].name if number else "" for i, number in zip(numeric, unnumbered, strict=True)]
    for run, numbers, wording in _numbered_runs(names):
        unnumbered[run] = False
        if _named_as_spectrum(numbers, wording):
            plain.append(Channels(numeric[run], _positions(numbers)))
        else:
            # A file without headings numbers its other columns too.
            for part in _runs(~columns.strangers(run), FEWEST_CHANNELS):
                channels = Channels(numeric[run[part]], _positions(numbers[part]))
                if len(part) >= _FEWEST_BY_VALUES and not _are_years(numbers) and columns.follow_in_order(run[part]):
                    plain.append(channels)
                elif np.median(columns.links[run[part][:-1]]) >= _RELATED:
                    doubtful.append(channels)
    for run in _runs((columns.links >= _VERY_CLOSE) & unnumbered[1:] & unnumbered[:-1], _FEWEST_BY_VALUES):
        if columns.follow_in_order(run):
            plain.append(Channels(numeric[run], np.arange(len(run), dtype=np.float64)))
    return sorted(plain or (doubtful if asked else []), key=lambda channels: channels.predictors[0])


def channel_numbers(names: Sequence[str]) -> tuple[FloatArray, str]:
    """Where a spectrum's names say that its channels lie, and in what unit if any; or else their count from 1."""
    for run, numbers, wording in _numbered_runs(names):
        if len(run) == len(names):
            other = _OTHER_UNIT.search(wording)
            known = (unit for unit, pattern in _UNITS.items() if re.search(pattern, wording, re.IGNORECASE))
            return numbers, next(known, other[0] if other else "")
    return np.arange(1.0, len(names) + 1), ""


def spectrum_notices(dataset: Dataset) -> Iterator[Message]:
    for channels in find_spectra(dataset)[:_MOST_NOTICES]:
        yield message(
            "spectrum",
            "The {count} columns from “{first}” to “{last}” look like a spectrum. Correcting it by SNV, MSC or a "
            "derivative often improves models: see Spectral correction under Prepare.",
            **channels.span(dataset),
        )


class _Columns:
    """A sample of rows, by which columns are compared."""

    def __init__(self, x: FloatArray) -> None:
        self._x, centered = x, x - _means(x)
        spread = np.sqrt(_means(centered**2))
        self._z = centered / np.where(spread > 0, spread, np.nan)
        self.links = self._correlations(slice(None, -1), slice(1, None))
        """The correlation of each column with the next."""

    def follow_in_order(self, run: IntArray) -> bool:
        """Neighbors are close, and closer than distant columns are: genes can all rise and fall together."""
        shift = len(run) // 3
        near, far = np.median(self.links[run[:-1]]), np.median(self._correlations(run[:-shift], run[shift:]))
        return bool(near >= _CLOSE and 1 - near <= 0.7 * (1 - far))

    def strangers(self, run: IntArray) -> BoolArray:
        """For each pair of neighbors, whether the values leap from one to the other."""
        leaps = np.sqrt(_means(np.diff(self._x[:, run]) ** 2))
        return (self.links[run[:-1]] < _CLOSE) & (leaps > 10 * np.quantile(leaps, 0.75))

    def _correlations(self, these: slice | IntArray, those: slice | IntArray) -> FloatArray:
        """Over the rows that both have; 0 for a constant."""
        a, b = self._z[:, these], self._z[:, those]
        sizes = _means(a * a + b * b)
        return 2 * _means(a * b) / np.where(sizes > 0, sizes, 1)


def _means(x: FloatArray) -> FloatArray:
    known = ~np.isnan(x)
    return np.asarray(x.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1))


def _runs(joined: BoolArray, fewest: int) -> Iterator[IntArray]:
    """The long stretches of places, where `joined` says whether each belongs with the next."""
    ends = np.concatenate([[0], np.flatnonzero(~joined) + 1, [len(joined) + 1]])
    return (np.arange(ends[index], ends[index + 1]) for index in np.flatnonzero(np.diff(ends) >= fewest))


def _numbered_runs(names: Sequence[str]) -> Iterator[tuple[IntArray, FloatArray, str]]:
    """Names that differ only in a number which keeps rising or falling: their places, numbers and other text."""
    parts = [_NUMBERED.fullmatch(name) for name in names]
    numbers = np.array([float(part[2].replace(",", ".")) if part else np.nan for part in parts])
    wordings = np.array([f"{part[1]} {part[3]}" if part else "" for part in parts], dtype=object)
    steps = np.sign(np.diff(numbers))
    for alike in _runs((wordings[1:] == wordings[:-1]) & (abs(steps) == 1), FEWEST_CHANNELS):
        own = steps[alike[:-1]]
        for run in _runs(own == np.sign(own.sum()), FEWEST_CHANNELS):
            yield alike[run], numbers[alike[run]], wordings[alike[0]]


def _named_as_spectrum(numbers: FloatArray, wording: str) -> bool:
    """By a unit or a word, or as bare numbers in even steps that are too large to be a mere count."""
    steps = abs(np.diff(numbers))
    even = np.mean(abs(steps / np.median(steps) - 1) < 0.1) > 0.9
    bare = not wording.strip() and even and 100 <= numbers.min() <= 15_000 and not _are_years(numbers)
    return bool(_SPECTRAL.search(wording) or bare)


def _are_years(numbers: FloatArray) -> bool:
    return bool(numbers.min() >= 1800 and numbers.max() <= 2100 and not (numbers % 1).any())


def _positions(numbers: FloatArray) -> FloatArray:
    # Rounded names make even steps look uneven, so only a plain jump counts as one.
    steps = np.diff(numbers) / np.median(np.diff(numbers))
    return np.append(0, np.cumsum(np.where(steps > 2.5, steps, 1)))
