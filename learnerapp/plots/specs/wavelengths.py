"""What the plots against wavelength share: the choice of a spectrum, its axis, and the name of its correction."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.spectra import Channels, channel_numbers
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import plain_spectra
from learnerapp.learn.preprocessing.spectrum import SPECTRA, spectra_among
from learnerapp.plots.specs.marks import Axis

_QUANTITIES = {
    "nm": N_("Wavelength (nm)"),
    "μm": N_("Wavelength (μm)"),
    "cm⁻¹": N_("Wavenumber (cm⁻¹)"),
    "ppm": N_("Chemical shift (ppm)"),
    "wavelength": N_("Wavelength"),
    "wavenumber": N_("Wavenumber"),
    "": N_("Channel"),
}


@dataclass(frozen=True, eq=False)
class Wavelengths:
    channels: Channels
    axis: Axis
    x: FloatArray
    """With a NaN wherever a band was cut out, so that no line crosses it."""
    cuts: IntArray

    def of(self, values: FloatArray) -> FloatArray:
        """To go with `x`, from values whose last axis runs over all the dataset's predictors."""
        return np.insert(values[..., self.channels.predictors], self.cuts, np.nan, axis=-1)


def spectrum_options(dataset: Dataset) -> tuple[Parameter, ...]:
    """None unless the table holds several spectra."""
    spans = [channels.span(dataset) for channels in plain_spectra(dataset)]
    choices = tuple(Choice(str(own["first"]), f"{own['first']} – {own['last']}", literal=True) for own in spans)
    if len(choices) < 2:
        return ()
    return (
        Parameter("spectrum", N_("Spectrum"), N_("The table holds several."), "choice", choices[0].id, choices=choices),
    )


def wavelengths_of(dataset: Dataset, first_channel: object = None) -> Wavelengths:
    """Of the spectrum that begins with this column, or else of the first. Raises InputError if there is none."""
    found, names = plain_spectra(dataset) or spectra_among(dataset), dataset.names
    channels = next((own for own in found if names[own.predictors[0]] == first_channel), found[0])
    numbers, unit = channel_numbers([names[index] for index in channels.predictors])
    cuts = np.flatnonzero(np.diff(channels.positions) > 1) + 1
    limits = float(numbers.min()), float(numbers.max())
    axis = Axis(_(_QUANTITIES.get(unit, unit)), reversed=bool(numbers[0] > numbers[-1]), limits=limits)
    return Wavelengths(channels, axis, np.insert(numbers, cuts, np.nan), cuts)


def correction_name(settings: Settings) -> str:
    """Empty where there is none."""
    return "" if settings.get(SPECTRA.id, OFF) == OFF else SPECTRA.show(settings[SPECTRA.id])
