"""A model seen from behind its spectral correction.

Altering one measured channel would put a spike in the spectrum, and ask the model about nothing that it could meet.
So explanations alter the corrected channels.
"""

from dataclasses import replace

from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.explain.factors import corrected_name, spectra_of
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.preparation import apply_steps
from learnerapp.learn.preprocessing.spectrum import Spectrum
from learnerapp.learn.preprocessing.subset import Subset


def corrected_rows(x: FloatArray, pipeline: Pipeline) -> FloatArray:
    numeric, spectra = pipeline.preparation.numeric, spectra_of(pipeline.preparation)
    if spectra:
        x = x.copy()
        x[:, numeric] = apply_steps(spectra, x[:, numeric])
    return x


def corrected_dataset(dataset: Dataset, pipeline: Pipeline) -> Dataset:
    """Its channels are named as in an equation."""
    predictors = list(dataset.predictors)
    for spectrum in spectra_of(pipeline.preparation):
        for index in pipeline.preparation.numeric[spectrum.start : spectrum.stop]:
            predictors[index] = replace(predictors[index], name=corrected_name(spectrum, predictors[index].name))
    return replace(dataset, predictors=tuple(predictors), x=corrected_rows(dataset.x, pipeline))


def after_correction(pipeline: Pipeline) -> Pipeline:
    """It scores corrected rows as the pipeline scores measured ones, and reads only the channels that it kept."""
    preparation = pipeline.preparation
    steps = tuple(step for step in preparation.steps if not isinstance(step, Spectrum | Subset))
    return replace(pipeline, preparation=replace(preparation, numeric=preparation.chosen_numeric, steps=steps))
