"""Values that MATLAB printed, and values of a separate prototype that reproduced those."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from learnerapp.learn.ranking import mrmr, nca
from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset, from_csv

IRIS = dataset(*load_iris(return_X_y=True))


@pytest.fixture(scope="module")
def ionosphere(public_table):
    return from_csv(public_table("ionosphere.csv"))


@pytest.mark.parametrize(
    ("method", "scores", "tolerance"),
    [
        ("relieff", [0.1399, 0.1226, 0.3590, 0.3754], 3e-4),
        ("nca", [0, 0, 1.468, 2.277], 1e-3),
        ("chi2", [41.7358, 19.1551, 97.8866, 101.1028], 1e-4),
        ("anova", [70.8675, 37.6416, 208.4855, 194.2919], 1e-4),
        ("kruskal", [48.4687, 31.7856, 65.2055, 65.5927], 1e-4),
    ],
)
def test_iris_scores(method, scores, tolerance):
    assert rank(IRIS, method).scores == pytest.approx(scores, abs=tolerance)


def test_iris_mrmr():
    assert (rank(IRIS, "mrmr").order + 1).tolist() == [4, 2, 3, 1]
    assert mrmr.relevance(mrmr.code(IRIS), True) == pytest.approx([0.3209, 0.2579, 0.6089, 0.9031], abs=5e-5)


@pytest.mark.parametrize(
    ("method", "first"),
    [("relieff", [24, 3, 8, 5, 14]), ("chi2", [5, 7, 3, 8, 6]), ("mrmr", [5, 4, 1, 22, 29, 7, 3, 28])],
)
def test_ionosphere_order(ionosphere, method, first):
    assert (rank(ionosphere, method).order[: len(first)] + 1).tolist() == first


def test_ionosphere_mrmr_exactly_as_matlab(ionosphere):
    ranking = rank(ionosphere, "mrmr", {"as_matlab": True})
    order = "5 4 1 7 24 29 12 3 34 33 15 21 9 32 31 27 25 8 13 19 30 6 23 10 11 17 16 14"
    assert " ".join(map(str, ranking.order[:28] + 1)) == order
    assert ranking.scores[[4, 3]] == pytest.approx([0.2905, 0.0756], abs=5e-5)
    assert (np.flatnonzero(ranking.scores == 0) + 1).tolist() == [2, 18, 20, 22, 26, 28]


def test_rrelieff_on_categories(public_table):
    cars = from_csv(public_table("carbig.csv"), False, ["Mfg", "Model", "Origin"])
    assert rank(cars, "relieff").scores == pytest.approx([-0.0019, 0.0501, 0.0114], abs=5e-5)


def test_f_test_on_abalone(public_table):
    scores = rank(from_csv(public_table("abalone.csv"), False), "ftest").scores
    assert scores[[0, 5]] == pytest.approx([447.6891, 604.6692], abs=1e-4)


@pytest.mark.parametrize(
    ("task", "penalty", "start", "end", "weights"),
    [
        ("regression", 0.005, 1.636932, 0.6943545, [4.714, 2.005, 1.547]),
        ("classification", 0.01, -0.355032, -0.62934, [2.452, 2.284, 2.471]),
    ],
)
def test_nca_toy_problems(public_table, task, penalty, start, end, weights):
    toy = from_csv(public_table(f"nca_toy_{task}.csv"), task == "classification")
    objective = nca.neighborhood(toy, standardize=False)[0].objective
    scores = rank(toy, "nca", {"lambda": penalty, "standardize": False}).scores
    assert objective(np.ones(20), penalty)[0] == pytest.approx(start, abs=1e-6)
    assert objective(scores, penalty)[0] == pytest.approx(end, abs=1e-6)
    assert np.flatnonzero(scores).tolist() == [2, 8, 14]
    assert scores[[2, 8, 14]] == pytest.approx(weights, abs=2e-3)


def test_nca_follows_matlabs_trace(public_table):
    toy = from_csv(public_table("nca_toy_regression.csv"), False)
    objective = nca.neighborhood(toy, standardize=False)[0].objective
    assert np.abs(objective(np.ones(20), 0.005)[1]).max() == pytest.approx(0.3688, abs=5e-5)
    scores = rank(toy, "nca", {"lambda": 0.005, "standardize": False}).scores
    # MATLAB stops after 12 steps, just short of the minimum.
    assert 0.69437 - 1e-4 < objective(scores, 0.005)[0] <= 0.69437
