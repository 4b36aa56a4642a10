"""What happens to the predictors before they are ranked: spectra are corrected whole, and redundant ones dropped."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.log_response import LOG_RESPONSE, fitted_response
from learnerapp.learn.preprocessing.redundancy import REDUNDANCY, distinct_predictors
from learnerapp.learn.preprocessing.spectrum import SPECTRA, WINDOW, Spectrum, learn_spectrum, spectra_among


@dataclass(frozen=True, eq=False)
class LearnedSpectrum:
    predictors: IntArray
    step: Spectrum
    """For rows that hold these predictors alone."""


def learn_spectra(dataset: Dataset, offered: IntArray, settings: Settings) -> list[LearnedSpectrum]:
    if settings["spectra"] == OFF:
        return []
    return [
        LearnedSpectrum(own.predictors, learn_spectrum(dataset.x[:, own.predictors], own.positions, settings))
        for own in spectra_among(dataset, offered)
    ]


def screened(
    dataset: Dataset, offered: IntArray, spectra: list[LearnedSpectrum], settings: Settings
) -> tuple[IntArray, Dataset]:
    """The offered predictors that remain, and a dataset of those alone with its spectra corrected."""
    remaining = _narrowed(dataset, offered)
    for spectrum in spectra:
        columns = np.searchsorted(offered, spectrum.predictors)
        remaining.x[:, columns] = spectrum.step.apply(remaining.x[:, columns])
    if not settings["drop_redundant"]:
        return offered, remaining
    kept = distinct_predictors(remaining, settings)
    return offered[kept], _narrowed(remaining, kept)


def corrections_of(settings: Settings) -> Settings:
    """Those of the options in force that change what a ranking sees of the spectra and the response."""
    spectral = (SPECTRA, WINDOW) if settings[SPECTRA.id] != OFF else ()
    found = {p.id: settings[p.id] for p in spectral if p.applies(settings)}
    return found | ({LOG_RESPONSE.id: True} if settings.get(LOG_RESPONSE.id) else {})


def corrected(dataset: Dataset, corrections: Settings) -> Dataset:
    """With every predictor kept."""
    every, settings = np.arange(len(dataset.predictors)), {"spectra": OFF, "drop_redundant": False, **corrections}
    if spectra := learn_spectra(dataset, every, settings):
        dataset = screened(dataset, every, spectra, settings)[1]
    return replace(dataset, y=fitted_response(dataset, settings))


def screening_key(settings: Settings) -> Hashable:
    """Equal for settings under which screened() gives the same."""
    values = tuple(settings[p.id] for p in (SPECTRA, WINDOW, *REDUNDANCY) if p.applies(settings))
    return values, settings["drop_redundant"] and (settings["fill"] == "zero", settings["mark_gaps"])


def _narrowed(dataset: Dataset, columns: IntArray) -> Dataset:
    return replace(dataset, x=dataset.x[:, columns], predictors=tuple(dataset.predictors[i] for i in columns))
