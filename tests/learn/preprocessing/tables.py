"""Made spectra, and preparations learned from data frames."""

import numpy as np
import pandas as pd

from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.fitting import prepare
from learnerapp.learn.recipe import default_recipe


def absorbances(rows=60, channels=40, seed=0):
    """A heat, a spectrum whose first peak follows the fat under much scatter, a mass, and the fat."""
    random, along = np.random.default_rng(seed), np.linspace(0, 1, channels)
    fat, water = random.uniform(5, 40, (2, rows, 1))
    pure = fat / 100 * np.exp(-(((along - 0.3) / 0.1) ** 2)) + water / 300 * np.exp(-(((along - 0.7) / 0.15) ** 2))
    measured = (pure + along) * random.uniform(0.5, 2, (rows, 1)) + random.normal(2, 0.3, (rows, 1))
    frame = pd.DataFrame(
        measured + random.normal(0, 1e-3, measured.shape), columns=[f"{850 + 2 * n} nm" for n in range(channels)]
    )
    frame.insert(0, "Heat", random.normal(20, 3, rows))
    return frame.assign(Mass=random.lognormal(5, 1, rows), Fat=fat[:, 0])


def dataset_of(data):
    """Of a data frame or a matrix. The response is the column Fat, if there is one."""
    frame = pd.DataFrame(data).copy()
    y = frame.pop("Fat").to_numpy() if "Fat" in frame else 1.0 + np.arange(len(frame))
    predictors = tuple(Variable(str(name), Kind.NUMBER) for name in frame)
    return Dataset(predictors, Variable("Fat", Kind.NUMBER), frame.to_numpy(float, copy=True), y, np.arange(len(frame)))


def learned(data, **settings):
    """Without scaling. It also checks that the training rows come out as any other rows would, and are left alone."""
    dataset = dataset_of(data)
    before = dataset.x.copy()
    prepared = prepare(dataset, default_recipe(dataset.task).with_settings({"scaling": "none"} | settings), 0)
    prepared.preparation.check(dataset.predictors)
    np.testing.assert_allclose(
        prepared.preparation.transform(dataset.x), prepared.x, rtol=1e-9, atol=1e-9, equal_nan=False
    )
    np.testing.assert_array_equal(dataset.x, before)
    return prepared.preparation
