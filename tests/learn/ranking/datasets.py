"""Datasets for the ranking tests, built without the app's readers."""

import numpy as np
import pandas as pd

from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind


def dataset(x, y, classes=True, categories=()):
    """`categories` are the indices of the columns of x that hold level codes."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    kinds = [Kind.CATEGORY if j in categories else Kind.NUMBER for j in range(x.shape[1])]
    predictors = tuple(Variable(f"x{j + 1}", kind) for j, kind in enumerate(kinds))
    levels = tuple(map(str, range(int(y.max()) + 1))) if classes else ()
    response = Variable("y", Kind.CATEGORY if classes else Kind.NUMBER, levels)
    return Dataset(predictors, response, x, y, np.arange(len(y)))


def from_csv(path, classes=True, predictors=None):
    frame = pd.read_csv(path)
    frame = frame[frame.iloc[:, -1].notna()]
    x, y = frame[predictors] if predictors else frame.iloc[:, :-1], frame.iloc[:, -1]
    categories = [j for j, name in enumerate(x) if not pd.api.types.is_numeric_dtype(x[name])]
    coded = [pd.factorize(x[name])[0] if j in categories else x[name] for j, name in enumerate(x)]
    return dataset(np.column_stack(coded), pd.factorize(y)[0] if classes else y, classes, categories)
