"""Fits AutoGluon or CatBoost on one thread, and writes its scores of the test rows: PEER TASK FOLDER.

The folder holds train.csv and test.csv, with the response last. The CPU time that is printed leaves the imports out.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd

peer, task, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
train, test = pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv")
response, classes = train.columns[-1], task == "classification"
test = test.drop(columns=response)


def autogluon():
    import catboost, fastai.tabular.all, lightgbm, torch, xgboost  # noqa: E401, F401, I001
    from autogluon.tabular import TabularPredictor

    started = time.process_time()
    kind = "regression" if not classes else "binary" if train[response].nunique() == 2 else "multiclass"
    predictor = TabularPredictor(response, kind, "log_loss" if classes else "rmse", folder / "models", verbosity=0)
    predictor.fit(train, num_bag_folds=5, num_cpus=1, ag_args_ensemble={"fold_fitting_strategy": "sequential_local"})
    assert predictor.model_failures().empty, predictor.model_failures()
    return predictor.predict_proba(test) if classes else predictor.predict(test), started


def catboost():
    from catboost import CatBoostClassifier, CatBoostRegressor

    started, texts = time.process_time(), list(test.select_dtypes(object))
    x, new = (rows.fillna(dict.fromkeys(texts, "")) for rows in (train.drop(columns=response), test))
    kind = CatBoostClassifier if classes else CatBoostRegressor
    model = kind(cat_features=texts, thread_count=1, verbose=0, allow_writing_files=False).fit(x, train[response])
    scores = pd.DataFrame(model.predict_proba(new), columns=model.classes_) if classes else model.predict(new)
    return pd.DataFrame(scores), started


scores, started = {"autogluon": autogluon, "catboost": catboost}[peer]()
print(json.dumps({"cpu_seconds": time.process_time() - started}))
scores.to_csv(folder / "scores.csv", index=False)
