import math
import subprocess
import sys

import pytest

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.learn.metrics.catalogue import METRICS, find_metric, main_metric, metrics
from tests.learn.metrics.examples import random_predictions


@pytest.mark.parametrize("metric", METRICS, ids=lambda metric: metric.id)
def test_every_metric_prefers_the_better_model(metric):
    classes = 3 if metric.task is Task.CLASSIFICATION else 0
    poor, good = (metric.compute(random_predictions(0, 200, classes, s, probabilities=bool(classes))) for s in (0.5, 3))
    if metric.ideal is not None:
        good = metric.ideal
    assert metric.merit(good) > metric.merit(poor) > metric.merit(math.nan) == -math.inf
    assert metric.show(math.nan) == "n/a"
    assert metric.help.endswith(".")
    assert metric.why_undefined.endswith(".")
    assert find_metric(metric.task, metric.id) is metric


def test_names_are_distinct():
    assert len({metric.name for metric in METRICS}) == len(METRICS)


@pytest.mark.parametrize(
    ("id", "value", "text"),
    [
        ("accuracy", 0.97333, "97.3%"),
        ("auc", 0.98265, "0.983"),
        ("r2", -1e-9, "0.000"),
        ("bias", -0.0, "0"),
        ("r2", -2.5e8, "-250000000"),
        ("rmse", 0.000123456, "0.0001235"),
        ("mse", 123456.7, "123457"),
        ("total_cost", 4.0, "4"),
    ],
)
def test_values_are_shown_readably(id, value, text):
    assert next(metric for metric in METRICS if metric.id == id).show(value) == text


def test_finding_metrics():
    assert [main_metric(task).id for task in Task] == ["accuracy", "rmse"]
    assert find_metric(Task.CLASSIFICATION, "Balanced-Accuracy").id == "balanced_accuracy"
    with pytest.raises(InputError, match=r"“accuracy”.*rmse"):
        find_metric(Task.REGRESSION, "accuracy")


def test_macro_averages_are_offered_only_where_they_differ_from_the_plain_metric():
    offered = {classes: [metric.id for metric in metrics(Task.CLASSIFICATION, classes)] for classes in (2, 3)}
    assert "f1_macro" in offered[2]
    assert "f1_macro" not in offered[3]


def test_the_window_can_import_metrics_and_the_rankers_catalogue_without_heavy_libraries():
    code = (
        "import sys, learnerapp.learn.metrics.curves, learnerapp.learn.metrics.resampling;"
        "import learnerapp.learn.ranking.catalogue;"
        "print(sorted({'numba', 'pandas', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
