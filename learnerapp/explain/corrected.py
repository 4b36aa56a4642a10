"""A model seen from behind its spectral correction.

Altering one measured channel would put a spike in the spectrum, and ask the model about nothing that it could meet.
So explanations alter the corrected channels. A blend has such channels only if all its members correct alike.
"""

from dataclasses import replace

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.explain.factors import corrected_name, spectra_of
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.spectrum import Spectrum
from learnerapp.learn.preprocessing.subset import Subset


def corrected_rows(x: FloatArray, pipeline: Pipeline) -> FloatArray:
    if corrections := _corrections(pipeline):
        x = x.copy()
    for spectrum, channels in corrections:
        x[:, channels] = replace(spectrum, start=0).apply(x[:, channels])
    return x


def corrected_dataset(dataset: Dataset, pipeline: Pipeline) -> Dataset:
    """Its channels are named as in an equation."""
    predictors = list(dataset.predictors)
    for spectrum, channels in _corrections(pipeline):
        for index in channels:
            predictors[index] = replace(predictors[index], name=corrected_name(spectrum, predictors[index].name))
    return replace(dataset, predictors=tuple(predictors), x=corrected_rows(dataset.x, pipeline))


def after_correction(pipeline: Pipeline) -> Pipeline:
    """It scores corrected rows as the pipeline scores measured ones, and reads only the channels that it kept."""
    preparation, fitted = pipeline.preparation, pipeline.fitted
    if isinstance(fitted, Blend) and _corrections(pipeline):
        return replace(pipeline, fitted=replace(fitted, members=tuple(map(after_correction, fitted.members))))
    steps = tuple(step for step in preparation.steps if not isinstance(step, Spectrum | Subset))
    return replace(pipeline, preparation=replace(preparation, numeric=preparation.chosen_numeric, steps=steps))


def _corrections(pipeline: Pipeline) -> list[tuple[Spectrum, IntArray]]:
    """Each with the predictors that are its channels."""
    numeric = pipeline.preparation.numeric
    if not isinstance(pipeline.fitted, Blend):
        return [(spectrum, numeric[spectrum.start : spectrum.stop]) for spectrum in spectra_of(pipeline.preparation)]
    each = [_corrections(member) for member in pipeline.fitted.members]
    # The members learned from the same rows, so a method and a window say it all.
    methods = {
        tuple((corrected_name(own, ""), own.filters is None or own.filters.shape, *channels) for own, channels in found)
        for found in each
    }
    return [(spectrum, numeric[channels]) for spectrum, channels in each[0]] if len(methods) == 1 else []
