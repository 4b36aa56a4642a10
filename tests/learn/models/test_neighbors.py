import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from learnerapp.learn.kernels import distance_bounds, nearest
from tests.learn.models.presets import blobs, edge, fit, iris, training_set

TOTALS = {
    distance_bounds.SQUARES: lambda gaps: (gaps**2).sum(axis=2),
    distance_bounds.CUBES: lambda gaps: (gaps**3).sum(axis=2),
    distance_bounds.ABSOLUTE: lambda gaps: gaps.sum(axis=2),
    distance_bounds.LARGEST: lambda gaps: gaps.max(axis=2),
    distance_bounds.UNEQUAL: lambda gaps: (gaps > 0).sum(axis=2),
}


def test_five_neighbors_on_iris_have_matlabs_edge():
    assert edge(fit("medium-knn", iris(), neighbors=5), iris()) == pytest.approx(0.9253333333, abs=1e-10)


@pytest.mark.parametrize(
    "distance, metric, options",
    [
        ("euclidean", "euclidean", {}),
        ("city-block", "cityblock", {}),
        ("chebyshev", "chebyshev", {}),
        ("cubic", "minkowski", {"p": 3}),
        ("cosine", "cosine", {}),
        ("correlation", "correlation", {}),
        ("spearman", "correlation", {}),
        ("mahalanobis", "mahalanobis", {}),
        ("hamming", "hamming", {}),
    ],
)
def test_every_distance_agrees_with_scipy(distance, metric, options):
    x, y = blobs(1140, 150 if distance == "spearman" else 9, 3)
    x = x.round() if distance == "hamming" else x
    seen, new = x[:1100], x[1100:]
    if distance == "mahalanobis":
        options = {"VI": np.linalg.inv(np.cov(seen.T))}
    measured = rankdata(x, axis=1) if distance == "spearman" else x
    distances = cdist(measured[1100:], measured[:1100], metric, **options)
    order = np.argsort(distances, axis=1, kind="stable")[:, :10]
    votes = np.einsum("ij,ijk->ik", np.take_along_axis(distances, order, axis=1) ** -2, np.eye(3)[y[order]])
    model = fit("weighted-knn", training_set(seen, y[:1100]), distance=distance)
    np.testing.assert_allclose(model.score(new), votes / votes.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.parametrize("weight, theirs", [("equal", "uniform"), ("inverse", "distance")])
@pytest.mark.parametrize("classes", [0, 3])
def test_votes_equal_scikit_learns_also_for_exact_matches(weight, theirs, classes):
    x, y = blobs(700, 4, classes)
    scores = fit("medium-knn" if classes else "knn", training_set(x[:150], y[:150]), weight=weight).score(x)
    peer = (KNeighborsClassifier if classes else KNeighborsRegressor)(10, weights=theirs).fit(x[:150], y[:150])
    np.testing.assert_allclose(scores, peer.predict_proba(x) if classes else peer.predict(x)[:, None], atol=1e-9)


@given(
    seed=st.integers(0, 1000),
    count=st.integers(1, 600),
    measure=st.sampled_from(sorted(TOTALS)),
    offset=st.sampled_from([0.0, 2.0**40]),
    scale=st.sampled_from([2.0**-100, 1, 2.0**100]),
    outlier=st.sampled_from([0, 2.0**12, 2.0**80]),
)
def test_the_search_is_exact_and_ties_go_to_the_earlier_row(seed, count, measure, offset, scale, outlier):
    x = np.random.default_rng(seed).integers(0, 6, size=(620, 3)) + offset
    x[300, 0] += outlier
    x *= scale
    totals = TOTALS[measure](np.abs(x[600:, None] - x[:600]))
    [(_, _, indices)] = nearest.search(x[:600], x[600:], count, measure)
    np.testing.assert_array_equal(indices, np.argsort(totals, axis=1, kind="stable")[:, :count])


@pytest.mark.parametrize("measure", TOTALS)
def test_rows_that_single_precision_cannot_tell_apart_are_still_ordered(measure):
    random = np.random.default_rng(measure)
    x = random.integers(0, 2, size=(1300, 5)) + random.integers(0, 50, size=(1300, 5)) * 2.0**-30
    [(_, _, indices)] = nearest.search(x[:1200], x[1200:], 5, measure)
    totals = TOTALS[measure](np.abs(x[1200:, None] - x[:1200]))
    np.testing.assert_array_equal(indices, np.argsort(totals, axis=1, kind="stable")[:, :5])


def test_more_neighbors_than_rows_means_all_rows():
    model = fit("coarse-knn", training_set([[0], [1], [2], [3]], [0, 1, 1, 1]))
    assert model.score(np.zeros((1, 1))).tolist() == [[0.25, 0.75]]
