"""Cross-validates every model with scikit-learn, in parallel over models and folds. Arguments: TABLE FOLDS"""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.parallel import Parallel, delayed
from sklearn_models import classifiers, regressors


def predict_fold(model, x, y, held):
    np.random.seed(0)
    return make_pipeline(StandardScaler(), model).fit(x[~held], y[~held]).predict(x[held])


frame, folds = pd.read_csv(sys.argv[1]), np.load(sys.argv[2])
response = frame.pop("y")
x, shape = frame.to_numpy(), (int((folds != 0).sum()), frame.shape[1])
if pd.api.types.is_numeric_dtype(response):
    y, score = response.to_numpy(), root_mean_squared_error
    models = regressors(*shape, np.subtract(*np.percentile(y, [75, 25])) / 1.349)
else:
    y, score, models = pd.factorize(response)[0], accuracy_score, classifiers(*shape)
parts = Parallel(n_jobs=-1)(
    delayed(predict_fold)(model, x, y, folds == fold) for model in models.values() for fold in range(5)
)
truth = y[np.argsort(folds, kind="stable")]
print(json.dumps({id: score(truth, np.concatenate(parts[5 * i : 5 * i + 5])) for i, id in enumerate(models)}))
