"""What the plots against wavelength share: the choice of a spectrum, its axis, and the name of its correction."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.spectra import Channels, channel_numbers, find_spectra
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
_UNIT = Parameter(
    "axis_unit",
    N_("X axis"),
    N_("The columns' names give no unit. Say what the channels stand for."),
    "choice",
    "channel",
    choices=(Choice("channel", _QUANTITIES[""]), *(Choice(id, _QUANTITIES[id]) for id in ("nm", "μm", "cm⁻¹", "ppm"))),
)
_ENDS = tuple(
    Parameter(
        id,
        label,
        N_("The channels between are spaced as their names are. Auto takes the number in the column's name."),
        "number",
        None,
        low=-1e9,
        high=1e9,
        automatic=lambda shape: None,
        only_when=(_UNIT.id, tuple(choice.id for choice in _UNIT.choices[1:])),
    )
    for id, label in (("axis_first", N_("First channel at")), ("axis_last", N_("Last channel at")))
)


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


def axis_options(dataset: Dataset) -> tuple[Parameter, ...]:
    """spectrum_options(), and for channels that are merely numbered, such as x_001, where they lie."""
    found = plain_spectra(dataset) or find_spectra(dataset, asked=True)
    bare = any(not _named(dataset, channels)[1] for channels in found)
    return *spectrum_options(dataset), *((_UNIT, *_ENDS) if bare else ())


def wavelengths_of(dataset: Dataset, options: Settings) -> Wavelengths:
    """`options` may hold values of axis_options(). Raises InputError if there is no spectrum."""
    found, names = plain_spectra(dataset) or spectra_among(dataset), dataset.names
    channels = next((own for own in found if names[own.predictors[0]] == options.get("spectrum")), found[0])
    numbers, unit = _named(dataset, channels)
    if not unit and options.get(_UNIT.id, _UNIT.default) != _UNIT.default:
        unit, numbers = options[_UNIT.id], _stretched(numbers, *(options[end.id] for end in _ENDS))
    cuts = np.flatnonzero(np.diff(channels.positions) > 1) + 1
    limits = float(numbers.min()), float(numbers.max())
    axis = Axis(_(_QUANTITIES.get(unit, unit)), reversed=bool(numbers[0] > numbers[-1]), limits=limits)
    return Wavelengths(channels, axis, np.insert(numbers, cuts, np.nan), cuts)


def _named(dataset: Dataset, channels: Channels) -> tuple[FloatArray, str]:
    return channel_numbers([dataset.predictors[index].name for index in channels.predictors])


def _stretched(numbers: FloatArray, first: float | None, last: float | None) -> FloatArray:
    if first is None and last is None:
        return numbers
    if first is None or last is None or first == last:
        raise InputError("axis-ends", "Give two different values: one for the first channel, and one for the last.")
    return first + (last - first) * (numbers - numbers[0]) / (numbers[-1] - numbers[0])


def correction_name(settings: Settings) -> str:
    """Empty where there is none."""
    return "" if settings.get(SPECTRA.id, OFF) == OFF else SPECTRA.show(settings[SPECTRA.id])
