"""Correcting a spectrum for scatter and for its baseline."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.spectra import FEWEST_CHANNELS, Channels, find_spectra
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE, LinearForm, Transform

DERIVATIVES = {"derivative1": 1, "derivative2": 2, "snv-derivative1": 1, "snv-derivative2": 2}
SPECTRA = Parameter(
    "spectra",
    N_("Spectral correction"),
    N_(
        "Corrects the columns that form a spectrum, and no others. SNV and MSC remove the effects of scatter and path "
        "length; derivatives remove the baseline and sharpen peaks."
    ),
    "choice",
    OFF,
    choices=(
        OFF_CHOICE,
        Choice("snv", N_("SNV")),
        Choice("msc", N_("MSC")),
        Choice("derivative1", N_("1st derivative")),
        Choice("derivative2", N_("2nd derivative")),
        Choice("snv-derivative1", N_("SNV + 1st derivative")),
        Choice("snv-derivative2", N_("SNV + 2nd derivative")),
    ),
)
WINDOW = Parameter(
    "spectra_window",
    N_("Window length"),
    N_(
        "How many channels a Savitzky-Golay derivative spans. A longer window smooths away more noise. An even "
        "number is rounded up."
    ),
    "integer",
    11,
    low=3,
    high=201,
    only_when=("spectra", tuple(DERIVATIVES)),
    search=lambda shape: (5, 29),
)


@saved_as("spectrum")
@dataclass(frozen=True, eq=False)
class Spectrum(Transform):
    """The columns from `start` on: gaps are bridged, SNV or MSC follows, and then a derivative."""

    name = SPECTRA.label
    by_column = False

    start: int
    positions: FloatArray
    """Of the channels along the spectrum."""
    standardize: bool
    reference: FloatArray | None
    """For MSC, the mean spectrum of the training rows."""
    derivative: int
    """Its order, or 0."""
    filters: FloatArray | None
    """Channels by the weights of their windows. A window is centered on its channel, or else ends at the edge."""

    @property
    def stop(self) -> int:
        return self.start + len(self.positions)

    def apply(self, numbers: FloatArray) -> FloatArray:
        for block in row_blocks(len(numbers), 8 * len(self.positions)):
            own = block, slice(self.start, self.stop)
            numbers[own] = self._treated(_bridged(numbers[own], self.positions))
        return numbers

    def check(self, width: int) -> None:
        require_finite(self.positions, None)
        count = len(self.positions)
        require(self.start >= 0 and self.stop <= width and count >= 3, "an index is out of range")
        require((np.diff(self.positions) > 0).all(), "channels are out of order")
        require(self.derivative in ((0,) if self.filters is None else (1, 2)), "a derivative is malformed")
        if self.reference is not None:
            require_finite(self.reference, count)
        if self.filters is not None:
            require_finite(self.filters, count, None)
            require(3 <= self.filters.shape[1] <= count, "sizes disagree")

    def written(self, form: LinearForm) -> LinearForm:
        return replace(form, treatments=(*form.treatments, self)) if form.untouched else super().written(form)

    def _treated(self, rows: FloatArray) -> FloatArray:
        if self.standardize:
            rows = _centered(rows)
            rows /= _or_one(rows.std(axis=1, ddof=1, keepdims=True))
        if self.reference is not None:
            rows, shape = _centered(rows), _centered(self.reference[None])[0]
            rows = rows / _or_one(rows @ shape / (shape @ shape or 1))[:, None] + self.reference.mean()
        if self.filters is None:
            return rows
        windows, filtered = _windows(*self.filters.shape), np.zeros_like(rows)
        for channels, weights in zip(windows.T, self.filters.T, strict=True):
            # The weights sum to 0, so this changes nothing but that a flat stretch gives exactly 0.
            filtered += (rows[:, channels] - rows) * weights
        return filtered


def spectra_among(dataset: Dataset, offered: IntArray | None = None) -> list[Channels]:
    """Those that the option applies to. It is an error if there are none."""
    if found := find_spectra(dataset, offered, asked=True):
        return found
    raise InputError(
        "no-spectrum",
        "The predictors hold no spectrum, so turn Spectral correction off. A spectrum is {count} or more adjacent "
        "numeric columns in the order of their wavelengths. If yours are, name them like “850 nm”, “852 nm”.",
        count=FEWEST_CHANNELS,
    )


def learn_spectrum(rows: FloatArray, positions: FloatArray, settings: Settings) -> Spectrum:
    """From the training rows of its channels alone, so it starts at column 0."""
    method, reference, filters = settings["spectra"], None, None
    if method == "msc":
        measured = _bridged(rows, positions)[~np.isnan(rows).all(axis=1)]
        reference = measured.sum(axis=0) / max(len(measured), 1)
    if order := DERIVATIVES.get(method, 0):
        filters = _savitzky_golay(positions, window_length(settings, len(positions)), order)
    return Spectrum(0, positions, method.startswith("snv"), reference, order, filters)


def window_length(settings: Settings, channels: int) -> int:
    """Odd, and no longer than the spectrum."""
    return int(min(settings["spectra_window"] | 1, channels - 1 + channels % 2))


def _windows(channels: int, length: int) -> IntArray:
    return np.clip(np.arange(channels) - length // 2, 0, channels - length)[:, None] + np.arange(length)


def _savitzky_golay(positions: FloatArray, length: int, order: int) -> FloatArray:
    """The derivative, at each channel, of the parabola that fits its window best."""
    offsets = positions[_windows(len(positions), length)] - positions[:, None]
    reach = abs(offsets).max(axis=1, keepdims=True)
    return np.linalg.pinv((offsets / reach)[..., None] ** np.arange(3))[:, order] * order / reach**order


def _bridged(rows: FloatArray, positions: FloatArray) -> FloatArray:
    """A copy with gaps filled along each row, since another row's value would be a spike. An empty row stays so."""
    rows, gaps = np.array(rows, order="C"), np.isnan(rows)
    for row in np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1)):
        known = ~gaps[row]
        rows[row] = np.interp(positions, positions[known], rows[row, known])
    return rows


def _centered(rows: FloatArray) -> FloatArray:
    # Taking the first channel off first leaves a flat row at exactly 0.
    rows = rows - rows[:, :1]
    return rows - rows.mean(axis=1, keepdims=True)


def _or_one(divisors: FloatArray) -> FloatArray:
    return np.where(divisors == 0, 1, divisors)
