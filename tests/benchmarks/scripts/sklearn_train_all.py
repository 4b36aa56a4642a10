"""Cross-validates every model with scikit-learn, in parallel over models and folds. Arguments: TABLE FOLDS"""

import json
import os
import sys
import time

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.utils.parallel import Parallel, delayed
from sklearn_models import classifiers, regressors


def predict_fold(model, x, numbers, y, held):
    """The first so many columns are numbers, to be filled and standardized. None where the model fails on the rows."""
    np.random.seed(0)
    known = x[~held, :numbers]
    scaled = np.nan_to_num((x[:, :numbers] - np.nanmean(known, axis=0)) / (np.nanstd(known, axis=0) + 1e-300))
    x = np.hstack([scaled, x[:, numbers:]])
    try:
        predicted = model.fit(x[~held], y[~held]).predict(x[held])
    except ValueError:
        return None
    # A fit that diverges predicts NaN, or numbers too large to square.
    return predicted if (np.abs(predicted) < 1e100).all() else None


frame, folds = pd.read_csv(sys.argv[1]), np.load(sys.argv[2])
response = frame.pop(frame.columns[-1])
numbers = frame.select_dtypes(["number", "bool"]).shape[1]
x = pd.get_dummies(frame).to_numpy(float)
shape = int((folds != 0).sum()), x.shape[1]
if pd.api.types.is_numeric_dtype(response):
    y, score = response.to_numpy(), root_mean_squared_error
    models = regressors(*shape, np.subtract(*np.percentile(y, [75, 25])) / 1.349)
else:
    y, score, models = pd.factorize(response)[0], accuracy_score, classifiers(*shape)
with Parallel(n_jobs=-1) as parallel:
    # Starts the workers and has them import the models, so that the fitting can also be timed alone.
    parallel(delayed(classifiers)(*shape) for _ in range(2 * os.cpu_count()))
    started = time.perf_counter()
    parts = parallel(
        delayed(predict_fold)(model, x, numbers, y, folds == fold) for model in models.values() for fold in range(5)
    )
truth, scores = y[np.argsort(folds, kind="stable")], {}
for index, id in enumerate(models):
    own = parts[5 * index : 5 * index + 5]
    if all(part is not None for part in own):
        scores[id] = score(truth, np.concatenate(own))
print(json.dumps({"scores": scores, "seconds": time.perf_counter() - started}))
