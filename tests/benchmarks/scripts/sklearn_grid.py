"""One GridSearchCV on all cores, with no refit. Arguments: TABLE FOLDS KNN|SVM|Tree GRID"""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

frame, folds, name, grid = pd.read_csv(sys.argv[1]), np.load(sys.argv[2]), sys.argv[3], json.loads(sys.argv[4])
y = pd.factorize(frame.pop("y"))[0]
if name == "KNN":
    from sklearn.neighbors import KNeighborsClassifier

    steps = [("scale", StandardScaler()), ("model", KNeighborsClassifier())]
    axes = {"model__n_neighbors": grid["neighbors"], "model__weights": ["uniform", "distance"]}
elif name == "SVM":
    from sklearn.svm import SVC

    steps = [("scale", StandardScaler()), ("model", SVC())]
    axes = {"model__C": grid["box"], "model__gamma": [scale**-2 for scale in grid["kernel_scale"]]}
else:
    from sklearn.tree import DecisionTreeClassifier

    steps = [("model", DecisionTreeClassifier(min_samples_split=10, random_state=0))]
    axes = {"model__max_leaf_nodes": [splits + 1 for splits in grid["max_splits"]]}
search = GridSearchCV(Pipeline(steps), axes, cv=PredefinedSplit(folds), n_jobs=-1, refit=False)
print(json.dumps({"scores": search.fit(frame.to_numpy(), y).cv_results_["mean_test_score"].tolist()}))
