"""Exact Shapley values of every row, against shap's TreeExplainer on the very same trees."""

import time

import numpy as np
import shap

from learnerapp.common.progress import no_progress
from learnerapp.explain.exact_shapley import sum_model
from learnerapp.explain.perturbation import EncodedModel
from learnerapp.learn.models.tree.model import LEAF
from tests.benchmarks.page import speed_up
from tests.benchmarks.real import DEVELOPMENT
from tests.export.fitted import fitted_card, study_of

_TABLES = ("modeldata/concrete", "modeldata/meats")
_PRESETS = ("fine-tree", "bagged-trees", "boosted-trees", "gradient-boosting")
_REFERENCES, _SAMPLE = 100, 30


def rows(bench):
    for table in (table for table in DEVELOPMENT if table.name in _TABLES):
        frame, name = table.frame(bench.peers), table.name.partition("/")[2]
        study = study_of(frame, table.response, frame.columns[:-1], seed=bench.seed)
        for preset in _PRESETS:
            yield {"Table": f"{name}, {len(frame):,} x {frame.shape[1] - 1}", **_compared(study, preset)}


def _compared(study, preset):
    pipeline = fitted_card(study, preset).fitted
    encoded = EncodedModel(pipeline)
    model, x = sum_model(pipeline, encoded), encoded.encode(study.dataset.x)
    references, trees = x[:: len(x) // _REFERENCES][:_REFERENCES], _for_shap(model.sums)
    model.shapley(x[:1], references, encoded.owners, no_progress)
    ours = _seconds(model.shapley, x, references, encoded.owners, no_progress)
    usual = _seconds(shap.TreeExplainer(trees).shap_values, x, check_additivity=False)
    same = _seconds(shap.TreeExplainer(trees, references).shap_values, x[:_SAMPLE], check_additivity=False)
    return {
        "Model": preset,
        "Leaves": f"{model.terms:,}",
        "CPU seconds, Learner": f"{ours:.4f}",
        "shap, path-dependent": f"{usual:.4f}",
        **speed_up(ours, usual, 1),
        "shap, interventional": f"{same * len(x) / _SAMPLE:.2f}",
    }


def _seconds(function, *arguments, **options):
    started = time.process_time()
    function(*arguments, **options)
    return time.process_time() - started


def _for_shap(forest):
    """Each leaf counts as one row, since the counts do not change shap's work."""
    trees = []
    for start, stop in zip(forest.roots, [*forest.roots[1:], len(forest.columns)], strict=True):
        leaf, links = forest.columns[start:stop] == LEAF, forest.children[start:stop]
        left, counts = np.where(leaf, -1, links - start), np.ones(stop - start)
        for node in np.flatnonzero(~leaf)[::-1]:
            counts[node] = counts[left[node]] + counts[left[node] + 1]
        tree = {"children_left": left, "children_right": np.where(leaf, -1, left + 1), "children_default": left}
        tree |= {"features": forest.columns[start:stop], "thresholds": forest.thresholds[start:stop]}
        trees.append(tree | {"values": forest.values[np.where(leaf, links, 0)], "node_sample_weight": counts})
    return {"trees": trees}
